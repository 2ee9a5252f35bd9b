"""Tables and columns as the graph has them."""

from collections.abc import Iterable

from codeintel.model import ids
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Symbol


def table_and_column(resource_id: str) -> tuple[str, str]:
    """The column is empty for a table's id."""
    table, _, column = ids.name_of(resource_id).partition(".")
    return table, column


def id_of(table: str, column: str = "") -> str:
    return f"{Kind.COLUMN}:{table}.{column}" if column else f"{Kind.TABLE}:{table}"


def fields_of(graph: Graph, symbols: Iterable[Symbol]) -> dict[int, Symbol]:
    """The models' fields for the columns among these. To use such a field is to use its column."""
    columns = (each.node for each in symbols if each.kind == Kind.COLUMN)
    used = graph.symbols({used for _, used in graph.used_by(columns)})
    return {node: each for node, each in used.items() if each.kind == Kind.FIELD}
