"""Which of Django's models a query set is of, or an admin, a form or a view is for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from codeintel.frameworks.description import listed
from codeintel.frameworks.python.resources._django_fields import meta_option
from codeintel.resources.data.findings import ModelName
from codeintel.resources.expressions import once
from codeintel.resources.forms import Shape
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

BY_KEYWORD = listed("filter exclude get get_or_create update_or_create create update")
BY_STRING = listed("order_by values values_list only defer distinct latest earliest dates datetimes")
JOINING = ("select_related", "prefetch_related")
_OTHERS = listed(
    """all annotate alias aggregate count exists first last iterator in_bulk select_for_update using
    bulk_create bulk_update delete add remove set clear"""
)
SHORTCUTS = ("get_object_or_404", "get_list_or_404")
METHODS = (*BY_KEYWORD, *BY_STRING, *JOINING, *_OTHERS, *SHORTCUTS)
# Lists, dictionaries and strings have these too, so they alone don't tell of a query set.
COMMON = listed("get create update values count first last all exists delete add remove set clear alias")
_MANAGERS = re.compile(r"objects$|^objects|^_(default|base)_manager$")
_MAX_STEPS = 16


class Rows(NamedTuple):
    """What a query set is of: a model, or what some relations lead to from one."""

    model: ModelName
    relations: tuple[str, ...] = ()


UNKNOWN = Rows("")


@once
def rows_of(queryset: Expression, depth: int = 0) -> list[Rows]:
    if depth > _MAX_STEPS:
        return []
    queryset = queryset.plain()
    name, receiver = queryset.name, queryset.receiver
    if queryset.shape == Shape.MEMBER and receiver and _is_manager(queryset):
        return [Rows(model) for model in models_of(receiver)] or [UNKNOWN]
    if queryset.shape == Shape.SELF or (name in ("get_queryset", "super") and not queryset.symbols()):
        return [Rows(model) for model in served_by(class_of(queryset))]
    if queryset.shape == Shape.INDEX and receiver:
        return rows_of(receiver, depth + 1)
    if (values := queryset.step()) and not _is_model_field(queryset):
        return list(dict.fromkeys(rows for each in values for rows in rows_of(each, depth + 1)))
    if queryset.shape == Shape.CALL:
        known = name in METHODS
        found = rows_of(receiver, depth + 1) if receiver else []
        return (
            (found or [UNKNOWN] * (name not in COMMON))
            if known
            else [r for r in found if r.model and not r.relations]
        )
    if queryset.shape == Shape.MEMBER and receiver:
        if owners := queryset.receiver_types():
            return [Rows(each.node, (name,)) for each in owners]
        typed = [rows for rows in rows_of(receiver, depth + 1) if rows.model]
        return [Rows(model, (*relations, name)) for model, relations in typed or [UNKNOWN]]
    return []


def _is_manager(member: Expression) -> bool:
    values = (value for each in member.symbols() if each.kind == Kind.FIELD for value in each.values())
    return bool(_MANAGERS.search(member.name)) or any(map(_makes_manager, values))


def _makes_manager(call: Expression) -> bool:
    names = (call.source.partition("(")[0], *call.library()) if call.shape == Shape.CALL else ()
    return any(re.search(r"[mM]anager(\.from_queryset)?$", name) for name in names)


def _is_model_field(member: Expression) -> bool:
    return member.shape == Shape.MEMBER and any(
        re.search("Field$|Key$", each.name) for each in member.step() or ()
    )


def models_of(named: Expression) -> list[ModelName]:
    """A class, or a call that finds one."""
    if named.name == "model" and named.receiver and named.receiver.shape == Shape.SELF:
        return served_by(class_of(named))
    found: list[ModelName] = [each.node for each in named.types()]
    for origin in () if found else named.origins():
        if origin.name == "get_model":
            found.append(".".join(each.constant() or "" for each in origin.positional()))
        elif origin.name == "get_user_model":
            found.append("User")
    return found


def class_of(code: Expression) -> Defined:
    """The class that it stands in, past a `Meta`; or else its file."""
    owner = code.owner
    while owner.kind != Kind.MODULE and (owner.kind != Kind.CLASS or owner.name == "Meta"):
        owner = owner.parent
    return owner


def served_by(owner: Defined) -> list[ModelName]:
    """The models of an admin, a form, a serializer, a view or a manager."""
    if owner.kind != Kind.CLASS:
        return []
    for each in owner.ancestors():
        named = [model for call in each.decorators("register") for model in call.positional()]
        named += meta_option(each, "model")
        own = {m.name: m for m in each.own_members() if m.kind in (Kind.FIELD, Kind.CONSTANT)}
        named += own["model"].values() if "model" in own else []
        found = [model for value in named if value.name != "model" for model in models_of(value)]
        sets = own["queryset"].values() if "queryset" in own else []
        if found := found or [rows.model for value in sets for rows in rows_of(value, _MAX_STEPS // 2)]:
            return found
    return list(_given_to(owner))


def _given_to(owner: Defined) -> Iterator[ModelName]:
    """As in `site.register(Order, OrderAdmin)`, or `objects = OrderManager()` in a model of the same file."""
    file = owner.file
    for use in map(file.expression, file.occurrences(owner.name)):
        call = next((each for each in use.around() if each.shape == Shape.CALL), None)
        if call and call.name == "register" and (model := call.argument(0)):
            yield from (found for each in model.each() for found in models_of(each))
        elif call and use.owner.kind == Kind.FIELD and _makes_manager(call):
            yield use.owner.parent.node


def paths_in(values: Iterable[Expression]) -> Iterator[tuple[Expression, tuple[str, ...]]]:
    """The paths that strings spell, as `-order__total`."""
    for each in (each for value in values for each in value.each()):
        if not all(origin.shape == Shape.CALL and origin.name[:1].isupper() for origin in each.origins()):
            texts = each.texts(from_callers=False)
            yield from ((each, tuple(text.lstrip("-^=@$").split("__"))) for text in texts)
