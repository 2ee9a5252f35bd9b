"""What a report says of other repositories. A place starts with its repository's path."""

from collections.abc import Iterator
from shlex import quote
from typing import TYPE_CHECKING

from codeintel.changes.broken import BrokenElsewhere
from codeintel.model import ids
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views.document import Item, Row
from codeintel_cli.views.parts import Part
from codeintel_cli.views.rows import (
    MAX_COMMAND_LENGTH,
    PlacedSymbol,
    lesson_line,
    place,
    product_first,
    short,
)

if TYPE_CHECKING:
    from codeintel.features.impact.report import Impact
    from codeintel.repositories.results import OtherRepository


def row_in(other: "OtherRepository", site: PlacedSymbol, remark: str = "") -> Row:
    return Row(f"{other.path}/{place(site)}", short(site.id), remark)


def command_in(other: "OtherRepository", subject: str) -> Styled:
    """Runs its tests. One that is too long to show is replaced by a line that asks for it."""
    text = f"(cd {quote(other.path)} && {' && '.join(other.commands)})"
    asking = f"codeintel tests {subject} --with {quote(other.path)} --format shell | sh"
    return Styled(text if len(text) <= MAX_COMMAND_LENGTH else asking, "cyan")


def parts(report: "Impact", subject: str, is_long: bool) -> Iterator[Part]:
    others = {each.name: each for each in report.repositories}
    notes = [Styled(f"{each.path} {each.problem}", "yellow") for each in others.values() if each.problem]
    yield Part("Not searched", notes=notes, is_counted=False)
    broken = [each for each in report.broken if isinstance(each, BrokenElsewhere)]
    rows = [row_in(others[each.repository], each, each.reason) for each in product_first(broken)]
    yield Part("Broken elsewhere", "broken site", len(rows), rows, 1, 4, style="red")
    failing = {(each.repository, each.id) for each in broken}
    rows = [
        row_in(others[e.repository], e, f"{'uses' if e.is_direct else 'through'} {ids.short(e.via)}")
        for e in report.elsewhere
        if (e.repository, e.id) not in failing
    ]
    yield Part("Elsewhere", "outside dependent", len(rows), rows, int(not broken), 2)
    for other in others.values():
        rows = [row_in(other, each, each.reason) for each in product_first(other.may_fail)]
        shown = int(report.risk.level == "unknown" and not report.elsewhere)
        yield Part(
            f"May fail in {other.name}",
            "unchecked site",
            len(rows),
            rows,
            shown,
            int(not broken),
            is_told=True,
        )
        rows = [row_in(other, each, each.reason) for each in other.guarded]
        yield Part(f"Guarded in {other.name}", "guarded use", len(rows), rows, is_told=True)
        label, run = f"Tests in {other.name}", [command_in(other, subject)] * bool(other.commands)
        if is_long:
            yield Part(label, "test", len(other.tests), (row_in(other, e) for e in other.tests), notes=run)
        else:
            yield Part(
                f"{label} ({len(other.tests):,})", "", len(run), map(Item, run), 0, 1, is_counted=False
            )
        items = [Item(lesson_line(each.type, each.title, [each.id])) for each in other.lessons]
        yield Part(f"Lessons in {other.name}", "lesson", len(items), items, 0, 1, is_lessons=True)
