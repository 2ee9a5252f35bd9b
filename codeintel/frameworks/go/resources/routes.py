"""The routes of net/http, gin, echo, chi and gorilla/mux."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from codeintel.resources.chains import earlier_calls, later_calls
from codeintel.resources.files import VARIABLES
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.following import assigned_to
from codeintel.resources.forms import Shape, children
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes.clients import PATHS_IN_TESTS, Names
from codeintel.resources.routes.findings import Middleware, Mount, Reference, Route
from codeintel.resources.routes.rules import (
    VERBS,
    Declares,
    Groups,
    Mounts,
    function_router,
    methods_at,
    routers_in,
    routers_of,
)
from codeintel.resources.rules import Calls, Data, Description, Reads, Where, arguments_at, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_STANDARD = "net/http.Handle* net/http.ServeMux.* net/http.NewServeMux.* net/http.DefaultServeMux.*"
_GIN = "github.com/gin-gonic/gin*"
_ECHO = "github.com/labstack/echo*"
_CHI = "github.com/go-chi/chi*"
_GORILLA = "github.com/gorilla/mux*"
_MAKES_ROUTER = re.compile(
    r"net/http\.NewServeMux$|github\.com/(gin-gonic/gin|labstack/echo|go-chi/chi|gorilla/mux)"
    r".*\.(New|Default|NewRouter|NewMux|Subrouter|StrictSlash|Group|With|Route)$"
)
_HOLDS_ROUTER = re.compile(r"(Handler|Router|Mux|Engine|Echo)$")


class _Served(NamedTuple):
    """A router that a handler passes requests on to."""

    router: Reference
    stripped: str = ""  # from the start of their paths
    wrappers: tuple[Expression, ...] = ()


def _served(handler: Expression) -> list[_Served]:
    if not handler.inquiry.enter():
        return []
    found = list(dict.fromkeys(_within(handler.plain())))
    handler.inquiry.leave()
    return found


def _within(handler: Expression) -> list[_Served]:
    is_made = handler.shape == Shape.CALL and any(map(_MAKES_ROUTER.match, handler.library()))
    if is_made or _HOLDS_ROUTER.search(_parameter_type(handler)):
        return [_Served(each) for each in routers_in(handler)]
    if handler.name == "ServeHTTP" and handler.receiver:
        return _served(handler.receiver)
    results = [each for value in handler.step() or _fields(handler) for each in _served(value)]
    if handler.shape != Shape.CALL:
        return results
    wrapped = [each for argument in handler.positional() for each in _served(argument)]
    if handler.name == "StripPrefix":
        return [each._replace(stripped=_prefix(handler) + each.stripped) for each in wrapped]
    return (
        [each._replace(wrappers=(*each.wrappers, handler)) for each in results or wrapped]
        if wrapped
        else results
    )


def _fields(handler: Expression) -> list[Expression]:
    """What a struct that is a handler holds, which may be a router."""
    members = (
        member
        for each in handler.types()
        for member in (each.own_members() if each.member("ServeHTTP") else each.member("Handler"))
    )
    return [
        value for each in members if each.kind in VARIABLES for value in assigned_to(each, handler.inquiry)
    ]


def _parameter_type(name: Expression) -> str:
    listed = name.parameter_of.child_by_field_name("parameters") if name.parameter_of else None
    own = (each for each in children(listed) if name.name in map(name.file.text, children(each)[:-1]))
    return next((name.file.text(each.children[-1]) for each in own), "")


def _prefix(call: Expression) -> str:
    """Less any base path that is configured."""
    return texts_at(call, "0")[0].lstrip(HOLE).rstrip("/")


def _middleware(site: Expression, served: list[_Served]) -> Iterator[Middleware]:
    if site.inquiry.wrapper:  # its callers are asked only if it has some finding
        yield Middleware(*site.place, (), ())
    for each in served:
        # In `auth(store)(next)` the inner call names it.
        calls = [call if call.name or not call.receiver else call.receiver for call in each.wrappers]
        if named := tuple(symbol.node for call in calls for symbol in call.symbols()):
            yield Middleware(*site.place, (each.router,), named)


def _serves(site: Expression) -> Iterator[Middleware]:
    """A call that starts a server, or that server's field `Handler`."""
    holder = next(site.around(), site)
    given = site.positional() or [value for key, value in holder.parts() if key in ("Handler", "sets")]
    return _middleware(site, [each for handler in given for each in _served(handler)])


class _Handles(Data, frozen=True):
    """A call that is given either a handler or a router."""

    declares: Declares = Declares()
    takes_subtree: str = "/$"  # a pattern for the paths that stand for all below them too
    mounts_at_path: bool = False  # a router's paths are relative to it

    def __call__(self, call: Expression) -> Iterator[Finding]:
        served = [each for handler in arguments_at(call, self.declares.handlers) for each in _served(handler)]
        for each in served:
            prefix = _prefix(call) if self.mounts_at_path else each.stripped
            yield Mount(*call.place, (each.router,), routers_of(call), prefix)
        yield from _middleware(call, served)
        for route in () if served else self.declares(call):
            if not re.search(self.takes_subtree, route.path):
                yield route
            elif HOLE not in route.path or route.path.strip(HOLE + "/"):  # else it would take every request
                yield msgspec.structs.replace(route, path=route.path.rstrip("/") + "/*")


def _chi(call: Expression) -> Iterator[Route]:
    """In a group, `/` is the group's own path."""
    return Declares("" if texts_at(call, "0") == ["/"] else "0")(call)


def _gorilla(call: Expression) -> Iterator[Finding]:
    """Its methods, and perhaps its path, are given by the other calls in a chain."""
    chain = [*earlier_calls(call)[0], *later_calls(call)]
    by_name = {each.name: each for each in reversed(chain)}
    declares = Declares("", "0") if call.name.startswith("Handler") else Declares()
    is_subtree = "PathPrefix" in by_name and "Subrouter" not in by_name
    methods = methods_at(by_name["Methods"], "0:") if "Methods" in by_name else ()
    if is_subtree and (served := [each for given in call.positional() for each in _served(given)]):
        yield from (
            Mount(*call.place, (each.router,), routers_of(chain[0]), each.stripped) for each in served
        )
        yield from _middleware(call, served)
        return
    for route in declares(call):
        yield msgspec.structs.replace(route, methods=methods, path="*" if is_subtree else route.path)


class _Nests(Data, frozen=True):
    """One of chi's groups, whose function may be given by name."""

    prefix: Where

    def __call__(self, call: Expression) -> Iterator[Finding]:
        yield from Groups(self.prefix)(call)
        for function in handlers_in(call.positional()[-1:])[0]:
            yield Mount(*call.place, (function_router(function),), ((call.key,),), is_group=True)


_WITH_METHOD = Declares("1", "2:", "0")
_RULES = (
    Calls("Handle HandleFunc", _Handles(), of=_STANDARD),
    Calls("ListenAndServe ListenAndServeTLS Serve ServeTLS", _serves, of="net/http.*"),
    Reads("Handler", _serves, mentions="http.Server"),
    Calls(f"{VERBS.upper()} Any", Declares(), of=f"{_GIN} {_ECHO}"),
    Calls("Handle Match Add", _WITH_METHOD, of=f"{_GIN} {_ECHO}"),
    Calls("Group", Groups(middleware="1:"), of=f"{_GIN} {_ECHO}"),
    Calls("Use Pre", Mounts("", middleware="0:"), of=f"{_GIN} {_ECHO} {_CHI} {_GORILLA}"),
    Calls(VERBS.title(), _chi, of=_CHI),
    Calls("Method MethodFunc", _WITH_METHOD, of=_CHI),
    Calls("Handle HandleFunc", _Handles(takes_subtree="(?!)"), of=_CHI),
    Calls("Mount", _Handles(takes_subtree="", mounts_at_path=True), of=_CHI),
    Calls("Route", _Nests("0"), of=_CHI),
    Calls("Group", _Nests(""), of=_CHI),
    Calls("With", Groups("", middleware="0:"), of=_CHI),
    Calls("Handle HandleFunc Handler HandlerFunc", _gorilla, of=_GORILLA),
    Calls("Redirect", Names("2 1", redirects=True), of=f"net/http.* {_GIN} {_ECHO}"),
    Calls("Path PathPrefix", Groups(), of=_GORILLA),
)

DESCRIPTION = Description(
    (*(rule.but(in_tests=False) for rule in _RULES), PATHS_IN_TESTS),
    imports="net/http github.com/gin-gonic/gin github.com/labstack/echo github.com/go-chi/chi",
)
