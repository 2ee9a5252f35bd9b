"""Python's HTTP clients, and its web frameworks' test clients."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeintel.resources.findings import PATH_HOLE
from codeintel.resources.routes.clients import Requests, any_request
from codeintel.resources.routes.findings import Request
from codeintel.resources.routes.rules import VERBS
from codeintel.resources.rules import Calls, Description, Reads
from codeintel.resources.sites import library_test

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_IN_PROCESS = "*TestClient.* *.test_client.* *test.Client.* *APIClient.* *TestCase.client.*"
_LIBRARIES = f"requests.* httpx.* aiohttp.* niquests.* {_IN_PROCESS}"
_HINTS = "requests httpx aiohttp lient"
_TEST_CLIENT = r"(?i)(client\w*|\bapp|\bapi)(\([^()]*\))?$"
_NO_CLIENT = r"(?i)factory|\brf\b|mock|environ|responses|respx"
_REQUEST = Requests("0 url path", base="base_url", follows="follow follow_redirects")
_WITH_METHOD = _REQUEST.but(url="1 url path", method="0 method")


def _in_test(call: Expression) -> Iterable[Request]:
    """A client may go by any name, and then shows by what it is asked for."""
    receiver, libraries = call.receiver, call.library()
    if any(map(library_test(_IN_PROCESS), libraries)):  # it gets to the application whatever the host
        return [replace(each, url=re.sub(r"^\w+://[\w.:-]+/", "/", each.url)) for each in _REQUEST(call)]
    is_named = receiver and re.search(_TEST_CLIENT, receiver.source[-200:])
    if is_named or any(map(library_test(_LIBRARIES), libraries)):
        return _REQUEST(call)
    if not receiver or call.symbols() or re.search(_NO_CLIENT, " ".join([receiver.name, *libraries])):
        return ()
    return [each for each in _REQUEST(call) if each.browses or PATH_HOLE in each.url or call.name == "post"]


def _by_computed_method(call: Expression) -> list[Request]:
    client = call.argument(0)
    return any_request(call) if client and re.search(_TEST_CLIENT, client.source) else []


def _own_urls(name: Expression) -> list[Request]:
    """Not a list that a test declares for itself."""
    return any_request(name) if any(not each.file.is_test for each in name.symbols()) else []


DESCRIPTION = Description(
    (
        Calls(VERBS, _REQUEST, of=_LIBRARIES, mentions=_HINTS, in_tests=False),
        Calls(VERBS, _in_test, in_tests=True),
        Calls("urlopen", _REQUEST, of="urllib.*", in_tests=True),
        Calls("getattr", _by_computed_method, mentions="lient", in_tests=True),
        Reads("urlpatterns", _own_urls, in_tests=True),
        Reads("url_map view_functions routes", any_request, receiver=r"(?i)(app|router)$", in_tests=True),
        Calls("get_resolver openapi get_openapi full_dispatch_request", any_request, in_tests=True),
        Calls(
            "request generic stream", _WITH_METHOD, of=_LIBRARIES, receiver=r"(?i)client$", mentions=_HINTS
        ),
        Calls(
            "open websocket_connect",
            _REQUEST.but(method="method"),
            receiver=r"(?i)client$",
            in_tests=True,
        ),
        Calls(
            "get goto visit",
            Requests(browses=True),
            receiver=r"(?i)(selenium|driver|browser|page)$",
            in_tests=True,
        ),
    ),
    imports="requests httpx aiohttp niquests django flask quart fastapi starlette",
    is_http_client=True,
)
