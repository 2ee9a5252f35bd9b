"""Which routes a URL, or a route's name, leads to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Final, NamedTuple

from codeintel.resources.findings import HOLE, PATH_HOLE, may_be
from codeintel.resources.routes import paths
from codeintel.resources.routes.findings import NAMED, Route
from codeintel.resources.routes.paths import ANY, Match, Tree
from codeintel_graphstore.model import Kind, file_of

_LOCAL_HOST: Final = r"[^.]*|127\..*|0\.0\.0\.0.*|.*\.(local|localhost|test|internal)(:.*)?|.*[\0\2]"
_TEST_HOST: Final = r"(.*\.)?(example\.\w+|test\.host)(:.*)?"
_FORMAT: Final = r"\.(json|xml|rss|atom|csv|html|js|\0)$"  # many frameworks take one after the last segment
_MAX_PREFIX: Final = 3  # segments
_MAX_GUESSES: Final = 5  # paths that one with a computed segment may be


class Endpoint(NamedTuple):
    node: int
    method: str
    path: str
    route: Route


class Resolved(NamedTuple):
    key: str
    endpoints: list[Endpoint]
    is_sure: bool = True
    is_complete: bool = True  # it can be of no other route
    is_met: bool = True  # False if the endpoints are only what it would fall back on


_COMPUTED: Final = Resolved("a computed URL", [], is_sure=False, is_complete=False)
_Trees = Iterable[tuple[bool, Tree[Endpoint]]]  # each with whether it ignores letter case


class Resolver:
    def __init__(
        self, endpoints: list[Endpoint], named: Mapping[str, list[Endpoint]], contexts: list[str]
    ) -> None:
        """`contexts` are prefixes that a request may leave out."""
        self._named = named
        trees: dict[bool, Tree[Endpoint]] = defaultdict(Tree)
        for each in endpoints:
            whole = each.path.lstrip("/")
            inside = [whole[len(context) :] for context in contexts if f"{whole}/".startswith(f"{context}/")]
            for path in (whole, *inside):
                segments = paths.segments_of(path.lower() if each.route.ignores_case else path)
                trees[each.route.ignores_case].add(segments, each)
        self._trees = trees.items()

    def resolve(
        self, url: str, methods: tuple[str, ...], in_tests: bool, varies: bool = False
    ) -> Resolved | None:
        """None if it is for another host."""
        path = re.split("[?#]", url)[0]
        if named := re.fullmatch(f"(?s)[^{NAMED}]*{NAMED}(.*?){NAMED}(.*)", path):
            goes_on = re.match(r"/?[\w\2]|/\0", named[2])  # to a path below it
            found = self._by_name(named[1], methods)
            return found._replace(is_complete=bool(found.endpoints) and not goes_on)
        if host := re.match(r"(?:[\w+\0\2]+:)?//([^/]*)", path):
            if not re.fullmatch(f"{_LOCAL_HOST}|{_TEST_HOST}" if in_tests else _LOCAL_HOST, host[1]):
                return None
            path = path[host.end() :] or (PATH_HOLE if host[1].endswith((HOLE, PATH_HOLE)) else "/")
        own = re.sub(f"^[{HOLE}{PATH_HOLE}]+(/{PATH_HOLE}+(?=/))*", "", path)
        parts = paths.parts_of(own)
        key = f"{Kind.ROUTE}:{'|'.join(methods) or ANY} /{'/'.join(parts).replace(HOLE, '{}')}"
        says_something = own == "/" or bool("".join(parts).strip(HOLE)) or (own == path and own[:1] == "/")
        if PATH_HOLE in own or not says_something:
            return _COMPUTED
        found = self._by_path(key, parts, methods, own.endswith("/"), has_base=not path.startswith("/"))
        more = self._matches(parts, methods, self._trees) if varies else []
        found.endpoints.extend(each.value for each in more if paths.GUESSED in each.looseness)
        return found

    def _by_path(
        self, key: str, parts: list[str], methods: tuple[str, ...], ends_in_slash: bool, has_base: bool
    ) -> Resolved:
        matches = self._matches(parts, methods, self._trees)
        if not matches and parts[-1:] == [HOLE]:  # which may be a query string
            shorter = self._matches(parts[:-1], methods, self._trees)
            matches = [each for each in shorter if each.value.path.endswith("/")]
        best = paths.most_specific(matches)
        # A route that takes every path would take a mistaken one too.
        if all(paths.REST in each.looseness[: 1 + (parts[:1] == ["api"])] for each in best):
            elsewhere = self._under_another_prefix(parts, methods)
            endpoints = [each.value for each in elsewhere or best]
            return Resolved(
                key,
                endpoints,
                is_sure=False,
                is_complete=bool(elsewhere),
                is_met=bool(elsewhere) and has_base,
            )
        best = [each for each in best if each.value.path.endswith("/") == ends_in_slash] or best
        # `{base}tags/` is for `/api/tags/`, if the page `/tags` would refuse it.
        if has_base and ends_in_slash and all(_refuses_slash(each.value) for each in best):
            others = paths.most_specific(self._matches(parts, methods, self._subtrees))
            fitting = [each.value for each in others if each.looseness[:1] == (paths.LITERAL,)]
            if fitting := [each for each in fitting if not _refuses_slash(each)]:
                return Resolved(key, fitting, is_sure=False)
        earlier = [
            each
            for each in matches
            if each.value.route.is_ordered and paths.GUESSED not in each.looseness
            if any(_precedes(each.value.route, other.value.route) for other in best)
        ]
        is_sure = not any(paths.GUESSED in each.looseness for each in best)
        if not is_sure and len({each.value.path for each in best}) > _MAX_GUESSES:
            return _COMPUTED
        return Resolved(key, [each.value for each in best + earlier], is_sure)

    def _under_another_prefix(self, parts: list[str], methods: tuple[str, ...]) -> list[Match[Endpoint]]:
        """A proxy, a client's base URL or a mount that we can't read may add to either side's path."""
        for dropped in range(min(len(parts), _MAX_PREFIX + 1)):
            own = parts[dropped:]
            # Once both sides are cut, one word in common is too little.
            trees = self._trees if dropped and len(own) < 2 else [*self._trees, *self._subtrees]
            found = [
                each for each in self._matches(own, methods, trees) if each.looseness[0] == paths.LITERAL
            ]
            if found := [each for each in found if paths.REST not in each.looseness]:
                return paths.most_specific(found)
        return []

    @cached_property
    def _subtrees(self) -> list[tuple[bool, Tree[Endpoint]]]:
        return [(folds, each) for folds, tree in self._trees for each in tree.subtrees(_MAX_PREFIX)]

    def _matches(self, parts: list[str], methods: tuple[str, ...], trees: _Trees) -> list[Match[Endpoint]]:
        folded = [part.lower() for part in parts]
        found = [each for folds, tree in trees for each in tree.matches(folded if folds else parts)]
        found = [each for each in found if _allows(each.value, methods)]
        if not found and parts and (plain := re.sub(_FORMAT, "", parts[-1])) != parts[-1]:
            return self._matches([*parts[:-1], plain], methods, trees)
        return found

    def _by_name(self, name: str, methods: tuple[str, ...]) -> Resolved:
        names = [name]
        if HOLE in name or name.startswith("."):  # the latter is relative to its group
            computed = HOLE + name if name.startswith(".") else name
            names = [each for each in self._named if may_be(computed, each)]
        named = [endpoint for each in names for endpoint in self._named.get(each, ())]
        found = [each for each in named if _allows(each, methods)] or named
        return Resolved(f"the route named `{name.replace(HOLE, '*')}`", found, len(names) == 1)


def _allows(endpoint: Endpoint, methods: tuple[str, ...]) -> bool:
    own = endpoint.method
    return not methods or own in (*methods, ANY) or (own == "GET" and "HEAD" in methods)


def _refuses_slash(endpoint: Endpoint) -> bool:
    return endpoint.route.minds_slash and not endpoint.path.endswith("/") and "<path:" not in endpoint.path


def _precedes(one: Route, other: Route) -> bool:
    return file_of(one.node) == file_of(other.node) and one.line < other.line
