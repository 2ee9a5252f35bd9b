"""The part of `Project` that builds the index and reports on it."""

from __future__ import annotations

import contextlib
import threading
import time
from typing import TYPE_CHECKING

from codeintel.workspace import Workspace

if TYPE_CHECKING:
    from collections.abc import Generator

    from codeintel.indexing.results import IndexStatus, IndexUpdate
    from codeintel.watching.watcher import WatchEvent


class Indexing(Workspace):
    def index(self, full: bool = False) -> IndexUpdate:
        """Bring the index up to date; with `full`, parse every file again."""
        from codeintel.indexing.summary import describe_update

        started = time.perf_counter()
        index = self.open_index()
        with index.snapshot(full=full) as connection:
            return describe_update(index, connection, time.perf_counter() - started)

    def status(self) -> IndexStatus:
        """What is indexed, what was skipped and why, and how much is unresolved."""
        from codeintel.indexing.status import describe_index

        index = self.open_index()
        with self.reading() as connection:
            return describe_index(index, connection, self.refresh or index.is_current(connection))

    def watch(
        self, *, impact: bool = False, stop: threading.Event | None = None
    ) -> Generator[WatchEvent, None, None]:
        """Keep the index current until `stop` is set: one event at the start, then one for each change.

        With `impact`, an event holds the blast radius of the definitions that the save changed.
        """
        from codeintel.watching.watcher import Watcher

        with contextlib.ExitStack() as cleanup:
            saves = None
            if impact:
                from codeintel.watching.saves import Saves

                saves = cleanup.enter_context(contextlib.closing(Saves(self)))
            yield from Watcher(self, stop or threading.Event(), saves).events()
