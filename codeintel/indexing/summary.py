"""Describing an update. It runs after every one, so it reads and imports little."""

import sqlite3
from typing import Final

from codeintel.indexing.index import Index
from codeintel.indexing.results import FileProblem, IndexUpdate

IS_INDEXED: Final = "language IS NOT NULL AND state != 'skipped'"


def describe_update(index: Index, connection: sqlite3.Connection, seconds: float) -> IndexUpdate:
    (files,) = connection.execute(f"SELECT count(*) FROM files WHERE {IS_INDEXED}").fetchone()
    (nodes,) = connection.execute("SELECT count(*) FROM nodes").fetchone()
    skipped = problems(connection, "skipped")
    if index.outcome is None:
        return IndexUpdate(files, nodes - files, skipped=skipped, seconds=seconds)
    changes, relinked, rebuilt = index.outcome
    added, edited = ([job.path for job in jobs] for jobs in (changes.added, changes.edited))
    removed = list(changes.removed)
    return IndexUpdate(files, nodes - files, rebuilt, added, edited, removed, relinked, skipped, seconds)


def problems(connection: sqlite3.Connection, state: str) -> list[FileProblem]:
    rows = connection.execute("SELECT path, problem FROM files WHERE state = ?", (state,))
    return [FileProblem(path, problem) for path, problem in sorted(rows)]
