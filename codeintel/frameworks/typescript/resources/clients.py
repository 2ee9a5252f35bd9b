"""JavaScript's HTTP clients, generated ones included, and the tools that test through a browser."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.resources.forms import Shape
from codeintel.resources.routes.clients import Requests, any_request
from codeintel.resources.routes.findings import Request
from codeintel.resources.routes.rules import VERBS
from codeintel.resources.rules import Calls, Description, Reads

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_CLIENT = r"(?i)(axios|\brequest|supertest|\bagent|\bhttp(client)?|^\$)(\((\w+|[\w.]+\(\))\))?$"
_TEST_CLIENTS = "request supertest agent client api server axios"
_BASES = "0.baseURL 0.baseUrl 0.prefixUrl"
BY_VERB = Requests("0.url 0", base=_BASES)
_FETCH = Requests("0.url 0.path 0", "0.method 0.type 1.method", "GET", base=_BASES)
_BROWSER = Requests(browses=True, default_method="GET")


def _by_computed_method(client: Expression) -> list[Request]:
    """As in `request(app)[method](url)`."""
    outer = client.outer()
    is_called = outer and client.file.data.startswith(b"(", outer.node.end_byte)
    return any_request(client) if outer and outer.shape == Shape.INDEX and is_called else []


DESCRIPTION = Description(
    (
        Calls(
            "fetch ofetch useFetch useLazyFetch useSWR useSWRImmutable EventSource axios ky",
            _FETCH,
            receiver="^(window|globalThis|self|)$",
        ),
        Calls(
            "ajax request inject",
            _FETCH,
            of="axios*",
            receiver=r"^(\$|jQuery|this|app|server)$",
            mentions="url path",
        ),
        Calls("__request", Requests("1.url", "1.method")),
        Calls(f"{VERBS} getJSON", BY_VERB, receiver=_CLIENT),
        # One that a script tag loads or another package hands on, where client_libraries.py sees no import.
        Calls(VERBS, BY_VERB, of="axios* superagent*", mentions="axios superagent"),
        Calls(VERBS, Requests("0.url", base=_BASES), mentions="url:"),  # as generated clients write it
        # A client that came through a hook or a store is still told by its method's name and a path.
        Calls(
            f"{VERBS} del GET POST PUT PATCH DELETE",
            BY_VERB.but(is_guess=True),
            mentions="'/ \"/ `/",
            may_wrap=True,
        ),
        Calls(f"{VERBS} del", BY_VERB.but(is_guess=True), receiver="^$", mentions="path url", may_wrap=True),
        Calls("request", Requests("1 0.url 0", "0.method 0"), receiver="^cy$"),
        Calls(_TEST_CLIENTS, _by_computed_method, mentions=")[", in_tests=True),
        Reads(_TEST_CLIENTS, _by_computed_method, mentions="](", in_tests=True),
        Calls("goto visit", _BROWSER, receiver=r"(?i)(page\d?|^cy)$", in_tests=True),
        Calls(
            "a Link", Requests("href", default_method="GET", is_link=True), mentions="href=", receiver="^$"
        ),
    ),
    is_http_client=True,
)
