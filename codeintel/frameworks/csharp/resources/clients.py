"""`HttpClient`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.forms import Shape
from codeintel.resources.routes.findings import Request
from codeintel.resources.routes.rules import Requests
from codeintel.resources.rules import Calls, Description, Reads

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_PLAIN = "GetAsync PostAsync PutAsync PatchAsync DeleteAsync GetStringAsync GetStreamAsync GetByteArrayAsync"
_JSON = """
    GetFromJsonAsync GetFromJsonAsAsyncEnumerable DeleteFromJsonAsync PostAsJsonAsync PutAsJsonAsync
    PatchAsJsonAsync
"""
_REQUEST = Requests("0 requestUri", base="BaseAddress")
_MESSAGE = Requests("1 requestUri RequestUri", "0 method Method", "GET")


def _request(call: Expression) -> Iterator[Request]:
    """A method of the repository's own is followed as a wrapper instead."""
    if not call.symbols():
        yield from _REQUEST(call)


def _unnamed_message(name: Expression) -> Iterator[Request]:
    """`new(HttpMethod.Get, "/items")`."""
    call = next((each for each in name.around() if each.shape == Shape.CALL), None)
    if call and call.node.type == "implicit_object_creation_expression":
        yield from _MESSAGE(call)


DESCRIPTION = Description(
    (
        Calls(
            _PLAIN,
            _request,
            of="HttpClient.*",
            receiver=r"(?i)(client|http)\d?(\(.*\))?$",
            mentions="lient ttp",
        ),
        Calls(_JSON, _request, mentions="Json"),
        Calls("HttpRequestMessage", _MESSAGE),
        Reads("HttpMethod", _unnamed_message, mentions="new("),
    ),
)
