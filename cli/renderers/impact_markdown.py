"""`impact` for a pull request: the verdict and what needs action first, the rest folded."""

from collections.abc import Iterable, Iterator
from typing import Final

from codeintel.features.impact.report import Impact
from codeintel.model.wording import clip, count
from codeintel_cli.renderers.ci.markdown import Block, Table, bullets, code, document, text
from codeintel_cli.renderers.diagrams import Arrow, Box, Diagram, as_mermaid
from codeintel_cli.renderers.lessons_markdown import cells, withheld
from codeintel_cli.renderers.rows import Row, doubt_rows, short, user_row

_ROWS: Final = 25
_DRAWN: Final = 12  # dependents; a larger graph is too small to read in a comment
_MAX_LABEL: Final = 48


def render(report: Impact, *, screenful: bool = True) -> str:
    return document(blocks(report, screenful))


def blocks(report: Impact, screenful: bool, changes: Iterable[Block] = ()) -> Iterator[Block]:
    """A diff's report puts its `changes` under what is broken."""
    for block in _blocks(report, changes):
        yield block._replace(shown=_ROWS) if screenful and isinstance(block, Table) else block


def sites(title: str, header: str, rows: Iterable[Row], total: int = 0, *, is_folded: bool = False) -> Table:
    spelt = [(code(where), code(what), text(remark)) for where, what, remark in rows]
    return Table(title, ("Where", "Symbol", header), spelt, total, is_folded=is_folded)


def _blocks(report: Impact, changes: Iterable[Block]) -> Iterator[Block]:
    summary, total = report.summary, report.total
    yield f"## Risk {report.risk.level}: changing {text(summary.subject)}"
    yield bullets(map(text, report.risk.reasons))
    broken = ((f"{row.path}:{row.line}", short(row.id), row.reason) for row in report.broken)
    yield sites("Broken", "Why", broken, total("broken"))
    yield from changes
    yield Table("Lessons", ("Lesson", "Why it is shown"), list(map(cells, report.lessons)), total("lessons"))
    yield withheld(summary.lessons_withheld)
    yield sites("Direct dependents", "How", (user_row(user, None) for user in report.direct), total("direct"))
    if not total("direct"):
        yield sites(
            "Imported", "How", (user_row(user, None) for user in report.importers), total("importers")
        )
    yield _graph(report)
    if len(summary.by_depth) > 1:
        packages = [(code(f"{p.path}/"), f"{p.count:,}", str(p.depth)) for p in report.packages]
        title = f"{count(sum(summary.by_depth), 'symbol')} affected outside tests, by package"
        yield Table(title, ("Package", "Symbols", "From depth"), packages, total("packages"), is_folded=True)
    tests = ((f"{test.path}:{test.line}", short(test.id), str(test.depth)) for test in report.tests)
    yield sites("Tests", "Depth", tests, total("tests"), is_folded=True)
    if total("targets") and not total("tests"):
        yield "No test has a known call chain to it."
    doubts = [
        (code(at), text(f"{what} {remark}")) for at, what, remark in doubt_rows(report.possible, report.gaps)
    ]
    yield Table("Not resolved", ("Where", "What"), doubts, total("possible") + total("gaps"), is_folded=True)
    if summary.goes_deeper:
        yield "_There are more dependents past this depth._"


def _graph(report: Impact) -> str:
    """The nearest dependents, each pointing at what it uses. Broken ones come first, and tests last."""
    broken, tests = ({row.id for row in rows} for rows in (report.broken, report.tests))
    drawn = sorted(report.affected, key=lambda row: (row.id not in broken, row.id in tests, row.depth))[
        :_DRAWN
    ]
    if not drawn:
        return ""
    targets = {target.id for target in report.targets}
    boxes = [
        Box(name, (clip(short(name), _MAX_LABEL), clip(name.partition("::")[0], _MAX_LABEL)), name in targets)
        for name in dict.fromkeys(name for row in drawn for name in (row.via, row.id))
    ]
    arrows = [
        Arrow(
            row.id,
            row.via,
            "fails" if row.id in broken else "uses",
            row.confidence != "exact",
            row.id in broken,
        )
        for row in drawn
    ]
    graph = as_mermaid(Diagram(boxes, arrows)).encode(errors="replace").decode()
    return f"```mermaid\n{graph}\n```"
