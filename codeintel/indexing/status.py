"""Describing an index."""

import sqlite3
from collections import Counter
from datetime import UTC, datetime

from codeintel.indexing.index import Index
from codeintel.indexing.manifest import Manifest
from codeintel.indexing.results import FileProblem, IndexStatus, IndexUpdate, LanguageStatus
from graphstore.database import read_meta
from graphstore.model import SLOT_BITS, SLOT_MASK, Confidence, EdgeKind

_INDEXED = "language IS NOT NULL AND state != 'skipped'"


def describe_update(index: Index, connection: sqlite3.Connection, seconds: float) -> IndexUpdate:
    (files,) = connection.execute(f"SELECT count(*) FROM files WHERE {_INDEXED}").fetchone()
    (nodes,) = connection.execute("SELECT count(*) FROM nodes").fetchone()
    skipped = _problems(connection, "skipped")
    if index.outcome is None:
        return IndexUpdate(files, nodes - files, skipped=skipped, seconds=seconds)
    changes, relinked, rebuilt = index.outcome
    added, edited = ([job.path for job in jobs] for jobs in (changes.added, changes.edited))
    removed = list(changes.removed)
    return IndexUpdate(files, nodes - files, rebuilt, added, edited, removed, relinked, skipped, seconds)


def describe_index(index: Index, connection: sqlite3.Connection, current: bool) -> IndexStatus:
    languages = _languages(connection)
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
        unresolved=connection.execute("SELECT count(*) FROM unresolved WHERE NOT guessed").fetchone()[0],
        skipped=_problems(connection, "skipped"),
        partial=_problems(connection, "partial"),
        left_out=[FileProblem(path, reason) for path, reason in sorted(left_out.items())],
    )


def _languages(connection: sqlite3.Connection) -> list[LanguageStatus]:
    first = f"(files.id << {SLOT_BITS})"
    rows = connection.execute(f"""
        SELECT language, count(*), sum(is_test),
               sum((SELECT count(*) FROM nodes WHERE id BETWEEN {first} + 1 AND {first} + {SLOT_MASK}))
        FROM files WHERE {_INDEXED}
        GROUP BY language ORDER BY count(*) DESC, language
    """)
    return [LanguageStatus(*row) for row in rows]


def _problems(connection: sqlite3.Connection, state: str) -> list[FileProblem]:
    rows = connection.execute("SELECT path, problem FROM files WHERE state = ?", (state,))
    return [FileProblem(path, problem) for path, problem in sorted(rows)]
