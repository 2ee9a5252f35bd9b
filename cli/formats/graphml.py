"""GraphML, with one edge a site. Written directly, since a large graph has a million elements."""

from functools import cache
from typing import Final
from xml.sax.saxutils import escape

from codeintel.features.overview.export import Export
from codeintel_cli.console.terminal import neutralise

_KEYS: Final = {
    "node": ("kind", "name", "qualname", "path", "line", "end_line", "type", "title", "state", "status"),
    "edge": ("kind", "line", "confidence", "access"),
}
_ENTITIES: Final = {'"': "&quot;", "\t": "&#9;", "\ufffe": "\\ufffe", "\uffff": "\\uffff"}


def render(graph: Export) -> str:
    @cache
    def text(value: object) -> str:
        return escape(neutralise(str(value)), _ENTITIES).encode("ascii", "xmlcharrefreplace").decode()

    def data(element: str, values: dict[str, object]) -> str:
        return "".join(
            f'<data key="{element}_{k}">{text(values[k])}</data>'
            for k in _KEYS[element]
            if values.get(k) is not None
        )

    keys = (
        f'<key id="{element}_{key}" for="{element}" attr.name="{key}" '
        f'attr.type="{"int" if key.endswith("line") else "string"}"/>'
        for element, keys in _KEYS.items()
        for key in keys
    )
    nodes = (f'<node id="{text(node.id)}">{data("node", vars(node))}</node>' for node in graph.nodes)
    edges = (
        f'<edge source="{text(edge.source)}" target="{text(edge.target)}">{data("edge", vars(edge))}</edge>'
        for edge in graph.edges
    )
    opening = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    )
    return "\n".join(
        [opening, *keys, '<graph edgedefault="directed">', *nodes, *edges, "</graph>", "</graphml>"]
    )
