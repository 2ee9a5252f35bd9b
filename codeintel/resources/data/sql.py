"""Finds the SQL in a file. sqlglot is loaded only when there is a query to parse."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from codeintel.resources.data import migrations
from codeintel.resources.data.findings import Query
from codeintel.resources.data.sql_definitions import query_of, steps_of, view_of
from codeintel.resources.data.sql_queries import read_fragment, read_query
from codeintel.resources.data.sql_text import is_definition, is_fragment, statements_in
from codeintel.resources.findings import Finding
from codeintel.resources.sites import whole_string

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

# Only a file in which this is found is parsed, so it takes more than the first word.
_STATEMENT = rb"""(?=[SIUDCAWRMTFsiudcawrmt])((?i:
    select\s[^;]{1,4000}?(?:\b|\\n)from\b | (?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\s
  | delete\s+(?:\w+\s+)?from\b
  | update\s[^;]{1,200}?\bset\b | (?:create|alter|drop|rename)\s+(?:\w+\s+){0,3}(?:table|view)\s
  | with\s+(?:recursive\s+)?\w+\s*(?:\([^)]*\)\s*)?as\s*(?:materialized\s*)?\( | truncate\s+table\s
) | WHERE\s | FROM\s | TRUNCATE\s)"""
# A clause or a condition, for a query that is put together elsewhere in the file.
_FRAGMENT = rb"""((?i:(?:select|where|and|or|set|having|(?:order|group)\s+by|(?:(?:left|inner)\s+)?join)\s
  | [\w.]+\s*(?:[=<>]|!=|\s(?:not\s+)?(?:in|i?like)\b)[=>\s(]*(?:any\s*\()?(?:\?|\$[\d%"`]|:\w)
  | [\w.]+\s+is\s+(?:not\s+)?(?:null|true|false) | \w+\.\w+\s*(?:[=<>]|!=|@[@>])))"""
_WITH_HEREDOCS = ("ruby", "php")


def in_script(file: SourceFile) -> Iterator[Finding]:
    script = migrations.up_half(file.content)
    for offset, sql in statements_in(script):
        yield from _findings(sql, file.module, offset + 1, file)


def in_strings(file: SourceFile, others: Container[Node] = ()) -> Iterator[Finding]:
    """The `others` are strings in some language that only looks like SQL."""
    found: dict[Node, list[Finding]] = {}
    for start in (_STATEMENT, _FRAGMENT) if file.syntax.forms else ():
        for node, string in _strings(file, start).items():
            if node not in others and node not in found:
                found[node] = list(in_string(string))
        queries = (each for findings in found.values() for each in findings if isinstance(each, Query))
        if not any(query.statement.tables for query in queries):
            break
    return chain.from_iterable(found.values())


def in_string(string: Expression) -> Iterator[Finding]:
    node, first, last = string.owner.node, string.line, string.node.end_point[0] + 1
    for text in string.texts(from_callers=False):
        statements = list(statements_in(text))
        for offset, sql in statements:
            if not (is_definition(sql) and migrations.is_in_down_half(string)):
                # What is escaped or interpolated has lines that the source has not.
                yield from _findings(sql, node, min(first + offset, last), string.file, last)
        if not statements and is_fragment(text):
            yield Query(node, first, read_fragment(text))


def _strings(file: SourceFile, start: bytes) -> dict[Node, Expression]:
    pattern = _at_start_of_string(start, file.language.name in _WITH_HEREDOCS)
    leaves = (file.covering(found.start(1), found.start(1) + 1) for found in pattern.finditer(file.data))
    return {node: file.expression(node) for leaf in leaves if (node := whole_string(file, leaf))}


@cache
def _at_start_of_string(start: bytes, has_heredocs: bool) -> re.Pattern[bytes]:
    opener = rb"""["'`;\n]""" if has_heredocs else rb"""["'`;]"""
    return re.compile(rb"%b(?:[\s(]|\\n|--[^\n]*\n|/\*[^*]*\*/)*+(?=%b)" % (opener, start), re.X)


def _findings(sql: str, node: int, line: int, file: SourceFile, last: int = 1 << 30) -> Iterator[Finding]:
    view = ""
    if is_definition(sql):
        yield from steps_of(sql, node, line, last)
        view, sql = view_of(sql), query_of(sql)
    # The queries of a migration ran once, on the schema of their day.
    if sql and (view or not migrations.is_numbered(file.path)):
        yield Query(node, line, read_query(sql), view)
