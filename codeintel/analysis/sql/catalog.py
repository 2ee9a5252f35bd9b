"""The tables and views that a statement may name."""

from typing import NamedTuple

from codeintel.analysis.sql.columns import table_and_column
from codeintel.analysis.sql.library_tables import library_tables
from codeintel.resources.data.findings import Query, Revision, Step
from codeintel.resources.data.matching import migrated_schema
from codeintel.resources.data.schema import Site
from codeintel.resources.findings import Finding
from codeintel.resources.joining import Join, findings_of
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind


class Catalog(NamedTuple):
    tables: dict[str, list[str]]  # with their columns. A view has none, unless it lists them
    views: dict[str, str]  # with their queries
    merged: set[str]  # the tables that have the columns of several databases


def read_catalog(graph: Graph, found: Join | None = None) -> Catalog:
    """`found` has the graph's findings, if the caller has read them."""
    found = found or Join(graph, findings_of(graph, Finding))
    nodes = {each.node for each in (*found.findings(Step), *found.findings(Revision))}
    schema = migrated_schema(found, graph.symbols(nodes))
    tables = {name: dict.fromkeys(table.columns) for name, table in schema.tables.items()}
    # The graph also has what only models declare.
    for resource in sorted(graph.resources([Kind.TABLE, Kind.COLUMN]), key=lambda each: each.line):
        table, column = table_and_column(resource.id)
        tables.setdefault(table, {}).update({column: None} if column else {})
    for table, columns in library_tables(graph).items():
        tables.setdefault(table, {}).update(dict.fromkeys(columns))
    queries = {
        (each.view, Site(each.node, each.line)): each.sql for each in found.findings(Query) if each.view
    }
    views = {name: queries[table.latest] for name, table in schema.tables.items() if table.latest in queries}
    return Catalog({name: list(columns) for name, columns in tables.items()}, views, schema.merged)
