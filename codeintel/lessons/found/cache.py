"""The databases that keep what was read from history, comments and rule files."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from typing import Final, TypeVar

from codeintel.indexing.cache import database_path, own_database
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.store import plain_errors
from codeintel_graphstore.database import database_uri

Cache = sqlite3.Connection

_Result = TypeVar("_Result")
_PREFIX: Final = "found-"
_PATIENCE_SECONDS: Final = 600  # for another process's first reading
_COMMON: Final = "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS progress (state TEXT);"


@contextlib.contextmanager
def open_cache(workspace: Workspace, name: str, schema: str, *, borrow: bool = False) -> Iterator[Cache]:
    """With `borrow`, a new one starts as a copy of another worktree's."""
    path = own_database(workspace.cache_dir, _PREFIX + name)
    is_new = not path.exists()
    with contextlib.closing(sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)) as cache:
        if borrow and is_new:
            _copy_from_sibling(workspace, _PREFIX + name, cache)
        cache.executescript(_COMMON + schema)
        yield cache


def _copy_from_sibling(workspace: Workspace, name: str, cache: Cache) -> None:
    from codeintel.indexing.siblings import sibling_caches

    for folder in sibling_caches(workspace.root):
        with contextlib.suppress(OSError, sqlite3.DatabaseError):
            uri = database_uri(database_path(folder, name), "ro")
            with contextlib.closing(sqlite3.connect(uri, timeout=0, uri=True)) as source:
                source.execute("BEGIN").execute("SELECT 1 FROM progress").fetchall()  # or it is being written
                source.backup(cache)
            return


def is_cold(workspace: Workspace) -> bool:
    return not any(name.startswith(_PREFIX) for name in os.listdir(workspace.cache_dir))


def mending(workspace: Workspace, work: Callable[[], _Result]) -> _Result:
    """If a database is damaged, they are made again."""
    with plain_errors():
        try:
            return work()
        except sqlite3.DatabaseError:
            for path in workspace.cache_dir.glob(f"{_PREFIX}*"):
                path.unlink(missing_ok=True)
            return work()


def state_of(cache: Cache) -> str:
    """How far the reading has come; empty before the first."""
    return "".join(state for (state,) in cache.execute("SELECT state FROM progress"))


def set_state(cache: Cache, state: str) -> None:
    cache.execute("INSERT OR REPLACE INTO progress (rowid, state) VALUES (1, ?)", (state,))


@contextlib.contextmanager
def writing(cache: Cache) -> Iterator[None]:
    cache.execute("BEGIN IMMEDIATE")
    with cache:
        yield
