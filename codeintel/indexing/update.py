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
from graphstore import database

if TYPE_CHECKING:
    from codeintel.indexing.index import Index

# Past both of these, linking everything on all cores beats relinking on one.
_MANY_FILES: Final = 200
_LARGE_SHARE: Final = 0.2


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
        root, limit = str(index.root), index.settings.max_file_bytes
        changes = compare(
            connection, ((path, read_source(root, path, limit)) for path in suspects), on_disk=True
        )
        changes.removed |= gone
        if len(changes) > max(_MANY_FILES, _LARGE_SHARE * (len(manifest.paths) - manifest.first_file)):
            from codeintel.indexing.build import build

            return Outcome(changes, build(index.database, manifest, changes, crew, reuse=True))
        relinked = 0
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if changes:
                with crew, closing(database.open_snapshot(index.database)) as before:
                    relinked = store_and_relink(connection, before, changes, crew)
                database.write_meta(connection, updated=time.time())
            manifest.save(connection, stored=old)
        database.empty_log(connection)
    return Outcome(changes, relinked)


def _no_longer_listed(connection: sqlite3.Connection, manifest: Manifest) -> dict[str, int]:
    listed = manifest.files
    stored = connection.execute("SELECT path, id FROM files ORDER BY path")
    return {path: file_id for path, file_id in stored if path not in listed}
