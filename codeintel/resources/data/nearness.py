"""Which files can hold a query of a model, in a repository that has a database in just one corner."""

from collections.abc import Iterable, Set
from itertools import filterfalse
from typing import Final

from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Kind, file_of, is_module, module_of
from codeintel_graphstore.walks import with_ancestors

# Past these, too few files would be spared to pay for the walk.
_MAX_SHARE: Final = 0.05  # of the files, that are the sources
_MAX_SYMBOLS: Final = 20_000

# The linker's own: the others come from scans, which this steers.
_USES: Final = (EdgeKind.CALLS, EdgeKind.REFERENCES, EdgeKind.WRITES, EdgeKind.INHERITS)


def files_near(graph: Graph, sources: Set[int]) -> frozenset[int] | None:
    """These files, and all whose code leads to them through any number of uses. None is every file."""
    if len(sources) > _MAX_SHARE * graph.count_files():
        return None
    found = {symbol.node for file in sources for symbol in graph.in_file(file)} | set(map(module_of, sources))
    level, files = set(found), set(sources)
    while level:
        if len(found) > _MAX_SYMBOLS:
            return None
        # To import a thing is not to pass it on: whoever takes it from there has an edge to the thing itself.
        importers = [user for user, _ in graph.uses_of(level, [EdgeKind.IMPORTS])]
        level = {*_next_to(graph, level), *filterfalse(is_module, importers)}
        new_files = set(map(file_of, (*level, *importers))) - files
        level.update(_variables_in(graph, new_files))
        level -= found
        found |= level
        files |= new_files
    # A mixin queries the model that it is mixed into.
    return frozenset(files).union(map(file_of, with_ancestors(graph, found)))


def _variables_in(graph: Graph, files: set[int]) -> Iterable[int]:
    """What is put in a variable from a tuple, or in two at once, may have no edge from that."""
    return (each.node for file in files for each in graph.in_file(file) if each.kind == Kind.CONSTANT)


def _next_to(graph: Graph, nodes: set[int]) -> Iterable[int]:
    yield from (user for user, _ in graph.uses_of(nodes, _USES))
    # A method may leave a query in an attribute, which has no node.
    yield from (parent for _, parent in graph.parents(nodes) if parent and not is_module(parent))
