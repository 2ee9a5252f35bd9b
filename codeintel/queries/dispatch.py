"""Overriding: a call that names a base method may run any method that overrides it."""

from collections.abc import Iterable, Iterator

from graphstore.graph import Graph
from graphstore.model import Confidence, EdgeKind, Flag
from graphstore.records import Edge, Symbol

_OVERRIDES = (EdgeKind.OVERRIDES,)


class Dispatch:
    """Finds who may reach methods through their bases. Each base is searched once."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._searched: set[int] = set()

    def uses(self, methods: Iterable[Symbol]) -> Iterator[tuple[Edge, int]]:
        """Each use of a base method, with the first of `methods` that it may run."""
        # A constructor call names its class, so it never runs a subclass's constructor.
        runs = {method.node: method.node for method in methods if not method.flags & Flag.CONSTRUCTOR}
        order = {node: position for position, node in enumerate(runs)}
        while runs:
            bases: dict[int, int] = {}
            for edge in sorted(self._graph.edges_from(runs, _OVERRIDES), key=lambda e: order[runs[e.source]]):
                if edge.target not in self._searched:
                    bases.setdefault(edge.target, runs[edge.source])
            self._searched.update(bases)
            for edge in self._uses_from_outside(bases):
                yield edge._replace(confidence=max(edge.confidence, Confidence.LIKELY)), bases[edge.target]
            runs = bases

    def _uses_from_outside(self, bases: dict[int, int]) -> list[Edge]:
        """An override that uses its own base is calling `super`, which does not run its siblings."""
        if not bases:
            return []
        overriders = {(edge.source, edge.target) for edge in self._graph.edges_into(bases, _OVERRIDES)}
        return [edge for edge in self._graph.edges_into(bases) if edge[:2] not in overriders]
