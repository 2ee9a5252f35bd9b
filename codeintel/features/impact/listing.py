"""The lists of an impact report that grow with the radius, spelled straight from the sheets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from codeintel.analysis.radius import Level
from codeintel.features.impact.report import Affected, Impact, ReachingTest
from codeintel.model.deferred import Deferred
from codeintel_graphstore.sheets import Sheets

_BATCH: Final = 256
_EXACT, _LIKELY = '"exact"}', '"likely"}'


class AffectedList(Deferred[Affected]):
    def __init__(self, sheets: Sheets, levels: list[Level]) -> None:
        super().__init__(Affected, sum(len(level.rows) for level in levels))
        self._columns = sheets.heads, sheets.tails, sheets.lines
        self._levels = levels

    def batches(self) -> Iterator[str]:
        heads, tails, lines = self._columns
        for level in self._levels:
            exact = level.exact
            # Many rows share their way to the target.
            ways = {
                via: f',"depth":{level.depth},"via":{heads[via]}{tails[via]},"confidence":'
                for via in set(level.via)
            }
            for part in _parts(level.rows):
                yield ",".join(
                    [
                        f'{{"id":{heads[row]}{tails[row]},"path":{heads[row]}","line":{lines[row]}'
                        f"{ways[via]}{_EXACT if row in exact else _LIKELY}"
                        for row, via in zip(level.rows[part], level.via[part], strict=True)
                    ]
                )


class TestList(Deferred[ReachingTest]):
    def __init__(self, sheets: Sheets, rows_by_depth: list[list[int]]) -> None:
        super().__init__(ReachingTest, sum(map(len, rows_by_depth)))
        self._columns = sheets.heads, sheets.tails, sheets.lines
        self._paths = sheets.paths
        self._rows_by_depth = rows_by_depth

    def nearest(self, files: int | None) -> tuple[list[ReachingTest], Counter[str]]:
        """The fewest whole depths that lie in so many files, and the number of all tests by path."""
        needed = 0
        totals: Counter[str] = Counter()
        for rows in self._rows_by_depth:
            needed += len(rows) if files is None or len(totals) < files else 0
            totals.update(map(self._paths.__getitem__, rows))
        return self[:needed], totals

    def batches(self) -> Iterator[str]:
        heads, tails, lines = self._columns
        for depth, rows in enumerate(self._rows_by_depth):
            end = f',"depth":{depth}}}'
            for part in _parts(rows):
                yield ",".join(
                    [
                        f'{{"id":{heads[row]}{tails[row]},"path":{heads[row]}","line":{lines[row]}{end}'
                        for row in rows[part]
                    ]
                )


def tests_by_file(report: Impact, most: int | None) -> list[tuple[ReachingTest, int]]:
    """Each file's nearest test and its number of tests. The nearest files first, then the fullest there."""
    if isinstance(unmade := vars(report)["tests"], TestList):
        tests, totals = unmade.nearest(most)
    else:
        tests, totals = report.tests, Counter(test.path for test in report.tests)
    nearest: dict[str, ReachingTest] = {}
    for test in tests:
        nearest.setdefault(test.path, test)
    as_near = Counter(test.path for test in tests if test.depth == nearest[test.path].depth)
    ranked = sorted(nearest.values(), key=lambda test: (test.depth, -as_near[test.path]))
    return [(test, totals[test.path]) for test in ranked[:most]]


def _parts(rows: Sequence[int]) -> Iterator[slice]:
    return (slice(start, start + _BATCH) for start in range(0, len(rows), _BATCH))
