"""The actions with which frameworks describe their routes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from codeintel.resources.chains import calls_behind
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import SPREAD, Shape
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes import paths
from codeintel.resources.routes.findings import Middleware, Mount, Reference, Route
from codeintel.resources.rules import Data, Where, arguments_at, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

VERBS: Final = "get post put patch delete head options"
_MAX_NESTING: Final = 6
_VERB: Final = re.compile(r"(?i:get|post|put|patch|delete|del|head|options)(?![a-z])")


# Routers


def file_router(file: SourceFile) -> Reference:
    return (f"file:{file.path}",)


def class_router(class_: Defined) -> Reference:
    return (f"class:{class_.node}",)


def function_router(node: int) -> Reference:
    """The router that a function is given, where a group names the function instead of calling it."""
    return (f"function:{node}",)


def routers_in(value: Expression) -> tuple[Reference, ...]:
    """The routers that an expression may be."""
    found = []
    for origin in value.origins():
        if origin.shape == Shape.CALL:
            found.append(_chain(origin))
        elif origin.is_given():
            value.inquiry.ask_callers(moves=False)
        elif origin.parameter_of and origin.owner.node != value.owner.node:  # a group's block hands it on
            group = next(origin.at(origin.parameter_of).around(), None)
            found += [_chain(group)] if group and group.shape == Shape.CALL else []
    return tuple(dict.fromkeys(found))


def routers_of(call: Expression) -> tuple[Reference, ...]:
    """Those that a call adds to: its receiver, the groups whose blocks hold it, its class, or its file."""
    around: list[str] = []
    is_inside = False
    for outer in call.around():
        if outer.shape == Shape.CALL and is_inside:
            around += _chain(outer)
        is_inside = outer.shape == Shape.FUNCTION
    if received := routers_in(call.receiver) if call.receiver else ():
        return tuple((*chain, *around, chain[-1]) for chain in received)
    if call.is_decorator() and call.owner.parent.kind == Kind.CLASS:
        return (class_router(call.owner.parent),)
    return ((*around, *function_router(call.owner.node), *file_router(call.file)),)


def _chain(call: Expression) -> Reference:
    """Most of a router's methods give the router back."""
    return tuple(each.key for each in calls_behind(call))


def methods_at(call: Expression, where: Where, default: str = "") -> tuple[str, ...]:
    """From that argument if it is given, else from the call's name, else the default. None is any."""
    given = [item for each in arguments_at(call, where) for item in each.each()]
    if not given:
        options = (arguments_at(call, each.partition(".")[0]) for each in where.split() if "." in each)
        if not all(_is_written_out(each) for found in options for each in found):
            return ()
        verb = _VERB.match(re.sub("^(Map|Http|http)", "", call.name))
        return ("DELETE" if verb[0] == "del" else verb[0].upper(),) if verb else tuple(default.split())
    found: list[str] = []
    for each in given:
        # A constant such as `http.MethodPost` says which it is by its name.
        named = [origin.name.upper() for origin in each.origins() if origin.shape != Shape.TEXT]
        constants = [method for name in named for method in paths.METHODS if name.endswith(method)]
        found += constants or [text.upper() for text in each.texts(from_callers=False)]
    return tuple(dict.fromkeys(found)) if set(found) <= set(paths.METHODS) else ()


def _is_written_out(value: Expression, depth: int = 0) -> bool:
    """Whether no entry can be in it unseen."""
    for origin in value.origins():
        spreads = (
            [each for key, each in origin.parts() if key == SPREAD] if origin.shape == Shape.ITEMS else []
        )
        if origin.shape not in (Shape.ITEMS, Shape.TEXT, Shape.SUM) or depth > _MAX_NESTING:
            return False
        if not all(_is_written_out(each, depth + 1) for each in spreads):
            return False
    return True


# Declaring


class Declares(Data, frozen=True):
    """A call or a decorator that adds a route. Its path may start with its method, as in `GET /items`."""

    path: Where = "0"
    handlers: Where = "1:"  # for a decorator, its middleware; what it decorates is the handler
    method: Where = ""
    default_method: str = ""
    name: Where = ""
    named_for_handler: bool = False
    is_ordered: bool = False
    ignores_case: bool = False

    def __call__(self, call: Expression) -> Iterator[Route]:
        if call.file.is_test:
            return
        handlers, spans = handlers_in(arguments_at(call, self.handlers))
        handlers = (call.owner.node, *handlers) if call.is_decorator() else handlers
        if not handlers and not spans:
            return
        own = (
            call.file.code.evaluator.symbols[handlers[0]].name if handlers and self.named_for_handler else ""
        )
        name, routers = texts_at(call, self.name, own)[0], routers_of(call)
        methods = methods_at(call, self.method, self.default_method)
        for text in texts_at(call, self.path):
            verb, _, rest = text.partition(" ")
            own_methods, path = ((verb,), rest.strip()) if verb in paths.METHODS else (methods, text)
            yield Route(
                *call.place,
                routers,
                own_methods,
                path,
                handlers,
                spans,
                name,
                is_ordered=self.is_ordered,
                ignores_case=self.ignores_case,
            )


class Groups(Data, frozen=True):
    """A call that makes a router, or a decorator that makes its class one."""

    prefix: Where = "0"
    middleware: Where = ""
    name: Where = ""
    name_separator: str = ""
    nests: bool = True  # the new router is part of the one that the call is made on
    parent: str = ""  # the key of a router that it is part of instead
    under: Where = ""  # or the argument that is

    def __call__(self, call: Expression) -> Iterator[Finding]:
        is_class = call.is_decorator()
        routers = (class_router(call.owner) if is_class else (call.key,),)
        name = texts_at(call, self.name)[0]
        parents = tuple(router for each in arguments_at(call, self.under) for router in routers_in(each))
        if self.parent:
            parents = ((self.parent,),)
        elif self.nests and not is_class:
            parents = routers_of(call)
        for prefix in texts_at(call, self.prefix):
            yield Mount(
                *call.place, routers, parents, prefix, name and name + self.name_separator, is_group=True
            )
        if any(middleware := handlers_in(arguments_at(call, self.middleware))):
            yield Middleware(*call.place, routers, *middleware)


class Mounts(Data, frozen=True):
    """A call that puts routers, or middleware, under the one that it is made on."""

    routers: Where = "0"
    prefix: Where = ""
    middleware: Where = ""
    replaces: bool = False

    def __call__(self, call: Expression) -> Iterator[Finding]:
        if call.file.is_test:
            return
        routers = tuple(router for each in arguments_at(call, self.routers) for router in routers_in(each))
        # Where the prefix may be left out, what stands in its place is no path.
        prefixes = [text for text in texts_at(call, self.prefix) if text.strip(HOLE)] or [""]
        parents, middleware = routers_of(call), handlers_in(arguments_at(call, self.middleware))
        for prefix in prefixes:
            if routers:
                yield Mount(*call.place, routers, parents, prefix, replaces=self.replaces)
            if any(middleware):
                yield Middleware(*call.place, parents, *middleware, prefix)


def guards(decorator: Expression) -> Iterator[Middleware]:
    """An action for a decorator that makes a function run round a router's handlers."""
    yield Middleware(*decorator.place, routers_of(decorator), (decorator.owner.node,))
