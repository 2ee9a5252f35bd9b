"""Prisma's client, whose calls name a model and nest its fields among operators."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.description import listed
from codeintel.resources.chains import members_read
from codeintel.resources.data.findings import Lookup
from codeintel.resources.data.rules import place_in
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import SPREAD, Shape
from codeintel.resources.rules import Calls, Description

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_READS = "findMany findFirst findUnique findFirstOrThrow findUniqueOrThrow count aggregate groupBy"
_WRITES = (
    "create createMany createManyAndReturn update updateMany updateManyAndReturn upsert delete deleteMany"
)
# The keys of these are fields, where they follow a call or a relation.
_OF_FIELDS = listed(
    """where select include omit orderBy cursor having data create update connect disconnect some every
    none is isNot _count _sum _avg _min _max"""
)
_OF_OPERATORS = ["createMany", "updateMany", "upsert", "connectOrCreate"]
_OF_NAMES = ("by", "distinct")
_AMONG_FIELDS = ("AND", "OR", "NOT")
_MAX_NESTING = 12


def _call(call: Expression) -> Iterator[Lookup]:
    receiver = call.receiver
    for delegate in receiver.origins() if receiver else ():
        # Many classes have a `create` or an `update`, so it must look like `prisma.user`.
        if delegate.shape == Shape.MEMBER and delegate.receiver and delegate.receiver.shape != Shape.SELF:
            options, model = call.argument(0), delegate.name
            paths = list(_paths(options, (), are_fields=False)) if options else []
            if _is_client(delegate.receiver) or any(path[0] != HOLE for _, path, _ in paths):
                yield Lookup(*call.place, model, written=call.name in _WRITES.split())
                yield from (Lookup(*place_in(call, at), model, p, w, member=True) for at, p, w in paths)
                yield from (Lookup(*at.place, model, path, member=True) for at, path in members_read(call))


def _is_client(receiver: Expression) -> bool:
    words = " ".join(each.source[:80] for each in (receiver, *receiver.origins())).lower()
    return "prisma" in words or receiver.name in ("tx", "trx", "db", "transaction")


def _paths(
    value: Expression, path: tuple[str, ...], are_fields: bool, written: bool = False, depth: int = 0
) -> Iterator[tuple[Expression, tuple[str, ...], bool]]:
    if depth > _MAX_NESTING:
        return
    if (are_fields or not path) and _is_partly_unknown(value):
        yield value, (*path, HOLE), written
    for key, inner in value.entries():
        if key is None or key in _AMONG_FIELDS or (are_fields and _is_compound(key, inner)):
            yield from _paths(inner, path, are_fields or bool(key), written, depth + 1)
        elif key in _OF_NAMES and not are_fields:
            yield from ((each, (*path, name), False) for each in inner.each() for name in each.texts())
        elif key in _OF_OPERATORS or (key == "_count" and are_fields):
            yield from _paths(inner, path, False, written, depth + 1)
        elif key in _OF_FIELDS and not are_fields:
            yield from _paths(inner, path, True, key in ("data", "create", "update"), depth + 1)
        elif are_fields or path:
            # A relation that is selected brings its table.
            end = (key, "") if inner.source == "true" and not written else (key,)
            longer = list(_paths(inner, (*path, key), False, written, depth + 1))
            yield from longer if longer and not written else [(inner, (*path, *end), written), *longer]


def _is_compound(key: str, value: Expression) -> bool:
    """As `teamId_userId`, the key of a unique index."""
    return "_" in key and {name for name, _ in value.entries()} == set(key.split("_"))


def _is_partly_unknown(value: Expression) -> bool:
    for origin in value.origins():
        spreads = (part for key, part in origin.parts() if key == SPREAD and origin.shape == Shape.ITEMS)
        if origin.shape not in (Shape.ITEMS, Shape.TEXT) or any(not each.entries() for each in spreads):
            return True
    return False


DESCRIPTION = Description((Calls(f"{_READS} {_WRITES}", _call),), imports="@prisma/", files=".prisma")
