"""A runner's arguments, one a line. All else goes to stderr, so that `$(...)` can take these."""

import os
from pathlib import Path

from codeintel.features.tests.report import Selection
from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel_cli.console.terminal import neutralise, warn


def render(selection: Selection, root: Path) -> str:
    for note in selection.notes:
        warn(note, "note")
    if not selection.commands:
        raise CodeIntelError("no test runner is known for this repository; use --format json")
    if len({tuple(command.arguments) for command in selection.commands}) > 1:
        names = ", ".join(command.runner for command in selection.commands)
        raise CodeIntelError(f"the tests here take more than one runner ({names}); choose with --runner")
    command = selection.commands[0]
    if not command.tests:
        warn(f"No test is selected, so `{command.command}` is given arguments that run none.", "note")
    return "\n".join(neutralise(_from_here(argument, root)) for argument in command.arguments)


def _from_here(argument: str, root: Path) -> str:
    """In a folder below the root, a path has to start there."""
    here = Path.cwd()
    path, name = ids.split(argument)
    if root not in here.parents or not ("/" in path or "." in path) or not os.path.exists(root / path):
        return argument
    relative = Path(os.path.relpath(root / path, here)).as_posix()
    return ids.join(("./" if path.startswith("./") else "") + relative, name)
