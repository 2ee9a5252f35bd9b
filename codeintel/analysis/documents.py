"""Whether the graph shows what a template, a SQL file or a configuration file is for."""

from collections.abc import Iterator

from codeintel.languages import DOCUMENT
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import is_resource
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import closure


def is_rendered(graph: Graph, module: Symbol) -> bool:
    """By code, perhaps through other templates."""

    def users(nodes: set[int]) -> Iterator[int]:
        documents = [node for node, each in graph.symbols(nodes).items() if each.language == DOCUMENT]
        return (user for user, _ in graph.uses_of(documents) if not is_resource(user))

    return any(each.language != DOCUMENT for each in graph.symbols(closure([module.node], users)).values())
