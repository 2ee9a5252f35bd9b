"""Django's query sets, and the lists of fields in admins, forms, serializers and views."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from codeintel.frameworks.description import listed
from codeintel.frameworks.python.resources.django_models import meta_option
from codeintel.resources.chains import calls_given, later_uses, members_read
from codeintel.resources.data.findings import Lookup, ModelName
from codeintel.resources.data.rules import place_in
from codeintel.resources.expressions import once
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import SPREAD, Shape
from codeintel.resources.rules import Calls, Classes, Description, Reads
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_BY_KEYWORD = listed("filter exclude get get_or_create update_or_create create update")
_BY_STRING = listed("order_by values values_list only defer distinct latest earliest dates datetimes")
_JOINING = ("select_related", "prefetch_related")
_OTHERS = listed(
    """all annotate alias aggregate count exists first last iterator in_bulk select_for_update using
    bulk_create bulk_update delete add remove set clear"""
)
_WRITING = listed("create update get_or_create update_or_create bulk_create bulk_update delete")
_SHORTCUTS = ("get_object_or_404", "get_list_or_404")
_METHODS = (*_BY_KEYWORD, *_BY_STRING, *_JOINING, *_OTHERS, *_SHORTCUTS)
# Lists, dictionaries and strings have these too, so they alone don't tell of a query set.
_COMMON = listed("get create update values count first last all exists delete add remove set clear alias")
_NO_ROWS = listed("values values_list aggregate count exists update delete dates datetimes")
_MANAGERS = re.compile(r"objects$|^objects|^_(default|base)_manager$")
_EXPRESSIONS = r"""Q When F OuterRef Prefetch FilteredRelation Count Sum Avg Min Max StdDev Variance Lower
    Upper Length Cast Coalesce Concat Greatest Least Trunc\w* Extract\w* \w+Agg SearchVector"""
_FIELD_LISTS = listed(
    """fields exclude read_only_fields readonly_fields list_display list_display_links list_editable
    list_filter list_select_related search_fields ordering ordering_fields filterset_fields
    raw_id_fields autocomplete_fields filter_horizontal filter_vertical date_hierarchy fieldsets
    lookup_field slug_field unique_together get_latest_by indexes constraints"""
)
_MAX_STEPS = 16


class _Rows(NamedTuple):
    """What a query set is of: a model, or what some relations lead to from one."""

    model: ModelName
    relations: tuple[str, ...] = ()


_UNKNOWN = _Rows("")


@once
def _rows(queryset: Expression, depth: int = 0) -> list[_Rows]:
    if depth > _MAX_STEPS:
        return []
    queryset = queryset.plain()
    name, receiver = queryset.name, queryset.receiver
    if queryset.shape == Shape.MEMBER and receiver and _is_manager(queryset):
        return [_Rows(model) for model in _models(receiver)] or [_UNKNOWN]
    if queryset.shape == Shape.SELF or (name in ("get_queryset", "super") and not queryset.symbols()):
        return [_Rows(model) for model in _served_by(_class_of(queryset))]
    if queryset.shape == Shape.INDEX and receiver:
        return _rows(receiver, depth + 1)
    if (values := queryset.step()) and not _is_model_field(queryset):
        return list(dict.fromkeys(rows for each in values for rows in _rows(each, depth + 1)))
    if queryset.shape == Shape.CALL:
        known = name in _METHODS
        found = _rows(receiver, depth + 1) if receiver else []
        return (
            (found or [_UNKNOWN] * (name not in _COMMON))
            if known
            else [r for r in found if r.model and not r.relations]
        )
    if queryset.shape == Shape.MEMBER and receiver:
        if owners := queryset.receiver_types():
            return [_Rows(each.node, (name,)) for each in owners]
        typed = [rows for rows in _rows(receiver, depth + 1) if rows.model]
        return [_Rows(model, (*relations, name)) for model, relations in typed or [_UNKNOWN]]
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


def _models(named: Expression) -> list[ModelName]:
    """A class, or a call that finds one."""
    if named.name == "model" and named.receiver and named.receiver.shape == Shape.SELF:
        return _served_by(_class_of(named))
    found: list[ModelName] = [each.node for each in named.types()]
    for origin in () if found else named.origins():
        if origin.name == "get_model":
            found.append(".".join(each.constant() or "" for each in origin.positional()))
        elif origin.name == "get_user_model":
            found.append("User")
    return found


def _class_of(code: Expression) -> Defined:
    """The class that it stands in, past a `Meta`; or else its file."""
    owner = code.owner
    while owner.kind != Kind.MODULE and (owner.kind != Kind.CLASS or owner.name == "Meta"):
        owner = owner.parent
    return owner


def _served_by(owner: Defined) -> list[ModelName]:
    """The models of an admin, a form, a serializer, a view or a manager."""
    if owner.kind != Kind.CLASS:
        return []
    for each in owner.ancestors():
        named = [model for call in each.decorators("register") for model in call.positional()]
        named += meta_option(each, "model")
        own = {m.name: m for m in each.own_members() if m.kind in (Kind.FIELD, Kind.CONSTANT)}
        named += own["model"].values() if "model" in own else []
        found = [model for value in named if value.name != "model" for model in _models(value)]
        sets = own["queryset"].values() if "queryset" in own else []
        if found := found or [rows.model for value in sets for rows in _rows(value, _MAX_STEPS // 2)]:
            return found
    return list(_given_to(owner))


def _given_to(owner: Defined) -> Iterator[ModelName]:
    """As in `site.register(Order, OrderAdmin)`, or `objects = OrderManager()` in a model of the same file."""
    file = owner.file
    for use in map(file.expression, file.occurrences(owner.name)):
        call = next((each for each in use.around() if each.shape == Shape.CALL), None)
        if call and call.name == "register" and (model := call.argument(0)):
            yield from (found for each in model.each() for found in _models(each))
        elif call and use.owner.kind == Kind.FIELD and _makes_manager(call):
            yield use.owner.parent.node


def _queried(call: Expression) -> list[_Rows]:
    if call.name in _SHORTCUTS:
        given = call.argument(0, "klass")
        return (_rows(given) or [_Rows(model) for model in _models(given)] or [_UNKNOWN]) if given else []
    return (_rows(call.receiver) or [_UNKNOWN] * (call.name not in _COMMON)) if call.receiver else []


def _query(call: Expression) -> Iterator[Lookup]:
    if call.symbols() and call.name in _COMMON:
        return
    name, queried = call.name, _queried(call)
    written = name in _WRITING
    for model, relations in queried:
        # What may only look like a relation, as in `self.cache.get()`, counts if it proves to be one.
        is_member = bool(relations) and name in _COMMON
        if model or relations:
            yield Lookup(*call.place, model, (*relations, "") if relations else (), written, is_member)
        for at, path, assigns in _arguments(call):
            if model or relations or HOLE not in path[0]:
                yield Lookup(
                    *place_in(call, at), model, (*relations, *path), assigns, is_member or bool(model)
                )
        for at, path in members_read(call) if model and name not in _NO_ROWS else ():
            if path[0] not in _METHODS:
                yield Lookup(*at.place, model, (*relations, *path), member=True)


def _arguments(call: Expression) -> Iterator[tuple[Expression, tuple[str, ...], bool]]:
    name = call.name
    if name in _BY_KEYWORD or name in _SHORTCUTS:
        for key, value in _keywords(call):
            if key in ("defaults", "create_defaults"):
                yield from ((each, (field or HOLE,), True) for field, each in value.entries())
            else:
                yield value, tuple(key.split("__")), name in ("create", "update")
    elif name in _BY_STRING or name in _JOINING:
        if name.startswith("values") and not call.parts():
            yield call, ("*",), False
        yield from (
            (at, (*path, "") if name in _JOINING else path, False) for at, path in _named(call.positional())
        )
    elif name == "bulk_update" and (fields := call.argument(1, "fields")):
        yield from ((at, path, True) for at, path in _named([fields]))


def _keywords(call: Expression) -> Iterator[tuple[str, Expression]]:
    for key, value in call.parts():
        if key == SPREAD and value.node.prev_sibling and value.node.prev_sibling.type == "**":
            yield from ((name or HOLE, each) for name, each in value.entries() or [(HOLE, value)])
        elif key and key != SPREAD:
            yield key, value


def _named(values: Iterable[Expression]) -> Iterator[tuple[Expression, tuple[str, ...]]]:
    """The paths that strings spell, as `-order__total`."""
    for each in (each for value in values for each in value.each()):
        if not all(origin.shape == Shape.CALL and origin.name[:1].isupper() for origin in each.origins()):
            texts = each.texts(from_callers=False)
            yield from ((each, tuple(text.lstrip("-^=@$").split("__"))) for text in texts)


def _expression(call: Expression) -> Iterator[Lookup]:
    """It speaks of the model of the query that it is given to."""
    if call.name in ("Q", "When"):
        paths = [(value, tuple(key.split("__"))) for key, value in _keywords(call) if key != "then"]
    else:
        paths = list(_named(each for each in call.positional() if each.shape == Shape.TEXT))
    starts = (call, *later_uses(call))
    found = [rows for each in starts for rows in _queries_round(each)[call.name == "OuterRef" :][:1]]
    owner = _class_of(call)
    own = [_Rows(owner.node)] if call.owner.parent.name == "Meta" else [_UNKNOWN]
    for model, relations in dict.fromkeys(each for rows in found for each in rows) or own:
        yield from (Lookup(*place_in(call, at), model, (*relations, *path)) for at, path in paths)


def _queries_round(code: Expression) -> list[list[_Rows]]:
    """Those that have it among their arguments, innermost first."""
    return [_queried(each) for each in calls_given(code) if each.name in _METHODS]


def _save(call: Expression) -> Iterator[Lookup]:
    fields = call.argument("update_fields", "fields")
    written, models = call.name != "refresh_from_db", [each.node for each in call.receiver_types()]
    if call.receiver and call.receiver.name == "super":
        models = [_class_of(call).node]
    yield from (Lookup(*call.place, model, (), written) for model in models)
    named: list[ModelName] = [*models] or [""]
    yield from (
        Lookup(*call.place, m, path, written) for m in named for _, path in _named([fields] if fields else [])
    )


def _member(member: Expression) -> Iterator[Lookup]:
    """`order.customer_id` and `customer.order_set` have no symbols."""
    if member.shape == Shape.MEMBER and not member.symbols():
        yield from (
            Lookup(*member.place, each.node, (member.name,), member=True) for each in member.receiver_types()
        )


def _field_lists(owner: Defined) -> Iterator[Lookup]:
    lists = [
        (each.name, v) for each in owner.own_members() if each.name in _FIELD_LISTS for v in each.values()
    ]
    lists += [(name, value) for name in _FIELD_LISTS for value in meta_option(owner, name)]
    is_model = any(base.endswith("Model") for base in owner.library_bases())
    models = [owner.node] if is_model else _served_by(owner)
    for model in models:
        for name, value in lists:
            # A model would pass a change on to all its users, so there the option itself is the user.
            node = value.owner.node if is_model else owner.node
            if name == "exclude" or value.constant() == "__all__":
                yield Lookup(node, value.line, model, ("*",))
            yield from (
                Lookup(node, place_in(value, at)[1], model, path) for at, path in _named(_strings_in(value))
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
    for _, inner in entries if depth < _MAX_STEPS else ():
        yield from _strings_in(inner, depth + 1)


DESCRIPTION = Description(
    (
        Calls(" ".join(_METHODS), _query),
        Calls(_EXPRESSIONS, _expression, of="django.*", mentions="django.db django.contrib.postgres"),
        Calls("save delete refresh_from_db", _save),
        Reads(r"\w+_set\b \w+_id\b", _member),
        Classes(
            "*Model *Admin *Inline *Form *Serializer *FilterSet *View *ViewSet", _field_lists, in_tests=None
        ),
    ),
    imports="django.db",
)
