"""The diff as a reviewer reads it: numbered, and with the rest of each short function that it edits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from codeintel.analysis.secrets import may_hold_secrets
from codeintel.changes.diffs import FileChange
from codeintel.changes.inert import is_inert
from codeintel.changes.lines import hunks_between
from codeintel.changes.symbol_table import SymbolTable
from codeintel.features.review.excerpts import lines_in, shortened
from codeintel.features.review.results import DiffFile, Hunk, Role, SourceLine
from codeintel.languages import is_test_path
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Symbol
from codeintel_knowledge.sources import EVENTS

GUTTER: Final = 8  # characters that a line's number, mark and indent add to it
_CONTEXT: Final = 3  # lines
_WHOLE: Final = 60  # the longest function that is shown whole
_PIECE: Final = 900  # the characters after which a hunk is split
_MAX_LINES: Final = 50_000  # of both sides of one file
# Those that decide what is checked, though no code depends on them.
_STEERING: Final = r"(\.github/workflows|\.lessons)/|codeintel\.toml$"
_GENERATED: Final = (
    r"([.-]lock(\.json|\.yaml|file)?|(^|/)go\.sum|\.min\.(js|css)|\.(map|snap|svg|pot?|pb\.go))$"
)


class FileDiff:
    def __init__(self, file: FileChange, symbols: SymbolTable, is_cosmetic: bool) -> None:
        self.path = file.path
        self._symbols = [each for each in symbols.in_file(file.path).values() if each.qualname]
        self.role = _role(file.path, is_cosmetic)
        self._lines, note = _compared(file)
        marks = [line.mark for line in self._lines]
        self.file = DiffFile(file.path, file.old_path, file.status, marks.count("+"), marks.count("-"), note)

    def hunks(self, *, is_wide: bool) -> Iterator[Hunk]:
        """With `is_wide`, a short function is shown whole."""
        position = 0
        for run in _runs(self._shown(is_wide and self.role == "code")):
            for at, piece in enumerate(_pieces(self._lines[each] for each in run)):
                holder = next(filter(None, map(self._holder, _edited(piece))), None)
                yield Hunk(self.path, position, holder.qualname if holder else None, self.role, at > 0, piece)
                position += 1

    def _shown(self, is_wide: bool) -> list[int]:
        lines = self._lines
        changed = [at for at, line in enumerate(lines) if line.mark]
        shown = {
            near
            for at in changed
            for near in range(max(at - _CONTEXT, 0), min(at + _CONTEXT + 1, len(lines)))
        }
        if is_wide:
            places = {line.number: at for at, line in enumerate(lines)}
            for each in self._symbols:
                if each.kind in Kind.CALLABLE and each.end_line - each.start_line < _WHOLE:
                    body = range(places.get(each.start_line, 0), places.get(each.end_line, -1) + 1)
                    shown.update(body if any(lines[at].mark for at in body) else ())
        return sorted(shown)

    def _holder(self, line: int) -> Symbol | None:
        around = (each for each in self._symbols if each.start_line <= line <= each.end_line)
        return max(
            (each for each in around if each.kind != Kind.FIELD),
            key=lambda each: each.start_line,
            default=None,
        )


def _role(path: str, is_cosmetic: bool) -> Role:
    if re.match(_STEERING, path) and not path.startswith(EVENTS):
        return "code"
    if is_cosmetic or is_inert(path) or path.startswith(("doc/", "docs/")) or re.search(_GENERATED, path):
        return "other"
    return "test" if is_test_path(path) else "code"


def _compared(file: FileChange) -> tuple[list[SourceLine], str | None]:
    """Every line of both sides, or else why not."""
    if file.opaque:
        is_pointer = file.opaque in ("a submodule", "a symbolic link")
        stands_for = (file.after or b"").decode(errors="replace") if is_pointer else ""
        return [], file.opaque + (f", now at {shortened(stands_for)}" if stands_for else "")
    if may_hold_secrets(file.path) or may_hold_secrets(file.old_path):
        return [], "not shown, as such a file may hold secrets"
    old, new = lines_in(file.before or b""), lines_in(file.after or b"")
    if old is None or new is None:
        return [], "binary"
    if len(old) + len(new) > _MAX_LINES:
        return [], f"not shown, as it has over {_MAX_LINES:,} lines before and after"
    if old == new:
        is_same = (file.before or b"") == (file.after or b"")
        return [], None if is_same else "only its line endings or its encoding differ"
    lines: list[SourceLine] = []
    at = 0
    hunks = hunks_between(*([line.encode() for line in side] for side in (old, new)))
    for old_start, old_end, start, end in (*hunks, (0, 0, len(new), len(new))):
        lines += (SourceLine(n + 1, new[n]) for n in range(at, start))
        lines += (SourceLine(None, text, "-") for text in old[old_start:old_end])
        lines += (SourceLine(n + 1, new[n], "+") for n in range(start, end))
        at = end
    return lines, None


def _runs(places: Sequence[int]) -> Iterator[range]:
    start = 0
    for at, place in enumerate(places):
        # One line between two runs is shown, since the mark of a gap would take a line too.
        if at + 1 == len(places) or places[at + 1] > place + 2:
            yield range(places[start], place + 1)
            start = at + 1


def _pieces(lines: Iterable[SourceLine]) -> list[list[SourceLine]]:
    """Each has a changed line, so context stays with its edit."""
    pieces: list[list[SourceLine]] = [[]]
    size, is_edit = 0, False
    for line in lines:
        if line.mark and is_edit and size > _PIECE:
            pieces.append([])
            size = 0
        pieces[-1].append(SourceLine(line.number, shortened(line.text), line.mark))
        size, is_edit = size + len(pieces[-1][-1].text) + GUTTER, is_edit or bool(line.mark)
    return pieces


def _edited(lines: list[SourceLine]) -> Iterator[int]:
    """The number of each changed line; for a removed one, that of the line before."""
    number = 0
    for line in lines:
        number = line.number or number
        if line.mark:
            yield number
