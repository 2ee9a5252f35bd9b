"""The blast radius: what depends on some symbols, nearest first."""

from collections.abc import Collection, Iterable, Iterator
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from codeintel.queries.dispatch import Dispatch
from codeintel.queries.suites import Suites
from graphstore.graph import Graph
from graphstore.model import EdgeKind, Flag, Kind, Trait
from graphstore.records import Symbol
from graphstore.sheets import Sheets, having

source_order = attrgetter("path", "line", "id")


class Level(NamedTuple):
    """The dependents at one distance from the seeds. The lists run side by side, in source order."""

    depth: int
    nodes: list[int]
    rows: list[int]  # in the radius's `sheets`
    traits: bytes
    via: list[int]  # the row of the next symbol toward a seed
    exact: Collection[int]  # the nodes whose whole chain is exact; the others' is likely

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
        level = self._level(0, dict(self.depths), set(self.depths))
        while (level := self._after(level)).nodes:
            yield level

    def _after(self, level: Level) -> Level:
        seen = self.depths
        used = self.sheets.users(level.rows[::-1])
        certain, likely = self._implications.of(level) if self._implications else ({}, {})
        exact = self._unseen({user: cause for user, cause in certain.items() if cause in level.exact})
        exact_rows = set(map(self.sheets.row_of.__getitem__, level.exact))
        exact |= {
            user: row
            for row, users in used
            if row in exact_rows
            for user in users
            if user > 0 and user not in seen
        }
        # Where a symbol is reached in several ways, the last of these is the one kept.
        via = self._unseen(likely | self._dispatch.first_run(self._dispatched(level)) | certain)
        via |= {user: row for row, users in used for user in map(abs, users) if user not in seen}
        via |= exact
        return self._level(level.depth + 1, via, exact.keys())

    def _unseen(self, causes: dict[int, int]) -> dict[int, int]:
        """Those that are new, each with its cause's row."""
        seen, row_of = self.depths, self.sheets.row_of
        return {node: row_of[cause] for node, cause in causes.items() if node not in seen}

    def _level(self, depth: int, via: dict[int, int], exact: Collection[int]) -> Level:
        rows = self.sheets.rows_of(via)
        nodes = list(map(self.sheets.nodes.__getitem__, rows))
        self.depths.update(zip(nodes, repeat(depth)))
        return Level(depth, nodes, rows, self.sheets.traits(rows), list(map(via.__getitem__, nodes)), exact)

    def _dispatched(self, level: Level) -> list[int]:
        """The methods that a use of their base may run. An affected one in a test is left to its class."""
        left_to_class = Trait.IN_TEST_FILE if self._implications and level.depth else 0
        return level.nodes_with(Trait.OVERRIDER, without=left_to_class)


def is_nested_function(symbol: Symbol) -> bool:
    return bool(symbol.flags & Flag.LOCAL) and symbol.kind == Kind.FUNCTION


class _Implications:
    def __init__(self, graph: Graph, sheets: Sheets, seeds: Iterable[int]) -> None:
        self._graph = graph
        self._suites = Suites(graph, sheets)
        # Only a changed method obliges its overriders, and theirs; a merely affected one does not.
        self._overridden = set(seeds)

    def of(self, level: Level) -> tuple[dict[int, int], dict[int, int]]:
        """The certain and the likely dependents of a level that no use shows, each with its cause."""
        overridden = [node for node in level.nodes if node in self._overridden] if self._overridden else []
        declared = self._graph.first_used(overridden, [EdgeKind.OVERRIDES], exact_only=True)
        overriders = self._graph.first_used(overridden, [EdgeKind.OVERRIDES])
        self._overridden = set(overriders)
        tests = self._suites.tests(level.nodes_with(Trait.IN_TEST_FILE | Trait.CLASS))
        # A function defined inside another is there to be used, even if by a decorator or a way we miss.
        enclosing = self._parents(level.nodes_with(Trait.NESTED_FUNCTION))
        # An override in test code runs only where its class is used, not for every caller of its base.
        doubles = level.nodes_with(Trait.IN_TEST_FILE | Trait.OVERRIDER, Trait.TEST) if level.depth else []
        return tests | declared, enclosing | self._parents(doubles) | overriders

    def _parents(self, nodes: list[int]) -> dict[int, int]:
        return {parent: node for node, parent in self._graph.parents(reversed(nodes))}
