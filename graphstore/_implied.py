"""The dependents that no use shows. A walk and the list of all its steps both take them from here."""

from collections.abc import Container, Iterable, Iterator

from codeintel_graphstore._adjacency import Adjacency
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.groups import Group
from codeintel_graphstore.model import Trait


def dispatched(group: Group, *, implied: bool = True) -> list[int]:
    """The overrides that a use of a base may run. If `implied`, one in a test is left to its class."""
    return group.nodes_with(Trait.OVERRIDER, Trait.IN_TEST_FILE if implied else 0)


def holders(
    graph: Graph, group: Group, registrations: Container[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """(holder, node), where the holder depends on the node because it holds it."""
    # A function defined inside another is there to be used, even if by a decorator or a way we miss.
    nested = group.nodes_with(Trait.NESTED_FUNCTION)
    yield from (pair for pair in _with_parents(graph, nested) if pair not in registrations)
    # An override in test code runs only where its class is used, not for every caller of its base.
    yield from _with_parents(graph, group.nodes_with(Trait.IN_TEST_FILE | Trait.OVERRIDER, Trait.TEST))


def suites(group: Group) -> list[int]:
    """The classes in which tests may run."""
    return group.nodes_with(Trait.IN_TEST_FILE | Trait.CLASS)


def tests_in(
    adjacency: Adjacency, classes: Iterable[int], searched: set[int]
) -> Iterator[tuple[int, list[int]]]:
    """Each class with tests that run in it, inherited ones included, less those of the `searched` classes."""
    runs_in = {node: node for node in classes if node not in searched}
    while runs_in:
        searched.update(runs_in)
        adjacency.read(runs_in)
        own_tests, bases = adjacency.own_tests.by_node(), adjacency.bases.by_node()
        for owner, subclass in runs_in.items():
            if tests := own_tests.get(owner):
                yield subclass, tests
        runs_in = {
            base: subclass
            for owner, subclass in reversed(runs_in.items())
            for base in reversed(bases.get(owner, ()))
            if base not in searched
        }


def _with_parents(graph: Graph, nodes: list[int]) -> Iterator[tuple[int, int]]:
    return ((parent, node) for node, parent in (graph.parents(reversed(nodes)) if nodes else ()))
