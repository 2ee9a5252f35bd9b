"""The requests of net/http and httptest."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from codeintel.resources.forms import Shape
from codeintel.resources.routes.clients import Requests
from codeintel.resources.routes.findings import Request
from codeintel.resources.rules import Calls, Description
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_CLIENTS = "net/http.Get net/http.Head net/http.Post* net/http.*Client.* net/http/httptest.*Client.*"


def _made(call: Expression) -> Iterable[Request]:
    """A test may make a request only to have an argument for the function that it tests."""
    if call.file.is_test and call.owner.name.startswith("Test") and not _may_be_routed(call):
        return ()
    return (Requests("1", "0") if call.name == "NewRequest" else Requests("2", "1"))(call)


def _may_be_routed(request: Expression) -> bool:
    holder = next(request.around(), request)
    if holder.shape != Shape.ASSIGNMENT or not holder.receiver:
        return _routes(holder)
    variable = (holder.receiver.positional() or [holder.receiver])[0].plain()
    if variable.shape != Shape.NAME:
        return True
    name, end = variable.name, request.owner.facts.end_byte
    for leaf in request.file.occurrences(name, holder.node.end_byte, end):
        taker = next((each for each in request.at(leaf).around() if each.name != "WithContext"), request)
        is_kept = taker.shape == Shape.ASSIGNMENT and taker.receiver and taker.receiver.source == name
        if not is_kept and taker.shape not in (Shape.MEMBER, Shape.FUNCTION) and _routes(taker):
            return True
    return False


def _routes(taker: Expression) -> bool:
    """Whether what is given a request may take it to a router."""
    if taker.name == "ServeHTTP" and taker.receiver:
        return any(each.name != "HandlerFunc" for each in taker.receiver.origins())
    called = taker.symbols() if taker.shape == Shape.CALL else []
    return not called or any(each.file.is_test or each.kind != Kind.FUNCTION for each in called)


DESCRIPTION = Description(
    (
        Calls("Get Head Post PostForm", Requests(), of=_CLIENTS),
        Calls("NewRequest NewRequestWithContext", _made, of="net/http.* net/http/httptest.*"),
    ),
    imports="net/http",
    is_http_client=True,
)
