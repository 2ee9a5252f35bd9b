"""Which lines of a file differ."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import Final

from codeintel.changes.results import Lines

_MAX_COMPARED_LINES: Final = 20_000  # difflib is quadratic at worst; a longer stretch counts as one hunk


def changed_lines(before: bytes, after: bytes) -> tuple[Lines, Lines]:
    """The hunks on each side. Where a side has no lines in a hunk, it gets the line before."""
    hunks = hunks_between(before.splitlines(), after.splitlines())

    def span(start: int, end: int) -> tuple[int, int]:
        return max(min(start + 1, end), 1), max(end, 1)

    return [span(*hunk[:2]) for hunk in hunks], [span(*hunk[2:]) for hunk in hunks]


def kept_lines(before: bytes, after: bytes) -> dict[int, int]:
    """The new number of each line that is still there, if perhaps re-indented."""
    old, new = ([line.strip() for line in side.splitlines()] for side in (before, after))
    kept: dict[int, int] = {}
    old_at = new_at = 0
    for old_start, old_end, _, new_end in (*hunks_between(old, new), (len(old), 0, 0, 0)):
        kept |= {line + 1: line + 1 + new_at - old_at for line in range(old_at, old_start)}
        old_at, new_at = old_end, new_end
    return kept


def hunks_between(old: list[bytes], new: list[bytes]) -> list[tuple[int, int, int, int]]:
    """Each as a slice of the old lines and one of the new."""
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) + len(new) > _MAX_COMPARED_LINES:
        return [(head, head + len(old), head, head + len(new))]
    codes = SequenceMatcher(None, old, new).get_opcodes()
    return [(head + a, head + b, head + c, head + d) for tag, a, b, c, d in codes if tag != "equal"]


def _alike(old: list[bytes], new: list[bytes]) -> int:
    """How many lines both start with."""
    differing = (at for at, (ours, theirs) in enumerate(zip(old, new, strict=False)) if ours != theirs)
    return next(differing, min(len(old), len(new)))


def within(hunks: Lines, first: int, last: int, holes: Iterable[tuple[int, int]] = ()) -> Lines:
    """The parts of the hunks that lie from `first` to `last`, and outside the sorted `holes`."""
    return [
        (max(start, low), min(end, high))
        for low, high in _around(first, last, holes)
        for start, end in hunks
        if start <= high and end >= low
    ]


def _around(first: int, last: int, holes: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for start, end in holes:
        if start > first:
            yield first, start - 1
        first = max(first, end + 1)
    if first <= last:
        yield first, last
