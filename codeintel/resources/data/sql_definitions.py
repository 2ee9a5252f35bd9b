"""Reads CREATE, ALTER, DROP and RENAME as steps of the schema.

Only the names matter, and each comes first in its clause. So this reads words and not sqlglot's tree, which
a dialect's types and options often defeat: one lost step would leave the schema wrong from then on.
"""

import re
from collections.abc import Iterator

from codeintel.resources.data.findings import Action, Step
from codeintel.resources.data.sql_text import NAME, plain_name

_IF = r"(?:if\s+(?:not\s+)?exists\s+)?"
_HEAD = re.compile(rf"(\w+)\s+((?:\w+\s+)*?)(table|view)\s+{_IF}(?:only\s+)?(?=({NAME}))", re.I)
_COLUMN = rf"(?:column\s+)?{_IF}(?P<column>{NAME})"
_ALTERATIONS = [
    (action, re.compile(pattern, re.I))
    for action, pattern in (
        (Action.RENAME, rf"rename\s+(?:to|as)\s+(?P<to>{NAME})"),
        (Action.RENAME, rf"rename\s+{_COLUMN}\s+to\s+(?P<to>{NAME})"),
        (Action.RENAME, rf"rename\s+(?P<to>{NAME})$"),
        (Action.RENAME, rf"change\s+{_COLUMN}\s+(?P<to>{NAME})"),
        (Action.CHANGE, rf"(?:alter|modify)\s+{_COLUMN}"),
        (Action.DROP, rf"drop\s+{_COLUMN}"),
        (Action.CREATE, rf"add\s+{_COLUMN}"),
    )
]
# `key` and `index` are also names of columns: an index has a list of columns where a type has a size.
_NO_COLUMN = re.compile(
    r"(?:(?:add|drop|rename)\s+)?(?:(?:constraint|primary|foreign|unique|check|fulltext|spatial|projection"
    r"|partition|like)\b|exclude\s*(?:using|\()|period\s+for\b"
    r"""|(?:key|index)\b\s*[^\s(]*\s*(?:using\s+\w+\s*)?\(\s*(?!max\))[a-z_`"(]|index\s.*\stype\s)"""
    r"|(?:drop|rename)\s+(?:key|index)\s+(?!to\b)\S",
    re.I | re.S,
)
_QUERY = re.compile(r"\bas[\s(]+(?=select\b|with\b)", re.I)


# An offset in the statement, then as in `Step`.
_Found = tuple[int, Action, str, str, str]


def steps_of(sql: str, node: int, line: int, last_line: int) -> Iterator[Step]:
    for at, action, table, column, to in _steps(sql):
        yield Step(node, min(line + sql.count("\n", 0, at), last_line), action, table, column, to)


def _steps(sql: str) -> Iterator[_Found]:
    head = _HEAD.match(sql)
    if not head or "temp" in head[2].lower():
        return
    verb, table, after = head[1].lower(), plain_name(head[4]), head.end(4)
    if verb in ("drop", "rename"):
        for _, clause in _clauses(sql, head.end()):
            if names := re.match(
                rf"({NAME})(?:\s+to\s+({NAME})|\s*$|\s+(?:cascade|restrict|if|on)\b)", clause, re.I
            ):
                action = Action.RENAME if names[2] else Action.DROP
                yield 0, action, plain_name(names[1]), "", plain_name(names[2] or "")
    elif verb == "create":
        columns = re.match(r"\s*(?:using\s+\w+\s*|on\s+cluster\s+\S+\s*)?\(", sql[after:], re.I)
        if columns or re.match(r"(?:\s+to\s+\S+)?\s+(?:as|like|engine|partition|with)\b", sql[after:], re.I):
            yield 0, Action.CREATE, table, "", ""
        if columns:
            yield from _columns(sql, after + columns.end(), table)
    else:
        yield from _alterations(sql, after, table)


def query_of(sql: str) -> str:
    """The query that fills a view or a new table, if any."""
    found = _QUERY.search(sql) if sql[:6].lower() == "create" else None
    return sql[found.end() - found[0].count("(") :] if found else ""


def view_of(sql: str) -> str:
    head = _HEAD.match(sql)
    return plain_name(head[4]) if head and head[3].lower() == "view" else ""


def _columns(sql: str, start: int, table: str) -> Iterator[_Found]:
    for at, clause in _clauses(sql, start):
        if (name := re.match(rf"(?>{NAME})(?!\s*=)", clause)) and not _NO_COLUMN.match(clause):
            yield at, Action.CREATE, table, plain_name(name[0]) or "*", ""


def _alterations(sql: str, start: int, table: str) -> Iterator[_Found]:
    adding = False
    for at, clause in _clauses(sql, start):
        if several := re.match(r"add\s*(?:column\s*)?\(", clause, re.I):
            yield from _columns(sql, at + several.end(), table)
            continue
        if adding and not re.match(
            r"(?:add|alter|drop|modify|change|rename|set|algorithm|lock)\b", clause, re.I
        ):
            clause = f"add {clause}"  # SQL Server says it once for several columns
        adding = clause[:3].lower() == "add"
        for action, pattern in () if _NO_COLUMN.match(clause) else _ALTERATIONS:
            if found := pattern.match(clause):
                column, to = (found.groupdict().get(part, "") for part in ("column", "to"))
                column = column and (plain_name(column) or "*")
                yield at, action, table, column, plain_name(to)
                break


def _clauses(sql: str, start: int) -> Iterator[tuple[int, str]]:
    """The parts between commas, with their offsets, up to the bracket that closes the list."""
    depth = 0
    for mark in re.compile(r"[(),]|\Z").finditer(sql, start):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if depth < 0 or not mark[0] or (depth == 0 and mark[0] == ","):
            clause = sql[start : mark.start()].lstrip()
            yield mark.start() - len(clause), clause.rstrip()
            if mark[0] != ",":
                return
            start = mark.end()
