"""The whole graph, for other tools."""

from dataclasses import dataclass

from codeintel.queries.namesakes import namesake_uses
from codeintel.queries.radius import source_order
from codeintel.queries.search import Match
from graphstore.graph import Graph
from graphstore.model import Confidence, EdgeKind
from graphstore.records import Edge


@dataclass
class ExportedEdge:
    source: str
    target: str
    kind: str
    line: int
    confidence: str


@dataclass
class Export:
    nodes: list[Match]
    edges: list[ExportedEdge]


def export(graph: Graph, *, possible: bool) -> Export:
    symbols = sorted(graph.all_symbols(), key=source_order)
    edges = graph.all_edges()
    if possible:
        linked = {edge[:4] for edge in edges}
        guesses = (
            Edge(use.source, symbol.node, use.kind, use.line, Confidence.POSSIBLE)
            for use, _, symbol in namesake_uses(graph, symbols)
        )
        edges += [edge for edge in guesses if edge[:4] not in linked]
    # Ordered by place in the source, since nodes' numbers depend on how the index was built.
    rank = {symbol.node: position for position, symbol in enumerate(symbols)}
    rows = sorted(
        (rank[source], line, rank[target], kind, sure) for source, target, kind, line, sure in edges
    )
    ids = [symbol.id for symbol in symbols]
    return Export(
        [Match.of(symbol) for symbol in symbols],
        [
            ExportedEdge(ids[source], ids[target], EdgeKind.NAMES[kind], line, Confidence.NAMES[confidence])
            for source, line, target, kind, confidence in rows
        ],
    )
