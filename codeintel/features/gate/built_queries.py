"""Where an ORM or a query builder breaks a rule on data, or may. Only the names that it uses are known."""

from collections import defaultdict
from collections.abc import Iterator

from codeintel.analysis.sql.columns import id_of, table_and_column
from codeintel.analysis.sql.rules import DataRule
from codeintel.features.gate.breaches import Breach
from codeintel.model import ids
from codeintel.resources.data.findings import Lookup, Query
from codeintel.resources.joining import Join
from codeintel_graphstore.model import Confidence, EdgeKind, Kind
from codeintel_graphstore.records import Edge, Symbol

_Found = Iterator[tuple[Symbol, Breach]]


class BuiltQueries:
    def __init__(self, found: Join) -> None:
        self._graph, queries, lookups = found.graph, found.findings(Query), found.findings(Lookup)
        self._in_text = {(each.node, each.line) for each in queries if each.sql and not each.is_clause}
        self._built = {(each.node, each.line) for each in queries if not each.sql}
        self._built |= {(each.node, each.line) for each in lookups if not each.member}
        self._with_members = self._built | {(each.node, each.line) for each in lookups}

    def breaches(self, rule: DataRule) -> _Found:
        searches = {"read_only": self._writes, "never_selected": self._reads, "filtered_by": self._scans}
        return searches[rule.kind](rule)

    def readers(self, table: str) -> list[tuple[Symbol, int]]:
        """Each with the line of its query."""
        return [
            (self._graph.symbol(edge.source), edge.line)
            for edge in self._uses(id_of(table), EdgeKind.WIRED)
            if (edge.source, edge.line) in self._built and edge.confidence == Confidence.EXACT
        ]

    def _writes(self, rule: DataRule) -> _Found:
        sites: dict[tuple[int, str], list[Edge]] = defaultdict(list)
        for name, edge in self._guarded_uses(rule, EdgeKind.WIRED_WRITES):
            sites[edge.source, name].append(edge)
        for (node, name), edges in sites.items():
            user, what = self._graph.symbol(node), f"writes {name}"
            # The columns of one call stand on many lines.
            calls = [edge for edge in edges if self._graph.symbol(edge.target).kind == Kind.TABLE]
            for line, sure in {edge.line: edge.confidence for edge in calls or edges}.items():
                yield user, Breach(user.id, line, what, f"{user.id} {what}", sure, remedy=rule.remedy)

    def _reads(self, rule: DataRule) -> _Found:
        """The graph does not tell a column that is selected from one that is only tested."""
        for name, edge in self._guarded_uses(rule, EdgeKind.WIRED):
            if (edge.source, edge.line) in self._with_members:
                user = self._graph.symbol(edge.source)
                message = f"{user.id} uses {name} through an ORM"
                yield user, Breach(user.id, edge.line, name, message, remedy="leave it out")

    def _scans(self, rule: DataRule) -> _Found:
        """One for each function that never names the column."""
        for table in sorted(rule.tables):
            uses = self._uses(id_of(table, rule.column), EdgeKind.WIRED, EdgeKind.WIRED_WRITES)
            settled = {each.source for each in uses}
            for user, line in sorted(self.readers(table), key=lambda each: each[1]):
                if user.node not in settled:
                    settled.add(user.node)
                    message = f"{user.id} queries {table} through an ORM and does not name {rule.column}"
                    yield user, Breach(user.id, line, table, message, remedy=f"filter by {rule.column} there")

    def _guarded_uses(self, rule: DataRule, kind: int) -> Iterator[tuple[str, Edge]]:
        """Each with the name that the rule guards."""
        for resource in self._graph.resources([Kind.TABLE, Kind.COLUMN]):
            name, (table, column) = ids.name_of(resource.id), table_and_column(resource.id)
            if (is_whole := (table, "") in rule.guarded) or (table, column) in rule.guarded:
                yield from ((table if is_whole else name, edge) for edge in self._uses(resource.id, kind))

    def _uses(self, name: str, *kinds: int) -> list[Edge]:
        """Less those in SQL text."""
        resource = self._graph.by_id(name)
        edges = self._graph.edges_into([resource.node], kinds) if resource else []
        return [each for each in edges if (each.source, each.line) not in self._in_text]
