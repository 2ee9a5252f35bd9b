"""Waiting until something may have changed. Events get lost, so they only ever say when to look."""

import contextlib
import os
import threading
from dataclasses import dataclass
from typing import Final

from watchfiles import Change
from watchfiles._rust_notify import RustNotify, WatchfilesRustInternalError

from codeintel.languages import may_be_indexed

_MAX_BURST_MS: Final = 250  # a stream of events that never pauses still gets an update this often
_POLL_SECONDS: Final = 0.5
_LARGE_BATCH: Final = 1000  # the system's queue may have overflowed, and lost news of folders
_STEERING_NAMES: Final = frozenset({".gitignore", "codeintel.toml", "exclude", "index"})


@dataclass(frozen=True)
class WatchSettings:
    debounce_ms: int = 15  # the quiet that ends a save
    rescan_seconds: float = 30.0  # the longest that a lost event can go unnoticed
    poll: bool = False  # for network drives and container mounts, which send no events

    def __post_init__(self) -> None:
        if not 1 <= self.debounce_ms <= 60_000 or not 0.01 <= self.rescan_seconds <= 86_400:
            raise ValueError("debounce_ms must be from 1 to 60000, and rescan_seconds from 0.01 to 86400")


class Notifier:
    """Watches each folder by itself, since a recursive watch would enter the ignored ones."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._watches: RustNotify | None = None
        self._folders: frozenset[str] = frozenset()
        self._lesson_folders: frozenset[str] = frozenset()
        self.failure: str | None = None  # why we are reduced to polling

    def watch(self, folders: frozenset[str], lesson_folders: frozenset[str], settings: WatchSettings) -> bool:
        """True if the watches are new, so that what happened until now must be looked for."""
        wanted = frozenset() if settings.poll else folders | lesson_folders
        self._lesson_folders = lesson_folders
        if wanted == self._folders:
            return False
        self.close()
        self._folders = wanted
        try:
            if wanted:
                existing = [folder for folder in wanted if _can_be_watched(folder)]
                self._watches = RustNotify(existing, False, False, 0, False, True)
            self.failure = None
        except FileNotFoundError:  # gone in the last instant; the next look will tell
            self.close()
        except (OSError, WatchfilesRustInternalError) as error:
            self.failure = str(error)
        return True

    def wait(self, settings: WatchSettings) -> None:
        if self._watches is None:
            self._stop.wait(_POLL_SECONDS)
            return
        try:
            while not self._has_news(self._watches, settings):
                pass
        except (OSError, WatchfilesRustInternalError):
            self.close()

    def close(self) -> None:
        if self._watches:
            self._watches.close()
        self._watches, self._folders = None, frozenset()

    def _has_news(self, watches: RustNotify, settings: WatchSettings) -> bool:
        burst = max(_MAX_BURST_MS, settings.debounce_ms)
        events = watches.watch(burst, settings.debounce_ms, int(settings.rescan_seconds * 1000), self._stop)
        if events == "signal":
            raise KeyboardInterrupt
        if isinstance(events, str):
            return True
        # A folder that was replaced has the same name but no longer a watch.
        replaced = any(change != Change.modified and path in self._folders for change, path in events)
        if replaced or len(events) >= _LARGE_BATCH:
            self.close()
            return True
        return any(change != Change.modified or self._matters(path) for change, path in events)

    def _matters(self, path: str) -> bool:
        """A log that grows in a watched folder must not keep us busy."""
        folder, name = os.path.split(path)
        return (
            may_be_indexed(path.replace(os.sep, "/"))
            or name in _STEERING_NAMES
            or folder in self._lesson_folders
        )


def _can_be_watched(folder: str) -> bool:
    with contextlib.suppress(UnicodeEncodeError):
        return os.path.isdir(folder.encode())
    return False
