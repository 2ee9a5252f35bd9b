"""Opening and copying connections to code_intel.db, and inserting many rows at once."""

import sqlite3
from collections.abc import Sequence
from itertools import chain
from pathlib import Path, PurePath
from typing import Any, Final

_BUSY_SECONDS: Final = 60  # in WAL mode only another process's recovery or checkpoint makes us wait
_MAX_COPY_IN_MEMORY_BYTES: Final = 256 << 20
_ROWS_A_STATEMENT: Final = 50


def open_snapshot(path: Path) -> sqlite3.Connection:
    """A read-only connection that sees the database as it is now, until it is closed."""
    connection = connect(path, "ro")
    try:
        connection.execute("BEGIN")
        connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def private_copy(source: sqlite3.Connection) -> sqlite3.Connection:
    """In memory, or in a temporary file if it is large."""
    (size,) = source.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()
    copy = sqlite3.connect("" if size >= _MAX_COPY_IN_MEMORY_BYTES else ":memory:", check_same_thread=False)
    source.backup(copy)
    return copy


def read_meta(connection: sqlite3.Connection, key: str) -> Any:
    row = connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row and row[0]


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


def connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(database_uri(path, mode), timeout=_BUSY_SECONDS, uri=True, check_same_thread=False)


def database_uri(path: PurePath, mode: str) -> str:
    """SQLite refuses a host in a URI, so the server of a Windows network path goes in the path."""
    location = path.as_uri().removeprefix("file:")
    return f"file:{'' if location.startswith('///') else '//'}{location}?mode={mode}"
