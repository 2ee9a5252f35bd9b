"""The one result of analysing a change that every impact report has room for."""

from dataclasses import dataclass


@dataclass
class Broken:
    """A site that will fail."""

    id: str
    path: str
    line: int
    reason: str
