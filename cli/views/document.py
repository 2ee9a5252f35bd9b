"""The parts of a report. All their text is raw: each format escapes it by its own rules."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from codeintel_cli.console.terminal import Line, Styled

if TYPE_CHECKING:
    from codeintel_cli.views.diagram import Diagram

Level = Literal["error", "warning", "notice"]


class Layout(NamedTuple):
    """How much a view should say."""

    is_brief: bool = True  # False once a limit or a budget has chosen the rows
    is_page: bool = False  # Markdown, which has room for detail


class Verdict(NamedTuple):
    headline: str
    rest: str = ""
    style: str = "bold"
    reasons: Sequence[str] = ()


class Row(NamedTuple):
    place: str
    what: str | Styled  # a plain string is a name from the code
    remark: str = ""

    def line(self, width: int = 0) -> Line:
        """`width` is that of the column of places."""
        gap = " " * (max(width - len(self.place), 0) + 2)
        what = Styled(self.what, "code") if isinstance(self.what, str) else self.what
        return Styled(self.place, "cyan"), gap, what, Styled(self.remark and f"  {self.remark}", "dim")


class Item(NamedTuple):
    """An entry of a list, with the lines that go under it."""

    line: Line
    below: Sequence[Line] = ()


class Section(NamedTuple):
    title: str = ""
    detail: str = ""
    entries: Sequence[Row | Item] = ()
    reasons: Sequence[str] = ()  # above the entries, as is the quote
    quote: str = ""
    notes: Sequence[Line] = ()  # below the entries
    style: str = "bold"
    is_folded: bool = False  # on a page
    continues: bool = False  # it has no title, and stands under that of the section before

    @property
    def label(self) -> str:
        return f"{self.title} ({self.detail})" if self.detail else self.title

    def lines(self) -> Iterator[Line]:
        for entry in self.entries:
            yield from [entry.line()] if isinstance(entry, Row) else [entry.line, *entry.below]
        yield from self.notes


class Digest(NamedTuple):
    """Sections with no line for a heading: each title, with its detail, stands beside the first entry."""

    sections: Sequence[Section]
    folded_as: str = ""  # on a page, the words that it is folded under


class Grid(NamedTuple):
    """Figures to compare: the cells for each label. The first row names the columns."""

    rows: dict[str, list[Styled]]


class Drawing(NamedTuple):
    """Boxes and arrows. Only Markdown, DOT and Mermaid print it, so it is made when they ask."""

    make: Callable[[], "Diagram"]


class Annotation(NamedTuple):
    """A remark on a line of code, for the formats that CI services read."""

    level: Level
    rule: str
    path: str
    line: int
    title: str
    message: tuple[str, ...]  # its lines
    subject: str  # with the rule and path, what it is known by from one run to the next


class Annotations(NamedTuple):
    each: Iterable[Annotation]  # lazy, since most formats pass them by


# A bare `Line` is a note, and an empty one a gap.
Document = Iterator[Verdict | Section | Digest | Grid | Drawing | Annotations | Line]


Result = TypeVar("Result")
View = Callable[[Result, Layout], Document]
