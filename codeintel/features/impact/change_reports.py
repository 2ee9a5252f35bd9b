"""The results of `impact --diff` and `impact --if`."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from codeintel.analysis.mentions import TextMention
from codeintel.analysis.risk import Risk
from codeintel.changes.api.results import ApiChange
from codeintel.changes.broken import Broken
from codeintel.changes.first_test import FirstTest
from codeintel.changes.results import (
    ChangedFile,
    CoChange,
    MovedPackage,
    SymbolChange,
    Untested,
    Updated,
)
from codeintel.features.impact.report import Impact, ReachingTest

Action = Literal["delete", "rename", "signature"]


@dataclass
class NotUpdated:
    """Product code that uses what a diff changes, and that the diff neither edits nor may break."""

    id: str
    path: str
    line: int  # of the use
    target: str
    reason: str


@dataclass
class DiffImpact(Impact):
    LISTS: ClassVar[tuple[str, ...]] = (
        *Impact.LISTS,
        "api",
        "changes",
        "files",
        "updated",
        "untested",
        "not_updated",
        "mentions",
        "co_changes",
        "dependencies",
    )

    base: str | None  # the commit compared against; None before the first
    side: str  # "working tree" or "staged"
    api: list[ApiChange]  # the breaks first
    changes: list[SymbolChange]
    files: list[ChangedFile]
    updated: list[Updated]
    untested: list[Untested]
    not_updated: list[NotUpdated]  # the likeliest to be reached first
    mentions: list[TextMention]  # of the names that it renames, and of the resources that it removes
    co_changes: list[CoChange]
    dependencies: list[MovedPackage]  # the direct ones first

    def add_tests(self, first: list[FirstTest], untested: list[Untested]) -> None:
        """A change that could fail a test has some risk, as when code reads the changelog."""
        self.first_tests, self.untested = first, untested
        if first and self.risk.level == "none" and not self.changes:
            self.risk = replace(self.risk, level="low", reasons=[*self.risk.reasons, "code may read it"])


@dataclass
class Edit:
    id: str
    path: str
    line: int
    reason: str


@dataclass
class LeftDead:
    id: str
    path: str
    line: int
    certain: bool  # False if something that we can't see may still use it


@dataclass
class Approach:
    action: Action
    risk: Risk
    edits: list[Edit]  # the sites to edit, besides the target itself
    checks: list[Edit]  # those that may need it: only a person can tell
    mentions: list[TextMention]  # of a renamed name, in comments, strings and other files
    broken: list[Broken]  # what fails if the target alone is edited
    may_break: list[Broken]  # what may fail then, though that can't be proved
    tests: list[ReachingTest]
    lessons: list[str]  # ids; the lessons themselves are in the report
    left_dead: list[LeftDead]
    counts: dict[str, int]  # the length of each list before any was cut


@dataclass
class WhatIf(Impact):
    approaches: list[Approach]

    def limited(self, rows: int, lessons: int | None = None) -> Self:
        cut = [
            replace(each, **{name: getattr(each, name)[:rows] for name in each.counts})
            for each in self.approaches
        ]
        return replace(super().limited(rows, lessons), approaches=cut)
