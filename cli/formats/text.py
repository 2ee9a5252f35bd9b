"""A document as lines, for a terminal or an agent."""

from collections.abc import Iterator
from typing import Final

from codeintel_cli.console.terminal import Line, Styled, pieces
from codeintel_cli.views.document import (
    Annotations,
    Digest,
    Document,
    Drawing,
    Grid,
    Item,
    Row,
    Section,
    Verdict,
)

_MAX_COLUMN: Final = 56  # one long path should not push every row off the screen
_QUOTED_LINES: Final = 6


def lines(document: Document) -> Iterator[Line]:
    for part in document:
        if isinstance(part, Verdict):
            yield Styled(part.headline, part.style), part.rest
            yield from (f"  - {reason}" for reason in part.reasons)
        elif isinstance(part, Section):
            yield from _section(part)
        elif isinstance(part, Digest):
            yield from _digest(part)
        elif isinstance(part, Grid):
            yield from _grid(part)
        elif not isinstance(part, Drawing | Annotations):
            yield part


def _section(section: Section) -> Iterator[Line]:
    if section.title:
        yield ""
        yield Styled(section.title, section.style), f": {section.detail}" if section.detail else ""
    yield from (f"  - {reason}" for reason in section.reasons)
    yield from (Styled(f"  > {line}", "dim") for line in section.quote.split("\n")[:_QUOTED_LINES] if line)
    widths = (len(entry.place) for entry in section.entries if isinstance(entry, Row))
    width = max((each for each in widths if each <= _MAX_COLUMN), default=0)
    for entry in section.entries:
        if isinstance(entry, Item):
            yield _indented(entry.line, 2 if section.title or section.continues else 0)
            yield from (_indented(line, 4) if line else "" for line in entry.below)
        else:
            yield _indented(entry.line(width), 2)
    yield from (_indented(note, 2) for note in section.notes)


def _digest(digest: Digest) -> Iterator[Line]:
    width = max((len(section.label) for section in digest.sections), default=0) + 2
    for section in digest.sections:
        for at, line in enumerate(section.lines()):
            yield [Styled(("" if at else section.label).ljust(width), section.style), *pieces(line)]


def _grid(grid: Grid) -> Iterator[Line]:
    first = max(map(len, grid.rows))
    widths = [max(len(cell.text) for cell in column) + 2 for column in zip(*grid.rows.values(), strict=True)]
    for label, cells in grid.rows.items():
        padded = (
            Styled(each.text.rjust(width), each.style) for each, width in zip(cells, widths, strict=True)
        )
        yield [label.ljust(first), *padded]


def _indented(line: Line, spaces: int) -> Line:
    return [Styled(" " * spaces), *pieces(line)]
