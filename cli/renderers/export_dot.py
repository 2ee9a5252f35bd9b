from codeintel.overview.export import Export

from .diagrams import as_dot, of_graph


def render(graph: Export) -> str:
    return as_dot(of_graph(graph))
