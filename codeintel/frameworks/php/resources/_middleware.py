"""Laravel's middleware. Each alias, group and controller is a router, whose middleware routes include."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.languages.php.names import PROPERTY
from codeintel.resources.forms import Shape
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes.findings import Middleware
from codeintel.resources.rules import Calls, Classes, arguments_at, texts_at

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_GLOBAL = "*"


def key(name: str | int) -> str:
    return f"middleware:{name}"


def keys_of(controllers: Iterable[Defined]) -> list[str]:
    return [key(_GLOBAL), *(key(each.node) for own in controllers for each in own.ancestors())]


def listed(values: Iterable[Expression]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """The classes with their methods, and the keys of the aliases, as `can` is in `can:edit`."""
    nodes: list[int] = []
    keys: list[str] = []
    for value in (item for each in values for item in each.each()):
        if value.shape in (Shape.CALL, Shape.SUM) and not calls.classes_in(value):
            # `new Middleware('auth')`, `Throttle::using('api')` or `Can::class . ':edit'`
            value = value.receiver or value.argument(0) or value
        classes = calls.classes_in(value)
        nodes += (
            each.node for own in classes for each in (own, *calls.methods_of(own, "handle", "terminate"))
        )
        keys += (key(text.partition(":")[0]) for text in value.texts(from_callers=False) if not classes)
    return tuple(dict.fromkeys(nodes)), tuple(dict.fromkeys(keys))


def _adds(name: str | int, values: list[Expression], *, registers: bool = True) -> Iterator[Middleware]:
    if values:
        handlers, keys = listed(values)
        spans = handlers_in(values)[1] if registers else ()
        yield Middleware(*values[0].place, ((key(name),),), handlers, spans, includes=keys)


def _by_name(maps: Iterable[Expression]) -> Iterator[Middleware]:
    return (found for each in maps for name, value in each.entries() for found in _adds(name or "", [value]))


def _kernel(class_: Defined) -> Iterator[Middleware]:
    def values(*names: str) -> list[Expression]:
        return [value for name in names for each in class_.member(PROPERTY + name) for value in each.values()]

    yield from _adds(_GLOBAL, values("middleware"))
    yield from _by_name(values("middlewareGroups", "middlewareAliases", "routeMiddleware"))


def _configured(call: Expression) -> Iterator[Middleware]:
    """In `bootstrap/app.php`, or on the router."""
    given = [value for _, value in call.parts()]
    if call.name == "alias":
        return _by_name(given)
    if "roup" in call.name or call.name == "aliasMiddleware":
        return _adds(texts_at(call, "0")[0], given[1:])
    given = [each for own in given for each in [value for _, value in own.entries()] or [own]]
    return _adds(call.name if call.name in ("web", "api") else _GLOBAL, given)


def _of_controller(call: Expression) -> Iterator[Middleware]:
    class_ = calls.class_around(call)
    return _adds(class_.node if class_ else "", arguments_at(call, "0"), registers=False)


def _declared(class_: Defined) -> Iterator[Middleware]:
    results = [value for method in calls.methods_of(class_, "middleware") for value in method.results()]
    return _adds(class_.node, results, registers=False)


RULES = (
    Classes("Http.Kernel", _kernel, mentions="iddleware"),
    Classes("HasMiddleware", _declared, mentions="iddleware"),
    Calls("middleware", _of_controller, receiver=r"^\$this$", mentions="$this->middleware(", in_tests=False),
    Calls(
        "alias use append prepend replace web api group appendToGroup prependToGroup replaceInGroup",
        _configured,
        receiver=r"^\$middleware\b",
        mentions="withMiddleware",
    ),
    Calls(
        "aliasMiddleware middlewareGroup pushMiddlewareToGroup prependMiddlewareToGroup pushMiddleware",
        _configured,
        mentions="aliasMiddleware middlewareGroup( MiddlewareToGroup pushMiddleware",
        in_tests=False,
    ),
)
