"""Django's migrations.

Their steps call a table `app_model` and a column by its field, whatever the database does.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources._django_fields import app_label, column_of, option
from codeintel.resources.data.findings import Action, Step
from codeintel.resources.data.rules import step
from codeintel.resources.rules import Calls, Description

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression


def _table(operation: Expression, *where: int | str) -> str | None:
    name = option(operation, *where)
    return name and f"{app_label(operation.file)}_{name}"


def _create_model(call: Expression) -> Iterator[Step]:
    table, fields, given = _table(call, 0, "name"), call.argument(1, "fields"), call.argument(2, "options")
    options = {key: value.constant() for key, value in given.entries()} if given else {}
    if options.get("proxy") != "True" and options.get("managed") != "False":
        yield from step(call, Action.CREATE, table, to=options.get("db_table") or "")
        for name, field in (
            pair[:2] for each in (fields.items() if fields else ()) if len(pair := each.items()) > 1
        ):
            if column := column_of(field):
                yield from step(name, Action.CREATE, table, name.constant(), column)


def _field_operation(call: Expression) -> list[Step]:
    table, field = _table(call, 0, "model_name"), call.argument(2, "field")
    column = column_of(field.origins()[0]) if field and field.origins() else ""
    action = Action.CREATE if call.name == "AddField" else Action.STORE_AS
    return step(call, action, table, option(call, 1, "name"), column) if column else []


def _removal(call: Expression) -> list[Step]:
    states = (
        each.argument(1, "state_operations")
        for each in call.around()
        if each.name == "SeparateDatabaseAndState"
    )
    if any(each.node == call.node for listed in states if listed for each in listed.items()):
        return []
    column = option(call, 1, "name") if call.name == "RemoveField" else ""
    return step(call, Action.DROP, _table(call, 0, "model_name", "name"), column)


def _rename_field(call: Expression) -> list[Step]:
    old, new = option(call, 1, "old_name"), option(call, 2, "new_name")
    return step(call, Action.RENAME, _table(call, 0, "model_name"), old, new)


def _rename_model(call: Expression) -> list[Step]:
    return step(call, Action.RENAME, _table(call, 0, "old_name"), to=_table(call, 1, "new_name"))


def _alter_table(call: Expression) -> list[Step]:
    return step(call, Action.STORE_AS, _table(call, 0, "name"), to=option(call, 1, "table"))


_OPERATIONS = {
    "CreateModel": _create_model,
    "AddField AlterField": _field_operation,
    "DeleteModel RemoveField": _removal,
    "RenameField": _rename_field,
    "RenameModel": _rename_model,
    "AlterModelTable": _alter_table,
}
DESCRIPTION = Description(
    tuple(
        Calls(names, action, mentions="Migration", in_tests=False) for names, action in _OPERATIONS.items()
    ),
    imports="django.db",
)
