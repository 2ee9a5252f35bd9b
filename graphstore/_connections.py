"""Opening and copying connections to code_intel.db, and inserting many rows at once."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, suppress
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


def private_copy(source: sqlite3.Connection, *, final: bool = False) -> sqlite3.Connection:
    """A `final` copy of a large database is a draft where that is possible."""
    if isinstance(source, _Draft):
        raise TypeError("a final copy can't be copied")
    (size,) = source.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()
    is_large = size >= _MAX_COPY_IN_MEMORY_BYTES
    if is_large and final and (draft := _draft(source)):
        return draft
    copy = sqlite3.connect("" if is_large else ":memory:", check_same_thread=False)
    source.backup(copy)
    return copy


class _Draft(sqlite3.Connection):
    """A transaction on the database itself that can't be committed, and whose pages stay in memory.

    It copies nothing, and readers never see it, but writers wait until it is closed.
    """

    def commit(self) -> None:
        pass


def _draft(source: sqlite3.Connection) -> _Draft | None:
    """None if `source` is a copy, or if its file is read-only, being written, or has changed since."""
    (path,) = source.execute("SELECT file FROM pragma_database_list WHERE name = 'main'").fetchone()
    if not path:
        return None
    with suppress(sqlite3.OperationalError), ExitStack() as cleanup:
        address = database_uri(Path(path), "rw")
        draft = sqlite3.connect(address, timeout=0, uri=True, check_same_thread=False, factory=_Draft)
        cleanup.callback(draft.close)
        draft.execute("PRAGMA cache_spill = OFF")
        draft.execute("BEGIN IMMEDIATE")
        draft.set_authorizer(_refuse_to_end)
        if read_meta(draft, "updated") == read_meta(source, "updated"):
            cleanup.pop_all()
            return draft
    return None


def _refuse_to_end(action: int, *_: str | None) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else sqlite3.SQLITE_OK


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
