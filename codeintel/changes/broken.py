"""The one result of analysing a change that every impact report has room for."""

from dataclasses import dataclass


@dataclass
class Broken:
    """A site that will fail."""

    id: str
    path: str
    line: int
    reason: str  # `repositories/guards.py` reads from its wording what the site does


@dataclass
class BrokenElsewhere(Broken):
    """Its id and path are those of another repository."""

    repository: str
