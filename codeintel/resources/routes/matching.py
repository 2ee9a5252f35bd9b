"""Joining routes to their handlers, and requests to routes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.resources.findings import HOLE, PATH_HOLE
from codeintel.resources.handlers import Handlers
from codeintel.resources.routes import paths
from codeintel.resources.routes.findings import NAMED, Middleware, Mount, Reference, Request, Route
from codeintel.resources.routes.paths import ANY, Tree
from codeintel_graphstore.model import EdgeKind, Kind, file_of, is_resource

if TYPE_CHECKING:
    from codeintel.resources.joining import Join

_MAX_PLACES: Final = 16  # at which one router is mounted
_MAX_DEPTH: Final = 12
_LOCAL_HOST: Final = re.compile(
    r"[^.]*|127\..*|0\.0\.0\.0.*|.*\.(local|localhost|test|internal)(:.*)?|.*[\0\2]"
)
_TEST_HOST: Final = re.compile(r"(.*\.)?(example\.\w+|test\.host)(:.*)?")


class _Place(NamedTuple):
    """Where a router is mounted."""

    prefix: str = ""
    name_prefix: str = ""
    middleware: tuple[tuple[str, Middleware], ...] = ()  # each with the whole prefix that it is for


class _Endpoint(NamedTuple):
    node: int
    method: str
    path: str
    route: Route


def join(joined: "Join") -> None:
    holders: list[Route | Middleware] = [*joined.findings(Route), *joined.findings(Middleware)]
    routers, handlers = _Routers(joined), Handlers(joined, (span for each in holders for span in each.spans))
    endpoints: list[_Endpoint] = []
    named: dict[str, list[_Endpoint]] = defaultdict(list)
    known = {(each.node, each.line) for each in joined.findings(Route) if HOLE not in each.path}
    for route in joined.findings(Route):
        for place in dict.fromkeys(each for router in route.routers for each in routers.places(router)):
            path = paths.joined(place.prefix, route.path)
            if HOLE in route.path and (route.node, route.line) in known:
                continue
            for method in route.methods or (ANY,):
                node = joined.declare(f"{Kind.ROUTE}:{method} {paths.shown(path)}", route.node, route.line)
                endpoints.append(_Endpoint(node, method, path, route))
                if route.name:
                    named[place.name_prefix + route.name].append(endpoints[-1])
                around = [each for prefix, each in place.middleware if paths.shown(path).startswith(prefix)]
                handlers.link(node, joined.result.nodes[node][1], route.handlers, route.spans)
                for each in around:
                    handlers.link(node, joined.result.nodes[node][1], each.handlers, each.spans)
    handlers.finish()
    _Requests(joined, endpoints, named).link()


class _Routers:
    def __init__(self, joined: "Join") -> None:
        mounts = joined.findings(Mount)
        self._groups = {router[0] for mount in mounts if mount.is_group for router in mount.routers}
        self._mounts: dict[str, list[Mount]] = defaultdict(list)
        self._middleware: dict[str, list[Middleware]] = defaultdict(list)
        for mount in mounts:
            for router in mount.routers:
                self._mounts[self._key(router)].append(mount)
        for each in joined.findings(Middleware):
            for router in each.routers:
                self._middleware[self._key(router)].append(each)
        self._places = cache(self._find_places)

    def places(self, router: Reference, depth: int = 0) -> list[_Place]:
        return self._places(self._key(router), depth)

    def _key(self, router: Reference) -> str:
        return next((key for key in router if key in self._groups), router[-1])

    def _find_places(self, key: str, depth: int) -> list[_Place]:
        if depth > _MAX_DEPTH:
            return []
        mounts = self._mounts.get(key, [])
        # A prefix that can be configured mostly has a known value too.
        known = {(each.node, each.line) for each in mounts if HOLE not in each.prefix}
        mounts = [each for each in mounts if HOLE not in each.prefix or (each.node, each.line) not in known]
        prefixes = [each.prefix for each in mounts if not each.parents and each.prefix] or [""]
        name = "".join(dict.fromkeys(each.name_prefix for each in mounts if not each.parents))
        outer: list[tuple[_Place, Mount | None]] = [
            (place, mount)
            for mount in mounts
            for parent in mount.parents
            if self._key(parent) != key
            for place in self.places(parent, depth + 1)
        ]
        found = []
        for place, mount in outer or [(_Place(), None)]:
            base = paths.joined(place.prefix, mount.prefix if mount else "")
            mounted_name = mount.name_prefix if mount else ""
            replaces = mount is not None and mount.replaces
            for own in [""] if replaces and mount and mount.prefix else prefixes:
                prefix = paths.joined(base, own)
                middleware = [
                    (paths.shown(paths.joined(prefix, each.prefix.rstrip("*"))).rstrip("/"), each)
                    for each in self._middleware.get(key, ())
                ]
                names = place.name_prefix + mounted_name + ("" if replaces and mounted_name else name)
                found.append(_Place(prefix, names, (*place.middleware, *middleware)))
        return list(dict.fromkeys(found))[:_MAX_PLACES]


class _Resolved(NamedTuple):
    key: str
    endpoints: list[_Endpoint]
    is_sure: bool = True
    is_complete: bool = True  # it can be of no other route


class _Requests:
    def __init__(self, joined: "Join", endpoints: list[_Endpoint], named: dict[str, list[_Endpoint]]) -> None:
        self._joined = joined
        self._named = named
        self._trees: dict[bool, Tree[_Endpoint]] = defaultdict(Tree)  # by whether they ignore case
        for each in endpoints:
            path = each.path.lower() if each.route.ignores_case else each.path
            self._trees[each.route.ignores_case].add(paths.segments_of(path), each)
        self._resolve = cache(self._find)

    def link(self) -> None:
        joined, every = self._joined, list(self._all())
        requested = {
            (file_of(request.node), each.path)
            for request, found in every
            if not request.is_guess and found.is_sure
            for each in found.endpoints
        }
        clients = {file for file, _ in requested}
        onward = self._onward([(each, found) for each, found in every if each.is_redirect])
        for request, found in every:
            file = file_of(request.node)
            if request.is_guess and any((file, each.path) in requested for each in found.endpoints):
                continue
            kind = EdgeKind.LINKS if request.is_link else EdgeKind.WIRED
            nodes = dict.fromkeys(each.node for each in found.endpoints)
            likely = request.is_guess or not found.is_sure
            joined.use(request.node, request.line, found.key, nodes, kind, likely=likely, optional=likely)
            for later in (
                (each for node in nodes for each in onward.get(node, ())) if request.in_tests else ()
            ):
                joined.link(request.node, later, request.line, likely=True)
            is_open = not found.is_complete or (request.browses and request.in_tests)
            # Most of a product's computed URLs are other services'.
            if (
                is_open
                and self._trees
                and not (request.is_link or request.is_guess)
                and (request.in_tests or file in clients)
            ):
                joined.unresolved(request.node, request.line, Kind.ROUTE)

    def _onward(self, redirects: list[tuple[Request, _Resolved]]) -> dict[int, set[int]]:
        """By route, those to which its handlers, or what they call, send the client."""
        sent: dict[int, set[int]] = defaultdict(set)
        for request, found in redirects:
            sent[request.node].update(each.node for each in found.endpoints)
        own = {node: set(routes) for node, routes in sent.items()}
        for caller, callee in self._joined.graph.uses_of(own, [EdgeKind.CALLS]):
            sent[caller] |= own[callee]
        onward: dict[int, set[int]] = defaultdict(set)
        for source, target, _, _ in self._joined.result.edges if sent else ():
            if target in sent and is_resource(source):
                onward[source] |= sent[target]
        return onward

    def _all(self) -> Iterator[tuple[Request, _Resolved]]:
        declaring = {(each.node, each.line) for each in self._joined.findings(Route)}
        for each in self._joined.findings(Request):
            if each.is_guess and (each.node, each.line) in declaring:
                continue
            if found := self._resolve(each.url, each.methods, each.in_tests):
                yield each, found

    def _find(self, url: str, methods: tuple[str, ...], in_tests: bool) -> _Resolved | None:
        """None if it is for another host."""
        if named := re.fullmatch(f"(?s)[^{NAMED}]*{NAMED}(.*?){NAMED}(.*)", url):
            found = self._by_name(named[1], methods)
            goes_on = re.match(r"/?[\w\2]|/\0", named[2])  # to a path below it
            return found._replace(is_complete=False) if goes_on else found
        path = re.split("[?#]", url)[0]
        if host := re.match(r"(?:[\w+\0\2]+:)?//([^/]*)", path):
            if not _LOCAL_HOST.fullmatch(host[1]) and not (in_tests and _TEST_HOST.fullmatch(host[1])):
                return None
            path = path[host.end() :] or (PATH_HOLE if PATH_HOLE in host[1][-1:] else "/")
        own = re.sub(f"^[{HOLE}{PATH_HOLE}]+(/{PATH_HOLE}+(?=/))*", "", path)
        known, is_cut, _ = own.partition(PATH_HOLE)
        parts = paths.parts_of(known)
        key = f"{Kind.ROUTE}:{'|'.join(methods) or ANY} /{'/'.join(parts).replace(HOLE, '{}')}"
        if is_cut or not own.strip(HOLE) or (own != path and not "".join(parts).strip(HOLE) and own != "/"):
            return _Resolved(key, [], is_sure=False, is_complete=False)
        matches = self._matches(parts, methods, self._trees.items())
        if not matches and parts[-1:] == [HOLE]:  # which may be a query string
            matches = [
                m
                for m in self._matches(parts[:-1], methods, self._trees.items())
                if m.value.path.endswith("/")
            ]
        is_sure = True
        if (
            not matches and not path.startswith("/") and "".join(parts).strip(HOLE)
        ):  # its base may hold a prefix
            below = ((folds, each) for folds, tree in self._trees.items() for each in tree.subtrees())
            matches = [m for m in self._matches(parts, methods, below) if m.looseness[0] == paths.LITERAL]
            is_sure = not matches
        best = paths.most_specific(matches)
        if len({each.value.path.endswith("/") for each in best}) > 1:
            best = [each for each in best if each.value.path.endswith("/") == own.endswith("/")]
        earlier = [
            each
            for each in matches
            if each.value.route.is_ordered and paths.GUESSED not in each.looseness
            if any(_precedes(each.value.route, other.value.route) for other in best)
        ]
        is_caught = any(paths.REST in each.looseness[:2] for each in best)  # as any mistaken path would be
        is_sure &= not any(paths.GUESSED in each.looseness for each in best)
        return _Resolved(key, [each.value for each in best + earlier], is_sure, bool(best) and not is_caught)

    def _matches(
        self, parts: list[str], methods: tuple[str, ...], trees: Iterable[tuple[bool, Tree[_Endpoint]]]
    ) -> list[paths.Match[_Endpoint]]:
        folded = [part.lower() for part in parts]
        found = [each for folds, tree in trees for each in tree.matches(folded if folds else parts)]
        found = [each for each in found if _allows(each.value, methods)]
        # Many frameworks take a format after the last segment.
        if (
            not found
            and parts
            and (plain := re.sub(r"\.(json|xml|rss|atom|csv|html|js)$", "", parts[-1])) != parts[-1]
        ):
            return self._matches([*parts[:-1], plain], methods, self._trees.items())
        return found

    def _by_name(self, name: str, methods: tuple[str, ...]) -> _Resolved:
        names = [name]
        if HOLE in name or name.startswith("."):  # the latter is relative to its group
            pattern = ".*".join(map(re.escape, (HOLE * name.startswith(".") + name).split(HOLE)[:8]))
            names = [each for each in self._named if re.fullmatch(pattern, each)]
        named = [endpoint for each in names for endpoint in self._named.get(each, ())]
        found = [each for each in named if _allows(each, methods)] or named
        return _Resolved(f"the route named `{name.replace(HOLE, '*')}`", found, len(names) == 1)


def _allows(endpoint: _Endpoint, methods: tuple[str, ...]) -> bool:
    return (
        not methods or endpoint.method in (*methods, ANY) or (endpoint.method == "GET" and "HEAD" in methods)
    )


def _precedes(one: Route, other: Route) -> bool:
    return file_of(one.node) == file_of(other.node) and one.line < other.line
