"""Building a whole index beside the live one, and putting it in place."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path
from typing import Final

from codeintel.indexing.changes import Changes, store
from codeintel.indexing.crew import Crew, batches
from codeintel.indexing.manifest import Manifest
from codeintel.indexing.parsing import Job
from codeintel.indexing.version import index_version
from codeintel.model.interpreter import collector_paused
from codeintel_graphstore import _adjacency_writer, database, schema, writer

_SCRATCH_PREFIX: Final = "building-"
_LINK_BATCH_BYTES: Final = 500_000


def everything(root: Path, manifest: Manifest, max_bytes: int) -> Changes:
    """The change from an empty index to the listed files."""
    jobs = []
    for file_id, path in enumerate(manifest.files, 1):
        size = 0
        with contextlib.suppress(OSError):  # reading it will tell what is wrong
            size = os.path.getsize(f"{root}/{path}")
        jobs.append(Job(file_id, path, size if size <= max_bytes else 0))
    return Changes(added=jobs)


def build(live: Path, manifest: Manifest, changes: Changes, crew: Crew, *, reuse: bool) -> int:
    """Link every file afresh, and return how many. With `reuse`, unchanged ones come from the live index."""
    with _scratch_beside(live) as scratch, collector_paused():
        with contextlib.closing(database.create_scratch(scratch)) as connection:
            with crew:
                if reuse:
                    writer.copy_files(connection, live)
                    crew.hire_for(_indexed_bytes(connection))  # for linking, however little is parsed
                store(connection, changes, crew)
                linked = _link(scratch, connection, crew)
            manifest.save(connection)
            database.write_meta(connection, version=index_version(), updated=time.time())
            connection.commit()
            database.empty_log(connection)
        database.publish(scratch, live)
    return linked


def _indexed_bytes(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT total(size) FROM files WHERE state != 'skipped'").fetchone()[0])


def _link(scratch: Path, connection: sqlite3.Connection, crew: Crew) -> int:
    from codeintel.languages import NAMES, load
    from codeintel.linking.language import Languages
    from codeintel.linking.run import link_all

    connection.executescript(schema.LINKER_INDEXES)
    connection.execute("PRAGMA journal_mode = WAL")  # from here on the workers read while we write
    rows = connection.execute("SELECT id, path, size FROM facts JOIN files ON id = file ORDER BY id")
    groups = [[job.file_id for job in batch] for batch in batches(starmap(Job, rows), _LINK_BATCH_BYTES)]
    link_all(
        Languages(NAMES, load),
        str(scratch),
        connection,
        groups,
        crew.run,
        lambda: connection.executescript(schema.QUERY_INDEXES),
    )
    for sheets in crew.run(_adjacency_writer.draft, [(scratch, group) for group in groups]):
        _adjacency_writer.insert(connection, sheets)
    return sum(map(len, groups))


@contextlib.contextmanager
def _scratch_beside(live: Path) -> Iterator[Path]:
    def sweep() -> None:
        for leftover in live.parent.glob(f"{_SCRATCH_PREFIX}*"):
            with contextlib.suppress(OSError):
                leftover.unlink()

    sweep()  # after a run that was killed
    try:
        yield live.with_name(f"{_SCRATCH_PREFIX}{time.time_ns()}.db")
    finally:
        sweep()
