"""The routes of Flask and Quart, and the resources of Flask-RESTful and Flask-RESTX."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes.clients import PATHS_IN_TESTS, Names
from codeintel.resources.routes.findings import Route
from codeintel.resources.routes.rules import VERBS, Declares, Groups, Mounts, routers_of
from codeintel.resources.rules import Calls, Description, arguments_at, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_OURS = "flask* quart*"
_ROUTE = Declares("0 rule", "", "methods", "GET", "endpoint", named_for_handler=True)
_URL_FOR = Names("0 endpoint")


def _by_method(route: Route, classes: list[Defined]) -> Iterator[Route]:
    """A class has a route for each method that it defines."""
    verbs = [(verb, found) for each in classes for verb in VERBS.split() if (found := each.member(verb))]
    for verb, found in verbs:
        yield replace(
            route, methods=(verb.upper(),), handlers=(*route.handlers, *(each.node for each in found))
        )
    if not verbs:
        yield route


def _decorated(call: Expression) -> Iterator[Route]:
    for route in _ROUTE(call):
        yield from _by_method(route, [call.owner] if call.owner.kind == Kind.CLASS else [])


def _rule(call: Expression) -> Iterator[Route]:
    views = [
        each
        for view in arguments_at(call, "2 view_func")
        for each in view.origins()
        if each.name == "as_view"
    ]
    classes = [class_ for view in views if view.receiver for class_ in view.receiver.symbols()]
    for route in _ROUTE.but(handlers="2 view_func", name="1 endpoint")(call):
        name = texts_at(views[0], "0 name")[0] if views else route.name
        yield from _by_method(replace(route, name=name), classes)


def _resource(call: Expression) -> Iterator[Route]:
    given = arguments_at(call, "0")
    classes = [class_ for each in given for origin in each.origins() for class_ in origin.symbols()]
    paths = texts_at(call, "1:")
    for path in paths if classes else ():
        name = texts_at(call, "endpoint", classes[0].name.lower())[0]
        yield from _by_method(
            Route(*call.place, routers_of(call), (), path, *handlers_in(given), name), classes
        )


DESCRIPTION = Description(
    (
        Calls("route", _decorated, in_tests=False),
        Calls("get post put patch delete", _decorated, of=_OURS, mentions="@", in_tests=False),
        Calls("add_url_rule", _rule),
        Calls("add_resource", _resource, in_tests=False),
        Calls("Blueprint", Groups("url_prefix", name="0 name", name_separator=".", nests=False), of=_OURS),
        Calls(r"\w*Api", Groups("prefix", nests=False, under="0 app"), of=_OURS),
        Calls("register_blueprint", Mounts("0 blueprint", "url_prefix", replaces=True)),
        Calls("add_namespace", Mounts("0", "1 path")),
        Calls("url_for", _URL_FOR, of=_OURS, value=_URL_FOR.value),
        Calls("redirect", Names(redirects=True), of=_OURS),
        PATHS_IN_TESTS,
    ),
    imports="flask quart",
)
