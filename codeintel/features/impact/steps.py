"""How each affected symbol depends on the next one toward the target."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from codeintel.analysis.neighbours import DIRECT_USES, role_of
from codeintel.features.impact.report import Affected
from codeintel_graphstore.graph import USES, Graph
from codeintel_graphstore.model import EdgeKind
from codeintel_graphstore.records import Edge, Symbol
from codeintel_graphstore.walks import distances, steps_from


class Step(NamedTuple):
    line: int  # in the dependent's file
    relation: str  # an edge's kind, or "contains", or "runs in" for a test and its class
    through: str | None = None  # the id of the base method that the code there names


def steps(graph: Graph, affected: Iterable[Affected], symbols: Mapping[str, Symbol]) -> dict[str, Step]:
    """By the id of the dependent. `symbols` are by id."""
    pairs = [
        (symbols[row.id], symbols[row.via]) for row in affected if row.id in symbols and row.via in symbols
    ]
    used_nodes = {used.node for _, used in pairs}
    bases = steps_from(used_nodes, lambda level: graph.used_by(level, [EdgeKind.OVERRIDES]))
    base_symbols = graph.symbols(base for own in bases.values() for base in own)
    sites = _best_sites(
        graph.edges_into(used_nodes | base_symbols.keys(), [*DIRECT_USES, EdgeKind.OVERRIDES])
    )

    def step(user: Symbol, used: Symbol) -> Step:
        if edge := sites.get((user.node, used.node)):
            return Step(edge.line, role_of(edge.kind, user, used) or EdgeKind.NAMES[edge.kind])
        for base in distances([used.node], lambda level: chain(*(bases[each] for each in level))):
            if (edge := sites.get((user.node, base))) and edge.kind in USES:
                return Step(edge.line, EdgeKind.NAMES[edge.kind], base_symbols[base].id)
        return Step(used.line, "contains") if used.parent == user.node else Step(user.line, "runs in")

    return {user.id: step(user, used) for user, used in pairs}


def _best_sites(edges: Iterable[Edge]) -> dict[tuple[int, int], Edge]:
    """For each pair of nodes: the surest, then a call before a mention, then the first in its file."""
    worst_first = sorted(edges, key=lambda edge: (edge.confidence, edge.kind, edge.line), reverse=True)
    return {(edge.source, edge.target): edge for edge in worst_first}
