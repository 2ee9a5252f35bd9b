"""Laravel's routes. Each is a router of its own, within a group, a function or a file."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from inflection import singularize

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.frameworks.php.resources import _middleware as middleware
from codeintel.linking.keys import member_key
from codeintel.resources.chains import calls_given, earlier_calls, later_calls
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import Shape, children
from codeintel.resources.handlers.findings import Span
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes.findings import Middleware, Mount, Reference, Route
from codeintel.resources.routes.rules import VERBS, file_router, function_router, methods_at
from codeintel.resources.rules import Calls, Description, Strings, arguments_at, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

# Each action of a resource: its methods, whether it is for one object, and the end of its path.
_ACTIONS = {
    "index": ("GET", False, ""),
    "create": ("GET", False, "create"),
    "store": ("POST", False, ""),
    "show": ("GET", True, ""),
    "edit": ("GET", True, "edit"),
    "update": ("PUT PATCH", True, ""),
    "destroy": ("DELETE", True, ""),
}
_CONSTRAINTS = {"whereNumber": ":int", "whereUuid": ":uuid"}
_ROUTER = re.compile(r"[\w\\]*\bRoute|\$(this->)?router|\$this->app\[.router.\]")


class _Options:
    """What a route or a group is told, by its chain of calls or by an array."""

    def __init__(self, call: Expression, arrays: str) -> None:
        earlier, start = earlier_calls(call)
        self.is_routing = bool(start and _ROUTER.fullmatch(start.source))
        self.chain = [*earlier[:-1], *later_calls(call)] if self.is_routing else []
        self._given: dict[str | None, list[Expression]] = defaultdict(list)
        for array in arguments_at(call, arrays) if self.is_routing else ():
            for key, value in array.entries():
                self._given[key].append(value)
        for each in self.chain:
            self._given[each.name] += each.positional()

    def values(self, *keys: str) -> list[Expression]:
        return [item for key in keys for value in self._given[key] for item in value.each()]

    def texts(self, *keys: str) -> list[str]:
        return [value.texts()[0] for value in self.values(*keys)]

    def mapping(self, key: str) -> dict[str | None, str]:
        """As `->names([...])` gives it, or `->name(key, value)`."""
        found = {name: value.texts()[0] for each in self._given[f"{key}s"] for name, value in each.entries()}
        return found | dict(zip(self.texts(key)[::2], self.texts(key)[1::2], strict=False))


def _groups_around(place: Expression) -> Iterator[Expression]:
    """Innermost first."""
    return (each for each in calls_given(place) if each.name == "group")


def _router_around(place: Expression) -> Reference:
    if group := next(_groups_around(place), None):
        return (group.key,)
    return function_router(place.owner.node) if place.owner.kind in Kind.CALLABLE else file_router(place.file)


def _mounted(call: Expression, options: _Options, name: str, keys: Iterable[str] = ()) -> Iterator[Finding]:
    routers = ((call.key,),)
    prefix = _plain("/".join(options.texts("prefix")))
    yield Mount(*call.place, routers, (_router_around(call),), prefix, name)
    handlers, named = middleware.listed(options.values("middleware"))
    if handlers or named or keys:
        yield Middleware(*call.place, routers, handlers, includes=(*named, *keys))


def _group(call: Expression) -> Iterator[Finding]:
    options = _Options(call, "0")
    if not options.is_routing:
        return
    yield from _mounted(call, options, "".join(options.texts("name", "as")))
    for path in (each for each in call.positional()[-1:] if each.shape != Shape.FUNCTION):
        yield Mount(*call.place, _files(path), ((call.key,),))
    for closure in (each for each in call.positional() if each.shape == Shape.FUNCTION and each.receiver):
        inside = (each for statement in children(closure.form.receiver) for each in children(statement))
        for each in (closure.receiver, *map(call.at, inside)):
            for called in each.symbols() if each and each.shape == Shape.CALL else ():
                yield Mount(*call.place, (function_router(called.node),), ((call.key,),))


def _files(path: Expression) -> tuple[Reference, ...]:
    """The route files that a path may name. What is computed in it is taken for a folder above."""
    found: list[Defined] = []
    for value in (origin for each in path.each() for origin in each.origins()):
        for text in texts_at(value, "1 0") if value.name.endswith("_path") else value.texts():
            found += path.file.imported(text.rpartition(HOLE)[2].lstrip("/") or "?")
    return tuple(file_router(each.file) for each in found)


def _required(path: Expression) -> Iterator[Mount]:
    statements = (each for each in path.file.ancestors(path.node) if each.type.endswith("statement"))
    if path.file.text(next(statements, path.node)).startswith(("require", "include", "$this->loadRoutes")):
        yield Mount(*path.place, _files(path), (_router_around(path),))


def _application(call: Expression) -> Iterator[Finding]:
    for kind, prefix in (("web", ""), ("api", texts_at(call, "apiPrefix", "api")[0])):
        for routers in map(_files, arguments_at(call, kind)):
            yield Mount(*call.place, routers, ((call.key,),), prefix)
            yield Middleware(*call.place, routers, (), includes=(middleware.key(kind),))


def _plain(path: str) -> str:
    """Laravel ignores a last slash. After a parameter's colon stands the column that it is looked up by."""
    return re.sub(r"(?<=\w):\w+(?=\??\})", "", re.sub("//+", "/", path)).strip("/")


def _constrained(path: str, options: _Options) -> str:
    marks: dict[str | None, str] = {}
    for each in options.chain:
        if each.name in _CONSTRAINTS:
            marks |= dict.fromkeys(texts_at(each, "0"), _CONSTRAINTS[each.name])
        elif each.name == "where" and (first := each.argument(0)):
            patterns = [(key, value.texts()[0]) for key, value in first.entries()]
            for name, pattern in patterns or [(first.constant(), texts_at(each, "1")[0])]:
                is_number = re.fullmatch(r"(\[0-9\]|\\d)[+*]", pattern)
                marks[name] = ":.*" if re.search(r"(?<!\\)\.[*+]", pattern) else ":int" if is_number else ""
    return re.sub(r"(?<=\{)\w+", lambda name: name[0] + marks.get(name[0], ""), _plain(path))


def _controllers(call: Expression, given: Expression | str, actions: Iterable[str]) -> list[Defined]:
    """A string's namespace may come from another file, so it is taken for the end of a class's name."""
    if not isinstance(given, str):
        return calls.classes_in(given) or _controllers(call, given.constant() or "", actions)
    groups = [call, *_groups_around(call)][::-1] if not given.startswith("\\") else []
    spaces = (each for group in groups for each in _Options(group, "0").texts("namespace"))
    name = "\\".join(each.rpartition(HOLE)[2].strip("\\") for each in (*spaces, given)).strip("\\")
    usual = calls.classes_named(call.file, f"App\\Http\\Controllers\\{name}")
    if found := calls.classes_named(call.file, name) or (usual if call.file.path.endswith("web.php") else []):
        return found
    ending = "/" + name.replace("\\", "/") + ".php"
    provided = (each for action in actions for each in call.file.provided(member_key("php", action)))
    owners = {each.parent.node: each.parent for each in provided}
    own = [each for each in owners.values() if ending.endswith(f"/{each.name}.php")]
    return sorted(
        [each for each in own if each.file.path.endswith(ending)] or usual, key=lambda c: c.file.path
    )


def _action(call: Expression, given: Expression, options: _Options) -> tuple[list[Defined], str]:
    """The controller and its method."""
    pair = given.items()
    if len(pair) == 2 and (method := pair[1].constant()):
        return _controllers(call, pair[0], [method]), method
    for uses in options.values("uses")[:1] if given.entries() else ():
        given = uses
    text = given.constant()
    if text is None:  # `Show::class`, or `Pages::class . '@show'`
        first = given.positional()[0] if given.shape == Shape.SUM else given
        return calls.classes_in(first), given.texts()[0].partition("@")[2] or "__invoke"
    name, _, method = text.partition("@")
    for group in [call, *_groups_around(call)] if not method else ():
        for controller in _Options(group, "0").values("controller"):
            return _controllers(call, controller, [text]), text
    return _controllers(call, name, [method]), method or "__invoke"


def _handlers(controllers: list[Defined], method: str) -> tuple[int, ...]:
    """Laravel Actions makes a class a controller by its `asController` or `handle`."""
    names = (method, "asController", "handle") if method == "__invoke" else (method,)
    return tuple(each.node for own in controllers for each in (own, *calls.methods_of(own, *names)))


def _route(call: Expression) -> Iterator[Finding]:
    first = {"match": 1, "fallback": -1}.get(call.name, 0)
    options, given = _Options(call, f"{first + 1} action"), call.argument(first + 1, "action")
    if not options.is_routing or not (given := given or next(iter(options.values("uses")), None)):
        return
    handlers: tuple[int, ...] = ()
    spans: tuple[Span, ...] = ()
    controllers: list[Defined] = []
    if call.name in ("view", "inertia"):
        spans = ((*call.place, call.node.end_point[0] + 1, True),)
    elif "edirect" not in call.name:
        controllers, method = _action(call, given, options)
        handlers, spans = handlers_in([given])
        handlers += _handlers(controllers, method)
    methods = methods_at(
        call, "0" * (call.name == "match"), "GET" * (call.name in ("view", "inertia", "fallback"))
    )
    name = "".join(options.texts("as", "name"))
    yield from _mounted(call, options, "", middleware.keys_of(controllers))
    for path in texts_at(call, f"{first} uri") if first >= 0 else ["{fallback...}"]:
        path = _constrained(path, options)
        yield Route(*call.place, ((call.key,),), methods, path, handlers, spans, name, is_ordered=True)


def _resources(call: Expression) -> Iterator[Finding]:
    is_many = call.name.endswith("s")
    options, first = _Options(call, f"{2 - is_many} options"), call.argument(0, "name")
    if not options.is_routing or not first:
        return
    pairs = [(first.texts()[0], each) for each in arguments_at(call, "1 controller")]
    controllers: list[Defined] = []
    for name, given in first.entries() if is_many else pairs:
        controllers += (own := _controllers(call, given, _ACTIONS))
        for action, methods, path, route_name in _actions(call.name, name or "", options):
            handlers = _handlers(own, action)
            spans = handlers_in([given])[1]
            yield Route(
                *call.place, ((call.key,),), methods, path, handlers, spans, route_name, is_ordered=True
            )
    yield from _mounted(call, options, "", middleware.keys_of(controllers))


def _actions(kind: str, name: str, options: _Options) -> Iterator[tuple[str, tuple[str, ...], str, str]]:
    """Those of a resource such as `admin/photos.comments`, each with its methods, path and name."""
    prefix, _, name = name.strip("/").rpartition("/")
    renamed, names = options.mapping("parameter"), options.mapping("name")
    *outer, (last, parameter) = [
        (each, f"{{{renamed.get(each, singularize(each)).replace('-', '_')}}}") for each in name.split(".")
    ]
    chained = {each.name for each in options.chain}
    left_out = set(options.texts("except")) | ({"create", "edit"} if kind.startswith("api") else set())
    if is_single := "ingleton" in kind:
        left_out |= {"index"} | (set() if "creatable" in chained else {"create", "store", "destroy"})
        left_out -= {"destroy"} if "destroyable" in chained else set()
    only = options.texts("only")
    for action, (methods, is_for_one, end) in _ACTIONS.items():
        if action in only or (not only and action not in left_out):
            is_shallow = is_for_one and ("shallow" in chained or options.texts("shallow") == ["true"])
            around = [] if is_shallow else [part for pair in outer for part in pair]
            parts = (prefix, *around, last, parameter * (is_for_one and not is_single), end)
            base = next(
                (each for each in options.texts("names") if each != HOLE), last if is_shallow else name
            )
            own = names.get(action) or ".".join([*options.texts("as"), base, action])
            yield action, tuple(methods.split()), _constrained("/".join(parts), options), own


_ROUTING = Calls("group", _group, mentions="Route:: router", in_tests=False)
_REQUIRES = Strings(rb"""\.php(?=["'])""", _required, mentions="Route:: loadRoutesFrom", in_tests=False)
DESCRIPTION = Description(
    (
        _ROUTING,
        _ROUTING.but(
            names=f"{VERBS} any match view inertia redirect permanentRedirect fallback",
            action=_route,
        ),
        _ROUTING.but(names="resources? apiResources? singletons? apiSingletons?", action=_resources),
        Calls("withRouting", _application, files="**/bootstrap/*.php"),
        _REQUIRES,
        _REQUIRES.but(mentions="", files="**/[Rr]outes/**"),
        *middleware.RULES,
    ),
    imports="Illuminate",
    files=calls.TELL_TALES,
)
