"""Alembic's migrations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources.sqlalchemy import column_name
from codeintel.resources.data.findings import Action, Revision, Step
from codeintel.resources.data.rules import step
from codeintel.resources.rules import Calls, Description, Files

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile


def _revision(file: SourceFile) -> Iterator[Revision]:
    def texts(name: str) -> list[str]:
        values = (value for each in file.definitions if each.name == name for value in each.values())
        return [text for value in values for each in value.each() if (text := each.constant())]

    # With a prefix, so that one of only digits is not taken for a version.
    after = tuple(f"#{name}" for name in texts("down_revision"))
    return (Revision(file.module, 1, f"#{name}", after) for name in texts("revision"))


def _text(given: Expression | None) -> str | None:
    return given.constant() if given else None


def _create_table(call: Expression) -> Iterator[Step]:
    table = _text(call.argument(0, "table_name"))
    yield from step(call, Action.CREATE, table)
    for column in (origin for each in call.positional()[1:] for origin in each.origins()):
        if not column.name.endswith(("Constraint", "Index")):
            at = column if column.owner.node == call.owner.node else call
            yield from step(at, Action.CREATE, table, column_name(column) or None)


def _table_operation(call: Expression) -> list[Step]:
    table = _text(call.argument(0, "table_name", "old_table_name"))
    if call.name == "drop_table":
        return step(call, Action.DROP, table)
    return step(call, Action.RENAME, table, to=_text(call.argument(1, "new_table_name")))


def _column_operation(call: Expression) -> list[Step]:
    # In a batch, the table is given once for all.
    batches = [
        each
        for each in (call.receiver.origins() if call.receiver else ())
        if each.name == "batch_alter_table"
    ]
    table = _text((batches or [call])[0].argument(0, "table_name"))
    column = call.argument(0 if batches else 1, "column", "column_name")
    if call.name == "add_column":
        names = [column_name(each) for each in (column.origins() if column else ())]
        return [found for name in names for found in step(call, Action.CREATE, table, name or None)]
    new = call.argument("new_column_name")
    action = Action.DROP if call.name == "drop_column" else Action.RENAME if new else Action.CHANGE
    names = column.texts(from_callers=False) if column else []
    return [found for name in names for found in step(call, action, table, name, _text(new) if new else "")]


DESCRIPTION = Description(
    (
        Files("*.py", _revision, mentions="down_revision", in_tests=False),
        Calls("create_table", _create_table, mentions="alembic"),
        Calls("drop_table rename_table", _table_operation, mentions="alembic"),
        Calls("add_column drop_column alter_column", _column_operation, mentions="alembic"),
    ),
    imports="alembic sqlalchemy",  # its own folder is often called `alembic`, which hides that import
)
