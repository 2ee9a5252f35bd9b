"""Opening, checking and replacing code_intel.db."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, Final

from codeintel_graphstore import schema

_BUSY_SECONDS: Final = 60  # in WAL mode only another process's recovery or checkpoint makes us wait
_BULK_CACHE_KB: Final = 12_000
_CHECKPOINT_WAIT_MS: Final = 50
_MAX_WAL_BYTES: Final = 64 << 20  # past this, it is worth waiting for readers to leave the log
_LONG_CHECKPOINT_WAIT_MS: Final = 10_000
_MAX_COPY_IN_MEMORY_BYTES: Final = 256 << 20


def open_snapshot(path: Path) -> sqlite3.Connection:
    """A read-only connection that sees the database as it is now, until it is closed."""
    connection = _connect(path, "ro")
    try:
        connection.execute("BEGIN")
        connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def open_for_update(path: Path) -> sqlite3.Connection:
    connection = _connect(path, "rw")
    connection.execute("PRAGMA synchronous = NORMAL")
    return connection


def create_scratch(path: Path) -> sqlite3.Connection:
    """An empty database for a bulk load. It has no journal: if the load fails, it is thrown away."""
    connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, uri=True)
    connection.executescript(
        f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -{_BULK_CACHE_KB}"
    )
    schema.create_tables(connection)
    return connection


def private_copy(source: sqlite3.Connection, *, final: bool = False) -> sqlite3.Connection:
    """A writable copy of what `source` sees, which is gone once it is closed.

    A `final` one is never copied in turn. Of a large database it is then a draft where that is possible.
    """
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
        address = f"{Path(path).as_uri()}?mode=rw"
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


def empty_log(connection: sqlite3.Connection) -> None:
    """Move the write-ahead log into the database, unless a reader needs it and it is still small."""
    for wait in (_CHECKPOINT_WAIT_MS, _LONG_CHECKPOINT_WAIT_MS):
        connection.execute(f"PRAGMA busy_timeout = {wait}")
        busy, pages, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if not busy or pages * connection.execute("PRAGMA page_size").fetchone()[0] < _MAX_WAL_BYTES:
            return


def publish(scratch: Path, live: Path) -> None:
    """Put a finished database in place in one step. Open snapshots keep seeing the old one."""
    if not live.exists():
        remove(live)  # a log that outlived its database would be replayed into the new one
        os.replace(scratch, live)
        return
    with closing(_connect(scratch, "ro")) as source, closing(open_for_update(live)) as target:
        source.backup(target)
        empty_log(target)


def remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def is_sound(connection: sqlite3.Connection) -> bool:
    """Whether the database has exactly our tables, with no view or trigger added, and undamaged pages."""
    definitions = "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite_stat_'"
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(schema.TABLES + schema.LINKER_INDEXES + schema.QUERY_INDEXES)
        if set(model.execute(definitions)) != set(connection.execute(definitions)):
            return False
    return connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def read_meta(connection: sqlite3.Connection, key: str) -> Any:
    row = connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row and row[0]


def write_meta(connection: sqlite3.Connection, **values: str | bytes | float) -> None:
    connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.as_uri()}?mode={mode}"
    return sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True, check_same_thread=False)
