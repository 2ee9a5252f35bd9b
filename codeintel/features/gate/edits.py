"""Digests of what a change does to a piece of code. Comments, layout and line numbers play no part."""

import functools
import hashlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.diffs import FileChange
from codeintel.changes.lines import hunks_between
from codeintel.changes.results import ANY_NAME, SymbolChange
from codeintel.changes.text import says_the_same
from codeintel.features.gate.results import Edit
from codeintel.features.gate.scopes import Part, Scope
from codeintel.languages import is_document
from codeintel.model import ids
from codeintel_graphstore.model import Kind
from codeintel_knowledge.sources import EVENTS

if TYPE_CHECKING:
    from codeintel.indexing.outline import Outline, Outlined

_CONTEXT: Final = 3  # the tokens or lines before a hunk that say where it is
_DIGEST_LENGTH: Final = 32
_DEFINED_HERE: Final = "defined here"


class Edited(NamedTuple):
    """A definition, or a whole file if its definitions are not known."""

    name: str
    old_name: str
    line: int
    what: str  # in words: "changed", "was deleted"
    is_certain: bool = True

    @classmethod
    def of(cls, change: SymbolChange, what: str) -> "Edited":
        return cls(change.id, change.old_id or change.id, change.first_changed_line, what)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:_DIGEST_LENGTH]


def pseudo_edit(*parts: object) -> Edit:
    """For approving something that is no edit of code."""
    return Edit(digest("before", *parts), digest("after", *parts), digest("patch", *parts))


class Edits:
    def __init__(self, change: AnalysedDiff) -> None:
        self._changes = change.changes
        self._new = {file.path: file for file in change.diff.files}
        self._old = {file.old_path: file for file in change.diff.files}
        whole = (file for file in change.changes.files if file.unanalysed or is_document(file.path))
        self._obscure = {path for file in whole for path in (file.path, file.old_path)}
        self.definitions = functools.cache(self._read_definitions)
        self._origins = functools.cache(_origins)

    def within(self, before: Scope, after: Scope) -> Iterator[Edited]:
        """All that changes of the code that was in `before` or is in `after`."""
        for file in self._changes.files:
            if file.status == "added" and file.path.startswith(f"{EVENTS}/"):
                continue  # or a rule on every file would ask for an approval of each approval
            if file.path in self._obscure and (before.touches(file.old_path) or after.touches(file.path)):
                is_whole = before.covers(file.old_path) or after.covers(file.path)
                what = "changed" if file.status == "modified" else f"was {file.status}"
                what += "" if is_whole else f", and guarded code may have: {file.unanalysed}"
                yield Edited(file.path, file.old_path, file.first_changed_line, what, is_whole)
        resources = (c for c in self._changes.symbols if ids.is_resource(c.id) and not c.is_respelled)
        yield from (_edited(c) for c in resources if before.covers(c.old_id) or after.covers(c.id))
        symbols = [change for change in self._changes.symbols if not ids.is_resource(change.id)]
        symbols = [change for change in symbols if change.path not in self._obscure]
        inline = self._inline_fields(
            {p for c in symbols for p in (c.path, ids.path_of(c.old_id or c.id))}, before, after
        )
        symbols = [
            change for change in symbols if not {change.id, change.old_id or change.id} <= inline.keys()
        ]
        yield from (_edited(c) for c in symbols if before.covers(c.old_id) or after.covers(c.id))
        for name, line in inline.items():
            holder = ids.holder_of(name)
            is_named = any(scope.covers(name) and not scope.covers(holder) for scope in (before, after))
            if is_named and self._words(name, is_old=True) != self._words(name, is_old=False):
                yield Edited(name, name, line, "changed")
        changed = {change.id for change in symbols} | inline.keys()
        rebinding = {change.path for change in symbols if change.rebound or change.change != "changed"}
        for path in sorted(filter(after.touches, rebinding)):
            yield from self._rebound(path, lambda name: after.covers(name) and name not in changed)

    def is_real(self, edited: Edited) -> bool:
        """Whether it is known to be more than a matter of comments and white space."""
        if not edited.is_certain or edited.name not in self._obscure:
            return edited.is_certain
        file = self._new[edited.name]
        return not says_the_same(file.path, file.before, file.after)

    def of(self, edited: Edited, *purpose: object) -> Edit:
        """An approval for one `purpose` serves no other."""

        def edit(is_loose: bool) -> Edit:
            old = self._words(edited.old_name, is_old=True, is_loose=is_loose)
            new = self._words(edited.name, is_old=False, is_loose=is_loose)
            return Edit(
                digest(purpose, edited.old_name, old),
                digest(purpose, edited.name, new),
                digest(purpose, edited.old_name, edited.name, old is None, new is None, *_patch(old, new)),
            )

        return edit(False)._replace(loose=edit(True))

    def to(self, name: str, *purpose: object) -> list[Edit]:
        """Binds an approval to its purpose, and to whatever the change does to this id or path."""
        scope = Scope([Part.of(name)])
        own = [edited for edited in self.within(Scope(), scope) if edited.name in (name, ids.path_of(name))]
        return [pseudo_edit(*purpose), *(self.of(edited, *purpose) for edited in own)]

    def _inline_fields(self, paths: set[str], *scopes: Scope) -> dict[str, int]:
        """With their lines. An edit of one is also an edit of the code around it, and is approved as that."""
        found: dict[str, int] = {}
        for path in sorted(paths - self._obscure):
            if any(scope.touches(path) for scope in scopes):
                sides = [self.definitions(path, is_old) for is_old in (True, False)]
                for name, outlined in (sides[0] | sides[1]).items():
                    if all(side[name].is_inline for side in sides if name in side):
                        found[name] = outlined.definition.line
        return found

    def _rebound(self, path: str, is_wanted: Callable[[str], bool]) -> Iterator[Edited]:
        """Definitions that read as they did, but in which a name now stands for something else."""
        for name, outlined in self.definitions(path, False).items():
            is_kept = is_wanted(name) and name in self.definitions(path, True)
            if is_kept and self._words(name, is_old=True) != self._words(name, is_old=False):
                yield Edited(
                    name, name, outlined.definition.line, "uses a name that now means something else"
                )

    def _words(self, name: str, *, is_old: bool, is_loose: bool = False) -> list[bytes] | None:
        path = ids.path_of(name)
        if ids.is_resource(name):  # it has no tokens, so the file that declares it stands in
            change = next(c for c in self._changes.symbols if name in (c.id, c.old_id))
            fate = b"" if is_old else change.change.encode()
            return [fate, *(self._content(change.path, is_old) or b"").split()]
        if path in self._obscure:
            content = self._content(path, is_old)
            return None if content is None else content.replace(b"\r\n", b"\n").split(b"\n")
        outlined = self.definitions(path, is_old).get(name)
        other = self.definitions(path, not is_old).get(name) if outlined and outlined.is_inline else None
        if outlined is None or (other and not other.is_inline):  # its declaration is added or deleted
            return None
        fields = [inner.name.encode() for inner in outlined.inner if inner.kind == Kind.FIELD]
        tokens = outlined.loose_tokens if is_loose else [*outlined.conditions(), *outlined.own_tokens]
        return [*tokens, *fields, *self._bindings(outlined)]

    def _bindings(self, outlined: "Outlined") -> list[bytes]:
        """Where the file gets each name that a definition uses."""
        from codeintel.languages.tokens import is_shape

        tokens = [token for token in outlined.own_tokens if not is_shape(token)]
        used = {word.decode(errors="replace") for mark, word in pairwise([b"", *tokens]) if mark != b"."}
        used -= {parameter[0] for parameter in outlined.definition.parameters}
        origins = self._origins(outlined.file)
        names = (used | {ANY_NAME, outlined.name}) & origins.keys()
        own = {(outlined.name, _DEFINED_HERE)}
        return sorted(ascii(p).encode() for p in {(n, each) for n in names for each in origins[n]} - own)

    def _content(self, path: str, is_old: bool) -> bytes | None:
        file: FileChange | None = (self._old if is_old else self._new).get(path)
        return None if file is None else file.before if is_old else file.after

    def _read_definitions(self, path: str, is_old: bool) -> dict[str, "Outlined"]:
        from codeintel.indexing.outline import outline

        if (content := self._content(path, is_old)) is None:
            return {}
        found = outline(path, content)
        return {ids.join(path, each.key): each for each in found}


def _origins(file: "Outline") -> dict[str, set[Hashable]]:
    from codeintel.changes.comparable import imported_names, is_name

    origins: dict[str, set[Hashable]] = {}
    for name, digests in imported_names(file.facts).items():
        origins.setdefault(name if is_name(name) else ANY_NAME, set()).update(digests)
    for outlined in file.definitions[0].inner:
        origins.setdefault(outlined.qualname, set()).add(_DEFINED_HERE)
    return origins


def _edited(change: SymbolChange) -> Edited:
    what = "changed" if change.change == "changed" else f"was {change.change}"
    if change.change in ("renamed", "moved"):
        what += f" from {change.old_id or change.id}"
    return Edited.of(change, what)


def _patch(old: Sequence[bytes] | None, new: Sequence[bytes] | None) -> Iterator[object]:
    """Each hunk, placed by what precedes it. With the old side, that determines the new one."""
    old, new = list(old or ()), list(new or ())
    for start, end, new_start, new_end in hunks_between(old, new):
        first = max(start - _CONTEXT, 0)
        site = old[first:end]
        lookalikes = sum(old[at] == site[0] and old[at : at + len(site)] == site for at in range(first))
        yield site, start - first, lookalikes, new[new_start:new_end]
