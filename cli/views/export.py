from codeintel.features.overview.export import Export
from codeintel_cli.views.diagram import Arrow, Box, Diagram
from codeintel_cli.views.document import Document, Drawing, Layout


def export(graph: Export, _: Layout) -> Document:
    """One edge a line, for grep."""
    yield Drawing(lambda: _diagram(graph))
    yield from (f"{e.source}\t{e.kind}\t{e.target}\t{e.line}\t{e.confidence}" for e in graph.edges)


def _diagram(graph: Export) -> Diagram:
    """One arrow for all the sites of one kind between two symbols, dashed unless one is exact."""
    boxes = []
    for node in graph.nodes:
        title = getattr(node, "title", None)
        lines = (node.id, title) if title else (node.qualname, node.path) if node.qualname else (node.path,)
        boxes.append(Box(node.id, lines, is_note=bool(title)))
    exact = {(edge.source, edge.target, edge.kind) for edge in graph.edges if edge.confidence == "exact"}
    links = dict.fromkeys((edge.source, edge.target, edge.kind) for edge in graph.edges)
    return Diagram(boxes, [Arrow(*link, is_dashed=link not in exact) for link in links])
