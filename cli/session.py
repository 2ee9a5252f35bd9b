"""Opening the project that a command works on."""

from pathlib import Path

from codeintel import Project
from codeintel_cli.progress import terminal_progress


def open_project(directory: str | None, no_refresh: bool) -> Project:
    return Project(Path(directory or "."), refresh=not no_refresh, progress=terminal_progress())
