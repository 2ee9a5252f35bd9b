"""The part of `Project` that builds the index and reports on it."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from codeintel.workspace import Workspace

if TYPE_CHECKING:
    from codeintel.indexing.results import IndexStatus, IndexUpdate


class Indexing(Workspace):
    def index(self, full: bool = False) -> IndexUpdate:
        """Bring the index up to date; with `full`, parse every file again."""
        from codeintel.indexing.status import describe_update

        started = time.perf_counter()
        index = self._index()
        with index.snapshot(full=full) as connection:
            return describe_update(index, connection, time.perf_counter() - started)

    def status(self) -> IndexStatus:
        """What is indexed, what was skipped and why, and how much is unresolved."""
        from codeintel.indexing.status import describe_index

        index = self._index()
        with self.reading() as connection:
            return describe_index(index, connection, self.refresh or index.is_current(connection))
