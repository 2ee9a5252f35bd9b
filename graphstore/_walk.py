"""The walk under a radius. It finds who is at each depth; by which chain is worked out only on demand."""

from collections.abc import Collection, Container, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from codeintel_graphstore._adjacency import Adjacency
from codeintel_graphstore._implied import dispatched, holders, suites, tests_in
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.groups import Group
from codeintel_graphstore.model import EdgeKind, is_resource

# Nodes, each with those that depend on it. Where a dependent appears twice, the later one is kept.
_Dependents = list[tuple[int, Collection[int]]]


class Ring(NamedTuple):
    """All that is first reached at one depth, and the ways to it that no adjacency row shows."""

    nodes: set[int]
    group: Group
    certain: _Dependents
    likely: dict[int, int]  # for a dependent, what it depends on


class Ways(NamedTuple):
    """How the nodes of a ring were reached."""

    via: dict[int, int]  # by node, the row of the next one toward a seed
    exact: Container[int]  # the nodes whose whole chain is exact


class Rings:
    """What a walk has found so far, from the seeds at depth 0. It needs no database."""

    def __init__(self, adjacency: Adjacency, seeds: set[int]) -> None:
        self.adjacency = adjacency
        self.all: list[Ring] = []
        self._ways = [Ways({}, seeds)]
        self.add(seeds, [], {})

    def add(self, nodes: set[int], certain: _Dependents, likely: dict[int, int]) -> None:
        group = Group(self.adjacency, len(self.all), self.adjacency.rows_of(nodes))
        self.all.append(Ring(nodes, group, certain, likely))

    def ways(self, depth: int) -> Ways:
        for at in range(len(self._ways), depth + 1):
            self._ways.append(self._ways_into(self.all[at], self.all[at - 1].group, self._ways[-1].exact))
        return self._ways[depth]

    def _ways_into(self, ring: Ring, inner: Group, exact_inner: Container[int]) -> Ways:
        """An exact chain if there is one, and then the first in source order."""
        adjacency, row_of, nodes = self.adjacency, self.adjacency.row_of, ring.nodes
        backward = inner.rows()[::-1]
        exact_rows = [row_of[node] for node in reversed(inner.nodes) if node in exact_inner]
        ways = chain(
            ((row_of[used], users) for used, users in ring.certain if used in exact_inner),
            adjacency.users(exact_rows, signed=True),
        )
        exact = {user: row for row, users in ways for user in users if user in nodes}
        if not (rest := nodes.difference(exact)):
            return Ways(exact, exact)
        via = {user: row_of[used] for user, used in ring.likely.items() if user in rest}
        ways = chain(((row_of[used], users) for used, users in ring.certain), adjacency.users(backward))
        via |= {user: row for row, users in ways for user in users if user in rest}
        return Ways(via | exact, exact)


class Walk:
    """Spreads from the seeds, a ring at a time. Several radii may read one walk."""

    def __init__(self, graph: Graph, adjacency: Adjacency, seeds: set[int], implied: bool) -> None:
        self.seeds = seeds
        self.implied = implied
        self.rings = Rings(adjacency, seeds)
        self._adjacency = adjacency
        self._graph = graph
        self._seen = set(seeds)
        self._registrations = graph.registrations()
        self._searched_classes: set[int] = set()
        # Only a changed method obliges its overriders, and theirs; a merely affected one does not.
        self._overridden = set(seeds)
        self._dispatch = Dispatch(graph, adjacency.overriding)

    def ring(self, depth: int) -> Ring:
        while len(self.rings.all) <= depth:
            self._spread(self.rings.all[-1])
        return self.rings.all[depth]

    def linking(self, ring: Ring) -> dict[int, int]:
        """For each node that links to a route in the ring, the first such route."""
        return self._graph.first_used(self._in_order(ring.nodes & self._linked_routes), [EdgeKind.LINKS])

    @cached_property
    def _linked_routes(self) -> set[int]:
        return set(filter(is_resource, self._graph.linked()))

    def _spread(self, ring: Ring) -> None:
        group = ring.group
        certain, likely = self._implications(ring) if self.implied else ([], {})
        if not group.depth:  # a change to the route itself may fail whatever links to it
            certain += _singly(self.linking(ring))
        likely |= self._dispatch.first_run(dispatched(group, implied=self.implied))
        reached = group.users()
        reached.update(likely, *(users for _, users in certain))
        reached = reached - self._seen  # `-=` would go through all that was seen
        self._seen |= reached
        self.rings.add(reached, certain, likely)

    def _implications(self, ring: Ring) -> tuple[_Dependents, dict[int, int]]:
        """The certain and the likely dependents of a ring that no use shows."""
        group, overridden = ring.group, self._in_order(ring.nodes & self._overridden)
        declared = self._graph.first_used(overridden, [EdgeKind.OVERRIDES], exact_only=True)
        overriders = self._graph.first_used(overridden, [EdgeKind.OVERRIDES])
        self._overridden = set(overriders)
        # Each class is searched once, so a test is given once in a walk.
        tests = tests_in(self._adjacency, suites(group), self._searched_classes)
        holding = dict(holders(self._graph, group, self._registrations))
        return [*tests, *_singly(declared)], holding | overriders

    def _in_order(self, nodes: Collection[int]) -> list[int]:
        return Group(self._adjacency, 0, self._adjacency.rows_of(nodes)).nodes


def walk_from(graph: Graph, seeds: set[int], implied: bool) -> Walk:
    """A report and its tests start from the same seeds, so the graph keeps its last walk until it changes."""
    changes = graph._connection.total_changes
    last: Walk | None = graph._last_walk.get(changes)
    if not last or (last.seeds, last.implied) != (seeds, implied):
        adjacency = last.rings.adjacency if last else Adjacency(graph._connection)
        last = Walk(graph, adjacency, seeds, implied)
        graph._last_walk = {changes: last}
    return last


def _singly(causes: dict[int, int]) -> Iterator[tuple[int, Collection[int]]]:
    return zip(causes.values(), zip(causes), strict=True)
