"""Writing what is known of each file by itself. The linker writes the rest, through links.py."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Final, NamedTuple, Self

from codeintel_graphstore import _adjacency_writer, _connections, _schema, database
from codeintel_graphstore._adjacency_writer import compute_adjacency as compute_adjacency
from codeintel_graphstore._connections import database_uri, insert_rows
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import node_range
from codeintel_graphstore.records import File

_BULK_LOAD: Final = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -12000;"
_CHECKPOINT_WAITS_MS: Final = (50, 10_000)
_MAX_WAL_BYTES: Final = 64 << 20  # past this, it is worth the longer wait for readers to leave the log


class FileRow(NamedTuple):
    id: int
    path: str
    language: str | None
    size: int
    mtime_ns: int
    digest: bytes | None
    is_test: bool
    state: str
    problem: str | None
    text: str | None
    is_overruled: bool = False


class FileContent(NamedTuple):
    row: FileRow
    facts: bytes | None = None
    nodes: Sequence[tuple[Any, ...]] = ()
    provides: Sequence[tuple[Any, ...]] = ()


class Writer(Graph):
    """A graph that can be changed. Closing it drops what was not committed."""

    @classmethod
    def open(cls, path: Path) -> Self:
        connection = _connections.connect(path, "rw")
        connection.execute("PRAGMA synchronous = NORMAL")
        return cls(connection)

    @classmethod
    def create(cls, path: Path) -> Self:
        """An empty database for a bulk load. It has no journal: if the load fails, it is thrown away."""
        connection = _connections.connect(path, "rwc")
        connection.executescript(_BULK_LOAD + _schema.TABLES)
        return cls(connection)

    @classmethod
    def copy_of(cls, graph: Graph) -> Self:
        """A private copy, gone once it is closed."""
        return cls(_connections.private_copy(graph._connection))

    def begin(self) -> None:
        self._connection.execute("BEGIN IMMEDIATE")

    def commit(self) -> None:
        self._connection.commit()

    def empty_log(self) -> None:
        """Move the write-ahead log into the database, unless a reader needs it and it is still small."""
        execute = self._connection.execute
        for wait in _CHECKPOINT_WAITS_MS:
            execute(f"PRAGMA busy_timeout = {wait}")
            busy, pages, _ = execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy or pages * execute("PRAGMA page_size").fetchone()[0] < _MAX_WAL_BYTES:
                return

    def set_meta(self, **values: str | bytes | float) -> None:
        self._connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())

    def set_version(self, version: str | float) -> None:
        """Call it after any change, so that no answer cached for another graph is taken for this one's."""
        self.set_meta(updated=version)

    # Files

    def insert_files(self, files: Sequence[FileContent]) -> None:
        connection = self._connection
        insert_rows(connection, "files", [file.row for file in files])
        insert_rows(connection, "facts", [(f.row.id, f.facts) for f in files if f.facts is not None])
        insert_rows(connection, "nodes", [node for file in files for node in file.nodes])
        insert_rows(connection, "provides", [key for file in files for key in file.provides])

    def delete_files(self, file_ids: Iterable[int]) -> None:
        for file_id in file_ids:
            self._connection.execute("DELETE FROM files WHERE id = ?", (file_id,))
            self._connection.execute("DELETE FROM facts WHERE file = ?", (file_id,))
            self._connection.execute("DELETE FROM nodes WHERE id BETWEEN ? AND ?", node_range(file_id))
            self._connection.execute("DELETE FROM provides WHERE node BETWEEN ? AND ?", node_range(file_id))

    def copy_files(self, source: Path) -> None:
        """Take over another database's files, unlinked, so that they need no parsing."""
        self._connection.execute("ATTACH ? AS old", (database_uri(source, "ro"),))
        for table in ("files", "facts", "nodes", "provides", "meta"):
            self._connection.execute(f"INSERT INTO {table} SELECT * FROM old.{table}")
        self._connection.commit()
        self._connection.execute("DETACH old")

    def files_named_like_tests(self) -> list[File]:
        return self._files("WHERE language IS NOT NULL AND is_test != is_overruled")

    def overrule(self, file: int, flags: Mapping[int, int], *, is_overruled: bool) -> None:
        """Make a file test code or not against what its path says, or undo that. `flags` is by node."""
        self._connection.execute(
            "UPDATE files SET is_test = NOT is_test, is_overruled = ?1 WHERE id = ?2 AND is_overruled != ?1",
            (is_overruled, file),
        )
        self._connection.executemany("UPDATE nodes SET flags = ?2 WHERE id = ?1", flags.items())

    def paths_without_digest(self) -> set[str]:
        query = "SELECT path FROM files WHERE state != 'ok' AND digest IS NULL"
        return {path for (path,) in self._connection.execute(query)}

    def source_sizes(self) -> list[tuple[int, str, int]]:
        """(id, path, bytes) for each file that has facts, by id."""
        query = "SELECT id, path, size FROM facts JOIN files ON id = file ORDER BY id"
        return self._connection.execute(query).fetchall()

    # The steps of a bulk load, once the files are in

    def prepare_for_linking(self) -> None:
        self._connection.executescript(_schema.LINKER_INDEXES)
        self._connection.execute("PRAGMA journal_mode = WAL")  # from here on the workers read while we write

    def prepare_for_queries(self) -> None:
        self._connection.executescript(_schema.QUERY_INDEXES)

    def insert_adjacency(self, computed: list[_adjacency_writer.Row]) -> None:
        """Store a result of `compute_adjacency`."""
        _adjacency_writer.insert(self._connection, computed)

    def renew_adjacency(self, before: Graph, relinked: Collection[int]) -> None:
        """In an update, this takes the place of those steps."""
        _adjacency_writer.renew(self._connection, before._connection, relinked)


def publish(scratch: Path, live: Path) -> None:
    """Put a finished database in place in one step. Open snapshots keep seeing the old one."""
    if not live.exists():
        database.remove(live)  # a log that outlived its database would be replayed into the new one
        scratch.replace(live)
        return
    with closing(_connections.connect(scratch, "ro")) as source, closing(Writer.open(live)) as target:
        source.backup(target._connection)
        target.empty_log()
