"""The HTTP clients of Java and Spring, with MockMvc and REST Assured."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeintel.resources.chains import calls_behind, later_calls
from codeintel.resources.findings import PATH_HOLE
from codeintel.resources.routes import paths
from codeintel.resources.routes.clients import Requests
from codeintel.resources.routes.findings import Request
from codeintel.resources.routes.rules import VERBS, methods_at
from codeintel.resources.rules import Calls, Description
from codeintel.resources.texts import marked_texts

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_REQUEST = Requests("0", base="0", base_setters="baseUrl rootUri baseUri create", takes_words=True)
_WITH_METHOD = _REQUEST.but(url="1", method="0")
_BUILDERS = r"(?i)^$|(Builders|mvc|mvc\(\))$"
_TEMPLATE = r"(?i)(rest|restTemplate\w*)(\(\))?$"
_URI_STARTS = "fromPath fromUriString fromHttpUrl fromUri"
_URI_STEPS = "path pathSegment queryParam queryParams encode build buildAndExpand toUri toUriString"


def _built(call: Expression) -> Iterator[Request]:
    """By a function that is mostly imported, so that one of the repository's own may have its name."""
    if not call.symbols():
        yield from (_WITH_METHOD if call.name == "request" else _REQUEST.but(default_method="POST"))(call)


def _mocked(call: Expression) -> Iterator[Request]:
    return (replace(each, stays=True) for each in _built(call))


def _exchange(call: Expression) -> Iterator[Request]:
    """With fewer arguments it is given a `RequestEntity`, which has been seen where it was made."""
    if len(call.parts()) > 2 or methods_at(call, "1 method"):
        yield from _REQUEST.but(method="1 method")(call)


def _entity(call: Expression) -> Iterator[Request]:
    count = len(call.parts())
    return _REQUEST.but(url=f"{count - 1}", method=f"{max(count - 2, 0)}")(call)


def _uri(call: Expression) -> Iterator[Request]:
    """Another call of the chain gives the method: `client.get().uri(…)` or `newBuilder().uri(…).GET()`."""
    chain = [call, *later_calls(call)]
    before = calls_behind(call)
    is_builder = any(each.name == "newBuilder" for each in before)
    names = paths.METHODS if is_builder else VERBS.split()
    verbs = [each for each in (before + chain if is_builder else before) if each.name in (*names, "method")]
    if is_builder or verbs:
        sent = any(each.name == "build" for each in chain)
        methods = methods_at(verbs[0], "0" * (verbs[0].name == "method")) if verbs else ("GET",) * sent
        yield from _REQUEST.but(default_method=" ".join(methods))(call)


def _assured(call: Expression) -> Iterator[Request]:
    before = {each.name for each in calls_behind(call)}
    is_static = not call.receiver or call.receiver.name == "RestAssured"
    if (is_static or before & {"given", "when", "`when`", "with"}) and not before & {"then", "jsonPath"}:
        yield from _built(call)


def _uri_so_far(call: Expression) -> list[str]:
    """What a `UriBuilder` holds."""
    if call.symbols() or not call.receiver:
        return []
    if call.name in _URI_STARTS.split():
        return [text for each in call.positional()[:1] for text in marked_texts(each)]
    is_given = any(each.parameter_of for each in call.receiver.origins())
    found = [""] if is_given else marked_texts(call.receiver)
    for each in call.positional() if call.name.startswith("path") else ():
        found = [paths.joined(start, text) for start in found for text in marked_texts(each)][:8]
    return found or [PATH_HOLE]


DESCRIPTION = Description(
    (
        Calls(
            f"{VERBS} multipart request",
            _mocked,
            receiver=_BUILDERS,
            mentions="MockMvc test.web.servlet",
            in_tests=True,
        ),
        Calls(VERBS, _REQUEST, receiver="RequestEntity$", mentions="RequestEntity"),
        Calls("RequestEntity", _entity),
        Calls(
            r"(get|post|patch)For(Object|Entity|Location) headForHeaders",
            _REQUEST,
            mentions="ForObject ForEntity ForLocation ForHeaders",
        ),
        Calls("put delete", _REQUEST, of="*RestTemplate.*", receiver=_TEMPLATE, mentions="estTemplate"),
        Calls(
            "exchange execute", _exchange, of="*RestTemplate.*", receiver=_TEMPLATE, mentions="estTemplate"
        ),
        Calls("uri newBuilder", _uri, mentions="java.net.http Client MockMvcTester"),
        Calls(f"{VERBS} request", _assured, mentions="restassured"),
        Calls(
            f"{_URI_STARTS} {_URI_STEPS}",
            lambda _: (),
            mentions="UriComponentsBuilder .uri(",
            value=_uri_so_far,
        ),
    ),
    imports="org.springframework java.net.http io.restassured",
    is_http_client=True,
)
