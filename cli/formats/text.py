"""A document as lines, for a terminal or an agent."""

from collections.abc import Iterator
from typing import Final

from codeintel_cli.console.terminal import Line, Styled, pieces
from codeintel_cli.views.document import Annotations, Document, Drawing, Grid, Item, Row, Section, Verdict

_MAX_COLUMN: Final = 56  # one long path should not push every row off the screen
_CELL: Final = 11
_QUOTED_LINES: Final = 6


def lines(document: Document) -> Iterator[Line]:
    for part in document:
        if isinstance(part, Verdict):
            yield Styled(part.headline, part.style), part.rest
            yield from (f"  - {reason}" for reason in part.reasons)
        elif isinstance(part, Section):
            yield from _section(part)
        elif isinstance(part, Grid):
            width = max(map(len, part.rows)) + 2
            yield ""
            for label, cells in part.rows.items():
                yield [label.ljust(width), *(Styled(cell.text.rjust(_CELL), cell.style) for cell in cells)]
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
            yield _indented(entry.line, 2 if section.title else 0)
            yield from (_indented(line, 4) if line else "" for line in entry.below)
        else:
            place, what, remark = entry
            gap = " " * (max(width - len(place), 0) + 2)
            yield "  ", Styled(place, "cyan"), gap, what, Styled(f"  {remark}" if remark else "", "dim")
    yield from (_indented(note, 2) for note in section.notes)


def _indented(line: Line, spaces: int) -> Line:
    return [Styled(" " * spaces), *pieces(line)]
