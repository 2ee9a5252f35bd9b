from codeintel.overview.export import Export

from .diagrams import as_mermaid, of_graph


def render(graph: Export) -> str:
    return as_mermaid(of_graph(graph))
