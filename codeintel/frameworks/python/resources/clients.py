"""Python's HTTP clients, and its web frameworks' test clients."""

from codeintel.resources.routes.rules import VERBS, Requests
from codeintel.resources.rules import Calls, Description

_LIBRARIES = """
    requests.* httpx.* aiohttp.* niquests.* *TestClient.* *.test_client.* *test.Client.* *APIClient.*
"""
_HINTS = "requests httpx aiohttp lient"
_TEST_CLIENT = r"(?i)(client\w*|\bapp|\bapi)(\([^()]*\))?$"
_REQUEST = Requests("0 url path", base="base_url", follows="follow follow_redirects")
_WITH_METHOD = _REQUEST.but(url="1 url path", method="0 method")

DESCRIPTION = Description(
    (
        Calls(VERBS, _REQUEST, of=_LIBRARIES, mentions=_HINTS, in_tests=False),
        Calls(VERBS, _REQUEST, of=_LIBRARIES, receiver=_TEST_CLIENT, in_tests=True),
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
)
