"""The blast radius: what depends on some symbols, nearest first."""

from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from codeintel.queries.dispatch import Dispatch
from codeintel.queries.suites import Suites
from graphstore.graph import Graph
from graphstore.model import EdgeKind, Flag, Kind
from graphstore.records import Brief, Symbol

source_order = attrgetter("path", "line", "id")


class Level(NamedTuple):
    """The dependents at one distance from the seeds."""

    depth: int
    symbols: list[Brief]  # in source order
    via: dict[int, int]  # for the node of each, the next node toward a seed
    exact: Collection[int]  # the nodes whose whole chain is exact; the others' is likely


def levels(graph: Graph, seeds: Collection[Symbol], *, implied: bool = True) -> Iterator[Level]:
    """The dependents one step from the seeds, then two, and so on.

    Of a symbol's shortest chains an exact one is kept, then the first in source order, so that the
    answer does not depend on how the index was built. `implied` adds the dependents that make no
    use of what they depend on: the methods that override a seed, the tests of a test class, and
    the function round a nested one.
    """
    seen = {seed.node for seed in seeds}
    level = Level(0, graph.briefs(seen), {}, set(seen))
    implications = _Implications(graph, seen) if implied else None
    dispatch = Dispatch(graph)
    while True:
        nodes = [symbol.node for symbol in level.symbols]
        exact = graph.first_used([node for node in nodes if node in level.exact], exact_only=True)
        certain, dispatched = implications.of(level) if implications else ({}, {})
        exact = {user: used for user, used in certain.items() if used in level.exact} | exact
        # Where a symbol is reached in several ways, the last of these is the one kept.
        via = (
            dispatched
            | dispatch.first_run(_dispatched(level, implied))
            | certain
            | graph.first_used(nodes)
            | exact
        )
        fresh = via.keys() - seen
        if not fresh:
            return
        seen |= fresh
        level = Level(level.depth + 1, graph.briefs(fresh), via, exact.keys() & fresh)
        yield level


def is_nested_function(symbol: Symbol | Brief) -> bool:
    return bool(symbol.flags & Flag.LOCAL) and symbol.kind == Kind.FUNCTION


def _dispatched(level: Level, implied: bool) -> Iterable[Brief]:
    """The methods that a use of their base may run. An affected one in a test is left to its class."""
    in_tests_too = not (implied and level.depth)
    return (s for s in level.symbols if s.kind == Kind.METHOD and (in_tests_too or not s.in_test_file))


class _Implications:
    def __init__(self, graph: Graph, seeds: Collection[int]) -> None:
        self._graph = graph
        self._suites = Suites(graph)
        # Only a changed method obliges its overriders, and theirs; a merely affected one does not.
        self._overridden = set(seeds)

    def of(self, level: Level) -> tuple[dict[int, int], dict[int, int]]:
        """The certain and the likely dependents of a level that no use shows, each with its cause."""
        in_tests = [symbol for symbol in level.symbols if symbol.in_test_file]
        overridden = [s.node for s in level.symbols if s.node in self._overridden] if self._overridden else []
        declared = self._graph.first_used(overridden, [EdgeKind.OVERRIDES], exact_only=True)
        overriders = self._graph.first_used(overridden, [EdgeKind.OVERRIDES])
        self._overridden = set(overriders)
        tests = dict(self._suites.tests(symbol.node for symbol in in_tests if symbol.kind == Kind.CLASS))
        doubles = self._doubles(in_tests) if level.depth else {}
        return tests | declared, self._enclosing(level.symbols) | doubles | overriders

    def _enclosing(self, symbols: list[Brief]) -> dict[int, int]:
        """A function defined inside another is there to be used, even if by a decorator or a way we miss."""
        nested = [s.node for s in symbols if is_nested_function(s)]
        return {parent: node for node, parent in self._graph.parents(reversed(nested))}

    def _doubles(self, in_tests: list[Brief]) -> dict[int, int]:
        """An override in test code runs only where its class is used, not for every caller of its base."""
        exempt = Flag.TEST | Flag.CONSTRUCTOR
        helpers = [s.node for s in in_tests if s.kind == Kind.METHOD and not s.flags & exempt]
        overrides = [method for method, _ in self._graph.used_by(reversed(helpers), [EdgeKind.OVERRIDES])]
        return {parent: node for node, parent in self._graph.parents(overrides)}
