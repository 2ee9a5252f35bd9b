"""Installs the pinned peers by name, and runs them in a home of their own with their telemetry off."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from suite.harness import BenchmarkError, output_of

HOME = Path(os.environ.get("CODEINTEL_PEERS") or Path.home() / ".cache/codeintel-peers").resolve()
PYTHON = HOME / "py/bin/python"
_NODE = HOME / "node"
_OLDEST_NODE = (22, 12)
_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "NO_UPDATE_CHECK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}


@dataclass(frozen=True)
class Package:
    name: str
    registry: str
    pins: str
    program: str  # from HOME
    compiled: str | None = None  # a dependency to build here, since no install script may download it

    def environment(self) -> dict[str, str]:
        kept = {name: value for name, value in _with_node().items() if not name.startswith("XDG_")}
        return kept | _OFFLINE | {"HOME": str(HOME / "home" / self.name)}

    def installed(self) -> Path:
        """The program, installed first unless it is there at its pinned version."""
        stamp = HOME / f".{self.name}.pin"
        if not stamp.exists() or stamp.read_text().strip() != self.pins:
            print(f"installing {self.pins} in {HOME}", file=sys.stderr)
            (HOME / "home" / self.name).mkdir(parents=True, exist_ok=True)
            (_npm_install if self.registry == "npm" else _pip_install)(self)
            stamp.write_text(self.pins)
        return HOME / self.program


OPTAVE = Package(
    "optave", "npm", "@optave/codegraph@3.11.2", "optave/node_modules/.bin/codegraph", "better-sqlite3"
)
COLBY = Package("colby", "npm", "@colbymchenry/codegraph@1.6.1", "colby/node_modules/.bin/codegraph")
CRG = Package(
    "crg", "PyPI", "code-review-graph==2.3.9 tree-sitter-language-pack==0.13.0", "py/bin/code-review-graph"
)
VULTURE = Package("vulture", "PyPI", "vulture==2.16", "py/bin/vulture")


def _with_node() -> dict[str, str]:
    return os.environ | {"PATH": f"{_NODE / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def _pip_install(package: Package) -> None:
    if not PYTHON.exists():
        output_of(sys.executable, "-m", "venv", PYTHON.parents[1])
    output_of(PYTHON, "-m", "pip", "install", "-q", *package.pins.split())


def _npm_install(package: Package) -> None:
    if not _NODE.exists():
        _provide_node()
    environment = _with_node() | {"npm_config_update_notifier": "false"}
    where = ("--prefix", HOME / package.name)
    quietly = ("--save-exact", "--ignore-scripts", "--no-audit", "--no-fund")
    output_of("npm", "install", *where, *quietly, package.pins, env=environment)
    if package.compiled:
        environment |= {"npm_config_build_from_source": "true", "npm_config_nodedir": str(_NODE)}
        output_of("npm", "rebuild", *where, package.compiled, env=environment)


def _provide_node() -> None:
    if shutil.which("node"):
        version = output_of("node", "-p", "process.versions.node")
        if tuple(map(int, version.split(".")[:2])) >= _OLDEST_NODE:
            _NODE.symlink_to(Path(output_of("node", "-p", "process.execPath").strip()).parents[1])
            return
    if not shutil.which("micromamba"):
        raise BenchmarkError("the npm peers need Node 22.12 or newer, or micromamba, on PATH")
    output_of("micromamba", "create", "-qy", "-p", _NODE, "-c", "conda-forge", f"nodejs={_OLDEST_NODE[0]}")
