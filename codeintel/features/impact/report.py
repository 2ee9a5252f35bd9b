"""The result of `impact`, and how it is cut down to a limit or a budget."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Final, NamedTuple, Self

from codeintel.analysis.implicit.reporting import ReportedUse
from codeintel.analysis.namesakes import PossibleUse
from codeintel.analysis.neighbours import Neighbour
from codeintel.analysis.risk import Risk
from codeintel.changes.broken import Broken, BrokenElsewhere
from codeintel.changes.first_test import FirstTest
from codeintel.languages.traits import EXPORT_LISTS
from codeintel.lessons.results import RelevantLesson, is_undone
from codeintel.model import ids
from codeintel.model.deferred import OnDemand
from codeintel.model.trimming import largest_within, shortened, with_lists

if TYPE_CHECKING:
    from codeintel.repositories.results import Elsewhere, OtherRepository

FIRST_TESTS: Final = 5


class Size(NamedTuple):
    """How much of a report to show."""

    rows: int  # of each list
    lessons: int


@dataclass
class Changed:
    id: str
    path: str
    line: int
    kind: str
    named: bool  # False for a member that a named class, file or folder covers


@dataclass
class Affected:
    id: str
    path: str
    line: int
    depth: int
    via: str  # the next id toward a target
    confidence: str


@dataclass
class ReachingTest:
    id: str
    path: str
    line: int
    depth: int


@dataclass
class Endpoint:
    """A route or a message whose handler the change reaches."""

    id: str
    path: str
    line: int
    depth: int


@dataclass
class Package:
    """The affected code, outside tests, in one folder."""

    path: str
    count: int
    depth: int  # of the nearest
    nearest: str


@dataclass
class Summary:
    """What stays whole when the lists are cut."""

    subject: str  # what is being changed, in words
    by_depth: list[int]  # dependents outside tests, from depth 1
    in_tests: int  # dependents in test files
    direct_in_tests: int
    outside_tests: int  # the sum of `by_depth`
    direct_outside_tests: int  # without lists of exports, such as `__all__`
    is_most_of_repository: bool  # over half of all symbols, tests included, are dependents
    test_files: int
    goes_deeper: bool  # there are dependents past the depth asked for
    # Uses on unknown receivers that share a name with an affected symbol. A brief report does not count them.
    unresolved_in_radius: int | None
    lessons_withheld: int
    lessons_unsearched: int  # the farthest affected symbols, whose lessons were not looked up
    history_lacks: str | None = None  # why some past fixes are not known, as in a shallow clone


@dataclass(kw_only=True)
class Impact:
    LISTS: ClassVar[tuple[str, ...]] = (
        "targets",
        "broken",
        "handlers",
        "direct",
        "endpoints",
        "affected",
        "packages",
        "possible",
        "gaps",
        "importers",
        "tests",
        "first_tests",
        "elsewhere",
    )

    risk: Risk
    summary: Summary
    targets: list[Changed]
    broken: list[Broken]
    handlers: list[Neighbour]  # of the routes and messages among the targets, with their middleware
    direct: list[Neighbour]
    endpoints: list[Endpoint]  # nearest first
    affected: OnDemand[Affected] = OnDemand()  # noqa: RUF009
    packages: OnDemand[Package] = OnDemand()  # noqa: RUF009
    possible: list[PossibleUse]
    gaps: list[ReportedUse]
    importers: list[Neighbour]
    tests: OnDemand[ReachingTest] = OnDemand()  # noqa: RUF009
    first_tests: list[FirstTest]  # the likeliest to fail
    lessons: list[RelevantLesson]
    elsewhere: list[Elsewhere] = field(default_factory=list)  # outside tests first, then the nearest
    repositories: list[OtherRepository] = field(default_factory=list)
    warnings: list[str]  # such as a lesson that could not be read
    omitted: dict[str, int]  # how many rows of each list were cut
    # Of all the direct dependents in product code, even if their rows are cut.
    _user_files: list[str] = field(default_factory=list, repr=False)

    def total(self, name: str) -> int:
        """The length of a list before it was cut."""
        return len(vars(self)[name]) + self.omitted.get(name, 0)

    def broken_here(self) -> list[Broken]:
        return [each for each in self.broken if not isinstance(each, BrokenElsewhere)]

    def cut_to(self, limit: int | None, budget: int | None) -> Self:
        """`budget` is in tokens of the JSON."""
        report = self.limited(limit) if limit else self
        if not budget:
            return report
        from codeintel.model.serialize import to_json

        return report.limited(*report.size_within(budget, lambda size: to_json(report.limited(*size))))

    def limited(self, rows: int, lessons: int | None = None) -> Self:
        """At most so many rows in each list."""
        cut = shortened(self, dict.fromkeys(self.LISTS, rows) | {"targets": max(rows, 1)})
        cut.repositories = [each.limited(rows) for each in self.repositories]
        return cut.with_lessons(rows if lessons is None else lessons)

    def with_lessons(self, most: int) -> Self:
        """Pinned and direct lessons, and undone fixes, are the last to go."""
        kept = set(map(id, self.lessons_by_need()[:most]))
        return with_lists(self, {"lessons": [lesson for lesson in self.lessons if id(lesson) in kept]})

    def lessons_by_need(self) -> list[RelevantLesson]:
        return sorted(self.lessons, key=lambda lesson: not _is_essential(lesson))

    def essential_lessons(self) -> int:
        return sum(map(_is_essential, self.lessons))

    def size_within(self, tokens: int, render: Callable[[Size], str]) -> Size:
        """The most that `render` can write in that many tokens. The risk and the counts always stay."""
        essential = self.essential_lessons()
        # No row is shorter than a token.
        longest = min(tokens, max(len(vars(self)[name]) for name in (*self.LISTS, "lessons")))

        def size(step: int) -> Size:
            rows = max(step - essential, 0)
            return Size(rows, max(rows, min(step, essential)))

        return largest_within(tokens, size, range(essential + longest + 1), render)


def is_product(user: Neighbour) -> bool:
    """Whether it counts as a direct dependent outside tests."""
    return not user.in_test_file and not is_export_list(user.id)


def is_export_list(symbol_id: str) -> bool:
    """Such as `__all__`. It names a symbol without using it, so it is no dependent and adds no risk."""
    return ids.key_of(symbol_id) in EXPORT_LISTS


def _is_essential(lesson: RelevantLesson) -> bool:
    return lesson.pinned or lesson.direct or is_undone(lesson)
