"""The fields that Django's queries name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.description import listed
from codeintel.frameworks.python.resources._django_querysets import (
    BY_KEYWORD,
    BY_STRING,
    COMMON,
    JOINING,
    METHODS,
    SHORTCUTS,
    UNKNOWN,
    Rows,
    class_of,
    models_of,
    paths_in,
    rows_of,
)
from codeintel.resources.chains import calls_given, later_uses, members_read
from codeintel.resources.data.findings import Lookup, ModelName
from codeintel.resources.data.rules import place_in
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import SPREAD, Shape
from codeintel.resources.rules import Calls, Description, Reads

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_WRITING = listed("create update get_or_create update_or_create bulk_create bulk_update delete")
_NO_ROWS = listed("values values_list aggregate count exists update delete dates datetimes")
_EXPRESSIONS = r"""Q When F OuterRef Prefetch FilteredRelation Count Sum Avg Min Max StdDev Variance Lower
    Upper Length Cast Coalesce Concat Greatest Least Trunc\w* Extract\w* \w+Agg SearchVector"""


def _queried(call: Expression) -> list[Rows]:
    if call.name in SHORTCUTS:
        given = call.argument(0, "klass")
        return (rows_of(given) or [Rows(model) for model in models_of(given)] or [UNKNOWN]) if given else []
    return (rows_of(call.receiver) or [UNKNOWN] * (call.name not in COMMON)) if call.receiver else []


def _query(call: Expression) -> Iterator[Lookup]:
    if call.symbols() and call.name in COMMON:
        return
    name, queried = call.name, _queried(call)
    written = name in _WRITING
    for model, relations in queried:
        # What may only look like a relation, as in `self.cache.get()`, counts if it proves to be one.
        is_member = bool(relations) and name in COMMON
        if model or relations:
            yield Lookup(*call.place, model, (*relations, "") if relations else (), written, is_member)
        for at, path, assigns in _arguments(call):
            if model or relations or HOLE not in path[0]:
                yield Lookup(
                    *place_in(call, at), model, (*relations, *path), assigns, is_member or bool(model)
                )
        for at, path in members_read(call) if model and name not in _NO_ROWS else ():
            if path[0] not in METHODS:
                yield Lookup(*at.place, model, (*relations, *path), at.is_assigned(), member=True)


def _arguments(call: Expression) -> Iterator[tuple[Expression, tuple[str, ...], bool]]:
    name = call.name
    if name in BY_KEYWORD or name in SHORTCUTS:
        for key, value in _keywords(call):
            if key in ("defaults", "create_defaults"):
                yield from ((each, (field or HOLE,), True) for field, each in value.entries())
            else:
                yield value, tuple(key.split("__")), name in ("create", "update")
    elif name in BY_STRING or name in JOINING:
        if name.startswith("values") and not call.parts():
            yield call, ("*",), False
        yield from (
            (at, (*path, "") if name in JOINING else path, False) for at, path in paths_in(call.positional())
        )
    elif name == "bulk_update" and (fields := call.argument(1, "fields")):
        yield from ((at, path, True) for at, path in paths_in([fields]))


def _keywords(call: Expression) -> Iterator[tuple[str, Expression]]:
    for key, value in call.parts():
        if key == SPREAD and value.node.prev_sibling and value.node.prev_sibling.type == "**":
            yield from ((name or HOLE, each) for name, each in value.entries() or [(HOLE, value)])
        elif key and key != SPREAD:
            yield key, value


def _expression(call: Expression) -> Iterator[Lookup]:
    """It speaks of the model of the query that it is given to."""
    if call.name in ("Q", "When"):
        paths = [(value, tuple(key.split("__"))) for key, value in _keywords(call) if key != "then"]
    else:
        paths = list(paths_in(each for each in call.positional() if each.shape == Shape.TEXT))
    starts = (call, *later_uses(call))
    found = [rows for each in starts for rows in _queries_round(each)[call.name == "OuterRef" :][:1]]
    owner = class_of(call)
    own = [Rows(owner.node)] if call.owner.parent.name == "Meta" else [UNKNOWN]
    for model, relations in dict.fromkeys(each for rows in found for each in rows) or own:
        yield from (Lookup(*place_in(call, at), model, (*relations, *path)) for at, path in paths)


def _queries_round(code: Expression) -> list[list[Rows]]:
    """Those that have it among their arguments, innermost first."""
    return [_queried(each) for each in calls_given(code) if each.name in METHODS]


def _save(call: Expression) -> Iterator[Lookup]:
    fields = call.argument("update_fields", "fields")
    written, models = call.name != "refresh_from_db", [each.node for each in call.receiver_types()]
    if call.receiver and call.receiver.name == "super":
        models = [class_of(call).node]
    yield from (Lookup(*call.place, model, written=written) for model in models)
    named: list[ModelName] = [*models] or [""]
    yield from (
        Lookup(*call.place, m, path, written)
        for m in named
        for _, path in paths_in([fields] if fields else [])
    )


def _member(member: Expression) -> Iterator[Lookup]:
    """`order.customer_id` and `customer.order_set` have no symbols."""
    if member.shape == Shape.MEMBER and not member.symbols():
        yield from (
            Lookup(*member.place, each.node, (member.name,), member.is_assigned(), member=True)
            for each in member.receiver_types()
        )


DESCRIPTION = Description(
    (
        Calls(" ".join(METHODS), _query),
        Calls(_EXPRESSIONS, _expression, of="django.*", mentions="django.db django.contrib.postgres"),
        Calls("save delete refresh_from_db", _save),
        Reads(r"\w+_set\b \w+_id\b", _member),
    ),
    imports="django.db",
)
