"""How much an index holds. No warm query imports this, since sqlite-utils is slow to load."""

from collections import Counter
from typing import Any, NamedTuple

from sqlite_utils import Database

from codeintel_graphstore._schema import IS_SOURCE
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import SLOT_BITS, SLOT_MASK

_LANGUAGES = f"""
    SELECT language, count(*) AS files, sum(is_test) AS test_files,
           sum((SELECT count(*) FROM nodes WHERE id
                BETWEEN (files.id << {SLOT_BITS}) + 1 AND (files.id << {SLOT_BITS}) + {SLOT_MASK})) AS symbols
    FROM files WHERE {IS_SOURCE} GROUP BY language ORDER BY count(*) DESC, language"""


class Totals(NamedTuple):
    languages: list[dict[str, Any]]  # language, files, test_files and symbols; the most files first
    edges_by_kind: Counter[int]
    edges_by_confidence: Counter[int]
    unresolved: int  # uses that have no edge at all


def totals(graph: Graph) -> Totals:
    tables = Database(graph._connection, execute_plugins=False)
    by_kind, by_confidence = Counter[int](), Counter[int]()
    for kind, confidence, count in tables.execute(
        "SELECT kind, confidence, count(*) FROM edges GROUP BY 1, 2"
    ):
        by_kind[kind] += count
        by_confidence[confidence] += count
    unresolved = tables.table("unresolved").count_where("NOT guessed")
    return Totals(list(tables.query(_LANGUAGES)), by_kind, by_confidence, unresolved)
