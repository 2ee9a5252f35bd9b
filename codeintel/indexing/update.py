"""Bringing the index up to date. Everything here runs under the write lock."""

import time
from contextlib import closing
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.indexing import cache
from codeintel.indexing.changes import Changes, compare, store_and_relink
from codeintel.indexing.manifest import Manifest, rescan, scan
from codeintel.indexing.sources import read_source
from codeintel.indexing.workers import Workers
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.writer import Writer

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


def rebuild(index: "Index", workers: Workers) -> Outcome:
    from codeintel.indexing.build import build, everything

    with workers:
        manifest = scan(index.root, index.settings, cache.file_system_time(index.folder), workers.start_early)
        changes = everything(index.root, manifest, index.settings.max_file_bytes)
        return Outcome(changes, build(index.database, manifest, changes, workers, reuse=False), rebuilt=True)


def catch_up(index: "Index", old: Manifest, stale: list[int], workers: Workers) -> Outcome:
    now = cache.file_system_time(index.folder)
    manifest, suspects = rescan(index.root, index.settings, now, old, stale)
    with closing(Writer.open(index.database)) as writer:
        gone = {} if manifest.paths is old.paths else _no_longer_listed(writer, manifest)
        root, max_bytes = str(index.root), index.settings.max_file_bytes
        changes = compare(
            writer, ((path, read_source(root, path, max_bytes)) for path in suspects), on_disk=True
        )
        changes.removed |= gone
        total = len(manifest.paths) - manifest.first_file
        if len(changes) <= max(_MANY_FILES, _LARGE_SHARE * total):
            limit = len(changes) + max(_MANY_DEPENDENTS, _LARGE_SHARE_OF_DEPENDENTS * total)
            relinked = _update_in_place(index, writer, changes, workers, limit, manifest, old)
            if relinked is not None:
                return Outcome(changes, relinked)
        from codeintel.indexing.build import build

        return Outcome(changes, build(index.database, manifest, changes, workers, reuse=True))


def _update_in_place(
    index: "Index",
    writer: Writer,
    changes: Changes,
    workers: Workers,
    limit: float,
    manifest: Manifest,
    old: Manifest,
) -> int | None:
    """Returns how many files were relinked, or does nothing if that would be over `limit`."""
    relinked = 0
    writer.begin()
    if changes:
        from codeintel.linking.invalidation import TooManyStaleError

        try:
            with workers, closing(Graph.open(index.database)) as before:
                relinked = store_and_relink(writer, before, changes, workers, limit)
        except TooManyStaleError:
            writer.rollback()
            return None
        writer.set_version(time.time())
    manifest.save(writer, stored=old)
    writer.commit()
    writer.empty_log()
    return relinked


def _no_longer_listed(graph: Graph, manifest: Manifest) -> dict[str, int]:
    listed = manifest.files
    return {file.path: file.id for file in graph.files() if file.path not in listed}
