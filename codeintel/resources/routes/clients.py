"""The actions with which frameworks describe requests, and links to routes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Final

from codeintel.resources.chains import calls_behind
from codeintel.resources.findings import HOLE, PATH_HOLE
from codeintel.resources.forms import Shape
from codeintel.resources.routes import paths
from codeintel.resources.routes.findings import NAMED, Request
from codeintel.resources.routes.rules import methods_at
from codeintel.resources.rules import Data, Strings, Where, arguments_at, texts_at
from codeintel.resources.scopes import results_of
from codeintel.resources.texts import GIVEN, marked_texts
from codeintel_graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression


_MAX_URLS: Final = 6  # in one call
_NO_CLIENTS: Final = ("json", "headers", "cookies", "params", "data")  # though a client gives them


_MOCKS: Final = ("msw", "nock", "responses.", "respx", "requests_mock")  # these answer requests


def urls_in(value: Expression) -> list[str]:
    """Its texts with their marks. Callers are asked for a parameter unless that only fills in a segment."""
    body = results_of(value.file, value.node) if value.shape == Shape.FUNCTION else ()
    found = [text for each in body for text in marked_texts(value.at(each))] or marked_texts(value)
    for path in (text.partition("?")[0] for text in found):
        is_host = re.match(f"{GIVEN}./\\w", path)
        if re.search(
            f"^{GIVEN}|{GIVEN}{PATH_HOLE}|^[^{NAMED}]*{NAMED}[^{NAMED}]*{GIVEN}.*{NAMED}",
            path[2:] if is_host else path,
        ):
            value.inquiry.ask_callers(moves=True)
        elif is_host:
            value.inquiry.ask_callers(moves=False)
    # A wrapper that adds its base to a path mostly leaves alone only what is a whole URL.
    prefixed = {
        text
        for text in found
        if text[:1] == "/" and any(each.endswith(text) for each in found if each != text)
    }
    return [text.replace(GIVEN, "") for text in found if text not in prefixed]


class Requests(Data, frozen=True):
    """A call that requests a URL, or links to one."""

    url: Where = "0 url"
    method: Where = ""
    default_method: str = ""
    base: Where = ""  # in the call that made the client, its base URL
    base_setters: str = ""  # where a builder made the client, the names of its calls that take that
    follows: Where = ""  # if this is given, it may go on to any route
    browses: bool = False
    is_link: bool = False
    is_guess: bool = False
    takes_words: bool = False  # even a single word is a path, as the call can't be a lookup by key

    def __call__(self, call: Expression) -> Iterator[Request]:
        receiver = call.receiver
        if receiver and receiver.name in _NO_CLIENTS:
            return
        if receiver and any(each.startswith(_MOCKS) for each in receiver.library()):
            return
        given = arguments_at(call, self.url)[:_MAX_URLS]
        urls = [url for each in given for url in urls_in(each)]
        urls = [url for url in urls if not self.is_guess or re.match(f"[{HOLE}{PATH_HOLE}]*/", url)]
        if not urls:
            return
        methods = methods_at(call, self.method, self.default_method)
        browses = self.browses or bool(arguments_at(call, self.follows))
        bases = self._bases(call)
        is_test = bool(
            call.file.is_test and call.owner.facts.flags & Flag.TEST and call.owner.facts.parameters
        )
        varies = is_test and any(GIVEN in text for each in given for text in marked_texts(each))
        for url in urls:
            if (
                re.fullmatch(r"[\w-]+", url)
                and bases == [""]
                and methods == ("GET",)
                and not self.takes_words
            ):
                continue  # a key, as in `response.get("id")`
            for base in bases if "://" not in url and not url.startswith(NAMED) else [""]:
                whole = paths.joined(base, url) if base else url
                yield Request(
                    *call.place,
                    whole,
                    methods,
                    is_link=self.is_link,
                    is_guess=self.is_guess,
                    browses=browses,
                    in_tests=call.file.is_test,
                    varies=varies,
                )

    def _bases(self, call: Expression) -> Sequence[str]:
        client = call.receiver or call.callee
        makers = (
            [each for each in client.origins() if each.shape == Shape.CALL] if client and self.base else []
        )
        if self.base_setters:
            makers = [each for each in calls_behind(call) if each.name in self.base_setters.split()][:1]
        given = (each for maker in makers for each in arguments_at(maker, self.base))
        return [text.replace(GIVEN, "") for each in given for text in marked_texts(each)] or [""]


class Names(Data, frozen=True):
    """A call that gives the path of the route with some name. Its `value` goes in the rule too."""

    name: Where | Callable[[Expression], Iterable[str]] = "0"
    redirects: bool = False  # it sends the client there, and may be given a path instead

    def __call__(self, call: Expression) -> Iterator[Request]:
        for url in self.value(call):
            if url.strip(HOLE + PATH_HOLE + NAMED):
                is_guess, in_tests = self.redirects and NAMED not in url, call.file.is_test
                yield Request(
                    *call.place,
                    url,
                    is_link=not in_tests,
                    is_guess=is_guess,
                    in_tests=in_tests,
                    is_redirect=self.redirects,
                )

    def value(self, call: Expression) -> list[str]:
        names = self.name(call) if callable(self.name) else texts_at(call, self.name, HOLE)
        return [
            each if "/" in each or NAMED in each or each == HOLE else f"{NAMED}{each}{NAMED}"
            for each in names
        ]


def _guess(text: Expression) -> Iterator[Request]:
    is_prose = text.node.parent is not None and text.node.parent.type == "expression_statement"
    for url in () if is_prose else marked_texts(text):
        yield Request(*text.place, url.replace(GIVEN, ""), is_guess=True, in_tests=True)


# Each server framework has this rule, and tests' requests are read only beside one. A test may request a
# route in a way that no description knows.
PATHS_IN_TESTS: Final = Strings(rb"""/(?<=["'`}]/)[\w{$%]""", _guess, in_tests=True)


def any_request(code: Expression) -> list[Request]:
    """An action for test code that may get to any route, as a loop over all of them does."""
    return [Request(*code.place, HOLE, in_tests=True)]
