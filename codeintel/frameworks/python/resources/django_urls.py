"""Django's URL lists. Each `path()` is a router, which the list that holds it mounts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources._django_querysets import served_by
from codeintel.frameworks.python.resources._rest_hooks import hooks_of
from codeintel.resources.findings import Finding
from codeintel.resources.forms import Shape
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes import paths
from codeintel.resources.routes.clients import PATHS_IN_TESTS, Names
from codeintel.resources.routes.findings import Mount, Reference, Route
from codeintel.resources.routes.rules import VERBS, class_router, file_router, routers_in
from codeintel.resources.rules import Calls, Description, Files, arguments_at, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_PLAIN_VIEWS = ("View", "APIView", "object")
_MODEL_ADMINS = ("django:model admins",)


def _url_list(file: SourceFile) -> Iterator[Mount]:
    module, router = file.definitions[0], (file_router(file),)
    for each in module.own_members():
        if each.name == "urlpatterns":
            listed = tuple(found for value in each.values() for found in _listed(value))
            yield Mount(each.node, each.line, listed, router)
        elif each.name == "app_name":
            names = [value.constant() for value in each.values()]
            yield from (Mount(each.node, each.line, router, name_prefix=f"{name}:") for name in names if name)


def _listed(value: Expression, depth: int = 0) -> Iterator[Reference]:
    """The routers in a list of patterns, or in what stands for one."""
    for origin in value.at(value.node).origins() if depth < 8 else ():
        if origin.shape == Shape.TEXT:
            yield from (file_router(module.file) for module in origin.file.imported(origin.constant() or "?"))
        elif origin.shape == Shape.MEMBER and origin.name == "urls" and origin.receiver:
            yield from routers_in(origin.receiver)
        elif origin.shape == Shape.CALL and origin.name in ("path", "re_path", "url"):
            yield (origin.key,)
        elif origin.shape == Shape.CALL:  # such as `i18n_patterns`
            yield from (found for each in origin.positional() for found in _listed(each, depth + 1))
        elif origin.shape in (Shape.ITEMS, Shape.SUM):
            yield from (found for _, each in origin.parts() for found in _listed(each, depth + 1))
        else:
            yield from (file_router(each.file) for each in origin.symbols() if each.kind == Kind.MODULE)
    for added in value.step() or () if value.shape != Shape.CALL and depth < 8 else ():
        if added.added:
            yield from _listed(added, depth + 1)


def _path(call: Expression) -> Iterator[Finding]:
    view, router = call.argument(1, "view"), ((call.key,),)
    if not view:
        return
    texts = texts_at(call, "0 route")
    for path in texts if call.name == "path" else [path for each in texts for path in paths.from_regex(each)]:
        if view.name == "include" and (included := view.argument(0)):
            pair = included.positional() if included.node.type == "tuple" else []
            name = texts_at(view, "1 namespace", (pair[1].constant() or "") if len(pair) == 2 else "")[0]
            routers = tuple(_listed(pair[0] if pair else included))
            yield Mount(*call.place, routers, router, path, name and f"{name}:", replaces=True)
            continue
        if view.shape == Shape.MEMBER and view.name == "urls" and view.receiver:
            yield from _admin_site(call, view.receiver, path)
        handlers, spans = handlers_in([view])
        if view.name == "as_view" and not handlers:  # a library's view, whose template is then the route's
            spans = tuple((owner, first, last, True) for owner, first, last, _ in spans)
        name = texts_at(call, "3 name")[0]
        for methods, more, hooks in _view_methods(view):
            yield Route(
                *call.place,
                router,
                methods,
                path,
                handlers + more,
                spans,
                name,
                is_ordered=True,
                minds_slash=call.name == "path",
                hooks=hooks,
            )


def _admin_site(call: Expression, site: Expression, path: str) -> Iterator[Mount]:
    classes = [each for class_ in site.types() for each in class_.ancestors()]
    if any("AdminSite" in base for each in classes for base in each.library_bases()) or site.name == "site":
        routers = (_MODEL_ADMINS, *map(class_router, classes))
        yield Mount(*call.place, routers, ((call.key,),), path, "admin:", replaces=True)


def _admin_urls(file: SourceFile) -> Iterator[Mount]:
    """Those that an admin site, or a model's admin, adds to the library's."""
    for method in (each for each in file.definitions if each.name == "get_urls" and each.kind == Kind.METHOD):
        class_ = method.parent
        bases = " ".join(base for each in class_.ancestors() for base in each.library_bases())
        listed = tuple(found for value in method.results() for found in _listed(value))
        if "AdminSite" in bases:
            yield Mount(method.node, method.line, listed, (class_router(class_),))
        elif "Admin" in bases:
            symbols = file.code.evaluator.symbols
            models = [symbols[each].name.lower() for each in served_by(class_) if isinstance(each, int)]
            for model in models or ["{model}"]:
                yield Mount(method.node, method.line, listed, (_MODEL_ADMINS,), f"{{app}}/{model}/")


def _view_methods(view: Expression) -> Iterator[tuple[tuple[str, ...], tuple[int, ...], tuple[int, ...]]]:
    """Each route of a view, by its methods, its further handlers and its hooks."""
    calls = (
        each for origin in view.origins() for each in (origin, *origin.positional()) if each.name == "as_view"
    )
    call = next(calls, None)
    classes = call.receiver.symbols() if call and call.receiver else []
    is_open = True
    hooks: tuple[int, ...] = ()
    for class_ in classes:
        assert call
        mapped = [
            (verb, name.constant() or "") for each in arguments_at(call, "0") for verb, name in each.entries()
        ]
        names = mapped or [(verb, verb) for verb in VERBS.split()]
        own = {(verb, name): found for verb, name in names if (found := class_.member(name))}
        for (verb, name), found in own.items():
            yield (str(verb).upper(),), (class_.node, *(e.node for e in found)), hooks_of(class_, [name])
        hooks += hooks_of(class_, [name for verb, name in names if (verb, name) not in own])
        supplied = any(base.rpartition(".")[2] not in _PLAIN_VIEWS for base in class_.library_bases())
        is_open = not own or supplied or bool(class_.member("dispatch"))
    if is_open:
        yield (), tuple(e.node for class_ in classes for e in (class_, *class_.member("dispatch"))), hooks


_REVERSE = Names("0 viewname")
DESCRIPTION = Description(
    (
        Calls(
            "path re_path url",
            _path,
            of="django.urls.* django.conf.urls.*",
            mentions="django",
            in_tests=False,
        ),
        Files("*.py", _url_list, mentions="urlpatterns", in_tests=False),
        Files("*.py", _admin_urls, mentions="get_urls", in_tests=False),
        Calls("reverse reverse_lazy", _REVERSE, of="django.* rest_framework.*", value=_REVERSE.value),
        Calls("redirect HttpResponseRedirect", Names(redirects=True), of="django.*"),
        PATHS_IN_TESTS,
    ),
    imports="django.urls django.conf.urls",
)
