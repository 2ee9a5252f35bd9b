"""What indexing reports."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class FileProblem:
    path: str
    reason: str


@dataclass(frozen=True)
class IndexUpdate:
    """What one run of the indexer did. The paths are those whose content changed."""

    files: int  # source files now in the index
    symbols: int
    rebuilt: bool = False
    added: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    relinked: int = 0
    skipped: list[FileProblem] = field(default_factory=list)  # in the whole index
    seconds: float = 0.0

    @property
    def parsed(self) -> int:
        return len(self.added) + len(self.edited)


@dataclass(frozen=True)
class LanguageStatus:
    language: str
    files: int
    test_files: int
    symbols: int


@dataclass(frozen=True)
class IndexStatus:
    root: str
    database: str
    database_bytes: int
    updated: datetime
    current: bool  # False only if refreshing is off and a file has changed
    files: int
    symbols: int
    languages: list[LanguageStatus]
    resources: dict[str, int]  # by kind
    edges: dict[str, int]  # by kind
    confidence: dict[str, int]  # the same edges, by confidence
    unresolved: int  # members used on a receiver of unknown type, once for each user and name
    skipped: list[FileProblem]
    partial: list[FileProblem]
    left_out: list[FileProblem]  # links, nested repositories and the like, which are never read
