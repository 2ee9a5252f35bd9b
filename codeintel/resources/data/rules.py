"""The usual actions for tables and columns. SQL is found by `SQL_STRINGS`, which every family has."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codeintel.resources.data import migrations
from codeintel.resources.data.findings import Action, Column, Lookup, ModelName, Query, Statement, Step
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.rules import Files

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile


def step(
    at: Expression, action: Action, table: str | None, column: str | None = "", to: str | None = ""
) -> list[Step]:
    """Takes what `constant` gives: None for a name that is computed."""
    if not table or to is None or migrations.is_in_down_half(at):
        return []
    return [Step(*at.place, action, table.rpartition(".")[2], "*" if column is None else column, to)]


def column_use(at: Expression, table: str, column: str = "", written: bool = False) -> Query:
    """Of a table, and perhaps a column, by the database's names, as a query builder has them."""
    table, column = table.lower(), column.lower()
    tables = () if HOLE in table else (table,)
    columns = (Column(column, tables, written),) if column and tables and HOLE not in column else ()
    return Query(*at.place, Statement(tables, tables if written else (), columns, HOLE in table + column))


def lookups(
    at: Expression, models: Iterable[ModelName], paths: Iterable[Iterable[str]] = (), written: bool = False
) -> list[Lookup]:
    """For each model, one for each path, or else one for just its table."""
    listed = [tuple(path) for path in paths] or [()]
    return [Lookup(*at.place, model, path, written) for model in models for path in listed if model or path]


def place_in(call: Expression, part: Expression) -> tuple[int, int]:
    """The place of an argument, or the call's if that was written elsewhere."""
    return part.place if part.owner.node == call.owner.node else call.place


def sql_string(string: Expression) -> Iterator[Finding]:
    """For SQL that `SQL_STRINGS` can't find, as its first words are not written in one string."""
    from codeintel.resources.data import sql

    return sql.in_string(string, is_run=True)


def sql_script(file: SourceFile) -> Iterator[Finding]:
    from codeintel.resources.data import sql

    return sql.in_script(file)


def _sql_strings(file: SourceFile) -> Iterator[Finding]:
    from codeintel.resources.data.sql_search import in_strings

    return in_strings(file)


SQL_STRINGS = Files("", _sql_strings)
