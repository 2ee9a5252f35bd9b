"""Callers, callees and the shortest chain between two targets."""

from dataclasses import dataclass
from itertools import pairwise

from codeintel.analysis import neighbours
from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.reporting import ReportedUse, quick_uses, thorough_uses
from codeintel.analysis.namesakes import PossibleUse, possible_users
from codeintel.analysis.neighbours import Neighbour, Site
from codeintel.analysis.resources import outside_uses
from codeintel.analysis.source_lines import SourceLines
from codeintel.analysis.targets import Target
from codeintel.indexing.workspace import Workspace
from codeintel.model.trimming import shortened
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind
from codeintel_graphstore.radius import Radius
from codeintel_graphstore.records import Symbol


@dataclass
class Place:
    id: str
    path: str
    line: int


@dataclass(kw_only=True)
class QuotedSite(Site):
    source: str  # its line


@dataclass
class QuotedUse(PossibleUse):
    source: str


@dataclass
class Callers:
    targets: list[Place]
    callers: list[Neighbour]
    possible: list[PossibleUse]
    gaps: list[ReportedUse]
    omitted: dict[str, int]


@dataclass
class Callees:
    targets: list[Place]
    callees: list[Neighbour]
    unresolved: list[PossibleUse]  # members used on receivers of unknown type
    omitted: dict[str, int]


@dataclass
class Step:
    id: str
    path: str
    line: int
    site: QuotedSite | None  # where it uses the next step


@dataclass
class Chain:
    source: str
    target: str
    steps: list[Step]  # empty if no chain is known
    reverse_exists: bool  # there is none this way, but there is one the other way


def callers(graph: Graph, workspace: Workspace, target: Target, limit: int | None) -> Callers:
    scope = _scope(target)
    # A class's uses of its own members are not what is asked for, but recursion is.
    inside = {symbol.node for symbol in scope} if len(scope) > len(target.symbols) else set()
    found = neighbours.users(graph, scope, ignoring=inside)
    known = {user.id for user in found}
    possible = [use for use in possible_users(graph, scope, ignoring=inside) if use.id not in known]
    code = Codebase(workspace, graph)
    gaps = [*quick_uses(code, scope, target.files), *outside_uses(graph, scope)]
    if not (found or possible or gaps):
        gaps += thorough_uses(code, scope)
    result = Callers(_places(target), found, possible, gaps, {})
    if limit:
        result = shortened(result, dict.fromkeys(("callers", "possible", "gaps"), limit))
    sources = SourceLines(workspace, graph)
    for user in result.callers:
        user.sites = [_quoted(site, sources) for site in user.sites]
    result.possible = [
        QuotedUse(**vars(use), source=sources.quote(use.path, use.line)) for use in result.possible
    ]
    return result


def callees(graph: Graph, target: Target, limit: int | None) -> Callees:
    scope = {symbol.node: symbol for symbol in _scope(target)}
    found = neighbours.used_by(
        graph, scope.values(), ignoring=scope if len(scope) > len(target.symbols) else ()
    )
    found.sort(key=lambda callee: (callee.sites[0].path, callee.sites[0].line))
    uses = {
        (scope[u.source].path, u.line, u.name, u.source)
        for u in graph.unresolved_from(scope)
        if not u.guessed
    }
    unresolved = [PossibleUse(scope[node].id, path, line, name) for path, line, name, node in sorted(uses)]
    result = Callees(_places(target), found, unresolved, {})
    return shortened(result, dict.fromkeys(("callees", "unresolved"), limit)) if limit else result


def chain(
    graph: Graph, workspace: Workspace, source: Target, target: Target, texts: tuple[str, str]
) -> Chain:
    route = _shortest_route(graph, source, target)
    if not route:
        return Chain(*texts, [], reverse_exists=bool(_shortest_route(graph, target, source)))
    sources = SourceLines(workspace, graph)
    steps = [
        Step(user.id, user.path, user.line, _quoted(_site(graph, user, used), sources))
        for user, used in pairwise(route)
    ]
    return Chain(*texts, [*steps, Step(route[-1].id, route[-1].path, route[-1].line, None)], False)


def _shortest_route(graph: Graph, source: Target, target: Target) -> list[Symbol]:
    ends = _scope(target)
    starts = {symbol.node for symbol in _scope(source)}
    if shared := [symbol for symbol in ends if symbol.node in starts]:
        return shared[:1]
    via: dict[int, int] = {}
    for level in Radius(graph, ends, implied=False).levels():
        via.update(zip(level.nodes, level.via(), strict=True))
        if arrivals := [node for node in level.nodes if node in starts]:
            route = [next(filter(level.is_exact, arrivals), arrivals[0])]
            while route[-1] in via:
                route.append(via[route[-1]])
            symbols = graph.symbols(route)
            return [symbols[node] for node in route]
    return []


def _site(graph: Graph, user: Symbol, used: Symbol) -> Site:
    edges = [edge for edge in neighbours.uses_of(graph, [used]) if edge.source == user.node]
    return min(neighbours.neighbours(graph, edges, by="source")[0].sites, key=lambda site: site.confidence)


def _quoted(site: Site, sources: SourceLines) -> QuotedSite:
    return QuotedSite(**vars(site), source=sources.quote(site.path, site.line))


def _scope(target: Target) -> list[Symbol]:
    """A function stands for itself alone: what is nested in it are its callees."""
    if all(symbol.kind in (Kind.FUNCTION, Kind.METHOD) for symbol in target.symbols):
        return target.symbols
    return [*target.symbols, *target.members]


def _places(target: Target) -> list[Place]:
    return [Place(symbol.id, symbol.path, symbol.line) for symbol in target.symbols]
