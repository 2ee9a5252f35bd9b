"""One step through the graph, with the sites that make it, as a person would describe them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Final

from codeintel.analysis.implicit.texts import is_page
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.graph import USES, Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Flag, Kind
from codeintel_graphstore.records import Edge, Symbol, source_order

_DATA: Final = (Kind.FIELD, Kind.TABLE, Kind.COLUMN)
_ROLES: Final = {Kind.ROUTE: "requests", Kind.MESSAGE: "sends", Kind.PACKAGE: "uses"}  # by what is used
_ROLES_OF_RESOURCES: Final = {
    **dict.fromkeys((Kind.ROUTE, Kind.MESSAGE), "runs"),
    **dict.fromkeys((Kind.TABLE, Kind.COLUMN), "is defined by"),
    Kind.PACKAGE: "needs",
}
DIRECT_USES: Final = (*USES, EdgeKind.LINKS)


@dataclass
class Site:
    path: str
    line: int
    kind: str
    target: str  # the id that the code there names: for a call through a base method, that method
    confidence: str
    access: str | None = None  # "read" or "write", where the target holds data
    role: str | None = None  # what a use by name does, such as "requests" or "renders"

    @property
    def verb(self) -> str:
        is_read = self.access == "read" and self.kind == "references"
        return self.role or ("writes" if self.access == "write" else "reads" if is_read else self.kind)


@dataclass
class Neighbour:
    id: str
    path: str
    line: int
    in_test_file: bool
    sites: list[Site]


def access_of(kind: int, target: Symbol) -> str | None:
    """Whether an edge of this kind reads or writes its target; None if that holds no data."""
    if kind in EdgeKind.WRITING:
        return "write"
    holds_data = target.kind in _DATA or target.flags & Flag.PROPERTY
    is_read = kind in (EdgeKind.CALLS, EdgeKind.REFERENCES, EdgeKind.WIRED) and not target.flags & Flag.SETTER
    return "read" if holds_data and is_read else None


def role_of(kind: int, source: Symbol, target: Symbol) -> str | None:
    """The verb for an edge that was joined by name; None if there is no better one than "uses"."""
    if kind < EdgeKind.WIRED:
        return None
    if kind != EdgeKind.WIRED:
        return "links to" if kind == EdgeKind.LINKS else "writes"
    if source.kind in Kind.RESOURCES:
        return _ROLES_OF_RESOURCES.get(source.kind, "reads" if target.kind in Kind.RESOURCES else None)
    if target.kind == Kind.MODULE and is_page(target.path):
        return "uses" if is_page(source.path) else "renders"
    return _ROLES.get(target.kind, "reads" if target.kind in Kind.RESOURCES else None)


def _is_dispatched(symbol: Symbol) -> bool:
    """Whether the users of what it overrides are its own too."""
    return symbol.kind == Kind.METHOD or bool(symbol.flags & Flag.INLINE)


def uses_of(graph: Graph, used: Collection[Symbol]) -> list[Edge]:
    """The sites that use these, directly or through a base method."""
    dispatched = Dispatch(graph).uses(symbol for symbol in used if _is_dispatched(symbol))
    return graph.edges_into((symbol.node for symbol in used), DIRECT_USES) + [edge for edge, _ in dispatched]


def users(graph: Graph, used: Collection[Symbol], *, ignoring: Collection[int] = ()) -> list[Neighbour]:
    """Who uses, overrides or encloses these. `ignoring` holds users' nodes."""
    return rows_of(graph, sites_of_users(graph, used, ignoring), by="source")


def sites_of_users(graph: Graph, used: Collection[Symbol], ignoring: Collection[int]) -> list[Edge]:
    """What `users` makes its rows of."""
    edges = uses_of(graph, used) + graph.edges_into((symbol.node for symbol in used), [EdgeKind.OVERRIDES])
    linked = {(edge.source, edge.target) for edge in edges}
    edges += [
        Edge(symbol.parent, symbol.node, EdgeKind.REFERENCES, symbol.line, Confidence.LIKELY)
        for symbol in used
        if symbol.flags & Flag.LOCAL
        and symbol.kind == Kind.FUNCTION
        and (symbol.parent, symbol.node) not in linked
    ]
    return _folded(graph, [edge for edge in edges if edge.source not in ignoring])


def used_by(graph: Graph, using: Collection[Symbol], *, ignoring: Collection[int] = ()) -> list[Neighbour]:
    edges = graph.edges_from((symbol.node for symbol in using), DIRECT_USES)
    return neighbours(graph, [edge for edge in edges if edge.target not in ignoring], by="target")


def importers(graph: Graph, imported: Collection[Symbol]) -> list[Neighbour]:
    nodes = {symbol.node for symbol in imported}
    edges = [edge for edge in graph.edges_into(nodes, [EdgeKind.IMPORTS]) if edge.source not in nodes]
    return neighbours(graph, edges, by="source")


def neighbours(graph: Graph, edges: list[Edge], *, by: str) -> list[Neighbour]:
    """One row for each symbol at the `by` end of the edges: production code first, in source order."""
    return rows_of(graph, _folded(graph, edges), by=by)


def rows_of(graph: Graph, edges: list[Edge], *, by: str) -> list[Neighbour]:
    """As `neighbours`, for any of the edges that `sites_of_users` gave."""
    symbols = graph.symbols({node for edge in edges for node in (edge.source, edge.target)})
    sites: dict[Symbol, dict[tuple[int, str], Site]] = {}
    # Of several edges at one site, the one that says most: a call, to the class before its constructor,
    # and a write before a read.
    for edge in sorted(edges, key=lambda e: (_rank(e.kind), e.confidence, symbols[e.target].id)):
        source, target = symbols[edge.source], symbols[edge.target]
        relation, confidence = _relation(edge, target), Confidence.NAMES[edge.confidence]
        access = None if relation == "declares" else access_of(edge.kind, target)
        site = Site(
            source.path,
            edge.line,
            relation,
            target.id,
            confidence,
            access,
            role_of(edge.kind, source, target),
        )
        sites.setdefault(symbols[getattr(edge, by)], {}).setdefault((edge.line, source.path), site)
    return [
        Neighbour(
            symbol.id,
            symbol.path,
            symbol.line,
            bool(symbol.in_test_file),
            sorted(sites[symbol].values(), key=lambda site: (site.path, site.line)),
        )
        for symbol in sorted(sites, key=lambda symbol: (symbol.in_test_file, source_order(symbol)))
    ]


def repeated_sites(graph: Graph, edges: list[Edge]) -> set[tuple[int, int, int]]:
    """A use in `X = f()` is X's, and is stored again for the code around X: as this source, target, line."""
    return set(_held(edges, _holders(graph, edges)))


def _holders(graph: Graph, edges: list[Edge]) -> dict[int, int]:
    """What holds each of the sources that are variables."""
    return graph.parents_of_kinds({edge.source for edge in edges}, (Kind.CONSTANT, Kind.FIELD))


def _held(edges: list[Edge], holders: dict[int, int]) -> Iterator[tuple[int, int, int]]:
    return ((holders[e.source], e.target, e.line) for e in edges if e.source in holders)


def _folded(graph: Graph, edges: list[Edge]) -> list[Edge]:
    """A call in `X = f()` is shown as X's alone."""
    if not (holders := _holders(graph, edges)):
        return edges
    involved = {*holders, *holders.values()}
    own = [edge for edge in edges if edge.source in involved]
    held = set(_held(own, holders))
    calls = held & {(edge.source, edge.target, edge.line) for edge in own if edge.kind == EdgeKind.CALLS}
    folded = [edge for edge in edges if edge.source not in involved]
    for edge in own:
        if (holders.get(edge.source), edge.target, edge.line) in calls:
            folded.append(edge._replace(kind=EdgeKind.CALLS))
        elif (edge.source, edge.target, edge.line) not in held:
            folded.append(edge)
    return folded


def _rank(kind: int) -> tuple[int, bool]:
    return (EdgeKind.REFERENCES, False) if kind in EdgeKind.WRITING else (kind, True)


def _relation(edge: Edge, target: Symbol) -> str:
    if edge.kind == EdgeKind.REFERENCES:
        if target.flags & Flag.CONSTRUCTOR:
            return "calls"
        if (edge.source, edge.line) == (target.parent, target.line):
            return "declares"
    return EdgeKind.NAMES[edge.kind]
