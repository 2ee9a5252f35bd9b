"""Checking and removing the file code_intel.db."""

import sqlite3
from contextlib import closing
from pathlib import Path
from sqlite3 import DatabaseError as DatabaseError
from sqlite3 import OperationalError as OperationalError
from typing import Final

from codeintel_graphstore import _connections, _schema
from codeintel_graphstore._connections import database_uri as database_uri
from codeintel_graphstore._schema import EACH as EACH

_OTHER_TABLES: Final = "does not have the tables that codeintel writes"


def remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def problem_with(path: Path, version: int, *, thorough: bool) -> str | None:
    """Why the database can't be used, to follow the words "The index". A `thorough` check reads all of it."""
    try:
        with closing(_connections.open_snapshot(path)) as connection:
            # A crafted `meta` could be a view that never ends.
            is_table = "SELECT 1 FROM sqlite_master WHERE name = 'meta' AND rootpage"
            if not connection.execute(is_table).fetchall():
                return _OTHER_TABLES
            if _connections.read_meta(connection, "version") != version:
                return "was made by another version of codeintel"
            return _flaw_in(connection) if thorough else None
    except UnicodeDecodeError:
        return "is damaged"
    except DatabaseError as error:
        return "is damaged" if is_damage(error) else f"could not be read ({error!r:.200})"


def _flaw_in(connection: sqlite3.Connection) -> str | None:
    """None if the database has exactly our tables, with no view or trigger added, and undamaged pages."""
    definitions = "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite_stat_'"
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(_schema.TABLES + _schema.LINKER_INDEXES + _schema.QUERY_INDEXES)
        if set(model.execute(definitions)) != set(connection.execute(definitions)):
            return _OTHER_TABLES
    return None if connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)] else "is damaged"


def is_damage(error: DatabaseError) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
