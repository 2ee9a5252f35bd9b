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
    others = _Requests(joined, every)
    onward = _onward(joined, [(each, found) for each, found in every if each.is_redirect])
    for request, found in every:
        if request.is_guess and others.overrule_guess(request, found):
            continue
        is_weak = request.is_link or request.is_guess
        if is_weak and not found.is_met and not (found.is_complete and request.methods):
            found = found._replace(endpoints=[])
        if request.is_link and others.follow_link(request, found):
            continue
        _link(joined, request, found, onward)
        if declaring and not is_weak and others.may_reach_any(request, found):
            joined.unresolved(request.node, request.line, Kind.ROUTE)


class _Requests:
    """What the other requests in a test, on a line or in a file tell about one."""

    def __init__(self, joined: "Join", every: list[tuple[Request, Resolved]]) -> None:
        sure = [(each, found) for each, found in every if found.is_sure and not each.is_guess]
        guesses = [(each, found) for each, found in every if each.is_guess and each.in_tests]
        guessing = joined.graph.briefs({each.node for each, _ in guesses})
        self._tests = {each.node for each in guessing if each.flags & Flag.TEST}
        self._unused = _unused(joined, {each.node for each, found in guesses if found.endpoints})
        self._paths_by_holder = {
            (holder, endpoint.path)
            for each, found in sure
            for endpoint in found.endpoints
            for holder in (each.node, module_of(file_of(each.node)))
        }
        self._paths_by_line = {
            (each.node, each.line, endpoint.path)
            for each, found in every
            if each.methods and not each.is_link
            for endpoint in found.endpoints
        }
        self._settled = {(each.node, each.line, each.methods) for each, found in sure if found.is_complete}
        self._client_files = {
            file_of(each.node)
            for each, found in sure
            if not each.is_link and any(shown(to.path) not in _ON_ANY_SITE for to in found.endpoints)
        }

    def overrule_guess(self, guess: Request, found: Resolved) -> bool:
        """A path in set-up code is there for its file's requests. One in a test is that test's own."""
        holder = guess.node if guess.node in self._tests else module_of(file_of(guess.node))
        return guess.node in self._unused or any(
            (holder, each.path) in self._paths_by_holder for each in found.endpoints
        )

    def follow_link(self, link: Request, found: Resolved) -> bool:
        """A link that is requested at once has that request's method."""
        return any((link.node, link.line, each.path) in self._paths_by_line for each in found.endpoints)

    def may_reach_any(self, request: Request, found: Resolved) -> bool:
        # Of the paths that one expression may be, some may never occur there.
        is_spare = not found.is_met and (request.node, request.line, request.methods) in self._settled
        is_open = not (found.is_complete or is_spare) or (request.browses and request.in_tests)
        # Most of a product's computed URLs are other services'.
        return is_open and (request.in_tests or file_of(request.node) in self._client_files)


def _link(joined: "Join", request: Request, found: Resolved, onward: dict[int, set[int]]) -> None:
    node, line, kind = request.node, request.line, EdgeKind.LINKS if request.is_link else EdgeKind.WIRED
    routes = dict.fromkeys(each.node for each in found.endpoints)
    likely = request.is_guess or not found.is_sure
    met = routes if found.is_met else ()
    joined.use(node, line, found.key, met, kind, likely=likely, optional=request.is_guess)
    for route in routes:
        joined.link(node, route, line, kind, likely)
        for later in onward.get(route, ()) if request.in_tests and not request.stays else ():
            joined.link(node, later, line, likely=True)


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
