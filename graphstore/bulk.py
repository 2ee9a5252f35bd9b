"""Whole tables at once, grouped inside SQLite, for the questions that need all of the graph."""

from collections.abc import Iterable, Iterator

from codeintel_graphstore._schema import IS_RESOURCE
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import SLOT_BITS, EdgeKind


def _listed(kinds: Iterable[int]) -> str:
    return ",".join(str(int(kind)) for kind in kinds)


def targets_by_source(graph: Graph, kinds: Iterable[int]) -> dict[int, str]:
    """Each node's targets, with repeats, as text for `nodes_in`: most are never looked at twice."""
    query = (
        f"SELECT source, group_concat(target) FROM edges WHERE +kind IN ({_listed(kinds)}) GROUP BY source"
    )
    return dict(graph._connection.execute(query))


def nodes_in(text: str | None) -> Iterable[int]:
    return map(int, text.split(",")) if text else ()


def names_by_source(graph: Graph) -> dict[int, str]:
    """The names of each node's unresolved uses, joined by line breaks."""
    query = "SELECT source, group_concat(name, char(10)) FROM unresolved GROUP BY source"
    return dict(graph._connection.execute(query))


def file_links(graph: Graph) -> Iterator[tuple[int, int, int, int]]:
    """(file, file that it depends on, sites, first line), for what the language's own rules establish."""
    return graph._connection.execute(
        f"""SELECT source >> {SLOT_BITS} AS user, target >> {SLOT_BITS} AS used, count(*), min(line)
            FROM edges WHERE confidence = 0 AND user != used
            AND kind != {EdgeKind.OVERRIDES} AND kind < {EdgeKind.WIRED}
            GROUP BY user, used"""
    )


def file_sizes(graph: Graph) -> Iterator[tuple[int, int, int]]:
    """(file, symbols, lines)."""
    return graph._connection.execute(
        f"""SELECT id >> {SLOT_BITS} AS file, count(*) - 1, max(end_line) FROM nodes
            WHERE NOT {IS_RESOURCE} GROUP BY file"""
    )


def project_texts(graph: Graph) -> dict[str, str]:
    """The text of each project file, by path."""
    return dict(
        graph._connection.execute("SELECT path, text FROM files WHERE text IS NOT NULL ORDER BY path")
    )
