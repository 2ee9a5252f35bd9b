"""Describing an index."""

import os
import sqlite3
from collections import Counter
from datetime import UTC, datetime

from sqlite_utils import Database

from codeintel.indexing.index import Index
from codeintel.indexing.manifest import Manifest
from codeintel.indexing.results import FileProblem, IndexStatus, LanguageStatus
from codeintel.indexing.summary import IS_INDEXED, problems
from codeintel_graphstore.database import read_meta
from codeintel_graphstore.model import SLOT_BITS, SLOT_MASK, Confidence, EdgeKind


def describe_index(index: Index, connection: sqlite3.Connection, current: bool) -> IndexStatus:
    tables = Database(connection, execute_plugins=False)
    languages = _languages(tables)
    by_kind, by_confidence = Counter[int](), Counter[int]()
    for kind, confidence, count in connection.execute(
        "SELECT kind, confidence, count(*) FROM edges GROUP BY 1, 2"
    ):
        by_kind[kind] += count
        by_confidence[confidence] += count
    left_out = Manifest.load(connection).left_out
    return IndexStatus(
        root=str(index.root),
        database=str(index.database),
        database_bytes=index.database.stat().st_size,
        updated=datetime.fromtimestamp(int(read_meta(connection, "updated")), UTC),
        current=current,
        files=sum(language.files for language in languages),
        symbols=sum(language.symbols for language in languages),
        languages=languages,
        edges={name: by_kind[kind] for kind, name in enumerate(EdgeKind.NAMES)},
        confidence={name: by_confidence[level] for level, name in enumerate(Confidence.NAMES)},
        unresolved=tables.table("unresolved").count_where("NOT guessed"),
        skipped=problems(connection, "skipped"),
        partial=problems(connection, "partial"),
        left_out=[FileProblem(_spelt_out(path), reason) for path, reason in sorted(left_out.items())],
    )


def _spelt_out(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def _languages(tables: Database) -> list[LanguageStatus]:
    symbols = f"(files.id << {SLOT_BITS}) + 1 AND (files.id << {SLOT_BITS}) + {SLOT_MASK}"
    rows = tables.query(f"""
        SELECT language, count(*) AS files, sum(is_test) AS test_files,
               sum((SELECT count(*) FROM nodes WHERE id BETWEEN {symbols})) AS symbols
        FROM files WHERE {IS_INDEXED}
        GROUP BY language ORDER BY count(*) DESC, language
    """)
    return [LanguageStatus(**row) for row in rows]
