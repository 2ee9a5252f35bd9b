"""The blast radius: what depends on some symbols, nearest first."""

from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from codeintel.queries.dispatch import Dispatch
from codeintel.queries.suites import Suites
from graphstore.graph import Graph
from graphstore.model import Confidence, EdgeKind, Kind
from graphstore.records import Symbol

source_order = attrgetter("path", "line", "id")


class Reached(NamedTuple):
    symbol: Symbol
    depth: int
    via: Symbol  # the next symbol toward a seed
    confidence: int  # that of the chain's weakest edge


def levels(graph: Graph, seeds: Collection[Symbol], *, implied: bool = True) -> Iterator[list[Reached]]:
    """The dependents one step from the seeds, then two, and so on; each level in source order.

    Of a symbol's shortest chains the surest is kept, then the first in source order, so that the
    answer does not depend on how the index was built. `implied` adds the dependents that make no
    use of what they depend on: the methods that override a seed, and the tests of a test class.
    """
    frontier = [Reached(seed, 0, seed, Confidence.EXACT) for seed in sorted(seeds, key=source_order)]
    seen = {seed.node for seed in seeds}
    # Only a changed method obliges its overriders, and theirs; a merely affected one does not.
    overridden = set(seen) if implied else set()
    dispatch, suites = Dispatch(graph), Suites(graph)
    while frontier:
        position = {reached.symbol.node: index for index, reached in enumerate(frontier)}
        methods = [reached.symbol for reached in frontier if reached.symbol.kind == Kind.METHOD]
        classes = [s.node for s, _, _, _ in frontier if s.kind == Kind.CLASS and s.in_test_file and implied]
        downward = graph.edges_into(overridden & position.keys(), [EdgeKind.OVERRIDES])
        overridden = {edge.source for edge in downward}
        routes: tuple[Iterable[tuple[int, int, int]], ...] = (
            graph.users_of(position),
            ((edge.source, method, edge.confidence) for edge, method in dispatch.uses(methods)),
            ((edge.source, edge.target, edge.confidence) for edge in downward),
            ((test, suite, Confidence.EXACT) for test, suite in suites.tests(classes)),
        )
        best: dict[int, tuple[int, int]] = {}
        for route in routes:
            for user, used, confidence in route:
                if user not in seen:
                    index = position[used]
                    chain = max(confidence, frontier[index].confidence), index
                    if user not in best or chain < best[user]:
                        best[user] = chain
        seen.update(best)
        depth = frontier[0].depth + 1
        frontier = [
            Reached(symbol, depth, frontier[best[symbol.node][1]].symbol, best[symbol.node][0])
            for symbol in sorted(graph.symbols(best).values(), key=source_order)
        ]
        if frontier:
            yield frontier


def radius(graph: Graph, seeds: Collection[Symbol]) -> list[Reached]:
    """Every dependent of the seeds, nearest first."""
    return [reached for level in levels(graph, seeds) for reached in level]
