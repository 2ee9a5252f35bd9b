"""Before a change: what it will break, which tests cover it, and what the team already learned there."""

from typing import TYPE_CHECKING

from codeintel.errors import CodeIntelError

if TYPE_CHECKING:
    from codeintel.project import Project

__all__ = ["CodeIntelError", "Project"]


def __getattr__(name: str) -> object:
    # Late, so that a worker process that only parses does not load the rest.
    if name != "Project":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    _refuse_namesakes()
    from codeintel.project import Project

    return Project


def _refuse_namesakes() -> None:
    """Fail before a host program's own `graphstore` or `knowledge` would be run in place of ours."""
    from importlib.util import find_spec
    from pathlib import Path

    home = Path(__file__).resolve().parents[1]
    for package in ("graphstore", "knowledge"):
        spec = find_spec(package)
        if spec and spec.origin and Path(spec.origin).resolve().parent == home / package:
            continue
        found = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
        raise ImportError(
            f"codeintel needs its own `{package}` package, but that name leads to {found or 'nothing'}. "
            f"Put {home} first on sys.path before importing either, or use the codeintel command."
        )
