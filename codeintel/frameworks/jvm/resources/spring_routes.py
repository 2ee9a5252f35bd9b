"""The routes of Spring's controllers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.keys.documents import entries_in
from codeintel.resources.routes import paths
from codeintel.resources.routes.clients import PATHS_IN_TESTS, urls_in
from codeintel.resources.routes.controllers import Filters, concrete_classes, inherited, methods_of, place_of
from codeintel.resources.routes.findings import Middleware, Mount, Reference, Request, Route
from codeintel.resources.routes.rules import methods_at
from codeintel.resources.routes.starting import Starts, StartUp
from codeintel.resources.rules import Calls, Classes, Description, Files, Reads, Strings, texts_at
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_EVERY_APPLICATION = "spring"
_VERBS = ("Get", "Post", "Put", "Patch", "Delete")
_MAPPINGS = ("RequestMapping", *(f"{verb}Mapping" for verb in _VERBS))
_EXCHANGES = ("HttpExchange", *(f"{verb}Exchange" for verb in _VERBS))
_HOOKS = ("ModelAttribute", "InitBinder", "ExceptionHandler")
_CONTEXT_PATHS = ("server.servlet.contextpath", "server.contextpath", "spring.webflux.basepath")
_FILTERS = """
    Filter OncePerRequestFilter GenericFilterBean HttpFilter WebFilter *AuthenticationFilter
    *HandlerInterceptor HandlerInterceptorAdapter Handler*Resolver WebMvcConfigur* WebFluxConfigurer
    WebSecurityConfigurerAdapter format.Formatter
"""


def _application(file: SourceFile) -> Reference:
    """Each module of a build may be an application, with a context path of its own."""
    return (f"spring:{file.path.rpartition('src/')[0]}",)


def _filled(text: str) -> str:
    """`${name:default}` is taken at its default."""
    return re.sub(r"\$\{[^:}]*(?::([^}]*))?\}", lambda found: HOLE if found[1] is None else found[1], text)


def _paths(mappings: list[Expression]) -> list[str]:
    return [_filled(text) for each in mappings for text in texts_at(each, "0: value path url")] or [""]


def _annotated(class_: Defined) -> list[Defined]:
    """Those whose annotations count as its own: its ancestors, and the repository's annotations on them."""
    ancestors = class_.ancestors()
    return ancestors + [own for each in ancestors for given in each.decorators() for own in given.symbols()]


def _is_controller(class_: Defined) -> bool:
    names = (given.name for each in _annotated(class_) for given in each.decorators())
    return any(name.endswith("Controller") or name == "RequestMapping" for name in names)


def _hooks(class_: Defined) -> tuple[int, ...]:
    """With the class itself, which stands for its constructor and fields."""
    return class_.node, *(each[0].node for each in methods_of(class_) if inherited(each, *_HOOKS))


def _controllers(file: SourceFile) -> Iterator[Finding]:
    application = (_application(file),)
    for class_ in filter(_is_controller, concrete_classes(file)):
        yield Mount(class_.node, class_.line, application, ((_EVERY_APPLICATION,),))
        outer, hooks = inherited(_annotated(class_), "RequestMapping", "HttpExchange"), _hooks(class_)
        for method in methods_of(class_):
            place, handlers = place_of(method[0], class_), (method[0].node, *hooks)
            for mapping in inherited(method, *_MAPPINGS, *_EXCHANGES):
                verbs = tuple(verb for each in (mapping, *outer) for verb in methods_at(each, "method"))
                for path in (paths.joined(a, b) for a in _paths(outer) for b in _paths([mapping])):
                    yield Route(*place, application, verbs, path, handlers)


def _advice(annotation: Expression) -> Iterator[Middleware]:
    yield Middleware(*annotation.place, ((_EVERY_APPLICATION,),), _hooks(annotation.owner))


def _filter_bean(name: Expression) -> Iterator[Middleware]:
    if name.owner.decorators("Bean"):
        yield Middleware(*name.place, ((_EVERY_APPLICATION,),), (name.owner.node,))


def _start_up(annotation: Expression) -> Iterator[StartUp]:
    if annotation.is_decorator():
        yield StartUp(*annotation.place, _EVERY_APPLICATION)


def _context_path(file: SourceFile) -> Iterator[Mount]:

    for name, line, _, value in entries_in(file):
        if re.sub("[-_]", "", name.lower()) in _CONTEXT_PATHS:
            path = _filled(value.strip(" \t=:")).replace(HOLE, "").rstrip("/")
            yield Mount(file.module, line, (_application(file),), prefix=path, is_context=True)
            return


def _declared_client(mapping: Expression) -> Iterator[Request]:
    """A method of an interface that Feign or Spring implements by making the request."""
    interface = mapping.owner.parent
    feign, outer = interface.decorators("FeignClient"), interface.decorators("RequestMapping", "HttpExchange")
    if (
        mapping.owner.kind == Kind.METHOD
        and interface.facts.flags & Flag.INTERFACE
        and (feign or mapping.name in _EXCHANGES)
    ):
        host, prefix = (_filled(texts_at(feign[0], key)[0]) if feign else "" for key in ("url", "path"))
        for path in (paths.joined(a, b) for a in _paths(outer) for b in _paths([mapping])):
            url = paths.joined(host, paths.joined(prefix, path)) if host or prefix else path
            yield Request(*mapping.place, url, methods_at(mapping, "method"))


def _redirect(text: Expression) -> Iterator[Request]:
    for url in urls_in(text):
        kind, _, path = url.partition(":")
        is_link = kind == "redirect"
        yield Request(*text.place, path, ("GET",) * is_link, is_link=is_link, is_redirect=is_link)


DESCRIPTION = Description(
    (
        Files("*.java *.kt", _controllers, mentions="Controller Mapping", in_tests=False),
        Files("application.properties application.y*ml", _context_path, "context base-path", in_tests=False),
        Calls("ControllerAdvice RestControllerAdvice", _advice, in_tests=False),
        Reads(
            "SecurityFilterChain SecurityWebFilterChain FilterRegistrationBean", _filter_bean, in_tests=False
        ),
        Calls(
            "Configuration SpringBootApplication",
            _start_up,
            mentions="@Configuration @SpringBootApp",
            in_tests=False,
        ),
        Calls("SpringBootTest", lambda annotation: [Starts(*annotation.place, _EVERY_APPLICATION)]),
        Classes(_FILTERS, Filters(_EVERY_APPLICATION), mentions="servlet springframework"),
        Calls(" ".join(_MAPPINGS + _EXCHANGES), _declared_client, mentions="FeignClient web.service"),
        Strings(rb'(?<=")(redirect|forward):/', _redirect, "redirect:/ forward:/", in_tests=False),
        PATHS_IN_TESTS,
    ),
    imports="org.springframework",
)
