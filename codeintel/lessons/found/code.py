"""Finding a past commit's lines in today's code, however they were moved, indented or wrapped since."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import accumulate, islice
from typing import Final, NamedTuple

# Comments, imports and the prose of docstrings. It is rough, but treats every version of a line alike.
_NOT_CODE: Final = re.compile(
    rb"(?m)^[ \t]*+(?:#(?![a-z]+\b|\[)|//|/\*|\*(?!\S)|\*/|\"\"\"|(?:import|use|using|#include) (?!\()"
    rb"|from \S+ import|(?:[\w`',-]++ ){6}[\w`',. -]*+\r?$).*| (?:#|//) .*"
    rb'|^\t"[\w./-]++"\r?$'  # one of Go's imports
)
_QUOTES: Final = bytes.maketrans(b"'", b'"')
_LAYOUT: Final = b" \t\r,;\xef\xbb\xbf"  # with the bytes of a byte-order mark
_SLACK: Final = 240  # characters by which a line may have drifted from its neighbours
_PIVOTS: Final = 3  # lines of a hunk that are looked for, the longest first
_TRIES: Final = 40  # places at which each of them is tried
# In characters. Less than this could be anybody's code.
TELLING: Final = 24


class Hunk(NamedTuple):
    """Squeezed lines: those that a commit removed and added at one place, and their neighbours."""

    above: list[bytes]
    removed: list[bytes]
    added: list[bytes]
    below: list[bytes]

    @property
    def own(self) -> set[bytes]:
        """The added lines that are new, and not only indented or put in another order."""
        return set(self.added).difference(self.removed)

    def framed(self, lines: list[bytes], width: int = 1) -> bytes:
        return b"".join([*self.above[-width:], *lines, *self.below[:width]])

    def keys(self) -> set[int]:
        """By which it is found in a file of another name."""
        around = nlargest(2, self.above + self.below, key=len)
        runs = nlargest(2, _short_runs([*self.above, *self.added, *self.below]), key=len)
        own = nlargest(_PIVOTS, sorted(self.own), key=len)  # sorted, so that ties fall alike in every process
        return _hashed([*own, *around, *runs])


class Match(NamedTuple):
    """Where a hunk is today."""

    start: int  # in the squeezed text, neighbours included
    end: int
    line: int
    kept: list[bytes]  # those of its own lines that are still there
    evidence: int  # characters in common


def squeeze(content: bytes) -> list[bytes]:
    """Each line, less what a formatter may change. One that holds no code is empty."""
    return _NOT_CODE.sub(b"", content).translate(_QUOTES, _LAYOUT).split(b"\n")


def keys_of(lines: list[bytes]) -> set[int]:
    return _hashed([*lines, *_short_runs(lines)])


def _short_runs(lines: list[bytes]) -> Iterator[bytes]:
    """Three lines may tell together what none does alone."""
    code = [line for line in lines if line]
    return (
        b"".join(run) for run in zip(code, code[1:], code[2:], strict=False) if max(map(len, run)) < TELLING
    )


def _hashed(lines: Iterable[bytes]) -> set[int]:
    return {zlib.crc32(line) for line in lines if len(line) >= TELLING}


def weight(lines: Iterable[bytes]) -> int:
    return sum(map(len, lines))


class Code:
    """A file as one squeezed text, in which a line that was wrapped since is still found whole."""

    def __init__(self, content: bytes) -> None:
        self.lines = squeeze(content)
        self.text = b"".join(self.lines)
        self._starts = [0, *accumulate(map(len, self.lines))]
        self.distinct = set(self.lines)
        self._edges = set(self._starts)

    def line_at(self, position: int) -> int:
        return min(bisect_right(self._starts, position), len(self.lines))

    def find(self, lines: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
        """Each place where this is one whole line, or several."""
        at = self.text.find(lines, max(start, 0), end) if lines else -1
        while at >= 0:
            if at in self._edges and at + len(lines) in self._edges:
                yield at
            at = self.text.find(lines, at + 1, end)

    def count(self, lines: bytes) -> int:
        return sum(1 for _ in self.find(lines))

    def match(self, hunk: Hunk) -> Match | None:
        """The place that has the most of it. None if what is left could be there by chance."""
        image, own = [*hunk.above, *hunk.added, *hunk.below], hunk.own
        offsets = [0, *accumulate(map(len, image))]
        added = range(len(hunk.above), len(hunk.above) + len(hunk.added))
        if own:
            longest = nlargest(_PIVOTS, (i for i in added if image[i] in own), key=lambda i: len(image[i]))
            pivots = [(image[index], offsets[index]) for index in longest]
        else:  # only its neighbours, side by side, show that something was taken out
            pivots = [(hunk.framed(hunk.added), offsets[max(added.start - 1, 0)])]
        best: dict[int, int] = {}
        evidence = drift = 0
        for origin in (at - offset for text, offset in pivots for at in islice(self.find(text), _TRIES)):
            found = {
                index: at
                for index, line in enumerate(image)
                if (at := self._nearest(line, origin + offsets[index])) is not None
            }
            common = weight(image[index] for index in found)
            # A look-alike a few lines off has the same neighbours, but not as close.
            away = sum(abs(at - origin - offsets[index]) for index, at in found.items())
            if (common, -away) > (evidence, -drift):
                best, evidence, drift = found, common, away
            if len(best) == len(image) and not drift:
                break
        kept = {index: at for index, at in best.items() if index in added and image[index] in own}
        around = weight(image[index] for index in best if index not in added)
        is_sure = len(best) == len(image) or around >= TELLING or evidence - around >= 2 * TELLING
        if not (best and is_sure and (kept or not own)):
            return None
        first = min(kept.values(), default=best.get(added.start, max(best.values())))
        end = max(at + len(image[index]) for index, at in best.items())
        return Match(min(best.values()), end, self.line_at(first), [image[i] for i in kept], evidence)

    def _nearest(self, line: bytes, expected: int) -> int | None:
        if expected >= 0 and self.text.startswith(line, expected) and expected + len(line) in self._edges:
            return expected
        slack = _SLACK if len(line) > 2 else 0  # a brace is near everything
        places = self.find(line, expected - slack, max(expected + len(line) + slack, 0))
        return min(places, key=lambda at: abs(at - expected), default=None)
