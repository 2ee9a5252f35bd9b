"""The past fixes up to HEAD. They are read once; after that, only the commits that came or went."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.changes.log import Tip, read_tip
from codeintel.indexing import git
from codeintel.indexing.workspace import Workspace
from codeintel.languages import EXTENSIONS
from codeintel.lessons.found.cache import Cache, open_cache, set_state, state_of, writing
from codeintel.lessons.found.code import Hunk
from codeintel_graphstore.database import EACH

_FAR_BACK: Final = 1000  # commits; after a longer step back, older fixes come into view
_NO_HISTORY: Final = "Past fixes are not known, since there is no git history."
_SHALLOW: Final = "Older fixes are not known, since this clone is shallow; `git fetch --unshallow` gets them."
_PARTIAL: Final = "Many past fixes are not known, since this partial clone lacks their files."
_SCHEMA: Final = """
    CREATE TABLE IF NOT EXISTS fixes (id TEXT PRIMARY KEY, data TEXT);
    CREATE TABLE IF NOT EXISTS hunks (id INTEGER PRIMARY KEY AUTOINCREMENT, fix TEXT, path BLOB, lines BLOB);
    CREATE TABLE IF NOT EXISTS hunk_keys (key INTEGER, hunk INTEGER, PRIMARY KEY (key, hunk)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS hunks_by_fix ON hunks (fix);
"""


class Fix(NamedTuple):
    id: str
    date: str
    title: str
    body: str
    issue: str | None
    is_revert: bool
    explains: bool
    tests: list[tuple[str, list[str]]]  # paths, each with some squeezed lines that the fix added there


class PastHunk(NamedTuple):
    fix: str
    path: str  # as it was then
    hunk: Hunk


@contextmanager
def open_history(workspace: Workspace) -> Iterator["History"]:
    with open_cache(workspace, "fixes", _SCHEMA, borrow=True) as cache:
        yield History(workspace.root, cache)


class History:
    def __init__(self, root: Path, cache: Cache) -> None:
        self._root = root
        self._cache = cache
        self._tip: Tip | None = None
        self._absence = _NO_HISTORY
        try:
            if (tip := read_tip(root)) and self._known()[0] != tip:
                with writing(cache):
                    self._update(tip)
            self._tip = tip
        except git.GitError as error:  # the rest of a report needs no git
            self._absence = f"Past fixes are not known: {error}"

    @property
    def lack(self) -> str | None:
        """What could not be read, in a sentence."""
        if not self._tip or self._tip.boundary:
            return _SHALLOW if self._tip else self._absence
        _, read, unread = self._known()
        return _PARTIAL if unread * 10 > read else None

    def since(self, base: str | None) -> list[str]:
        """The commits that are part of a diff, and so not of its past."""
        if not (base and self._tip) or base == self._tip.head:
            return []
        return git.text(self._root, "rev-list", f"{base}..{self._tip.head}", "--").split()

    def hunks(self, path: str, keys: Iterable[int]) -> list[PastHunk]:
        """Those that were made in this file, or have a line with one of these keys."""
        wanted = json.dumps([*keys, _key_of(path)])
        return self._hunks(f"id IN (SELECT hunk FROM hunk_keys WHERE key IN {EACH})", wanted)

    def hunks_of(self, fixes: Iterable[str]) -> list[PastHunk]:
        return self._hunks(f"fix IN {EACH}", json.dumps(list(fixes)))

    def fixes(self, names: Iterable[str] | None = None) -> dict[str, Fix]:
        clause, values = ("", ()) if names is None else (f"WHERE id IN {EACH}", (json.dumps(list(names)),))
        rows = self._cache.execute(f"SELECT id, data FROM fixes {clause}", values) if self._tip else ()
        return {name: Fix(*json.loads(data)) for name, data in rows}

    def _hunks(self, clause: str, value: str) -> list[PastHunk]:
        query = f"SELECT fix, path, lines FROM hunks WHERE {clause} ORDER BY id"
        return [
            PastHunk(fix, os.fsdecode(path), Hunk(*(part.split() for part in lines.split(b","))))
            for fix, path, lines in (self._cache.execute(query, (value,)) if self._tip else ())
        ]

    def _known(self) -> tuple[Tip, int, int]:
        """Up to where it was read, and how many fixes could and could not be."""
        head, boundary, read, unread = json.loads(state_of(self._cache) or '["", [], 0, 0]')
        return Tip(head, boundary), read, unread

    def _update(self, tip: Tip) -> None:
        from codeintel.lessons.found.patches import read_fixes

        cache, (known, read, unread) = self._cache, self._known()
        gone = self._left_behind(known, tip)
        if gone is None:
            read = unread = 0
            for table in ("fixes", "hunks", "hunk_keys"):
                cache.execute(f"DELETE FROM {table}")
        elif gone:
            cache.execute(f"DELETE FROM fixes WHERE id IN {EACH}", (json.dumps(gone),))
            cache.execute(f"DELETE FROM hunks WHERE fix IN {EACH}", (json.dumps(gone),))
        revisions = tip.head if gone is None else f"{known.head}..{tip.head}"
        for fix, hunks in read_fixes(self._root, revisions, EXTENSIONS):
            read, unread = read + (hunks is not None), unread + (hunks is None)
            if hunks:
                cache.execute("INSERT OR REPLACE INTO fixes VALUES (?, ?)", (fix.id, json.dumps(fix)))
                cache.executemany("INSERT OR IGNORE INTO hunk_keys VALUES (?, ?)", [*self._keep(fix, hunks)])
        set_state(cache, json.dumps([*tip, read, unread]))

    def _left_behind(self, known: Tip, tip: Tip) -> list[str] | None:
        """None if it is better to start again."""
        if not known.head or known.boundary != tip.boundary:
            return None
        try:
            gone = git.text(
                self._root, "rev-list", f"-{_FAR_BACK}", f"{tip.head}..{known.head}", "--"
            ).split()
        except git.GitError:  # it was rebased away and pruned
            return None
        return gone if len(gone) < _FAR_BACK else None

    def _keep(self, fix: Fix, hunks: list[tuple[str, Hunk]]) -> Iterator[tuple[int, int | None]]:
        for path, hunk in hunks:
            row = fix.id, os.fsencode(path), b",".join(map(b" ".join, hunk))  # squeezed lines hold neither
            number = self._cache.execute("INSERT INTO hunks VALUES (NULL, ?, ?, ?)", row).lastrowid
            yield from ((key, number) for key in (_key_of(path), *hunk.keys()))


def _key_of(path: str) -> int:
    return zlib.crc32(os.fsencode(path))
