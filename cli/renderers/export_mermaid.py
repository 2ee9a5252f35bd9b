from codeintel.features.overview.export import Export
from codeintel_cli.renderers.diagrams import as_mermaid, of_graph


def render(graph: Export) -> str:
    return as_mermaid(of_graph(graph))
