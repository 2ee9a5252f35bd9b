"""What the names in a rule mean before a change and after it. A change must not redefine them unnoticed."""

import functools
import posixpath
from typing import NamedTuple

from codeintel.features.gate.context import Context
from codeintel.features.gate.scopes import Part, Scope
from codeintel.languages import language_of
from codeintel.lessons.fingerprints import fingerprints_of
from codeintel.lessons.locating import Locator, Place
from codeintel.lessons.moves import MoveTracker
from codeintel.model import ids
from codeintel_graphstore.model import Kind
from codeintel_knowledge.index import Index
from codeintel_knowledge.policy import Policy
from codeintel_knowledge.sources import Snapshot


class Reference(NamedTuple):
    text: str
    status: str  # after the change: ok, moved, ambiguous or missing
    before: Scope  # empty if it was not found
    followed: Scope  # where that code is now
    after: Scope  # what the text names now; if nothing, `followed`


class References:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._scratch = Index(Snapshot({}, Policy()))
        self.resolve = functools.cache(self._resolve)
        changes = context.change.changes
        self._arrived = {c.id for c in changes.symbols if c.id != c.old_id}
        self._arrived |= {file.path for file in changes.files if file.status in ("added", "renamed")}
        self._names_changed = bool(self._arrived) or any(
            [c.change == "deleted" for c in changes.symbols]
            + [file.status == "deleted" or file.unanalysed for file in changes.files]
        )

    def close(self) -> None:
        self._scratch.close()

    def _resolve(self, text: str, stamp: str = "") -> Reference:
        if left_out := self._left_out(text):
            return Reference(text, "ok", left_out, left_out, left_out)
        places = self._present.locate(text)
        if not self._is_literal(text, places[0]) or self._is_deleted(places[0]):
            places = self._tracker.follow(text, {stamp} - {""})
        status = "missing" if self._is_deleted(places[0]) else places[0].status
        is_found = status in ("ok", "moved")
        after = _scope(places) if is_found else Scope()
        is_settled = self._is_literal(text, places[0]) and places[0].target not in self._arrived
        if is_found and (is_settled or not self._names_changed):
            before = after
        else:
            before = self._before(text, places, {stamp, places[0].code} - {""})
        followed = Scope(Part(kind, self._context.now(name)) for kind, name in before)
        return Reference(text, status, *map(self._with_methods_apart, (before, followed, after or followed)))

    def _left_out(self, text: str) -> Scope:
        """A file or a folder that a sparse checkout does not have on the disk."""
        paths, folder = self._context.left_out, text.rstrip("/") + "/"
        if text in paths:
            return Scope([Part("file", text)])
        return Scope([Part("folder", folder)] if any(path.startswith(folder) for path in paths) else [])

    def _is_literal(self, text: str, place: Place) -> bool:
        """Whether the text names its place in full, so that no namesake can take it over."""
        return place.status == "ok" and place.target.rstrip("/") == text.rstrip("/")

    def _is_deleted(self, place: Place) -> bool:
        """A file whose deletion is staged may still be on the disk."""
        return any(f.status == "deleted" and f.path == place.path for f in self._context.change.diff.files)

    def _before(self, text: str, now: list[Place], codes: set[str]) -> Scope:
        context = self._context
        # What is not indexed is looked for on the disk, which has only the changed side.
        old_paths = [file.old_path for file in context.change.diff.files if file.before is not None]
        if text in old_paths:
            return Scope([Part("file", text)])
        places = self._past.locate(text) if context.change.diff.files else now
        if places[0].status == "ok" and not (places[0].kind == "other" and places[0].target in self._arrived):
            return _scope(places)
        part = Part("glob", text) if places[0].kind == "glob" else Part("folder", text.rstrip("/") + "/")
        if any(map(part.covers, old_paths)):
            return Scope([part])
        if tails := [Part("file", path) for path in old_paths if path.endswith(f"/{text}")]:
            return Scope(tails)
        if now[0].status == "moved":
            was = {new: old for old, new in context.renames.items()}
            return Scope(Part(kind, was.get(name, name)) for kind, name in _scope(now))
        return self._last_seen(text, codes) if now[0].status == "missing" else Scope()

    def _last_seen(self, text: str, codes: set[str]) -> Scope:
        """Code that was renamed or moved earlier, and of which this change has lost the trail."""
        key = ids.key_of(text)
        return Scope(
            Part.of(ids.join(file.old_path, name))
            for file in self._context.change.diff.files
            if codes and file.before and not file.opaque and language_of(file.old_path, file.before)
            for name, definition in fingerprints_of(file.old_path, file.before).items()
            if definition.code in codes or (key and name == key)
        )

    def _with_methods_apart(self, scope: Scope) -> Scope:
        """In Go, Rust and C++ a type's methods may be in the files beside it."""
        table, parts = self._context.after, set(scope)
        old_ids = {change.old_id for change in self._context.change.changes.symbols if change.old_id}
        for symbol in (table.get(name) for kind, name in scope if kind == "symbol"):
            if not symbol or symbol.kind != Kind.CLASS:
                continue
            folder = posixpath.dirname(symbol.path)
            paths = (file.path for file in table.graph.files_under(folder))
            names = old_ids.union(*(table.in_file(p) for p in paths if posixpath.dirname(p) == folder))
            homes = {ids.holder_of(name) for name in names if posixpath.dirname(ids.path_of(name)) == folder}
            parts |= {Part("methods", home) for home in homes - names if ids.key_of(home) == symbol.qualname}
        return Scope(parts)

    @functools.cached_property
    def _present(self) -> Locator:
        return Locator(self._context.root, self._context.after.graph, self._scratch)

    @functools.cached_property
    def _past(self) -> Locator:
        return Locator(self._context.root, self._context.before.graph, self._scratch)

    @functools.cached_property
    def _tracker(self) -> MoveTracker:
        return MoveTracker(self._present)


def _scope(places: list[Place]) -> Scope:
    return Scope(Part("file" if place.kind == "other" else place.kind, place.target) for place in places)
