"""Laravel's links, redirects and test client."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.resources.chains import earlier_calls
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import Shape
from codeintel.resources.routes.clients import PATHS_IN_TESTS, Names, Requests, any_request
from codeintel.resources.routes.findings import Request
from codeintel.resources.routes.rules import VERBS
from codeintel.resources.rules import Calls, Description, Reads, arguments_at
from codeintel.resources.texts import marked_texts

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_VERBS = " ".join(f"{verb} {verb}Json" for verb in VERBS.split())
_FOLLOWING = "followRedirects followingRedirects"
_URLS = r"^$|(\bURL|\bRedirect|\b(redirect|url)\(\))\s*$"
_BY_NAME = Names("0 name route")
_REQUEST = Requests("0 uri", takes_words=True)
_LINK = Requests("0 path to", is_link=True, takes_words=True)


def _is_client(value: Expression, depth: int = 0) -> bool:
    """Whether a call is made on the test itself, as `$this->actingAs($user)` gives that back."""
    chain, start = earlier_calls(value) if value.shape == Shape.CALL else ([], value)
    if any(not each.file.is_test for call in chain for each in call.known_symbols()):
        return False
    if any(call.name in (*_VERBS.split(), "json", "call") for call in chain[: len(chain) - (not depth)]):
        return False
    if start is None:  # Pest's functions
        return len(chain) == 1 > depth or bool(
            re.match("actingAs|as[A-Z]|with|from|be$|test$|follow", chain[0].name)
        )
    held = start.step() or () if start.shape == Shape.NAME and depth < 3 else ()
    return start.shape == Shape.SELF or any(_is_client(each, depth + 1) for each in held)


def _request(call: Expression) -> Iterator[Request]:
    if not _is_client(call):
        return iter(())
    if call.name in ("call", "json"):
        return _REQUEST.but(url="1 uri", method="0 method")(call)
    return _REQUEST(call)


def _by_computed_method(variable: Expression) -> list[Request]:
    call = next(variable.around(), variable)
    return any_request(call) if call.shape == Shape.CALL and not call.name and _is_client(call) else []


def _url(call: Expression) -> list[str]:
    texts = (text for each in arguments_at(call, "0 path") for text in marked_texts(each))
    return [text if re.match(f"[/{HOLE}-\3]|\\w+://", text) else f"/{text}" for text in texts]


DESCRIPTION = Description(
    (
        Calls(
            "route to_route signedRoute temporarySignedRoute",
            _BY_NAME,
            receiver=_URLS,
            mentions="oute(",
            value=_BY_NAME.value,
        ),
        Calls("assertRedirectToRoute redirectToRoute", _BY_NAME, mentions="edirectToRoute"),
        Calls("url secure_url to", _LINK, receiver=_URLS, mentions="url( URL:: ->to( ::to(", value=_url),
        Calls("redirect intended guest", _LINK, receiver=_URLS, mentions="redirect( Redirect::"),
        Calls(f"{_VERBS} call json", _request, in_tests=True),
        Calls("visit visitRoute", Requests(browses=True), in_tests=True),
        Calls(_FOLLOWING, any_request, in_tests=True),
        Reads(r"\$?(method|verb)", _by_computed_method, mentions="->$ ->{", in_tests=True),
        PATHS_IN_TESTS,
    ),
    imports="Illuminate",
    files=calls.TELL_TALES,
)
