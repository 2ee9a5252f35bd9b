"""What a report says of resources besides their users: who may use them unseen, and what serves them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from codeintel.analysis.documents import is_rendered
from codeintel.analysis.implicit.reporting import ReportedUse
from codeintel.analysis.namesakes import less_held_columns
from codeintel.analysis.neighbours import Neighbour, used_by
from codeintel.languages import is_document
from codeintel.model import ids
from codeintel.model.wording import some
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind, Mark, is_resource
from codeintel_graphstore.records import Symbol, source_order

ENDPOINTS: Final = (Kind.ROUTE, Kind.MESSAGE)  # the resources that have handlers

# By kind. Any route may have other clients; for the rest it is said only where nothing here uses them.
_OUTSIDE: Final = {
    Kind.ROUTE: "clients outside this repository may request it",
    Kind.MESSAGE: "nothing here sends it, so another program may",
    Kind.TABLE: "no query here uses it, so another program may",
    Kind.COLUMN: "no query here uses it, so another program may",
    Kind.ENV: "nothing here reads it, so a library or a tool may",
    Kind.SETTING: "nothing here reads it, so a framework may",
}


def handlers_of(graph: Graph, symbols: Sequence[Symbol]) -> list[Neighbour]:
    """They are followed by their middleware."""
    endpoints = [each for each in symbols if each.kind in ENDPOINTS]
    own = {code.id for each in endpoints for code in code_behind(graph, each)}
    return sorted(used_by(graph, endpoints), key=lambda each: each.id not in own) if endpoints else []


def code_behind(graph: Graph, resource: Symbol) -> list[Symbol]:
    """Such as a route's handler. Middleware is told from it by being shared with more resources."""
    used = graph.symbols(node for _, node in graph.used_by([resource.node])).values()
    code = [each for each in used if each.kind in (*Kind.CALLABLE, Kind.CLASS)] or list(used)
    sharers = Counter(node for user, node in graph.uses_of(each.node for each in code) if is_resource(user))
    fewest = min((sharers[each.node] for each in code), default=0)
    return sorted((each for each in code if sharers[each.node] == fewest), key=source_order)


def outside_uses(graph: Graph, symbols: Sequence[Symbol]) -> Iterator[ReportedUse]:
    """One row for each kind of resource."""
    resources = [each for each in symbols if each.kind in Kind.RESOURCES]
    nodes = {each.node for each in resources}
    uses = [(user, used) for user, used in graph.uses_of(nodes) if user not in nodes]
    users = graph.symbols({user for user, _ in uses})
    resources = less_held_columns(resources)
    in_use = {used for user, used in uses if not users[user].in_test_file}
    for kind, reason in _OUTSIDE.items():
        own = [e for e in resources if e.kind == kind and (kind == Kind.ROUTE or e.node not in in_use)]
        if own:
            yield _outside_use(own, reason)
    doubts = package_doubts(graph, resources)
    for reason in dict.fromkeys(doubts.values()):
        yield _outside_use([each for each in doubts if doubts[each] == reason], reason)


def _outside_use(resources: list[Symbol], reason: str) -> ReportedUse:
    names = some([ids.name_of(each.id) for each in resources])
    return ReportedUse("outside", resources[0].path, resources[0].line, f"{names}: {reason}")


def package_doubts(graph: Graph, symbols: Sequence[Symbol]) -> dict[Symbol, str]:
    """Why more may depend on the packages among these than their edges show."""
    packages = {each.node: each for each in symbols if each.kind == Kind.PACKAGE}
    marks = sorted(graph.marks_on(packages)) if packages else ()
    return {packages[mark.node]: mark.text for mark in marks if mark.kind == Mark.DOUBT}


def unseen_loaders(graph: Graph, symbols: Sequence[Symbol]) -> Iterator[ReportedUse]:
    reason = "no code is seen to load it, so a framework or a tool may"
    for each in symbols:
        if is_document(each.id) and not is_rendered(graph, each):
            yield ReportedUse("outside", each.path, 1, reason)
