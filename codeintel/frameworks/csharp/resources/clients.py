"""`HttpClient`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeintel.resources.forms import Shape
from codeintel.resources.routes import paths
from codeintel.resources.routes.clients import Requests
from codeintel.resources.routes.findings import Request
from codeintel.resources.rules import Calls, Description, Reads, arguments_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_PLAIN = "GetAsync PostAsync PutAsync PatchAsync DeleteAsync GetStringAsync GetStreamAsync GetByteArrayAsync"
_JSON = """
    GetFromJsonAsync GetFromJsonAsAsyncEnumerable DeleteFromJsonAsync PostAsJsonAsync PutAsJsonAsync
    PatchAsJsonAsync
"""
_REQUEST = Requests("0 requestUri", takes_words=True)
_MESSAGE = Requests("1 requestUri RequestUri", "0 method Method", "GET", takes_words=True)


def _base_addresses(client: Expression) -> list[str]:
    """Set where the client is made, or assigned in this file to a variable of its name."""
    given = [each for maker in client.origins() for each in arguments_at(maker, "BaseAddress")]
    for node in client.file.occurrences("BaseAddress"):
        member, around = [*client.at(node).around(), client, client][:2]
        is_own = member.receiver and member.receiver.source == client.source
        if is_own and around.shape == Shape.ASSIGNMENT:
            given.append(around)
    return [text for each in given for text in each.texts(from_callers=False) if "://" in text]


def _request(call: Expression) -> Iterator[Request]:
    """A method of the repository's own is followed as a wrapper instead."""
    bases = _base_addresses(call.receiver) if call.receiver else []
    for each in _REQUEST(call) if not call.symbols() else ():
        for base in bases if bases and "://" not in each.url else [""]:
            # A path with a leading slash keeps only the host.
            kept = "/".join(base.split("/")[: 3 if each.url.startswith("/") else max(3, base.count("/"))])
            yield replace(each, url=paths.joined(kept, each.url) if base else each.url)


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
    is_http_client=True,
)
