"""Rails' migrations, and schema.rb."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from inflection import singularize

from codeintel.resources.data.findings import Action, Revision, Step
from codeintel.resources.data.rules import step
from codeintel.resources.findings import Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Description, texts_at
from codeintel.resources.syntax.ruby import BLOCK

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_FILES = "**/db/*schema.rb **/db/*migrate/"


def _names(call: Expression) -> list[str | None]:
    """Its positional arguments. One that is computed is None."""
    return [each.constant() for each in call.positional()] or [None]


def _dump(call: Expression) -> Iterator[Finding]:
    if (version := call.argument("version")) and version.source.replace("_", "").isdigit():
        yield Revision(call.file.module, 1, version.source.replace("_", ""))
        yield Step(call.file.module, 1, Action.RESET, "")


def _table(call: Expression) -> Iterator[Step]:
    table, *others = _names(call)
    if call.name == "create_join_table":
        ends = sorted(filter(None, (table, *others)))
        table = texts_at(call, "table_name", "_".join(ends))[0]
        keys = [f"{singularize(each)}_id" for each in ends]
    elif call.name == "create_virtual_table":
        keys = ["*"]
    else:
        keys = [] if texts_at(call, "id") == ["false"] else texts_at(call, "primary_key", "id")
    for column in ("", *keys) if call.name != "change_table" else ():
        yield from step(call, Action.CREATE, table, column)
    block = call.argument(BLOCK)
    for name, _ in block.form.parts[:1] if block and block.shape == Shape.FUNCTION else ():
        for leaf in call.file.occurrences(str(name), *call.node.byte_range):
            if inner := call.at(leaf).outer():
                yield from _columns(inner, table, _names(inner), inner.name)


def _columns(call: Expression, table: str | None, names: list[str | None], how: str) -> Iterator[Step]:
    """`how` is the method of a table's block that does it. Any other than those known is a type."""
    if how.endswith(("index", "key", "constraint", "?", "comment")):
        return
    if how.endswith("timestamps"):
        names = ["created_at", "updated_at"]
    elif how.endswith(("reference", "references", "belongs_to")):
        ends = ("id", "type") if call.argument("polymorphic") else ("id",)
        names = [name and f"{name}_{end}" for name in names for end in ends]
    if how == "rename":
        yield from step(call, Action.RENAME, table, names[0], names[-1])
        return
    action = {"remove": Action.DROP, "change": Action.CHANGE}.get(how.partition("_")[0], Action.CREATE)
    is_typed = action == Action.CHANGE or how in ("column", "remove_column")  # so only the first is a name
    for name in names[:1] if is_typed else names:
        yield from step(call, action, table, name)


def _change(call: Expression) -> Iterator[Step]:
    table, *names = _names(call)
    if call.name == "drop_table":
        yield from (found for each in (table, *names) for found in step(call, Action.DROP, each))
    elif call.name == "rename_table":
        yield from step(call, Action.RENAME, table, to=next(iter(names), None))
    else:
        how = call.name.removeprefix("add_").replace("rename_column", "rename")
        yield from _columns(call, table, names or [None], how)


_CHANGES = """
    drop_table rename_table add_column remove_column remove_columns rename_column change_column
    change_column_null change_column_default add_reference remove_reference add_belongs_to remove_belongs_to
    add_timestamps remove_timestamps
"""
DESCRIPTION = Description(
    (
        Calls("define", _dump, files="**/db/schema.rb"),
        Calls("create_table create_join_table create_virtual_table change_table", _table, files=_FILES),
        Calls(_CHANGES, _change, files=_FILES),
    )
)
