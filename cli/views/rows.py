"""The rows and notes that several views share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Final, Protocol, TypeVar

from codeintel.analysis.namesakes import PossibleUse, describe_unresolved
from codeintel.languages import is_document, is_test_path
from codeintel.model import ids
from codeintel.model.wording import clip, count, some
from codeintel_cli.console.terminal import Line, Styled
from codeintel_cli.views.document import Document, Item, Row

if TYPE_CHECKING:
    from codeintel.analysis.implicit.reporting import ReportedUse
    from codeintel.analysis.mentions import TextMention
    from codeintel.analysis.neighbours import Neighbour

MAX_EXTRA_SITES: Final = 4
MAX_QUOTE: Final = 120  # characters
MAX_COMMAND_LENGTH: Final = 200  # of one that runs tests; a longer one is asked for, and not shown


class Placed(Protocol):
    @property
    def path(self) -> str: ...
    @property
    def line(self) -> int: ...


class PlacedSymbol(Placed, Protocol):
    @property
    def id(self) -> str: ...


_Row = TypeVar("_Row", bound=Placed)


def place(found: Placed) -> str:
    return f"{found.path}:{found.line}"


def product_first(rows: Iterable[_Row]) -> list[_Row]:
    return sorted(rows, key=lambda each: is_test_path(each.path))


def short(symbol_id: str) -> str:
    """An id without its path, for a row that shows the path already."""
    if ids.is_resource(symbol_id):
        return symbol_id
    return ids.key_of(symbol_id) or ("(whole file)" if is_document(symbol_id) else "(top level)")


def row(symbol: PlacedSymbol, remark: str = "") -> Row:
    return Row(place(symbol), short(symbol.id), remark)


def row_of_test(test: PlacedSymbol, remark: str) -> Row:
    return Row(place(test), ids.key_of(test.id) or "(whole file)", remark)


def lesson_line(type: str, title: str, notes: Iterable[str | None]) -> Line:
    return Styled(f"[{type}]", "yellow"), f" {title}", Styled(f"  {'; '.join(filter(None, notes))}", "dim")


def quoting(row: Row, source: str) -> Row:
    """With the line of source that it stands for."""
    quote = source and f"| {clip(source, MAX_QUOTE)}"
    return row._replace(remark="  ".join(filter(None, (row.remark, quote))))


def user_row(user: Neighbour, target: str | None) -> Row:
    """`target` is the id that goes without saying, if there is just one."""
    first = user.sites[0]
    obvious = first.target == target
    action = "" if obvious and first.kind == "calls" else first.verb
    return site_row(user, short(user.id), action if obvious else f"{action} {ids.short(first.target)}")


def site_row(neighbour: Neighbour, label: str, action: str) -> Row:
    first, *others = neighbour.sites
    remarks = [action, "likely" if all(site.confidence == "likely" for site in neighbour.sites) else ""]
    if places := [str(site.line) if site.path == first.path else place(site) for site in others]:
        remarks.append(f"also at {some(places, MAX_EXTRA_SITES)}")
    return Row(place(first), label, "; ".join(filter(None, remarks)))


def implicit_use_row(use: PossibleUse | ReportedUse) -> Row:
    if isinstance(use, PossibleUse):
        return row(use, describe_unresolved(use.name))
    return Row(place(use), Styled(use.message))


def mention_row(mention: TextMention) -> Row:
    return Row(place(mention), Styled(mention.text))


def line_item(line: int, message: str) -> Item:
    """A finding in a command or a statement, which has no path."""
    return Item((Styled(f"line {line}", "cyan"), f"  {message}"))


def not_shown(
    omitted: Mapping[str, int], remedy: str = "Raise --limit, or use --format json.", *, gap: bool = True
) -> Document:
    """`omitted` has a count for each noun."""
    if parts := [count(number, noun) for noun, number in omitted.items() if number]:
        yield from [""] * gap
        yield Styled(f"Not shown: {', '.join(parts)}. {remedy}", "dim")
