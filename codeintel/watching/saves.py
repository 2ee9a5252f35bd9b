"""The blast radius of each save, found by comparing a file with how it was last seen."""

import contextlib
import sqlite3

from codeintel.errors import UnindexableError
from codeintel.indexing.overlay import overlay
from codeintel.indexing.results import IndexUpdate
from codeintel.indexing.sources import read_source
from codeintel.languages import language_of
from codeintel.languages.outline import outline
from codeintel.queries.impact import analyse
from codeintel.queries.report import Impact
from codeintel.queries.targets import Target
from codeintel.workspace import Workspace
from graphstore.graph import Graph

MAX_FILES = 50  # more at once is a branch switch or a formatter's run, not a save


class Saves:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._seen: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._seen:
            self._seen.close()

    def impact(self, connection: sqlite3.Connection, update: IndexUpdate) -> Impact | None:
        """None for the first update, which only sets the baseline, and when no definition changed."""
        if self._seen is None:
            # A nameless database spills to a temporary file, so memory doesn't grow with the repository.
            self._seen = sqlite3.connect("", check_same_thread=False)
            self._seen.execute("CREATE TABLE seen (path TEXT PRIMARY KEY, content BLOB)")
            for (path,) in connection.execute("SELECT path FROM files WHERE language IS NOT NULL"):
                self._exchange(self._seen, path)
            return None
        paths = [path for path in (*update.added, *update.edited, *update.removed) if language_of(path)]
        if len(paths) > MAX_FILES:
            for path in paths:
                self._exchange(self._seen, path)
            return None
        versions = {path: self._exchange(self._seen, path) for path in paths}
        old, new = (
            {
                key: mark
                for path, pair in versions.items()
                for key, mark in _fingerprints(path, pair[side]).items()
            }
            for side in (0, 1)
        )
        changed = sorted({symbol_id for symbol_id, _ in old.items() ^ new.items()})
        if old.keys() <= new.keys():
            return self._analyse(connection, changed)
        # Only the graph from before the save knows who used the definitions that it removed.
        with contextlib.closing(
            overlay(connection, {path: was for path, (was, _) in versions.items()})
        ) as base:
            return self._analyse(base, changed)

    def _analyse(self, connection: sqlite3.Connection, symbol_ids: list[str]) -> Impact | None:
        graph = Graph(connection)
        symbols = [symbol for symbol in map(graph.by_id, symbol_ids) if symbol]
        return analyse(self._workspace, graph, Target(symbols, [])) if symbols else None

    def _exchange(self, seen: sqlite3.Connection, path: str) -> tuple[bytes | None, bytes | None]:
        """A file as it was last seen and as it is now, which is remembered for next time."""
        source = read_source(str(self._workspace.root), path, self._workspace.settings.index.max_file_bytes)
        now = source.content if source and not source.problem else None
        was = seen.execute("SELECT content FROM seen WHERE path = ?", (path,)).fetchone()
        with seen:
            seen.execute("INSERT OR REPLACE INTO seen VALUES (?, ?)", (path, now))
        return was and was[0], now


def _fingerprints(path: str, content: bytes | None) -> dict[str, str]:
    try:
        definitions = [] if content is None else outline(path, content)
    except UnindexableError:
        return {}
    return {f"{path}::{each.key}" if each.key else path: each.own_fingerprint for each in definitions}
