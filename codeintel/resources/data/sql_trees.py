"""Parses a query with sqlglot, and works out which tables each of its columns may belong to."""

import logging
import re
from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from codeintel.resources.data.findings import Column, Statement

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

_SCOPES = (exp.Select, exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.TruncateTable)
# A piece that is directly in one of these is code, where elsewhere it is a value.
_CLAUSES = (exp.Select, exp.Update, exp.Where, exp.Having, exp.Connector, exp.Ordered, exp.Group, exp.Join)
_MAX_NESTING = 8  # of `SELECT *` over a subquery; it also ends a recursive CTE


def parse(sql: str, value: str, piece: str) -> Statement | None:
    """`value` and `piece` are the names that stand for placeholders and for computed parts."""
    tree = _tree(sql)
    if tree is None:
        return None
    tables = {
        name
        for table in tree.find_all(exp.Table)
        if not _cte_named(table) and not isinstance(table.parent, exp.Into) and (name := table.name.lower())
    }
    written = {table.name.lower() for scope in tree.find_all(*_SCOPES) for table in _targets(scope)}
    names = [name for name in tree.find_all(exp.Identifier) if piece in name.name]
    return Statement(
        tuple(sorted(table for table in tables if piece not in table and table not in (value, "dual"))),
        tuple(sorted(written & tables)),
        tuple(sorted({c for c in _columns(tree) if c.tables and piece not in c.name and c.name != value})),
        computed=any(name.name != piece or not _is_value(name.parent) for name in names),
    )


def _tree(sql: str) -> exp.Expr | None:
    dialects = ["mysql", "sqlite"] if "`" in sql else ["postgres", "sqlite", "mysql"]
    if re.search(r"(?i)[\s.]\[[a-z]|select\s+top\b|\(nolock\)", sql):
        dialects.insert(0, "tsql")
    for dialect in dialects:
        try:
            tree = sqlglot.parse_one(re.sub(r"(?i)^replace\b", "insert", sql), read=dialect)
        except Exception:  # besides its own errors, sqlglot lets others out on odd input
            continue
        if tree.find(*_SCOPES):
            return tree
    return None


def _is_value(column: exp.Expr | None) -> bool:
    if not isinstance(column, exp.Column):
        return False
    parent = column.parent
    is_subject = isinstance(parent, exp.Predicate) and column.arg_key == "this"
    return not (column.table or is_subject or isinstance(parent, (*_CLAUSES, exp.Alias, exp.Returning)))


def _columns(tree: exp.Expr) -> Iterator[Column]:
    for node in tree.walk():
        if isinstance(node, exp.Column) and not node.is_star and not _is_alias(node):
            yield Column(node.name.lower(), _candidates(node, node.table, node.name), _is_assigned(node))
        elif isinstance(node, exp.Star):
            qualifier = node.parent if isinstance(node.parent, exp.Column) else None
            clause = (qualifier or node).parent
            if isinstance(clause, exp.Select | exp.Returning) and not isinstance(clause.parent, exp.Exists):
                sources = _sources(node.find_ancestor(*_SCOPES), qualifier.table if qualifier else "")
                yield from (Column("*", (s.name.lower(),)) for s in sources if not _query_behind(s))
        elif isinstance(node, exp.Join):
            for name in node.args.get("using") or ():
                yield from (Column(name.name.lower(), (table,)) for table in _candidates(node, "", name.name))
        elif isinstance(node, exp.Insert):
            names = (
                [name.name.lower() for name in node.this.expressions]
                if isinstance(node.this, exp.Schema)
                else []
            )
            yield from (
                Column(name, (t.name.lower(),), True) for t in _targets(node) for name in names or "*"
            )


def _is_alias(column: exp.Column) -> bool:
    """In ORDER BY, a result's name hides a column's."""
    clause = column.find_ancestor(exp.Order, *_SCOPES)
    if column.table or not isinstance(clause, exp.Order) or not isinstance(clause.parent, exp.Select):
        return False
    return column.name.lower() in {result.alias.lower() for result in clause.parent.selects}


def _is_assigned(column: exp.Column) -> bool:
    pair = column.parent
    if not isinstance(pair, exp.EQ) or pair.this is not column:
        return False
    return pair.arg_key == "expressions" and isinstance(pair.parent, exp.Update | exp.OnConflict)


def _candidates(node: exp.Expr, qualifier: str, name: str) -> tuple[str, ...]:
    """The tables in sight of a column, nearest first, up to a subquery that has a result of that name."""
    found: list[str] = []
    scope = node.find_ancestor(*_SCOPES)
    qualifier = "" if qualifier.lower() == "excluded" else qualifier
    while scope:
        behind = [_tables_behind(source, name.lower()) for source in _sources(scope, qualifier)]
        found += [table for tables in behind for table in tables or ()]
        if None in behind or (qualifier and behind):
            break
        scope = scope.find_ancestor(*_SCOPES)
    return tuple(dict.fromkeys(found))


def _tables_behind(source: exp.Expr, name: str, nesting: int = 0) -> list[str] | None:
    """None if the source is a subquery that makes this result itself."""
    query = _query_behind(source)
    if query is None:
        return [source.name.lower()] if isinstance(source, exp.Table) and source.name else []
    select = query.this.find(exp.Select) if query.this else None
    if not select or nesting > _MAX_NESTING:
        return []
    if name in (result.lower() for result in query.alias_column_names or select.named_selects):
        return None
    inner = _sources(select, "") if select.is_star else []
    return [table for each in inner for table in _tables_behind(each, name, nesting + 1) or ()]


def _query_behind(source: exp.Expr) -> exp.Expr | None:
    if "query" not in source.meta:  # each column asks
        source.meta["query"] = _cte_named(source) if isinstance(source, exp.Table) else source
    query: exp.Expr | None = source.meta["query"]
    return query


def _cte_named(table: exp.Table) -> exp.CTE | None:
    inner: exp.Expr = table
    while inner.parent and not table.db:
        outer = inner.parent
        if isinstance(outer, exp.With):  # within a CTE, only the earlier ones are in sight
            visible = outer.expressions if outer.recursive else outer.expressions[: inner.index]
        else:
            clause = outer.args.get("with_")
            visible = clause.expressions if clause and clause is not inner else []
        for cte in visible:
            if isinstance(cte, exp.CTE) and cte.alias.lower() == table.name.lower():
                return cte
        inner = outer
    return None


def _sources(scope: exp.Expr | None, qualifier: str) -> list[exp.Expr]:
    """What a statement reads or writes directly: tables, and subqueries with a name."""
    if scope is None:
        return []
    if "sources" not in scope.meta:
        within = scope.dfs(prune=lambda node: node is not scope and isinstance(node, (*_SCOPES, exp.With)))
        scope.meta["sources"] = [
            node
            for node in within
            if isinstance(node, exp.Table)
            or (isinstance(node, exp.Subquery | exp.Lateral) and _is_source(node))
        ]
    sources: list[exp.Expr] = scope.meta["sources"]
    return [each for each in sources if not qualifier or qualifier.lower() == each.alias_or_name.lower()]


def _is_source(subquery: exp.Expr) -> bool:
    if subquery.arg_key == "using":
        return True
    return subquery.arg_key == "this" and isinstance(subquery.parent, exp.From | exp.Join)


def _targets(scope: exp.Expr) -> list[exp.Table]:
    if isinstance(scope, exp.Select):
        return []
    named = scope.expressions if isinstance(scope, exp.TruncateTable) else [scope.this]
    return [table for each in named if each and (table := each.find(exp.Table))]
