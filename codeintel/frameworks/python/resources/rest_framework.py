"""The routers of Django REST framework."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources._rest_hooks import hooks_of
from codeintel.resources.findings import HOLE
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes import paths
from codeintel.resources.routes.findings import Route
from codeintel.resources.routes.rules import methods_at, routers_in
from codeintel.resources.rules import Calls, Description, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

# Each action of a view set, with its method, whether it is for one object, and the mixin that supplies it.
_ACTIONS = {
    "list": ("GET", False, "List"),
    "create": ("POST", False, "Create"),
    "retrieve": ("GET", True, "Retrieve"),
    "update": ("PUT", True, "Update"),
    "partial_update": ("PATCH", True, "Update"),
    "destroy": ("DELETE", True, "Destroy"),
}


def _view_set(call: Expression) -> Iterator[Route]:
    given = call.argument(1, "viewset")
    routers = routers_in(call.receiver) if call.receiver else ()
    for class_ in given.symbols() if given and routers and call.receiver else ():
        assert given and call.receiver
        slashes = (texts_at(each, "trailing_slash", "/")[0] for each in call.receiver.origins())
        end = "" if any(each in ("False", "") for each in slashes) else "/"
        prefix = paths.from_regex(texts_at(call, "0 prefix")[0])[0]
        name = texts_at(call, "2 basename")[0] or _model_name(class_)
        key = _setting(class_, "lookup_url_kwarg") or _setting(class_, "lookup_field") or "pk"
        for methods, is_detail, tail, suffix, action in _actions(class_):
            path = "/".join(filter(None, (prefix, f"{{{key}}}" * is_detail, tail))) + end
            handlers = class_.member(action) + (class_.member("update") if action == "partial_update" else [])
            nodes, spans = (class_.node, *(each.node for each in handlers)), handlers_in([given])[1]
            hooks = hooks_of(class_, [action])
            yield Route(*call.place, routers, methods, path, nodes, spans, f"{name}-{suffix}", hooks=hooks)


def _actions(class_: Defined) -> Iterator[tuple[tuple[str, ...], bool, str, str, str]]:
    bases = " ".join(class_.library_bases())
    for action, (method, is_detail, mixin) in _ACTIONS.items():
        is_supplied = f"{mixin}ModelMixin" in bases or ".ModelViewSet" in bases
        is_supplied |= "ReadOnlyModelViewSet" in bases and method == "GET"
        if is_supplied or class_.member(action):
            yield (method,), is_detail, "", "detail" if is_detail else "list", action
    for member in class_.all_members():
        for action_ in member.decorators("action") if member.kind == Kind.METHOD else ():
            tail = paths.from_regex(texts_at(action_, "url_path", member.name)[0])[0]
            suffix = texts_at(action_, "url_name", member.name.replace("_", "-"))[0]
            is_detail = texts_at(action_, "1 detail") == ["True"]
            yield methods_at(action_, "0 methods", "GET"), is_detail, tail, suffix, member.name


def _setting(class_: Defined, name: str) -> str | None:
    return next((value.constant() for field in class_.member(name) for value in field.values()), None)


def _model_name(class_: Defined) -> str:
    sources = (value.source for field in class_.member("queryset") for value in field.values())
    return next(
        (each.partition(".objects")[0].strip("( \n").rpartition(".")[2].lower() for each in sources), HOLE
    )


_REGISTER = Calls(
    "register", _view_set, of="rest_framework*", receiver=r"(?i)router\w*$", mentions="outer", in_tests=False
)

DESCRIPTION = Description((_REGISTER,), imports="django.urls django.conf.urls")
