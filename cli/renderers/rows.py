"""Rows and headings that the text reports share."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from codeintel.analysis.gaps import Gap
from codeintel.analysis.namesakes import PossibleUse
from codeintel.analysis.neighbours import Neighbour
from codeintel.model.wording import count, some
from codeintel_cli.terminal import Line, Styled

MAX_COLUMN: Final = 56  # one long path should not push every row off the screen
MAX_EXTRA_SITES: Final = 4

Row = tuple[str, str, str]  # a place, what is there, and a remark


def heading(title: str, detail: str = "") -> Iterator[Line]:
    yield ""
    yield Styled(title, "bold"), f": {detail}" if detail else ""


def table(rows: Iterable[Row]) -> Iterator[Line]:
    rows = list(rows)
    width = max((len(place) for place, _, _ in rows if len(place) <= MAX_COLUMN), default=0)
    for place, what, remark in rows:
        gap = " " * max(width - len(place), 0)
        yield "  ", Styled(place, "cyan"), f"{gap}  {what}", Styled(f"  {remark}" if remark else "", "dim")


def short(symbol_id: str) -> str:
    """An id without its path, for a row that shows the path already."""
    return symbol_id.partition("::")[2] or "(top level)"


def user_row(user: Neighbour, target: str | None) -> Row:
    """`target` is the id that goes without saying, if there is just one."""
    first = user.sites[0]
    obvious = first.target == target
    action = "" if obvious and first.kind == "calls" else first.kind
    return site_row(user, short(user.id), action if obvious else f"{action} {short(first.target)}")


def site_row(neighbour: Neighbour, label: str, action: str) -> Row:
    first, *others = neighbour.sites
    remarks = [action, "likely" if all(site.confidence == "likely" for site in neighbour.sites) else ""]
    if others:
        places = [
            str(site.line) if site.path == first.path else f"{site.path}:{site.line}" for site in others
        ]
        remarks.append(f"also at {some(places, MAX_EXTRA_SITES)}")
    return f"{first.path}:{first.line}", label, "; ".join(filter(None, remarks))


def doubt_rows(possible: Iterable[PossibleUse], gaps: Iterable[Gap]) -> list[Row]:
    return [
        (f"{use.path}:{use.line}", short(use.id), f".{use.name} on an unknown receiver") for use in possible
    ] + [(f"{gap.path}:{gap.line}", gap.message, "") for gap in gaps]


def left_out(
    omitted: Mapping[str, int], remedy: str = "Raise --limit, or use --format json."
) -> Iterator[Line]:
    if parts := [count(number, noun) for noun, number in omitted.items() if number]:
        yield ""
        yield Styled(f"Not shown: {', '.join(parts)}. {remedy}", "dim")
