"""ASP.NET's routing attributes, and those that a repository derives from them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from codeintel.resources import following, scopes
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import children
from codeintel.resources.routes import paths
from codeintel.resources.routes.rules import methods_at
from codeintel.resources.rules import arguments_at, texts_at
from codeintel_graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_VERBS = {f"Http{each.title()}": (each,) for each in paths.METHODS}
_ATTRIBUTES = {**_VERBS, "Route": (), "RoutePrefix": (), "IRouteTemplateProvider": ()}


class Selector(NamedTuple):
    template: str | None
    methods: tuple[str, ...]


def selectors_of(definitions: Iterable[Defined]) -> list[Selector]:
    """Of the first that has any. An attribute that has only methods limits those that have none."""
    each_own = (
        [found for attribute in each.decorators() for found in _read(attribute)] for each in definitions
    )
    own = next(filter(None, each_own), [])
    limits = tuple(verb for template, verbs in own if template is None for verb in verbs)
    found = [Selector(template, verbs or limits) for template, verbs in own if template is not None]
    stands_alone = not found or (bool(limits) and all(verbs for _, verbs in own))
    return found + [Selector(None, limits)] * stands_alone


def _read(attribute: Expression) -> list[Selector]:
    if attribute.name == "AcceptVerbs":
        return [Selector(each, methods_at(attribute, "0:")) for each in _templates(attribute, "Route")]
    classes = attribute.symbols()[:1]
    for name in classes[0].library_bases() if classes else [attribute.name]:
        verbs = _ATTRIBUTES.get(name.rpartition(".")[2].removesuffix("Attribute"))
        if verbs is not None:
            ancestors = classes[0].ancestors() if classes else []
            own = (
                value
                for class_ in classes
                for each in class_.member("HttpMethods")
                for value in each.values()
            )
            verbs = verbs or tuple(filter(None, (item.constant() for each in own for item in each.items())))
            return [Selector(each, verbs) for each in _constructed(attribute, ancestors)]
    return []


def _templates(call: Expression, where: str) -> list[str | None]:
    return [*texts_at(call, where)] if arguments_at(call, where) else [None]


def _constructed(call: Expression, ancestors: list[Defined]) -> list[str | None]:
    """What the constructors give to `Template`, or pass on to the library's."""
    for class_ in ancestors:
        file, count = class_.file, len(call.positional())
        constructors = [each for each in class_.own_members() if each.facts.flags & Flag.CONSTRUCTOR]
        fitting = (each for each in constructors if len(each.facts.parameters) >= count)
        constructor = min(fitting, key=lambda each: len(each.facts.parameters), default=None)
        function = scopes.function_of(constructor) if constructor else None
        given = following.with_arguments(call, file, function) if function else {}
        for binding in scopes.bindings(file, "Template", class_.syntax):
            if binding.value:
                return [*call.at(binding.value, file, given).texts(from_callers=False)]
        if constructor and not function:  # a primary one
            return [HOLE]
        passed = [each for each in children(function) if each.type == "constructor_initializer"]
        call = call.at(passed[0], file, given) if passed else call.nothing()
    return _templates(call, "0 template")
