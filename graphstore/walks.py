"""Following one kind of step as far as it leads."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind

T = TypeVar("T", bound=Hashable)


def closure(start: Iterable[T], step: Callable[[set[T]], Iterable[T]]) -> set[T]:
    """The start, and all that the steps lead to. `step` is given a whole level at a time."""
    found = set(start)
    level = found
    while level := set(step(level)) - found:
        found |= level
    return found


def with_ancestors(graph: Graph, nodes: Iterable[int], kind: int = EdgeKind.INHERITS) -> set[int]:
    """Classes and all that they inherit from; or, along OVERRIDES, methods and all that they override."""
    return closure(nodes, lambda level: (base for _, base in graph.used_by(level, [kind])))


def with_descendants(graph: Graph, nodes: Iterable[int], kind: int = EdgeKind.INHERITS) -> set[int]:
    return closure(nodes, lambda level: (subclass for subclass, _ in graph.uses_of(level, [kind])))
