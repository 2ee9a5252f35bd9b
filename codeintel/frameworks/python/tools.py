"""Tools that run a project's files: Sphinx, Gunicorn, Fabric, doit, Nox, Hatch, Scrapy and Locust."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.python.names import Sign

FRAMEWORK = Framework(
    "a tool",
    entry_points=(
        EntryPoint(decorators="nox.session"),
        EntryPoint(bases="scrapy.*Spider locust.*User BuildHookInterface"),
        EntryPoint(files="**/conf.py **/*.conf.py **/fabfile.py **/dodo.py"),
    ),
    meanings={"BOT_NAME": Sign.SETTINGS, "pkg_resources": Sign.LOADS_BY_NAME},
)
