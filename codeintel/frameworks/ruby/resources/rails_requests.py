"""The helpers that name Rails' routes, and the requests of its tests."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codeintel.resources.forms import Shape
from codeintel.resources.routes.clients import PATHS_IN_TESTS, Requests, any_request
from codeintel.resources.routes.findings import NAMED, Request
from codeintel.resources.routes.rules import methods_at
from codeintel.resources.rules import Calls, Description, Reads

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_VERBS = "get post put patch delete head"
_HAS_HELPERS = r"(?i)^$|(helpers|app|routes|view|context|template|controller|\burls?|\bh|self)$"


def _named(call: Expression) -> list[str]:
    """The path that a helper gives, unless it is a method of the application's own."""
    is_let = call.file.is_test and f"(:{call.name})".encode() in call.file.data
    if is_let or call.known_symbols():
        return []
    return [f"{NAMED}{call.name.rpartition('_')[0]}{NAMED}"]


def _link(call: Expression) -> Iterator[Request]:
    taker = next((each for each in call.around() if each.shape != Shape.ITEMS), call)
    if call.file.is_test and taker.name in (*_VERBS.split(), "visit"):
        return
    is_redirect = taker.name.startswith("redirect_")
    default = "GET" if is_redirect or taker.name == "link_to" else "POST" * (taker.name == "button_to")
    methods = methods_at(taker, "method data.turbo_method data.method", default)
    for url in _named(call):
        # A test may hand it to a helper that makes the request.
        is_link = not call.file.is_test or taker.name in ("redirect_to", "assert_redirected_to")
        yield Request(
            *call.place, url, methods, is_link=is_link, in_tests=call.file.is_test, is_redirect=is_redirect
        )


def _request(call: Expression) -> Iterable[Request]:
    """A controller's test names the action instead, which the linker follows."""
    target = call.argument(0)
    is_action = target and all(text.isidentifier() for text in target.texts(from_callers=False))
    if target and is_action:
        return () if target.shape == Shape.TEXT else any_request(call)
    return Requests("0")(call)


def _sent(call: Expression) -> list[Request]:
    """As in `send(verb, path)`."""
    verb = call.argument(0)
    return (
        any_request(call) if verb and verb.shape == Shape.NAME and re.search("verb|method", verb.name) else []
    )


DESCRIPTION = Description(
    (
        Calls(r"\w+_(?:path|url)", _link, receiver=_HAS_HELPERS, mentions="_path _url", value=_named),
        Calls(
            _VERBS,
            _request,
            receiver="^$|session$|driver$",
            files="*.rb !routes.rb",
            in_tests=True,
        ),
        Calls("send public_send process", _sent, receiver="^$", in_tests=True),
        Calls("follow_redirect!", any_request, in_tests=True),
        Reads("follow_redirect!", any_request, in_tests=True),
        Calls("visit", Requests("0", default_method="GET", browses=True), receiver="^$|page$", in_tests=True),
        PATHS_IN_TESTS,
    ),
    files="/config/routes.rb",
)
