"""The actions with which frameworks describe their routes and clients."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Final

from codeintel.resources.findings import HOLE, PATH_HOLE, Finding
from codeintel.resources.forms import SPREAD, Shape
from codeintel.resources.routes import paths
from codeintel.resources.routes.findings import NAMED, Middleware, Mount, Reference, Request, Route, Span
from codeintel.resources.rules import Data, Strings, Where, arguments_at, texts_at
from codeintel.resources.scopes import results_of
from codeintel.resources.texts import GIVEN, marked_texts
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import Defined, SourceFile

VERBS: Final = "get post put patch delete head options"
_MAX_NESTING: Final = 6
_NO_CLIENTS: Final = ("json", "headers", "cookies", "params", "data")  # though a client gives them
_MOCKS: Final = ("msw", "nock", "responses.", "respx", "requests_mock")  # these answer requests
_VERB: Final = re.compile(r"(?i:get|post|put|patch|delete|del|head|options)(?![a-z])")


# Routers


def file_router(file: SourceFile) -> Reference:
    return (f"file:{file.path}",)


def class_router(class_: Defined) -> Reference:
    return (f"class:{class_.node}",)


def function_router(node: int) -> Reference:
    """The router that a function is given, where a group names the function instead of calling it."""
    return (f"function:{node}",)


def routers_in(value: Expression) -> tuple[Reference, ...]:
    """The routers that an expression may be."""
    found = []
    for origin in value.origins():
        if origin.shape == Shape.CALL:
            found.append(_chain(origin))
        elif origin.is_given():
            value.inquiry.ask_callers(moves=False)
        elif origin.parameter_of and origin.owner.node != value.owner.node:  # a group's block hands it on
            group = next(origin.at(origin.parameter_of).around(), None)
            found += [_chain(group)] if group and group.shape == Shape.CALL else []
    return tuple(dict.fromkeys(found))


def routers_of(call: Expression) -> tuple[Reference, ...]:
    """Those that a call adds to: its receiver, the groups whose blocks hold it, its class, or its file."""
    around: list[str] = []
    is_inside = False
    for outer in call.around():
        if outer.shape == Shape.CALL and is_inside:
            around += _chain(outer)
        is_inside = outer.shape == Shape.FUNCTION
    if received := routers_in(call.receiver) if call.receiver else ():
        return tuple((*chain, *around, chain[-1]) for chain in received)
    if call.is_decorator() and call.owner.parent.kind == Kind.CLASS:
        return (class_router(call.owner.parent),)
    return ((*around, *function_router(call.owner.node), *file_router(call.file)),)


def calls_behind(call: Expression) -> list[Expression]:
    """A call and those that it is made on, the last first."""
    found = [call]
    while (receiver := found[-1].receiver) and len(found) < 2 * _MAX_NESTING:
        earlier = [each for each in receiver.origins() if each.shape == Shape.CALL]
        if len(earlier) != 1 or earlier[0].name == "require":
            break
        found += earlier
    return found


def _chain(call: Expression) -> Reference:
    """Most of a router's methods give the router back."""
    return tuple(each.key for each in calls_behind(call))


def handlers_in(values: Iterable[Expression], depth: int = 0) -> tuple[tuple[int, ...], tuple[Span, ...]]:
    """The functions and classes that these name, through any wrappers, and where they do so."""
    nodes: list[int] = []
    spans: list[Span] = []
    for value in (each.plain() for each in values) if depth < _MAX_NESTING else ():
        if value.shape == Shape.TEXT or value.parameter_of:
            continue
        first, last = value.node.start_point[0] + 1, value.node.end_point[0] + 1
        owner = value.owner
        is_inline = value.shape == Shape.FUNCTION
        named = [each.node for each in value.symbols() if each.kind in (*Kind.CALLABLE, Kind.CLASS)]
        nodes += named
        spans.append((owner.node, first, last, is_inline))
        if value.shape in (Shape.CALL, Shape.ITEMS):
            inner = [part for _, part in value.parts()]
            if value.form.name and not named and not value.receiver:  # a wrapper that a variable holds
                inner += value.at(value.form.name).step() or [] if value.form.name != value.node else []
        elif is_inline:  # in a wrapper, it may call the functions which that is given
            given = (part for call in value.arguments.values() for _, part in call.parts())
            inner = [part for part in given if part.shape in (Shape.FUNCTION, Shape.MEMBER, Shape.NAME)]
        else:
            inner = [] if named else value.step() or []
        more, others = handlers_in(inner, depth + 1)
        nodes += more
        spans += others
    return tuple(dict.fromkeys(nodes)), tuple(dict.fromkeys(spans))


def methods_at(call: Expression, where: Where, default: str = "") -> tuple[str, ...]:
    """From that argument if it is given, else from the call's name, else the default. None is any."""
    given = [item for each in arguments_at(call, where) for item in each.each()]
    if not given:
        options = (arguments_at(call, each.partition(".")[0]) for each in where.split() if "." in each)
        if not all(_is_written_out(each) for found in options for each in found):
            return ()
        verb = _VERB.match(re.sub("^(Map|Http|http)", "", call.name))
        return ("DELETE" if verb[0] == "del" else verb[0].upper(),) if verb else tuple(default.split())
    found: list[str] = []
    for each in given:
        # A constant such as `http.MethodPost` says which it is by its name.
        named = [origin.name.upper() for origin in each.origins() if origin.shape != Shape.TEXT]
        constants = [method for name in named for method in paths.METHODS if name.endswith(method)]
        found += constants or [text.upper() for text in each.texts(from_callers=False)]
    return tuple(dict.fromkeys(found)) if set(found) <= set(paths.METHODS) else ()


def _is_written_out(value: Expression, depth: int = 0) -> bool:
    """Whether no entry can be in it unseen."""
    for origin in value.origins():
        spreads = (
            [each for key, each in origin.parts() if key == SPREAD] if origin.shape == Shape.ITEMS else []
        )
        if origin.shape not in (Shape.ITEMS, Shape.TEXT, Shape.SUM) or depth > _MAX_NESTING:
            return False
        if not all(_is_written_out(each, depth + 1) for each in spreads):
            return False
    return True


# Declaring


class Declares(Data, frozen=True):
    """A call or a decorator that adds a route. Its path may start with its method, as in `GET /items`."""

    path: Where = "0"
    handlers: Where = "1:"  # for a decorator, its middleware; what it decorates is the handler
    method: Where = ""
    default_method: str = ""
    name: Where = ""
    named_for_handler: bool = False
    is_ordered: bool = False
    ignores_case: bool = False

    def __call__(self, call: Expression) -> Iterator[Route]:
        if call.file.is_test:
            return
        handlers, spans = handlers_in(arguments_at(call, self.handlers))
        handlers = (call.owner.node, *handlers) if call.is_decorator() else handlers
        if not handlers and not spans:
            return
        own = (
            call.file.code.evaluator.symbols[handlers[0]].name if handlers and self.named_for_handler else ""
        )
        name, routers = texts_at(call, self.name, own)[0], routers_of(call)
        methods = methods_at(call, self.method, self.default_method)
        for text in texts_at(call, self.path):
            verb, _, rest = text.partition(" ")
            own_methods, path = ((verb,), rest.strip()) if verb in paths.METHODS else (methods, text)
            yield Route(
                *call.place,
                routers,
                own_methods,
                path,
                handlers,
                spans,
                name,
                self.is_ordered,
                self.ignores_case,
            )


class Groups(Data, frozen=True):
    """A call that makes a router, or a decorator that makes its class one."""

    prefix: Where = "0"
    middleware: Where = ""
    name: Where = ""
    name_separator: str = ""
    nests: bool = True  # the new router is part of the one that the call is made on
    parent: str = ""  # the key of a router that it is part of instead
    under: Where = ""  # or the argument that is

    def __call__(self, call: Expression) -> Iterator[Finding]:
        is_class = call.is_decorator()
        routers = (class_router(call.owner) if is_class else (call.key,),)
        name = texts_at(call, self.name)[0]
        parents = tuple(router for each in arguments_at(call, self.under) for router in routers_in(each))
        if self.parent:
            parents = ((self.parent,),)
        elif self.nests and not is_class:
            parents = routers_of(call)
        for prefix in texts_at(call, self.prefix):
            yield Mount(
                *call.place, routers, parents, prefix, name and name + self.name_separator, is_group=True
            )
        if any(middleware := handlers_in(arguments_at(call, self.middleware))):
            yield Middleware(*call.place, routers, *middleware)


class Mounts(Data, frozen=True):
    """A call that puts routers, or middleware, under the one that it is made on."""

    routers: Where = "0"
    prefix: Where = ""
    middleware: Where = ""
    replaces: bool = False

    def __call__(self, call: Expression) -> Iterator[Finding]:
        if call.file.is_test:
            return
        routers = tuple(router for each in arguments_at(call, self.routers) for router in routers_in(each))
        # Where the prefix may be left out, what stands in its place is no path.
        prefixes = [text for text in texts_at(call, self.prefix) if text.strip(HOLE)] or [""]
        parents, middleware = routers_of(call), handlers_in(arguments_at(call, self.middleware))
        for prefix in prefixes:
            if routers:
                yield Mount(*call.place, routers, parents, prefix, replaces=self.replaces)
            if any(middleware):
                yield Middleware(*call.place, parents, *middleware, prefix)


def guards(decorator: Expression) -> Iterator[Middleware]:
    """An action for a decorator that makes a function run round a router's handlers."""
    yield Middleware(*decorator.place, routers_of(decorator), (decorator.owner.node,))


# Using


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
        given = arguments_at(call, self.url)[:_MAX_NESTING]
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
                    self.is_link,
                    self.is_guess,
                    browses,
                    call.file.is_test,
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
                yield Request(*call.place, url, (), not in_tests, is_guess, False, in_tests, self.redirects)

    def value(self, call: Expression) -> list[str]:
        names = self.name(call) if callable(self.name) else texts_at(call, self.name, HOLE)
        return [
            each if "/" in each or NAMED in each or each == HOLE else f"{NAMED}{each}{NAMED}"
            for each in names
        ]


def any_request(code: Expression) -> list[Request]:
    """An action for test code that may get to any route, as a loop over all of them does."""
    return [Request(*code.place, HOLE, in_tests=True)]


def _guess(text: Expression) -> Iterator[Request]:
    is_prose = text.node.parent is not None and text.node.parent.type == "expression_statement"
    for url in () if is_prose else marked_texts(text):
        yield Request(*text.place, url.replace(GIVEN, ""), is_guess=True, in_tests=True)


# Each server framework has this rule, and tests' requests are read only beside one. A test may request a
# route in a way that no description knows.
PATHS_IN_TESTS: Final = Strings(rb"""/(?<=["'`}]/)[\w{$%]""", _guess, in_tests=True)
