"""The lists of an impact report that grow with the radius."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

from codeintel.deferred import Deferred
from codeintel.queries.radius import Level
from codeintel.queries.report import Affected, ReachingTest
from graphstore.sheets import Sheets

_BATCH: Final = 256


class AffectedList(Deferred[Affected]):
    def __init__(self, sheets: Sheets, levels: list[Level]) -> None:
        super().__init__(Affected, sum(len(level.rows) for level in levels))
        self._columns = sheets.ids, sheets.paths, sheets.lines
        self._levels = [
            (level.rows, level.via, bytes(map(level.exact.__contains__, level.nodes))) for level in levels
        ]

    def batches(self) -> Iterator[list[dict[str, Any]]]:
        ids, paths, lines = self._columns
        for depth, (rows, vias, exact) in enumerate(self._levels, 1):
            for part in _parts(rows):
                yield [
                    {
                        "id": ids[row],
                        "path": paths[row],
                        "line": lines[row],
                        "depth": depth,
                        "via": ids[via],
                        "confidence": "exact" if is_exact else "likely",
                    }
                    for row, via, is_exact in zip(rows[part], vias[part], exact[part], strict=True)
                ]


class TestList(Deferred[ReachingTest]):
    def __init__(self, sheets: Sheets, rows_by_depth: list[list[int]]) -> None:
        super().__init__(ReachingTest, sum(map(len, rows_by_depth)))
        self._columns = sheets.ids, sheets.paths, sheets.lines
        self._rows_by_depth = rows_by_depth

    def batches(self) -> Iterator[list[dict[str, Any]]]:
        ids, paths, lines = self._columns
        for depth, rows in enumerate(self._rows_by_depth):
            for part in _parts(rows):
                yield [
                    {"id": ids[row], "path": paths[row], "line": lines[row], "depth": depth}
                    for row in rows[part]
                ]


def _parts(rows: Sequence[int]) -> Iterator[slice]:
    return (slice(start, start + _BATCH) for start in range(0, len(rows), _BATCH))
