"""What a diff does to files and symbols, as plain data."""

from dataclasses import dataclass, field
from typing import Final, Literal

from codeintel.model import ids

Lines = list[tuple[int, int]]  # first and last, from 1
How = Literal["added", "changed", "deleted", "renamed", "moved"]

# Words of the reasons why a file is unanalysed, which `ChangedFile` tells apart.
OLD_SIDE: Final = "before the change, it"
NEW_SIDE: Final = "it"
FLAWED: Final = "has a"  # followed by what its reader met
EXCLUDED: Final = "the settings exclude it"
UNREADABLE: Final = "could not be read"
ANY_NAME: Final = "*"  # among `rebound`: a wildcard import changed


@dataclass
class SymbolChange:
    id: str  # for a deleted symbol, what it was
    path: str
    line: int
    kind: str
    change: How
    old_id: str | None  # None if it was added
    edited: bool  # False if only its name or place changed
    lines: Lines  # those that differ; none for a deleted symbol
    old_lines: Lines
    old_signature: str | None = None  # both are set if, and only if, the signature changed
    signature: str | None = None
    rebound: list[str] = field(default_factory=list)  # of top-level code: names that now mean something else
    runs_on_import: bool = False  # of top-level code: what it does, and not only what it binds, may differ
    # Of top-level code whose tests are blocks: a line in each one that differs.
    edited_blocks: list[int] = field(default_factory=list)

    @property
    def first_changed_line(self) -> int:
        return self.lines[0][0] if self.lines else self.line

    @property
    def is_respelled(self) -> bool:
        """Whether it is a route of which only a parameter's name changed, which no client sees."""
        return self.change == "renamed" and ids.unspelled(self.id) == ids.unspelled(self.old_id or "")


@dataclass
class ChangedFile:
    path: str
    old_path: str
    status: str  # added, deleted, renamed or modified
    lines: Lines  # those that differ, comments too
    cosmetic: bool = False  # only comments, docstrings or formatting differ
    unanalysed: str | None = None  # why what it changes is not known, or not all of it

    @property
    def first_changed_line(self) -> int:
        return self.lines[0][0] if self.lines else 1

    @property
    def is_unread(self) -> bool:
        """Whether nothing is known of the definitions that it now has."""
        return self._is_unanalysed_as(f"{NEW_SIDE} {UNREADABLE}", EXCLUDED)

    @property
    def has_syntax_error(self) -> bool:
        return self._is_unanalysed_as(f"{NEW_SIDE} {FLAWED}")

    @property
    def is_unanalysed_only_before(self) -> bool:
        return self._is_unanalysed_as(OLD_SIDE)

    def _is_unanalysed_as(self, *starts: str) -> bool:
        return (self.unanalysed or "").startswith(starts)


@dataclass
class CodeChanges:
    files: list[ChangedFile]
    symbols: list[SymbolChange]
    # The new id of each unchanged overload whose number changed because another came or went.
    renumbered: dict[str, str] = field(default_factory=dict)


def changed_places(symbols: list[SymbolChange], files: list[ChangedFile]) -> dict[str, tuple[str, int]]:
    """The first changed line of each id and path, under its old name too."""
    places = {
        name: (change.path, change.first_changed_line)
        for change in symbols
        for name in (change.id, change.old_id or change.id)
    }
    for file in files:
        for path in (file.path, file.old_path):
            places[path] = file.path, file.first_changed_line
    return places


@dataclass
class MovedPackage:
    id: str
    path: str
    line: int
    ecosystem: str
    change: Literal["added", "removed", "changed"]
    # As a lock file has them, else as the manifest does. Several are joined by " and ".
    old_version: str | None
    version: str | None
    direct: bool
    through: list[str]  # the direct dependencies that need an indirect one, if a lock file says


@dataclass
class Updated:
    """A user of a changed symbol that the diff has edited too, and that is not broken."""

    id: str
    path: str
    line: int
    target: str


@dataclass
class Untested:
    """Changed code that no test is known to reach."""

    id: str
    path: str
    line: int


@dataclass
class CoChange:
    path: str  # not in the diff
    changes_with: str  # in the diff
    together: int  # the commits that changed both
    commits: int  # the commits that changed `changes_with`


@dataclass
class AtRisk:
    """A site that may fail, though that can't be proved."""

    id: str
    path: str
    line: int
    reason: str
    used: str  # the id, before the change, of what it relies on
