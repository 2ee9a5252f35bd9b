"""Joining routers into whole paths, and routes to their handlers."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.resources.findings import HOLE
from codeintel.resources.handlers.matching import Handlers
from codeintel.resources.routes import paths
from codeintel.resources.routes.findings import Middleware, Mount, Reference, Route
from codeintel.resources.routes.paths import ANY
from codeintel.resources.routes.requests import link_requests
from codeintel.resources.routes.resolving import Endpoint, Resolver
from codeintel_graphstore.model import Kind
from codeintel_graphstore.walks import closure

if TYPE_CHECKING:
    from codeintel.resources.joining import Join

_MAX_PLACES: Final = 16  # at which one router is mounted
_MAX_DEPTH: Final = 12


class _Place(NamedTuple):
    """Where a router is mounted."""

    prefix: str = ""
    name_prefix: str = ""
    middleware: tuple[tuple[str, Middleware], ...] = ()  # each with the whole prefix that it is for


def join(joined: "Join") -> None:
    holders: list[Route | Middleware] = [*joined.findings(Route), *joined.findings(Middleware)]
    routers, handlers = _Routers(joined), Handlers(joined, (span for each in holders for span in each.spans))
    endpoints: list[Endpoint] = []
    named: dict[str, list[Endpoint]] = defaultdict(list)
    known = {(each.node, each.line) for each in joined.findings(Route) if HOLE not in each.path}
    for route in joined.findings(Route):
        if HOLE in route.path and (route.node, route.line) in known:
            continue
        for place in dict.fromkeys(each for router in route.routers for each in routers.places(router)):
            path = paths.joined(place.prefix, route.path)
            shown = paths.shown(path)
            around = [each for prefix, each in place.middleware if shown.startswith(prefix)]
            for method in route.methods or (ANY,):
                node = joined.declare(f"{Kind.ROUTE}:{method} {shown}", route.node, route.line)
                endpoints.append(Endpoint(node, method, path, route))
                if route.name:
                    named[place.name_prefix + route.name].append(endpoints[-1])
                line = joined.result.nodes[node][1]
                handlers.link(node, line, route.handlers, route.spans)
                for hook in route.hooks:
                    joined.link(node, hook, line, likely=True)
                for each in around:
                    handlers.link(node, line, each.handlers, each.spans)
    handlers.finish()
    contexts = {each.prefix.strip("/") for each in joined.findings(Mount) if each.is_context}
    link_requests(joined, Resolver(endpoints, named, sorted(contexts - {""})))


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

    def _middleware_of(self, key: str) -> list[Middleware]:
        def own(keys: Iterable[str]) -> list[Middleware]:
            return [each for key in keys for each in self._middleware.get(key, ())]

        return own(sorted(closure([key], lambda keys: (k for each in own(keys) for k in each.includes))))

    def _find_places(self, key: str, depth: int) -> list[_Place]:
        if depth > _MAX_DEPTH:
            return []
        mounts = self._mounts.get(key, [])
        prefixes = [each.prefix for each in mounts if not each.parents and each.prefix] or [""]
        name = "".join(dict.fromkeys(each.name_prefix for each in mounts if not each.parents))
        outer: list[tuple[_Place, Mount | None]] = [
            (place, mount)
            for mount in mounts
            for parent in mount.parents
            if self._key(parent) != key
            for place in self.places(parent, depth + 1)
        ]
        own_middleware = self._middleware_of(key)
        found = []
        for place, mount in outer or [(_Place(), None)]:
            base = paths.joined(place.prefix, mount.prefix if mount else "")
            mounted_name = mount.name_prefix if mount else ""
            replaces = mount is not None and mount.replaces
            for own in [""] if replaces and mount and mount.prefix else prefixes:
                prefix = paths.joined(base, own)
                middleware = [
                    (paths.shown(paths.joined(prefix, each.prefix.rstrip("*"))).rstrip("/"), each)
                    for each in own_middleware
                ]
                names = place.name_prefix + mounted_name + ("" if replaces and mounted_name else name)
                found.append(_Place(prefix, names, (*place.middleware, *middleware)))
        # A prefix that can be configured mostly has a known value too.
        found = [each for each in found if HOLE not in each.prefix] or found
        return list(dict.fromkeys(found))[:_MAX_PLACES]
