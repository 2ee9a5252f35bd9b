"""One module for each command, or for a few close ones. Only the command that runs is imported.

A command is a function with the command's name, or a `typer.Typer` of that name if it has
subcommands. If its first parameter is `project`, it is given the open `Project`. Its docstring
is its help and ends with an example; what it returns, if anything, is the exit code.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, Final

MODULES: Final = {
    "impact": "impact",
    "tests": "tests",
    "callers": "navigate",
    "callees": "navigate",
    "path": "navigate",
    "find": "navigate",
    "dead": "dead",
    "hotspots": "hotspots",
    "map": "map",
    "export": "export",
    "lessons": "lessons",
    "check": "check",
    "approve": "approve",
    "index": "index",
    "status": "index",
    "watch": "watch",
    "mcp": "mcp",
    "hook": "hook",
}


def available() -> list[str]:
    return [name for name, module in MODULES.items() if find_spec(f"{__name__}.{module}")]


def load(name: str) -> Any:
    """The function or group behind a command, or None if there is no such command."""
    if name not in MODULES or not find_spec(module := f"{__name__}.{MODULES[name]}"):
        return None
    return getattr(import_module(module), name)
