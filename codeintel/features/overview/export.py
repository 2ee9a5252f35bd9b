"""The graph, whole or around some symbols, for other tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from codeintel.analysis.namesakes import namesake_uses
from codeintel.analysis.neighbours import DIRECT_USES, access_of
from codeintel.analysis.search import Match
from codeintel.analysis.targets import Target, resolve_all
from codeintel_graphstore.graph import ALL_KINDS, Graph
from codeintel_graphstore.model import Confidence, EdgeKind
from codeintel_graphstore.records import Edge, source_order
from codeintel_graphstore.walks import distances


@dataclass
class ExportedEdge:
    source: str
    target: str
    kind: str
    line: int
    confidence: str
    access: str | None = None  # "read" or "write", where the target holds data


@dataclass
class Export:
    nodes: list[Match]
    edges: list[ExportedEdge]


def _surroundings(graph: Graph, target: Target, depth: int) -> set[int]:
    """What uses the target, and what it uses, within so many steps. A user's other uses are left out."""
    centre = {each.node for each in (*target.symbols, *target.members)}
    kinds = (*DIRECT_USES, EdgeKind.OVERRIDES)
    users = distances(centre, lambda level: (user for user, _ in graph.uses_of(level, kinds)), depth)
    used = distances(centre, lambda level: (used for _, used in graph.used_by(level, kinds)), depth)
    return users.keys() | used.keys()


def export(graph: Graph, root: Path, targets: Sequence[str], depth: int, *, possible: bool) -> Export:
    only = _surroundings(graph, resolve_all(graph, root, targets), depth) if targets else None
    symbols = sorted(
        graph.all_symbols() + graph.resources() if only is None else graph.symbols(only).values(),
        key=source_order,
    )
    edges = graph.all_edges() if only is None else graph.edges_from(only, ALL_KINDS)
    if possible:
        linked = {edge[:4] for edge in edges}
        by_name = (
            Edge(use.source, symbol.node, use.kind, use.line, Confidence.POSSIBLE)
            for use, _, symbol in namesake_uses(graph, symbols)
        )
        edges += [edge for edge in by_name if edge[:4] not in linked]
    if only is not None:
        edges = [edge for edge in edges if edge.source in only and edge.target in only]
    # Ordered by place in the source, since nodes' numbers depend on how the index was built.
    rank = {symbol.node: position for position, symbol in enumerate(symbols)}
    rows = sorted(
        (rank[source], line, rank[target], kind, sure) for source, target, kind, line, sure in edges
    )
    ids = [symbol.id for symbol in symbols]
    return Export(
        [Match.of(symbol) for symbol in symbols],
        [
            ExportedEdge(
                ids[source],
                ids[target],
                EdgeKind.NAMES[kind],
                line,
                Confidence.NAMES[confidence],
                access_of(kind, symbols[target]),
            )
            for source, line, target, kind, confidence in rows
        ],
    )
