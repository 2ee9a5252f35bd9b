"""The lists of fields in Django's models, admins, forms, serializers and views."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.description import listed
from codeintel.frameworks.python.resources._django_fields import meta_option
from codeintel.frameworks.python.resources._django_querysets import (
    paths_in,
    served_by,
)
from codeintel.resources.data.findings import Lookup
from codeintel.resources.data.rules import place_in
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Classes, Description
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_FIELD_LISTS = listed(
    """fields exclude read_only_fields readonly_fields list_display list_display_links list_editable
    list_filter list_select_related search_fields ordering ordering_fields filterset_fields
    raw_id_fields autocomplete_fields filter_horizontal filter_vertical date_hierarchy fieldsets
    lookup_field slug_field unique_together get_latest_by indexes constraints"""
)
_MAX_NESTING = 16


def _field_lists(owner: Defined) -> Iterator[Lookup]:
    lists = [
        (each.name, v) for each in owner.own_members() if each.name in _FIELD_LISTS for v in each.values()
    ]
    lists += [(name, value) for name in _FIELD_LISTS for value in meta_option(owner, name)]
    is_model = any(base.endswith("Model") for base in owner.library_bases())
    models = [owner.node] if is_model else served_by(owner)
    for model in models:
        for name, value in lists:
            # A model would pass a change on to all its users, so there the option itself is the user.
            node = value.owner.node if is_model else owner.node
            if name == "exclude" or value.constant() == "__all__":
                yield Lookup(node, value.line, model, ("*",))
            yield from (
                Lookup(node, place_in(value, at)[1], model, path) for at, path in paths_in(_strings_in(value))
            )
        for call in (
            value for each in owner.own_members() if each.kind == Kind.FIELD for value in each.values()
        ):
            if not is_model and (source := call.argument("source", "field_name")):
                yield Lookup(
                    owner.node, source.line, model, tuple(re.split(r"\.|__", source.constant() or HOLE))
                )


def _strings_in(value: Expression, depth: int = 0) -> Iterator[Expression]:
    """Through rows of fields, field sets and indexes."""
    entries = value.entries()
    if value.shape == Shape.CALL and (fields := value.argument("fields")):
        entries = [(None, fields)]
    elif fieldset := [(None, fields) for _, each in entries for fields in each.entry("fields")]:
        entries = [*fieldset]  # without its title
    if not entries and value.constant():
        yield value
    for _, inner in entries if depth < _MAX_NESTING else ():
        yield from _strings_in(inner, depth + 1)


_HOLDERS = "*Model *Admin *Inline *Form *Serializer *FilterSet *View *ViewSet"

DESCRIPTION = Description((Classes(_HOLDERS, _field_lists, in_tests=None),), imports="django.db")
