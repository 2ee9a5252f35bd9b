"""Overriding: a call that names a base method may run any method that overrides it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse

from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Flag
from codeintel_graphstore.records import Edge, Symbol

_OVERRIDES = (EdgeKind.OVERRIDES,)
_Overriding = Callable[[Collection[int]], Iterable[tuple[int, int]]]


class Dispatch:
    """Finds who may reach methods through their bases. Each base is searched once."""

    def __init__(self, graph: Graph, overriding: _Overriding | None = None) -> None:
        """`overriding` gives the pairs of members and their bases, if there is a quicker way than edges."""
        self._graph = graph
        self._overriding = overriding or partial(graph.used_by, kinds=_OVERRIDES)
        self._searched: set[int] = set()

    def uses(self, methods: Iterable[Symbol]) -> list[tuple[Edge, int]]:
        """Each use of a base method, with the first of `methods` that it may run."""
        # A constructor call names its class, so it never runs a subclass's constructor.
        bases = self.bases(method.node for method in methods if not method.flags & Flag.CONSTRUCTOR)
        super_calls = self._super_calls(bases)
        return [
            (edge._replace(confidence=Confidence.LIKELY), bases[edge.target])
            for edge in self._graph.edges_into(bases)
            if (edge.source, edge.target) not in super_calls
        ]

    def first_run(self, methods: Iterable[int]) -> dict[int, int]:
        """Each user of a base method, and one of `methods` (none a constructor) that it may run."""
        bases = self.bases(methods)
        return {user: bases[base] for user, base in self.users_of(list(bases))}

    def users_of(self, bases: Sequence[int]) -> Iterator[tuple[int, int]]:
        """(user, base) for each use that may run an override, from the last of the bases to the first."""
        return filterfalse(self._super_calls(bases).__contains__, self._graph.uses_of(reversed(bases)))

    def bases(self, methods: Iterable[int]) -> dict[int, int]:
        """Each base that is new to this search, nearest first, with the first method that overrides it."""
        runs = {method: method for method in methods}
        bases: dict[int, int] = {}
        while runs:
            below, runs = runs, {}
            for method, base in self._overriding(below):
                if base not in self._searched:
                    self._searched.add(base)
                    bases[base] = runs[base] = below[method]
        return bases

    def _super_calls(self, bases: Iterable[int]) -> set[tuple[int, int]]:
        """An override that uses its own base is calling `super`, which does not run its siblings."""
        return set(self._graph.uses_of(bases, _OVERRIDES))
