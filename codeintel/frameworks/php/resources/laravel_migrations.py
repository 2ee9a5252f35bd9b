"""Laravel's migrations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from inflection import underscore
from msgspec.structs import replace

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.languages.words import words
from codeintel.resources.chains import later_calls
from codeintel.resources.data.findings import Action, Step
from codeintel.resources.data.rules import step
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Description, arguments_at, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

# The columns that a blueprint's method makes, or drops if `drop` stands before it. `{}` is its argument.
_SHORTHANDS = {
    "id": "id",
    "uuid": "uuid",
    "ulid": "ulid",
    "ipAddress": "ip_address",
    "macAddress": "mac_address",
    "rememberToken": "remember_token",
    **dict.fromkeys(words("softDeletes softDeletesTz softDeletesDatetime"), "deleted_at"),
    **dict.fromkeys(words("timestamps timestampsTz nullableTimestamps datetimes"), "created_at updated_at"),
}
_NO_COLUMNS = words("""
    index unique primary foreign fullText spatialIndex rawIndex renameIndex engine charset collation comment
    temporary innoDb after create getTable dropIndex dropUnique dropPrimary dropForeign dropFullText
    dropSpatialIndex dropForeignIdFor drop dropIfExists
""")


def _names(call: Expression, where: str) -> list[str | None]:
    return [None if HOLE in name else name for name in texts_at(call, where, HOLE)]


def _columns(call: Expression) -> list[str | None]:
    """None for those of unknown names, as a package's own method makes them."""
    method = call.name.removeprefix("drop")
    method, first = method[:1].lower() + method[1:], call.argument(0)
    if method.lower().endswith("morphs"):
        return [name and f"{name}_{end}" for name in _names(call, "0") for end in ("type", "id")]
    if method.endswith("IdFor") and first:
        named = [f"{underscore(first.plain().name)}_id"]
        return _names(call, "1 column") if call.argument(1, "column") else [*named]
    if method in _SHORTHANDS and (not first or " " in _SHORTHANDS[method]):
        return [*_SHORTHANDS[method].split()]
    return _names(call, {"addColumn": "1", "dropColumn": "0:"}.get(call.name, "0 column"))


def _blueprint(call: Expression, table: str | None) -> Iterator[Step]:
    """One call on the blueprint, with those that follow it."""
    if call.name == "renameColumn":
        yield from step(call, Action.RENAME, table, _names(call, "0")[0], _names(call, "1")[0])
    elif call.name == "rename":
        yield from step(call, Action.RENAME, table, to=_names(call, "0")[0])
    elif call.name not in _NO_COLUMNS:
        action = Action.DROP if call.name.startswith(("drop", "remove")) else Action.CREATE
        if any(each.name == "change" for each in later_calls(call)):
            action = Action.CHANGE
        for column in _columns(call):
            yield from step(call, action, table, column)


def _table(call: Expression) -> Iterator[Step]:
    given = [origin for each in arguments_at(call, "1 callback") for origin in each.origins()]
    for table in _names(call, "0 table"):
        if call.name == "create":
            yield from step(call, Action.CREATE, table)
        for closure in given:
            for each in _steps(closure, table):
                # Steps apply in the order of their lines, and a closure may stand before its use.
                yield each if closure.line >= call.line else replace(each, node=call.place[0], line=call.line)


def _steps(closure: Expression, table: str | None) -> Iterator[Step]:
    parameters, body = closure.form.parts, closure.form.receiver
    if closure.shape != Shape.FUNCTION or not parameters or not body:
        yield from step(closure, Action.CREATE, table, None)
        return
    for leaf in closure.file.occurrences(f"${parameters[0][0]}", *body.byte_range):
        used = closure.at(leaf).outer()
        if used and used.shape == Shape.CALL:
            yield from _blueprint(used, table)
        elif leaf.parent and leaf.parent.type == "argument":  # whatever is given it may add columns
            yield from step(closure, Action.CREATE, table, None)


def _whole(call: Expression) -> Iterator[Step]:
    for table in _names(call, "0"):
        if call.name == "rename":
            yield from step(call, Action.RENAME, table, to=_names(call, "1")[0])
        for column in {"rename": [], "dropColumns": _names(call, "1")}.get(call.name, [""]):
            yield from step(call, Action.DROP, table, column)


_SCHEMA = Calls(
    "create table",
    _table,
    receiver=r"(?i)schema(builder)?(\(\)|(::|->)connection\(.*\))?\s*$",
    mentions="Schema:: schema-> chema()-> SchemaBuilder()",
    in_tests=False,
)
DESCRIPTION = Description(
    (_SCHEMA, _SCHEMA.but(names="drop dropIfExists dropColumns rename", action=_whole)),
    imports="Illuminate",
    files=calls.TELL_TALES,
)
