"""Joining requests and links to routes."""

from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

from codeintel.resources.routes.findings import Request, Route
from codeintel.resources.routes.paths import shown
from codeintel.resources.routes.resolving import Resolved, Resolver
from codeintel_graphstore.model import EdgeKind, Flag, Kind, file_of, is_resource, module_of

if TYPE_CHECKING:
    from codeintel.resources.joining import Join

_ON_ANY_SITE = ("/", "/favicon.ico", "/robots.txt")  # so a request for one does not show a client of ours


def link_requests(joined: "Join", resolver: Resolver) -> None:
    resolve, declaring = cache(resolver.resolve), {(each.node, each.line) for each in joined.findings(Route)}
    every = [
        (each, found)
        for each in joined.findings(Request)
        if each.is_redirect or not (each.is_guess and (each.node, each.line) in declaring)
        if (found := resolve(each.url, each.methods, each.in_tests, each.varies))
    ]
    requested = {
        (holder, each.path)
        for request, found in every
        if not request.is_guess and found.is_sure
        for each in found.endpoints
        for holder in (request.node, module_of(file_of(request.node)))
    }
    guessing = joined.graph.briefs({each.node for each, _ in every if each.is_guess and each.in_tests})
    tests = {each.node for each in guessing if each.flags & Flag.TEST}
    sure = (each for each, found in every if found.is_sure and found.is_complete and not each.is_guess)
    settled = {(each.node, each.line, each.methods) for each in sure}
    requested_at = {
        (e.node, e.line, to.path)
        for e, found in every
        if e.methods and not e.is_link
        for to in found.endpoints
    }
    clients = {
        file_of(request.node)
        for request, found in every
        if found.is_sure and not (request.is_guess or request.is_link)
        if any(shown(each.path) not in _ON_ANY_SITE for each in found.endpoints)
    }
    idle = _unused(
        joined, {each.node for each, found in every if each.is_guess and each.in_tests and found.endpoints}
    )
    onward = _onward(joined, [(each, found) for each, found in every if each.is_redirect])
    for request, found in every:
        node, line, file = request.node, request.line, file_of(request.node)
        # A path in set-up code is there for its file's requests. One in a test is that test's own.
        holder = node if node in tests else module_of(file)
        if request.is_guess and (
            node in idle or any((holder, each.path) in requested for each in found.endpoints)
        ):
            continue
        if (
            not found.is_met
            and (request.is_link or request.is_guess)
            and not (found.is_complete and request.methods)
        ):
            found = found._replace(endpoints=[])
        # A link that is requested at once has that request's method.
        if request.is_link and any((node, line, each.path) in requested_at for each in found.endpoints):
            continue
        kind = EdgeKind.LINKS if request.is_link else EdgeKind.WIRED
        routes = dict.fromkeys(each.node for each in found.endpoints)
        likely = request.is_guess or not found.is_sure
        met = routes if found.is_met else ()
        joined.use(node, line, found.key, met, kind, likely=likely, optional=request.is_guess)
        for route in routes:
            joined.link(node, route, line, kind, likely)
            for later in onward.get(route, ()) if request.in_tests and not request.stays else ():
                joined.link(node, later, line, likely=True)
        # Of the paths that one expression may be, some may never occur there.
        is_spare = not found.is_met and (node, line, request.methods) in settled
        is_open = not (found.is_complete or is_spare) or (request.browses and request.in_tests)
        # Most of a product's computed URLs are other services'.
        is_ours = declaring and (request.in_tests or file in clients)
        if is_open and is_ours and not (request.is_link or request.is_guess):
            joined.unresolved(node, line, Kind.ROUTE)


def _unused(joined: "Join", nodes: set[int]) -> set[int]:
    """The constants and plain functions among these that nothing uses, as in the tests' table of URLs."""
    unused = nodes - {used for _, used in joined.graph.uses_of(nodes)}
    is_run = Flag.TEST | Flag.FIXTURE | Flag.LOCAL | Flag.DECORATED
    found = joined.graph.briefs(unused)
    return {
        each.node for each in found if each.kind in (Kind.CONSTANT, Kind.FUNCTION) and not each.flags & is_run
    }


def _onward(joined: "Join", redirects: list[tuple[Request, Resolved]]) -> dict[int, set[int]]:
    """By route, those to which its handlers, or what they call, send the client."""
    sent: dict[int, set[int]] = defaultdict(set)
    for request, found in redirects:
        sent[request.node].update(each.node for each in found.endpoints)
    own = {node: set(routes) for node, routes in sent.items()}
    for caller, callee in joined.graph.uses_of(own, [EdgeKind.CALLS]):
        sent[caller] |= own[callee]
    onward: dict[int, set[int]] = defaultdict(set)
    for source, target, _, _ in joined.result.edges if sent else ():
        if target in sent and is_resource(source):
            onward[source] |= sent[target]
    return onward
