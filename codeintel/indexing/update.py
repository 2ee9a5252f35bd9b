"""Bringing the index up to date. Everything here runs under the write lock."""

import sqlite3
import time
from contextlib import closing
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.indexing import cache
from codeintel.indexing.changes import Changes, compare, store_and_relink
from codeintel.indexing.crew import Crew
from codeintel.indexing.manifest import Manifest, resurvey, survey
from codeintel.indexing.sources import read_source
from codeintel_graphstore import database

if TYPE_CHECKING:
    from codeintel.indexing.index import Index

# Past both of these, linking everything on all cores beats relinking on one.
_MANY_FILES: Final = 200
_LARGE_SHARE: Final = 0.2
# The same for the files that a change makes stale, which tend to be large and are slow to find.
_MANY_DEPENDENTS: Final = 100
_LARGE_SHARE_OF_DEPENDENTS: Final = 0.04


class Outcome(NamedTuple):
    changes: Changes
    relinked: int = 0
    rebuilt: bool = False


def rebuild(index: "Index", crew: Crew) -> Outcome:
    from codeintel.indexing.build import build, everything

    with crew:
        manifest = survey(index.root, index.settings, cache.file_system_time(index.folder), crew.foresee)
        changes = everything(index.root, manifest, index.settings.max_file_bytes)
        return Outcome(changes, build(index.database, manifest, changes, crew, reuse=False), rebuilt=True)


def catch_up(index: "Index", old: Manifest, stale: list[int], crew: Crew) -> Outcome:
    now = cache.file_system_time(index.folder)
    manifest, suspects = resurvey(index.root, index.settings, now, old, stale)
    with closing(database.open_for_update(index.database)) as connection:
        gone = {} if manifest.paths is old.paths else _no_longer_listed(connection, manifest)
        root, max_bytes = str(index.root), index.settings.max_file_bytes
        changes = compare(
            connection, ((path, read_source(root, path, max_bytes)) for path in suspects), on_disk=True
        )
        changes.removed |= gone
        total = len(manifest.paths) - manifest.first_file
        if len(changes) <= max(_MANY_FILES, _LARGE_SHARE * total):
            limit = len(changes) + max(_MANY_DEPENDENTS, _LARGE_SHARE_OF_DEPENDENTS * total)
            relinked = _update_in_place(index, connection, changes, crew, limit, manifest, old)
            if relinked is not None:
                return Outcome(changes, relinked)
        from codeintel.indexing.build import build

        return Outcome(changes, build(index.database, manifest, changes, crew, reuse=True))


def _update_in_place(
    index: "Index",
    connection: sqlite3.Connection,
    changes: Changes,
    crew: Crew,
    limit: float,
    manifest: Manifest,
    old: Manifest,
) -> int | None:
    """Returns how many files were relinked, or does nothing if that would be over `limit`."""
    relinked = 0
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if changes:
            from codeintel.linking.invalidation import TooManyStaleError

            try:
                with crew, closing(database.open_snapshot(index.database)) as before:
                    relinked = store_and_relink(connection, before, changes, crew, limit)
            except TooManyStaleError:
                connection.rollback()
                return None
            database.write_meta(connection, updated=time.time())
        manifest.save(connection, stored=old)
    database.empty_log(connection)
    return relinked


def _no_longer_listed(connection: sqlite3.Connection, manifest: Manifest) -> dict[str, int]:
    listed = manifest.files
    stored = connection.execute("SELECT path, id FROM files ORDER BY path")
    return {path: file_id for path, file_id in stored if path not in listed}
