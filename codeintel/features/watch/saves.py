"""The impact of each save, found by comparing a file with how it was last seen."""

import sqlite3
from collections.abc import Callable
from typing import Final, Generic, TypeVar

from codeintel.changes.analysed_diff import AnalysedDiff, analyse_diff
from codeintel.changes.diffs import Diff, FileChange
from codeintel.indexing.results import IndexUpdate
from codeintel.indexing.sources import read_source
from codeintel.indexing.workspace import Workspace

MAX_FILES: Final = 50  # more at once is a branch switch or a formatter's run, not a save

Report = TypeVar("Report")


class Saves(Generic[Report]):
    def __init__(self, workspace: Workspace, impact_of: Callable[[AnalysedDiff], Report]) -> None:
        self._impact_of = impact_of
        self._workspace = workspace
        self._has_baseline = False
        # A nameless database spills to a temporary file, so memory doesn't grow with the repository.
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (path TEXT PRIMARY KEY, content BLOB)")

    def close(self) -> None:
        self._seen.close()

    def impact(self, update: IndexUpdate, indexed: list[str]) -> Report | None:
        """None for the first update, which only notes the `indexed` files, and when no code changed."""
        paths = sorted({*update.added, *update.edited, *update.removed}) if self._has_baseline else indexed
        is_a_save = self._has_baseline and len(paths) <= MAX_FILES
        self._has_baseline = True
        max_bytes = self._workspace.settings.index.max_file_bytes
        files = []
        with self._seen:
            for path in paths:
                file = self._exchange(path, max_bytes)
                if is_a_save and file.before != file.after:
                    files.append(file)
        if not files:
            return None
        with analyse_diff(self._workspace, diff=Diff(None, "last save", files)) as change:
            if all(file.cosmetic for file in change.changes.files):
                return None
            return self._impact_of(change)

    def _exchange(self, path: str, max_bytes: int) -> FileChange:
        """From the file as it was last seen to the file as it is, which is remembered for next time."""
        source = read_source(str(self._workspace.root), path, max_bytes)
        was = self._seen.execute("SELECT content FROM seen WHERE path = ?", (path,)).fetchone()
        now = source.content if source else None
        self._seen.execute("INSERT OR REPLACE INTO seen VALUES (?, ?)", (path, now))
        return FileChange(path, path, was and was[0], now, opaque=source.problem if source else None)
