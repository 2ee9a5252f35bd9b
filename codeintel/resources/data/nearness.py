"""Which files can hold a query of a model, in a repository that has a database in just one corner."""

from collections.abc import Iterable, Set
from typing import Final

from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Kind, file_of, is_module, module_of
from codeintel_graphstore.walks import with_ancestors

# Past these, too few files would be spared to pay for the walk.
_MAX_SHARE: Final = 0.05  # of the files, that are the sources
_MAX_SYMBOLS: Final = 20_000

# The linker's own: the others come from scans, which this steers.
_STEPS: Final = (EdgeKind.CALLS, EdgeKind.REFERENCES, EdgeKind.WRITES, EdgeKind.IMPORTS, EdgeKind.INHERITS)


def files_near(graph: Graph, sources: Set[int]) -> frozenset[int] | None:
    """These files, and all whose code leads to them through any number of uses. None is every file."""
    if len(sources) > _MAX_SHARE * graph.count_files():
        return None
    found = {symbol.node for file in sources for symbol in graph.in_file(file)} | set(map(module_of, sources))
    level, files = set(found), set(sources)
    while level:
        if len(found) > _MAX_SYMBOLS:
            return None
        reached = set(_next_to(graph, level))
        reached.update(_variables_in(graph, set(map(file_of, reached)) - files))
        reached -= found
        files.update(map(file_of, reached))
        found |= reached
        # A file gives on only what it defines or imports, and those who take that have an edge to the thing.
        level = {node for node in reached if not is_module(node)}
    # A mixin queries the model that it is mixed into.
    return frozenset(map(file_of, with_ancestors(graph, found)))


def _variables_in(graph: Graph, files: set[int]) -> Iterable[int]:
    """What top-level code puts in a variable, as in a loop or from a tuple, has no edge from that."""
    return (each.node for file in files for each in graph.in_file(file) if each.kind == Kind.CONSTANT)


def _next_to(graph: Graph, nodes: set[int]) -> Iterable[int]:
    yield from (user for user, _ in graph.uses_of(nodes, _STEPS))
    # A method may leave a query in an attribute, which has no node.
    yield from (parent for _, parent in graph.parents(nodes) if parent)
