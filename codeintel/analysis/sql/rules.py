"""`read_only`, `filtered_by` and `never_selected`, held against what some SQL does."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from codeintel.analysis.sql.columns import id_of, table_and_column
from codeintel.analysis.sql.facts import EVERY, Access
from codeintel.analysis.sql.library_tables import library_tables
from codeintel.model import ids
from codeintel.model.globs import covers, is_glob
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind

_KINDS: Final = (Kind.TABLE, Kind.COLUMN)


class DataRule(NamedTuple):
    kind: str
    guarded: frozenset[tuple[str, str]]  # each a table, with a column or none
    column: str = ""  # of `filtered_by`

    @property
    def tables(self) -> set[str]:
        return {table for table, _ in self.guarded}

    @property
    def remedy(self) -> str:
        return {
            "read_only": "leave it unchanged",
            "filtered_by": f"add `{self.column} = ...` for each such table, where no OR gets round it",
            "never_selected": "name the columns that you need, and leave it out",
        }[self.kind]

    def breaches(self, access: Access) -> Iterator[tuple[int, str]]:
        """Each with its line."""
        if self.kind == "filtered_by":
            for scan in access.scans:
                if scan.table in self.tables and self.column not in scan.columns:
                    yield (
                        scan.line,
                        f"{scan.verb} {scan.table}{scan.how} without restricting it by {self.column}",
                    )
            return
        for table, column in sorted(self.guarded):
            touches = access.writes if self.kind == "read_only" else access.selections
            if self.kind == "never_selected" and not column:
                touches = [each for each in access.scans if each.verb == "reads"] or touches
            for touch in touches:
                if touch.table == table and (not column or touch.columns & {column, EVERY}):
                    verb = "writes" if column and self.kind == "read_only" else touch.verb
                    yield touch.line, f"{verb} {table}{column and '.'}{column}{touch.how}"


def data_rule(graph: Graph, kind: str, column: str, anchors: Iterable[str]) -> DataRule:
    """`anchors` are ids or globs. Of the tables that a glob matches, a filter binds those with its column."""
    names = _ids(graph)
    found = set()
    for anchor in anchors:
        matches = {anchor} & names or {each for each in names if is_glob(anchor) and covers(anchor, each)}
        for name in matches:
            table, own = table_and_column(name)
            is_unfit = column and anchor != name and id_of(table, column) not in names
            if not is_unfit and not (own and ids.holder_of(name) in matches):
                found.add((table, own))
    return DataRule(kind, frozenset(found), column)


def why_unenforceable(graph: Graph, rule: DataRule) -> str | None:
    if not rule.guarded:
        return "its lesson names no table or column; write an anchor such as `table:orders`"
    known = _ids(graph)
    lacking = sorted(t for t in rule.tables if rule.column and id_of(t, rule.column) not in known)
    return f"{lacking[0]} has no column `{rule.column}`" if lacking else None


def _ids(graph: Graph) -> set[str]:
    found = {each.id for each in graph.resources(_KINDS)}
    for table, columns in library_tables(graph).items():
        found.update(id_of(table, each) for each in ("", *columns))
    return found
