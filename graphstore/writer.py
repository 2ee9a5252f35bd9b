"""Writing what is known of each file by itself. The linker writes the rest."""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from codeintel_graphstore.model import node_range

_ROWS_A_STATEMENT = 50


class FileRow(NamedTuple):
    id: int
    path: str
    language: str | None
    size: int
    mtime_ns: int
    digest: bytes | None
    is_test: bool
    state: str
    problem: str | None
    text: str | None


class FileContent(NamedTuple):
    row: FileRow
    facts: bytes | None = None
    nodes: Sequence[tuple[Any, ...]] = ()
    provides: Sequence[tuple[Any, ...]] = ()


def insert_files(connection: sqlite3.Connection, files: Sequence[FileContent]) -> None:
    insert_rows(connection, "files", [file.row for file in files])
    insert_rows(connection, "facts", [(file.row.id, file.facts) for file in files if file.facts is not None])
    insert_rows(connection, "nodes", [node for file in files for node in file.nodes])
    insert_rows(connection, "provides", [key for file in files for key in file.provides])


def delete_files(connection: sqlite3.Connection, file_ids: Iterable[int]) -> None:
    for file_id in file_ids:
        connection.execute("DELETE FROM files WHERE id = ?", (file_id,))
        connection.execute("DELETE FROM facts WHERE file = ?", (file_id,))
        connection.execute("DELETE FROM nodes WHERE id BETWEEN ? AND ?", node_range(file_id))
        connection.execute("DELETE FROM provides WHERE node BETWEEN ? AND ?", node_range(file_id))


def copy_files(connection: sqlite3.Connection, source: Path) -> None:
    """Take over another database's files, unlinked, so that they need no parsing."""
    connection.execute("ATTACH ? AS old", (f"{source.as_uri()}?mode=ro",))
    for table in ("files", "facts", "nodes", "provides"):
        connection.execute(f"INSERT INTO {table} SELECT * FROM old.{table}")
    connection.commit()
    connection.execute("DETACH old")


def next_file_id(connection: sqlite3.Connection) -> int:
    """Above every id ever used, so that nothing recorded about a removed file can mean a new one."""
    last = connection.execute("SELECT seq FROM sqlite_sequence WHERE name = 'files'").fetchone()
    return int(last[0]) + 1 if last else 1


def insert_flat(
    connection: sqlite3.Connection, table: str, columns: int, flat: Sequence[Any], on_conflict: str = ""
) -> None:
    """Insert the rows whose values these are, many to a statement, which halves the cost."""
    start, row = 0, f"({','.join('?' * columns)})"
    for count in (_ROWS_A_STATEMENT, 1):
        width = columns * count
        end = len(flat) - (len(flat) - start) % width
        if end > start:
            connection.executemany(
                f"INSERT INTO {table} VALUES {','.join([row] * count)} {on_conflict}",
                [flat[at : at + width] for at in range(start, end, width)],
            )
        start = end


def insert_rows(
    connection: sqlite3.Connection, table: str, rows: Sequence[tuple[Any, ...]], on_conflict: str = ""
) -> None:
    if rows:
        insert_flat(connection, table, len(rows[0]), list(chain.from_iterable(rows)), on_conflict)
