"""The methods of a view and of its serializers that Django REST framework calls for a request."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources._django_fields import meta_option
from codeintel.resources.forms import Shape
from codeintel_graphstore.model import Kind
from codeintel_graphstore.walks import closure

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined

# What each method of the library's views calls on the view.
_CALLS = {
    "dispatch": """initial perform_authentication get_authenticators check_permissions get_permissions
        check_throttles get_throttles handle_exception finalize_response""",
    "list": "get_queryset filter_queryset paginate_queryset get_paginated_response get_serializer",
    "retrieve": "get_object get_serializer",
    "create": "get_serializer perform_create get_success_headers",
    "update": "get_object get_serializer perform_update",
    "partial_update": "update",
    "destroy": "get_object perform_destroy",
    "get_object": "get_queryset filter_queryset check_object_permissions",
    "get_serializer": "get_serializer_class get_serializer_context",
}
_ACTIONS = {
    "get": "list retrieve",
    "post": "create",
    "put": "update",
    "patch": "partial_update",
    "delete": "destroy",
}
_SHOWING = "__init__ to_representation get_*"
_CHECKING = "is_valid run_validation to_internal_value validate validate_*"


def hooks_of(view: Defined, handlers: Iterable[str]) -> tuple[int, ...]:
    """For a route that runs the view's methods of these names, whether they are its own or the library's."""
    bases = " ".join(base for each in view.ancestors() for base in each.library_bases())
    if "rest_framework" not in bases:
        return ()

    def source_of(name: str) -> str:
        return " ".join(each.file.text(each.syntax) for each in view.member(name) if each.kind == Kind.METHOD)

    def called_by(name: str) -> list[str]:
        source = source_of(name)
        found = re.findall(r"\b(?:self|super\([^()]*\))\.(\w+)\(", source)
        if source and name not in found:  # it takes the place of the library's
            return found
        supplied = [each for each in _ACTIONS.get(name, "").split() if each.split("_")[-1].title() in bases]
        return [*found, *supplied, *_CALLS.get(name, "").split()]

    names = closure([*handlers, "dispatch"], lambda level: (e for name in level for e in called_by(name)))
    found = [each for name in names for each in view.member(name)]
    if "get_serializer" in names:
        source = " ".join(map(source_of, names))
        saves = [each for each in ("create", "update") if f"perform_{each}" in names]
        saves = saves or ["create", "update"] * (".save(" in source)
        checking = _CHECKING if saves or ".is_valid(" in source else ""
        own = _serializers(view)
        found += _methods(own, " ".join(["save", *saves]) if saves else "")
        found += _methods(_with_fields(own), f"{_SHOWING} {checking}")
    return tuple(sorted({each.node for each in found if each.kind == Kind.METHOD}))


def _serializers(view: Defined) -> list[Defined]:
    values = [value for field in view.member("serializer_class") for value in field.values()]
    values += [value for method in view.member("get_serializer_class") for value in method.results()]
    return [each for value in values for each in value.types()]


def _with_fields(serializers: list[Defined]) -> list[Defined]:
    """With the classes of their fields and lists, which may be serializers in turn."""
    found = {each.node: each for each in serializers}
    waiting = list(serializers)
    while waiting:
        class_ = waiting.pop()
        made = (value for each in class_.all_members() if each.kind == Kind.FIELD for value in each.values())
        values = [each for each in made if each.shape == Shape.CALL]
        for value in (*values, *meta_option(class_, "list_serializer_class")):
            new = {each.node: each for each in value.types() if each.node not in found}
            found |= new
            waiting += new.values()
    return list(found.values())


def _methods(classes: list[Defined], globs: str) -> Iterator[Defined]:
    for class_ in classes:
        for name in {each.name for each in class_.all_members()}:
            if any(fnmatchcase(name, glob) for glob in globs.split()):
                yield from class_.member(name)
