"""The watch loop: wait, bring the index up to date, and tell what changed."""

import contextlib
import gc
import os
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from codeintel.features.watch.notifier import Notifier, WatchSettings
from codeintel.features.watch.saves import Saves
from codeintel.indexing.manifest import Manifest
from codeintel.indexing.results import IndexUpdate
from codeintel.indexing.summary import describe_update
from codeintel.indexing.version import is_outdated
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.store import Store
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.graph import Graph
from codeintel_knowledge.sources import STORE, signature

Report = TypeVar("Report")  # the impact of a diff, which is another feature's


@dataclass
class WatchEvent(Generic[Report]):
    update: IndexUpdate | None = None  # if code changed, and always in the first event
    impact: Report | None = None  # if it was asked for, and more than comments or formatting changed
    lessons: int | None = None  # how many there are, if they changed
    warnings: list[str] = field(default_factory=list)


class Watcher(Generic[Report]):
    def __init__(self, workspace: Workspace, stop: threading.Event, saves: Saves[Report] | None) -> None:
        self._workspace = workspace
        self._stop = stop
        self._saves = saves
        self._notifier = Notifier(stop)
        self._settings = WatchSettings()
        # What we last told of. Another process may update the index before we do, and that is news too.
        self._updated: float | None = None
        self._digests: dict[str, bytes] = {}
        self._lessons: str | None = None
        self._warnings: list[str] = []
        self._listed: tuple[bytes, frozenset[str]] = (b"", frozenset())

    def events(self) -> Iterator[WatchEvent[Report]]:
        with contextlib.closing(self._notifier):
            event = self._look()  # a fault here ends the watch; later ones may be mended by the next save
            self._update_watches()
            yield event
            must_look_again = True
            while not self._stop.is_set():
                if not must_look_again:
                    self._notifier.wait(self._settings)
                try:
                    event = self._look()
                except CodeIntelError as error:
                    event = WatchEvent(warnings=[f"not updated: {error}"])
                if event.update and event.update.rebuilt and is_outdated():
                    # Or this process and the new version would take turns at rebuilding each other's index.
                    raise CodeIntelError("codeintel has been upgraded; start the watch again")
                if self._is_news(event):
                    yield event
                    gc.collect()  # an update leaves the linker's caches behind; now nobody is waiting
                must_look_again = self._update_watches()

    def _look(self) -> WatchEvent[Report]:
        started = time.perf_counter()
        self._settings = self._workspace.settings.section("watch", WatchSettings)
        event = WatchEvent[Report]()
        index = self._workspace.open_index()
        with index.snapshot() as graph:
            self._note_folders(graph)
            if (updated := graph.meta("updated")) != self._updated:
                update = describe_update(index, graph, time.perf_counter() - started)
                event.update = self._since_last_event(update, graph)
                self._updated = updated
        if self._saves and event.update:
            event.impact = self._saves.impact(event.update, list(self._digests))
        self._look_at_lessons(event)
        if self._notifier.failure:
            event.warnings.append(f"can't watch for changes ({self._notifier.failure}); polling instead")
        return event

    def _since_last_event(self, update: IndexUpdate, graph: Graph) -> IndexUpdate | None:
        before, self._digests = self._digests, graph.digests()
        if self._updated is None:
            return update
        if before == self._digests:
            return None
        return replace(
            update,
            added=sorted(self._digests.keys() - before.keys()),
            edited=sorted(
                path for path, digest in self._digests.items() if before.get(path, digest) != digest
            ),
            removed=sorted(before.keys() - self._digests.keys()),
        )

    def _look_at_lessons(self, event: WatchEvent[Report]) -> None:
        store = Store(self._workspace)
        before, self._lessons = self._lessons, signature(store.folders.scan())
        if before not in (None, self._lessons):
            with store.reading() as library:
                event.lessons = len(library.everything())
                event.warnings += library.warnings()

    def _is_news(self, event: WatchEvent[Report]) -> bool:
        """A warning is given once, not at every look."""
        given, self._warnings = self._warnings, event.warnings
        event.warnings = [warning for warning in event.warnings if warning not in given]
        return event != WatchEvent()

    def _note_folders(self, graph: Graph) -> None:
        listing = graph.meta("paths")
        if listing != self._listed[0]:
            manifest, root = Manifest.load(graph), self._workspace.root
            folders = {os.path.normpath(os.path.join(root, folder)) for folder in manifest.folders}
            outside = {os.path.dirname(path) for path in manifest.paths if os.path.isabs(path)}
            self._listed = listing, frozenset(folders | outside)

    def _update_watches(self) -> bool:
        # Lessons count even where the settings exclude their folder from the index.
        lesson_folders = frozenset(folder for folder, _, _ in os.walk(self._workspace.root / STORE))
        return self._notifier.watch(self._listed[1], lesson_folders, self._settings)
