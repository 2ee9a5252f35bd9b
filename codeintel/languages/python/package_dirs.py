"""Where a project's build tool, or pytest, is told to find its packages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Final

from codeintel.languages.manifests import parsed, strings_in, table
from codeintel.languages.python.pytest_settings import FILES, options_in

MANIFESTS: Final = ("pyproject.toml", "setup.cfg", "setup.py")
# The keys under `tool` that name folders of top-level packages.
_ROOTS: Final = (
    "setuptools.packages.find.where",
    "uv.build-backend.module-root",
    "pdm.build.package-dir",
    "maturin.python-source",
    "hatch.build.dev-mode-dirs",
)
_IN_SETUP_PY: Final = re.compile(r"""package_dir["']?\s*[=:]\s*(?:\{([^{}]*)\}|dict\(([^()]*)\))""")
_PAIR: Final = re.compile(r"""(?:["']([\w.]*)["']\s*:|(\w+)\s*=)\s*["']([^"']*)["']""")


def package_dirs(manifest: str, text: str) -> list[tuple[str, str]]:
    """Dotted packages, each with its folder as seen from the manifest. "" is a parent of packages."""
    name, text = manifest.rpartition("/")[2], text.removeprefix("\ufeff")
    found: list[tuple[str, Any]] = []
    if name in FILES:
        found += [("", folder) for folder in (options_in(name, text) or {}).get("pythonpath", ())]
    try:
        if name == "pyproject.toml":
            found += _in_pyproject(table(parsed(name, text), "tool"))
        elif name == "setup.cfg":
            found += _in_setup_cfg(text)
        elif name == "setup.py":
            pairs = _PAIR.findall(" ".join(map("".join, _IN_SETUP_PY.findall(text))))
            found += [(quoted or bare, folder) for quoted, bare, folder in pairs]
    except ValueError:
        return []
    return sorted((package, folder) for package, folder in found if isinstance(folder, str))


def _in_pyproject(tool: dict[str, Any]) -> Iterator[tuple[str, object]]:
    yield from table(tool, "setuptools", "package-dir").items()
    for *tables, key in (each.split(".") for each in _ROOTS):
        yield from (("", folder) for folder in strings_in(table(tool, *tables).get(key)))
    if isinstance(packages := table(tool, "poetry").get("packages"), list):
        yield from (("", table(each).get("from")) for each in packages)
    for hatch in (table(tool, "hatch", "build"), table(tool, "hatch", "build", "targets", "wheel")):
        yield from (
            ("", folder.rstrip("/").rpartition("/")[0]) for folder in strings_in(hatch.get("packages"))
        )
        sources = hatch.get("sources")
        for folder, installed in (table(sources) or dict.fromkeys(strings_in(sources), "")).items():
            yield str(installed).strip("/").replace("/", "."), folder


def setup_cfg(text: str) -> dict[str, dict[str, str]]:
    """Its sections, as far as they can be read."""
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error):
        parser.read_string(text)
    return {name: dict(section) for name, section in parser.items()}


def _in_setup_cfg(text: str) -> Iterator[tuple[str, str]]:
    for entry in table(setup_cfg(text), "options").get("package_dir", "").replace(",", "\n").splitlines():
        package, is_pair, folder = entry.partition("=")
        if is_pair:
            yield package.strip(), folder.strip()
