"""The rows that the graph reader returns."""

from operator import attrgetter
from typing import Final, NamedTuple

source_order: Final = attrgetter("path", "line", "id")  # a sort key for symbols


class File(NamedTuple):
    id: int
    path: str
    language: str | None  # None for a project file that only steers imports
    is_test: bool
    state: str  # ok, partial or skipped
    problem: str | None

    @property
    def is_source(self) -> bool:
        """Whether it has facts: it is no project file, and was not skipped."""
        return bool(self.language) and self.state != "skipped"


class Symbol(NamedTuple):
    node: int  # means nothing outside this index; results show `id`
    id: str  # path::Qualified.name, or the bare path for a file's top-level code
    name: str
    qualname: str
    kind: str
    path: str
    line: int
    start_line: int
    end_line: int
    parent: int
    flags: int
    language: str
    in_test_file: bool


class Brief(NamedTuple):
    """As much of a symbol as a wide traversal needs. Briefs sort into source order."""

    path: str
    line: int
    id: str
    node: int
    kind: str
    flags: int
    in_test_file: bool


class Edge(NamedTuple):
    """One site where `source` uses `target`. The line is in the source's file."""

    source: int
    target: int
    kind: int
    line: int
    confidence: int


class UnresolvedUse(NamedTuple):
    """`source` uses a member called `name` on a receiver that is not fully known."""

    source: int
    name: str
    kind: int
    line: int
    guessed: bool  # the use also has an edge, to a likely target


class NodeMark(NamedTuple):
    node: int
    kind: int
    text: str
    line: int
