"""Before a change: what it will break, which tests cover it, and what the team already learned there."""

from typing import TYPE_CHECKING

from codeintel.model.errors import CodeIntelError

if TYPE_CHECKING:
    from codeintel.project import Project

__all__ = ["CodeIntelError", "Project"]


def __getattr__(name: str) -> object:
    # Late, so that a worker process that only parses does not load the rest.
    if name != "Project":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from codeintel.project import Project

    return Project
