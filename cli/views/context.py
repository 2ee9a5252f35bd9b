"""`context`: source with its callers and tests, or a file's outline."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Final

from codeintel.languages import is_test_path
from codeintel.lessons.results import FoundLesson, RelevantLesson
from codeintel.model import ids
from codeintel.model.wording import clip, count
from codeintel_cli.console.terminal import Line, Styled, pieces
from codeintel_cli.views.document import Document, Item, Layout, Row, Section, Verdict
from codeintel_cli.views.found import found_item, quotes_explained
from codeintel_cli.views.rows import (
    MAX_QUOTE,
    lesson_line,
    not_shown,
    place,
    quoting,
    row,
    short,
)

if TYPE_CHECKING:
    from codeintel.features.context.results import Context, Excerpt, Use

_ROW_LINES: Final = 2  # a match with no more source than this is one row
_LABELS: Final = {"callers": "Callers", "callees": "Calls", "tests": "Nearest tests"}
# A missing list must not be read as "nothing uses it" or "nothing tests it".
_NONE: Final = {
    "callers": "No known caller outside tests; `impact` looks for other uses.",
    "tests": "No test is close to it; `tests` finds all that may reach it.",
}


def context(result: Context, _: Layout) -> Document:
    yield _verdict(result)
    if lessons := [each for each in result.lessons if not _is_in_source(each, result.symbols)]:
        yield Section("Lessons", entries=[*map(_lesson, lessons)], notes=[*quotes_explained(lessons)])
    hidden = Counter(result.omitted)
    if result.mode == "outline":
        yield from _outline(result.symbols)
    else:
        others = [each for each in result.symbols[1:] if result.mode == "words" and _is_row(each)]
        for symbol in (each for each in result.symbols if each not in others):
            yield from _in_detail(symbol)
            hidden.update(symbol.omitted)
            for name, words in _NONE.items() if result.mode == "target" else ():
                if not (getattr(symbol, name) or name in symbol.omitted or is_test_path(symbol.path)):
                    yield Styled(words, "dim")
        if others:
            yield Section("Other matches", notes=[*map(_match, others)])
    yield from not_shown({name[:-1]: number for name, number in hidden.items()}, "Raise --budget.")


def _verdict(result: Context) -> Verdict:
    total = len(result.symbols) + result.omitted.get("symbols", 0)
    if result.mode == "outline":
        return Verdict(count(total, "definition"), f" in {result.text}")
    if result.mode == "target":
        return Verdict("Context", f" of {result.text}")
    if not total:
        return Verdict("No match", f" for {result.text}")
    best = f"Best {len(result.symbols)} of " * (total > len(result.symbols))
    return Verdict(best + count(total, "match", "matches"), f" for {result.text}")


def _lesson(lesson: RelevantLesson) -> Item:
    if isinstance(lesson, FoundLesson):
        return found_item(lesson, is_long=False)
    headline = lesson_line(lesson.type, lesson.title, [lesson.id, lesson.why, *lesson.caveats])
    return Item(headline, [lesson.body] * bool(lesson.body and lesson.direct))


def _is_in_source(lesson: RelevantLesson, symbols: list[Excerpt]) -> bool:
    """Whether it is a comment that the answer shows in its place."""
    shown = (
        span for each in symbols if each.path == lesson.path and not _is_row(each) for span in each.ranges
    )
    is_comment = isinstance(lesson, FoundLesson) and not lesson.date
    return is_comment and any(first <= lesson.line <= last for first, last in shown)


def _is_row(symbol: Excerpt) -> bool:
    return not (symbol.callers or symbol.tests) and symbol.source.count("\n") < _ROW_LINES


def _in_detail(symbol: Excerpt) -> Iterator[Line]:
    numbers = [number for first, last in symbol.ranges for number in range(first, last + 1)]
    span = f"-{symbol.end_line}" * (symbol.end_line > symbol.line)
    yield ""
    yield Styled(place(symbol) + span, "cyan"), "  ", Styled(short(symbol.id), "bold")
    for before, number, line in zip([0, *numbers], numbers, symbol.source.split("\n"), strict=False):
        if before and number > before + 1 and symbol.kind not in ("class", "module"):
            yield Styled("...", "dim")
        yield Styled(str(number), "dim"), f" {line}".rstrip()
    for name, label in _LABELS.items():
        if uses := getattr(symbol, name):
            yield Styled(f"{label} ({len(uses) + symbol.omitted.get(name, 0):,})", "bold")
            quoted = (quoting(row(use, use.remark), use.source) for use in uses)
            rows = quoted if name == "callers" else _by_file(uses)
            yield from ([Styled("  "), *pieces(each.line())] for each in rows)


def _by_file(uses: list[Use]) -> Iterator[Row]:
    """A path is most of a row, so it is said once."""
    for path in dict.fromkeys(use.path for use in uses):
        first, *others = (use for use in uses if use.path == path)
        more = (
            f"{use.line} {short(use.id)}" + f" ({use.remark})" * (use.remark not in ("", first.remark))
            for use in others
        )
        yield row(first, "; ".join(filter(None, (first.remark, "also " * bool(others) + ", ".join(more)))))


def _match(symbol: Excerpt) -> Line:
    """At its last line, which is the one that matches if its name does not."""
    line = symbol.ranges[-1][1] if symbol.ranges else symbol.line
    quote = symbol.source.rpartition("\n")[2].strip()
    return quoting(Row(f"{symbol.path}:{line}", short(symbol.id)), quote).line()


def _outline(symbols: list[Excerpt]) -> Iterator[Line]:
    for path, own in groupby(symbols, lambda each: each.path):
        yield from ("", Styled(path, "cyan"))
        for symbol in own:
            heading = re.sub(r"(?<=\() |,? (?=\))", "", " ".join(symbol.source.split()))
            heading = symbol.id if ids.is_resource(symbol.id) else heading or short(symbol.id)
            span = str(symbol.line) + f"-{symbol.end_line}" * (symbol.end_line > symbol.line)
            indent = "  " * ids.key_of(symbol.id).count(".")
            yield indent, Styled(span, "dim"), f" {clip(heading, MAX_QUOTE)}"
