"""Every step that a walk could take from some nodes. A radius keeps only one way to each dependent."""

from collections.abc import Collection
from typing import NamedTuple

from codeintel_graphstore._adjacency import Adjacency
from codeintel_graphstore._implied import dispatched, holders, suites, tests_in
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.groups import Group
from codeintel_graphstore.model import EdgeKind


class Steps(NamedTuple):
    """Each pair is a dependent, which may be any node, and what it depends on."""

    direct: set[tuple[int, int]]
    links: set[tuple[int, int]]  # to routes
    bases: dict[int, list[int]]  # of each override that a use of those may run
    to_bases: set[tuple[int, int]]  # those uses


def steps_among(graph: Graph, nodes: Collection[int]) -> Steps:
    """It leaves out the methods that override a node, as they depend on it only if it is itself changed."""
    adjacency = Adjacency(graph._connection)
    group = Group(adjacency, 0, adjacency.rows_of(nodes))
    direct = {(user, adjacency.nodes[row]) for row, users in adjacency.users(group.rows()) for user in users}
    direct.update(holders(graph, group, graph.registrations()))
    for suite in suites(group):
        direct.update((test, suite) for _, tests in tests_in(adjacency, [suite], set()) for test in tests)
    bases = {each: list(Dispatch(graph, adjacency.overriding).bases([each])) for each in dispatched(group)}
    to_bases = Dispatch(graph).users_of(list(set().union(*bases.values())))
    return Steps(direct, set(graph.uses_of(nodes, [EdgeKind.LINKS])), bases, set(to_bases))
