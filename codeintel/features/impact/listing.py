"""The lists of an impact report that grow with the radius, which are made only on demand."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from codeintel.features.impact.report import Impact, ReachingTest
from codeintel.model.deferred import Deferred, Row
from codeintel_graphstore.radius import Group


class Listing(Deferred[Row]):
    """The symbols of some groups, as dataclasses whose fields are the keys of the groups' JSON."""

    def __init__(self, row: Callable[..., Row], groups: Sequence[Group]) -> None:
        super().__init__(row, sum(map(len, groups)))
        self._groups = groups

    def batches(self) -> Iterator[str]:
        for group in self._groups:
            yield from group.json()

    def nearest(self, files: int | None) -> tuple[list[Row], Counter[str]]:
        """The fewest whole depths that lie in so many files, and the number of all rows by path."""
        needed = 0
        totals: Counter[str] = Counter()
        for group in self._groups:
            needed += len(group) if files is None or len(totals) < files else 0
            totals.update(group.paths())
        return self[:needed], totals


def tests_by_file(report: Impact, most: int | None) -> list[tuple[ReachingTest, int]]:
    """Each file's nearest test and its number of tests. The nearest files first, then the fullest there."""
    if isinstance(unmade := vars(report)["tests"], Listing):
        tests, totals = unmade.nearest(most)
    else:
        tests, totals = report.tests, Counter(test.path for test in report.tests)
    nearest: dict[str, ReachingTest] = {}
    for test in tests:
        nearest.setdefault(test.path, test)
    as_near = Counter(test.path for test in tests if test.depth == nearest[test.path].depth)
    ranked = sorted(nearest.values(), key=lambda test: (test.depth, -as_near[test.path]))
    return [(test, totals[test.path]) for test in ranked[:most]]
