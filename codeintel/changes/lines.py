"""Which lines of a file differ."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import Final

from codeintel.changes.results import Lines

_MAX_COMPARED_LINES: Final = 20_000  # difflib is quadratic at worst; a longer stretch counts as one hunk


def changed_lines(before: bytes, after: bytes) -> tuple[Lines, Lines]:
    """The hunks on each side. Where a side has no lines in a hunk, it gets the line before."""
    old, new = before.splitlines(), after.splitlines()
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) + len(new) > _MAX_COMPARED_LINES:
        hunks = [(0, len(old), 0, len(new))]
    else:
        hunks = [code[1:] for code in SequenceMatcher(None, old, new).get_opcodes() if code[0] != "equal"]

    def span(start: int, end: int) -> tuple[int, int]:
        return max(head + min(start + 1, end), 1), max(head + end, 1)

    return [span(*hunk[:2]) for hunk in hunks], [span(*hunk[2:]) for hunk in hunks]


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
