"""The one result of analysing a change that every impact report has room for."""

import re
from dataclasses import dataclass
from typing import Final

# How two kinds of reason begin.
IMPORTS: Final = "imports"
MISFIT: Final = "the call does not fit"


@dataclass
class Broken:
    """A site that will fail."""

    id: str
    path: str
    line: int
    reason: str  # the first thing that it puts in backticks is what the site uses

    @property
    def used_name(self) -> str:
        """A qualified name or a path; empty if the reason gives none."""
        quoted = re.search(r"`([^`]+)`", self.reason)
        return quoted[1] if quoted else ""

    @property
    def is_import(self) -> bool:
        return self.reason.startswith(IMPORTS)

    @property
    def is_misfit(self) -> bool:
        """Whether it is a call whose arguments no longer fit."""
        return self.reason.startswith(MISFIT)


@dataclass
class BrokenElsewhere(Broken):
    """Its id and path are those of another repository."""

    repository: str
