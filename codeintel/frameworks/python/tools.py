"""Tools that run a project's files: Sphinx, Gunicorn, Fabric, doit, Nox, Hatch, Scrapy, Locust and asv."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.python.names import Sign

_BENCHMARKS = "**/*bench*/**/*.py"
_MEASURED = "time_* timeraw_* mem_* peakmem_* track_*"

FRAMEWORK = Framework(
    "a tool",
    entry_points=(
        EntryPoint(decorators="nox.session"),
        EntryPoint(bases="scrapy.*Spider locust.*User BuildHookInterface"),
        EntryPoint(files="**/conf.py **/*.conf.py **/fabfile.py **/dodo.py"),
        EntryPoint(files=_BENCHMARKS, names=f"{_MEASURED} setup setup_cache teardown"),
        EntryPoint(files=_BENCHMARKS, names=tuple(f"*.{each}" for each in _MEASURED.split())),
        EntryPoint(files=_BENCHMARKS, names="Time[A-Z]* Mem[A-Z]* PeakMem[A-Z]* Track[A-Z]*"),
        EntryPoint(files=_BENCHMARKS, members="setup setup_cache teardown"),
    ),
    meanings={"BOT_NAME": Sign.SETTINGS, "pkg_resources": Sign.LOADS_BY_NAME},
)
