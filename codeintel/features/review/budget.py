"""Fitting a brief into a budget, by taking rows from its lists in order of need."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, Final, NamedTuple

from codeintel.features.review.results import Hunk, Question, ReviewBrief
from codeintel.model.trimming import fits, largest_within

DEFAULT_BUDGET: Final = 6_000
_NAMED_FILES: Final = 3

# For each kind of row: the turn of its first, and the turns between one and the next.
_TURNS: Final = {
    "broken": (0, 1),
    "api": (0.3, 1.5),
    "schema_breaks": (0.3, 1.5),
    "direct questions": (0.6, 1.5),
    "reviews": (1.2, 6),
    "code diff": (1.5, 0.4),
    "untested": (2, 1.5),
    "may_fail": (2, 2),
    "tests": (2.2, 4),
    "not_updated": (2.4, 2.5),
    "reasons": (2.5, 4),
    "notes": (2.5, 1),
    "commits": (3, 8),
    "files": (4, 0.4),
    "other questions": (5, 3),
    "loose_ends": (6, 3),
    "test diff": (9, 1.5),
    "untraced": (9, 6),
    "other diff": (20, 3),
}
_LISTS: Final = tuple(dict.fromkeys(kind.split()[-1] for kind in _TURNS))


class _Row(NamedTuple):
    turn: float
    kind: str
    list: str
    place: int


def within(brief: ReviewBrief, tokens: int, render: Callable[[ReviewBrief], str]) -> ReviewBrief:
    """The most that `render` writes in so many tokens. The verdict, and what was left out, always stay."""

    def written(rows: list[_Row]) -> str:
        return render(_keeping(brief, rows))

    rows = sorted(_rows(brief))[: tokens // 2]  # no row is shorter than that
    if fits(written(rows), tokens):
        return _keeping(brief, rows)
    kept, full = largest_within(tokens, lambda size: rows[:size], range(len(rows) or 1), written), set()
    for row in rows[len(kept) :]:  # shorter rows of other kinds may fit where that one did not
        if row.kind in full or not fits(written([*kept, row]), tokens):
            full.add(row.kind)
        else:
            kept.append(row)
    return _keeping(brief, kept)


def changed_in(hunks: Iterable[Hunk]) -> Counter[str]:
    """How many changed lines they hold, by path."""
    return Counter(hunk.path for hunk in hunks for line in hunk.lines if line.mark)


def _rows(brief: ReviewBrief) -> Iterator[_Row]:
    taken: Counter[str] = Counter()
    for name in _LISTS:
        for place, row in enumerate(getattr(brief, name)):
            kind = _kind(name, row)
            first, step = _TURNS[kind]
            yield _Row(first + step * taken[kind], kind, name, place)
            taken[kind] += 1


def _kind(name: str, row: object) -> str:
    if isinstance(row, Question):
        return "direct questions" if row.is_direct else "other questions"
    return f"{row.role} diff" if isinstance(row, Hunk) else name


def _keeping(brief: ReviewBrief, rows: list[_Row]) -> ReviewBrief:
    places: dict[str, set[int]] = {name: set() for name in _LISTS}
    for row in rows:
        places[row.list].add(row.place)
    shown = changed_in(brief.diff[place] for place in places["diff"])
    places["files"].update(at for at, file in enumerate(brief.files) if file.path in shown)
    lists: dict[str, Any] = {
        name: [getattr(brief, name)[at] for at in sorted(places[name])] for name in _LISTS
    }
    omitted = {name: len(getattr(brief, name)) - len(lists[name]) for name in _LISTS}
    lacking = {file.path: file.added + file.removed - shown[file.path] for file in brief.files}
    omitted["changed_lines"] = sum(lacking.values())
    return replace(
        brief,
        **lists,
        omitted={name: number for name, number in omitted.items() if number},
        incomplete=[path for path, number in lacking.items() if number][:_NAMED_FILES],
    )
