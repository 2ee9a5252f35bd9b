"""The blast radius: what depends on some symbols, nearest first."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, repeat
from operator import attrgetter
from typing import NamedTuple

from codeintel.analysis.dispatch import Dispatch
from codeintel.analysis.suites import Suites
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Trait
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.sheets import Sheets, having

# Rows, each with the nodes that depend on it. Where a node appears twice, the later one is kept.
_Dependents = Iterable[tuple[int, Iterable[int]]]

source_order = attrgetter("path", "line", "id")


class Level(NamedTuple):
    """The dependents at one distance from the seeds. The lists run side by side, in source order."""

    depth: int
    nodes: list[int]
    rows: list[int]  # in the radius's `sheets`
    traits: bytes
    via: list[int]  # the row of the next symbol toward a seed
    exact: set[int]  # the rows whose whole chain is exact; the others' is likely

    def nodes_with(self, wanted: int, without: int = 0) -> list[int]:
        return list(having(self.nodes, self.traits, wanted, without))

    def rows_with(self, wanted: int, without: int = 0) -> list[int]:
        return list(having(self.rows, self.traits, wanted, without))


class Radius:
    """Walks out from the seeds, a level at a time.

    Of a symbol's shortest chains an exact one is kept, then the first in source order, so that the
    answer does not depend on how the index was built. `implied` adds the dependents that make no
    use of what they depend on: the methods that override a seed, the tests of a test class, and
    the function round a nested one.
    """

    def __init__(self, graph: Graph, seeds: Collection[Symbol], *, implied: bool = True) -> None:
        self.sheets = Sheets(graph.connection)
        self.depths = {seed.node: 0 for seed in seeds}  # of all that was reached so far, nearest first
        self._implications = _Implications(graph, self.sheets, self.depths) if implied else None
        self._dispatch = Dispatch(graph)

    def levels(self) -> Iterator[Level]:
        """The dependents one step from the seeds, then two, and so on. It can be walked once."""
        level = self._level(0, dict(self.depths), self.depths)
        while (level := self._after(level)).nodes:
            yield level

    def _after(self, level: Level) -> Level:
        sheets, seen = self.sheets, self.depths
        certain, likely = self._implications.of(level) if self._implications else ([], [])
        dispatched = _by_row(sheets, self._dispatch.first_run(self._dispatched(level)))
        backward = level.rows[::-1]
        exact_ways = chain(
            (way for way in certain if way[0] in level.exact),
            sheets.users([row for row in backward if row in level.exact] if level.exact else [], signed=True),
        )
        exact = {user: row for row, users in exact_ways for user in users if user > 0 and user not in seen}
        ways = chain(likely, dispatched, certain, sheets.users(backward))
        via = {user: row for row, users in ways for user in users if user not in seen}
        via |= exact
        return self._level(level.depth + 1, via, exact)

    def _level(self, depth: int, via: dict[int, int], exact: Iterable[int]) -> Level:
        sheets = self.sheets
        rows = sheets.rows_of(via)
        nodes = list(map(sheets.nodes.__getitem__, rows))
        self.depths.update(zip(nodes, repeat(depth)))
        exact_rows = set(map(sheets.row_of.__getitem__, exact))
        return Level(depth, nodes, rows, sheets.traits(rows), list(map(via.__getitem__, nodes)), exact_rows)

    def _dispatched(self, level: Level) -> list[int]:
        """The methods that a use of their base may run. An affected one in a test is left to its class."""
        left_to_class = Trait.IN_TEST_FILE if self._implications and level.depth else 0
        return level.nodes_with(Trait.OVERRIDER, without=left_to_class)


def is_nested_function(symbol: Symbol) -> bool:
    return bool(symbol.flags & Flag.LOCAL) and symbol.kind == Kind.FUNCTION


def _by_row(sheets: Sheets, causes: dict[int, int]) -> _Dependents:
    return zip(map(sheets.row_of.__getitem__, causes.values()), zip(causes), strict=True)


class _Implications:
    def __init__(self, graph: Graph, sheets: Sheets, seeds: Iterable[int]) -> None:
        self._graph = graph
        self._sheets = sheets
        self._suites = Suites(sheets)
        # Only a changed method obliges its overriders, and theirs; a merely affected one does not.
        self._overridden = set(seeds)

    def of(self, level: Level) -> tuple[_Dependents, _Dependents]:
        """The certain and the likely dependents of a level that no use shows."""
        overridden = [node for node in level.nodes if node in self._overridden] if self._overridden else []
        declared = self._graph.first_used(overridden, [EdgeKind.OVERRIDES], exact_only=True)
        overriders = self._graph.first_used(overridden, [EdgeKind.OVERRIDES])
        self._overridden = set(overriders)
        suites = self._suites.tests(level.nodes_with(Trait.IN_TEST_FILE | Trait.CLASS))
        tests = [(self._sheets.row_of[suite], own) for suite, own in suites]
        # A function defined inside another is there to be used, even if by a decorator or a way we miss.
        enclosing = self._parents(level.nodes_with(Trait.NESTED_FUNCTION))
        # An override in test code runs only where its class is used, not for every caller of its base.
        doubles = level.nodes_with(Trait.IN_TEST_FILE | Trait.OVERRIDER, Trait.TEST) if level.depth else []
        likely = enclosing | self._parents(doubles) | overriders
        return [*tests, *_by_row(self._sheets, declared)], _by_row(self._sheets, likely)

    def _parents(self, nodes: list[int]) -> dict[int, int]:
        return {parent: node for node, parent in self._graph.parents(reversed(nodes))}
