"""From SQL in a script or a string to its findings. sqlglot is loaded only when there is a query to parse."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from codeintel.resources.data import migrations
from codeintel.resources.data.findings import Query, Statement
from codeintel.resources.data.sql_definitions import query_of, steps_of, view_of
from codeintel.resources.data.sql_queries import MAX_PARSED, read_fragment, read_query
from codeintel.resources.data.sql_text import is_definition, is_fragment, statements_in, without_comments
from codeintel.resources.findings import Finding

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_QUOTED_TABLE = re.compile(r"(?i)(\b(?:from|join|into|update)\s+)'(\w+)'(?!\s*\))")  # as SQLite allows
# What the drivers call the function that takes a statement.
_RUNS_SQL = re.compile(
    r"(?i)\$?(?:(?:exec(?:ute)?|query|prepare|raw|sql)_?)+(?:row|context|update|statement|many|script|async|unsafe)?"
    r"|statement|unprepared"
)


def in_script(file: SourceFile) -> Iterator[Finding]:
    script = migrations.up_half(file.content)
    for offset, sql in statements_in(script, is_run=True):
        yield from _findings(sql, file.module, offset + 1, file)


def in_string(string: Expression, is_run: bool = False) -> Iterator[Finding]:
    """`is_run` if it is known to be given to a database."""
    is_run = is_run or any(_RUNS_SQL.fullmatch(outer.name) for outer in islice(string.around(), 2))
    node, first, last = string.owner.node, string.line, string.node.end_point[0] + 1
    for text in string.texts(from_callers=False):
        statements = list(statements_in(text, is_run))
        for offset, sql in statements:
            if not (is_definition(sql) and migrations.is_in_down_half(string)):
                # What is escaped or interpolated has lines that the source has not.
                yield from _findings(sql, node, min(first + offset, last), string.file, last)
        if not statements and is_fragment(text):
            yield Query(node, first, read_fragment(text), sql=_kept(without_comments(text)), is_clause=True)


def _findings(sql: str, node: int, line: int, file: SourceFile, last: int = 1 << 30) -> Iterator[Finding]:
    view = ""
    if is_definition(sql):
        yield from steps_of(sql, node, line, last)
        view, sql = view_of(sql), query_of(sql)
    # The queries of a migration ran once, on the schema of their day.
    if sql and (view or not migrations.is_numbered(file.path)):
        yield Query(node, line, read_query(sql), view, _kept(sql))
    elif sql and migrations.has_only_a_number(file.path):  # rules on data may hold for it
        yield Query(node, line, Statement(()), sql=_kept(sql))


def _kept(sql: str) -> str:
    """What the index holds of it. A string may be a secret, and a long statement is generated data:
    that is cut, and left with an open quote so that nothing takes it for whole."""
    sql = _QUOTED_TABLE.sub(r"\1\2", sql if len(sql) <= MAX_PARSED else sql[:MAX_PARSED] + "'")
    return re.sub(r"'\w+'", "''", sql)
