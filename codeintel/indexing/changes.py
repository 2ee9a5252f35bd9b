"""How a set of files differs from an index, and carrying that difference into it."""

import math
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from codeintel.indexing.crew import Crew
from codeintel.indexing.parsing import Job
from codeintel.indexing.sources import Source
from codeintel_graphstore import _adjacency_writer, writer

_MAX_HELD_BYTES: Final = 32 << 20  # beyond this, sources are read again when their turn comes


@dataclass
class Changes:
    added: list[Job] = field(default_factory=list)
    edited: list[Job] = field(default_factory=list)
    removed: dict[str, int] = field(default_factory=dict)  # ids by path

    def __len__(self) -> int:
        return len(self.added) + len(self.edited) + len(self.removed)

    @property
    def replaced_ids(self) -> list[int]:
        return [*self.removed.values(), *(job.file_id for job in self.edited)]

    @property
    def jobs(self) -> list[Job]:
        return self.edited + self.added


def compare(
    connection: sqlite3.Connection, sources: Iterable[tuple[str, Source | None]], *, on_disk: bool
) -> Changes:
    """Those of `sources` that the index holds otherwise. None is a file that should not be there."""
    changes = Changes()
    first_new_id = writer.next_file_id(connection)
    held = 0
    for path, source in sources:
        stored = connection.execute("SELECT id, digest FROM files WHERE path = ?", (path,)).fetchone()
        if source is None:
            if stored:
                changes.removed[path] = stored[0]
        elif not stored or stored[1] != source.digest:
            size = len(source.content)
            held += size
            kept = None if on_disk and held > _MAX_HELD_BYTES else source
            if stored:
                facts = connection.execute("SELECT data FROM facts WHERE file = ?", stored[:1]).fetchone()
                changes.edited.append(Job(stored[0], path, size, kept, facts and facts[0]))
            else:
                changes.added.append(Job(first_new_id + len(changes.added), path, size, kept))
    return changes


def store(connection: sqlite3.Connection, changes: Changes, crew: Crew) -> None:
    """Parse the changed files and replace their rows. They are left unlinked."""
    writer.delete_files(connection, changes.replaced_ids)
    for files in crew.parse(changes.jobs):
        writer.insert_files(connection, files)


def store_and_relink(
    connection: sqlite3.Connection,
    before: sqlite3.Connection,
    changes: Changes,
    crew: Crew,
    limit: float = math.inf,
) -> int:
    """Returns the number of files relinked, and does not commit. `before` sees the old index throughout."""
    from codeintel.languages import NAMES, load
    from codeintel.linking.language import Languages
    from codeintel.linking.run import relink

    store(connection, changes, crew)
    changed = {*changes.replaced_ids, *(job.file_id for job in changes.added)}
    layout_changed = bool(changes.added or changes.removed) or not all(
        _has_facts(before, file_id) and _has_facts(connection, file_id) for file_id in changed
    )
    relinked = relink(Languages(NAMES, load), connection, before, changed, layout_changed, limit)
    _adjacency_writer.renew(connection, before, changed | relinked)
    return len(relinked)


def _has_facts(connection: sqlite3.Connection, file_id: int) -> bool:
    """False for a project file, a skipped file and one that has gone."""
    return connection.execute("SELECT 1 FROM facts WHERE file = ?", (file_id,)).fetchone() is not None
