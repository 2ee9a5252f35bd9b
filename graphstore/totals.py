"""How much an index holds. No warm query imports this, since sqlite-utils is slow to load."""

from typing import Any

from sqlite_utils import Database

from codeintel_graphstore._schema import IS_RESOURCE, IS_SOURCE
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import SLOT_BITS, SLOT_MASK, Confidence, EdgeKind

_LANGUAGES = f"""
    SELECT language, count(*) AS files, sum(is_test) AS test_files,
           sum((SELECT count(*) FROM nodes WHERE id
                BETWEEN (files.id << {SLOT_BITS}) + 1 AND (files.id << {SLOT_BITS}) + {SLOT_MASK}
                AND NOT {IS_RESOURCE})) AS symbols
    FROM files WHERE {IS_SOURCE} GROUP BY language ORDER BY count(*) DESC, language"""


def totals(graph: Graph) -> tuple[list[dict[str, Any]], dict[str, int], dict[str, int], int]:
    """A row for each language; the edges by kind and by confidence; the uses that have no edge at all."""
    tables = Database(graph._connection, execute_plugins=False)
    by_kind, by_confidence = dict.fromkeys(EdgeKind.NAMES, 0), dict.fromkeys(Confidence.NAMES, 0)
    for kind, level, count in tables.execute("SELECT kind, confidence, count(*) FROM edges GROUP BY 1, 2"):
        by_kind[EdgeKind.NAMES[kind]] += count
        by_confidence[Confidence.NAMES[level]] += count
    unresolved = tables.table("unresolved").count_where("NOT guessed")
    return list(tables.query(_LANGUAGES)), by_kind, by_confidence, unresolved
