"""`impact`: the verdict, and the parts that the reports on a target and on a diff share."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.analysis.risk import Risk
from codeintel.features.impact.report import Impact, Size, is_product
from codeintel.lessons.results import FoundLesson, RelevantLesson, is_undone
from codeintel.model import ids
from codeintel.model.wording import clip, count
from codeintel_cli.console.terminal import Line, Styled
from codeintel_cli.views import parts as layouts
from codeintel_cli.views.document import (
    Annotation,
    Annotations,
    Document,
    Drawing,
    Item,
    Layout,
    Row,
    Verdict,
)
from codeintel_cli.views.found import found_item, quotes_explained
from codeintel_cli.views.parts import Part
from codeintel_cli.views.rows import (
    implicit_use_row,
    lesson_line,
    product_first,
    row,
    row_of_test,
    user_row,
)

if TYPE_CHECKING:
    from codeintel.analysis.implicit.reporting import ReportedUse
    from codeintel.analysis.namesakes import PossibleUse
    from codeintel.analysis.neighbours import Neighbour
    from codeintel_cli.views.diagram import Diagram

QUICK_TESTS: Final = 10
MAX_BODY: Final = 200
RISK_COLOURS: Final = {
    "none": "green",
    "low": "green",
    "medium": "yellow",
    "high": "red",
    "unknown": "yellow",
}
# The implicit uses that have a part of their own.
MAY_FAIL: Final = "unchecked"
UNANALYSED: Final = "unanalysed"


class Asked(NamedTuple):
    """What the user asked for, besides the report itself."""

    subject: str = "--diff"  # the arguments that name the change, for the command that runs its tests
    size: Size | None = None  # of the long report; None for the short one


def impact(report: Impact, layout: Layout, asked: Asked) -> Document:
    yield Annotations(annotations(report))
    subject = report.summary.subject
    if (covered := report.total("targets")) > 1:
        subject += f", {covered:,} symbols in all"
    users = [user for user in report.direct if is_product(user)]
    is_untested = report.risk.level != "none" and not (report.first_tests or report.summary.goes_deeper)
    no_chain = [("none has a call chain to it; for any that may reach it, run ", _command(asked))]
    parts = chain(
        [
            Part("Handled by", "handler", report.total("handlers"), map(row, report.handlers), 1, 2),
            dependents(report, "Used by", users, report.summary.direct_outside_tests, least=1, most=4),
            Part("Tests", notes=no_chain * is_untested, is_counted=False),
        ],
        elsewhere(report, asked),
        tests_and_lessons(report, layout, asked),
        wider(report, layout, asked),
    )
    yield from laid_out(report, f": changing {subject}", parts, layout, asked)


def laid_out(report: Impact, rest: str, parts: Iterable[Part], layout: Layout, asked: Asked) -> Document:
    """The verdict, which ends with `rest`, and the parts."""
    risk, summary = report.risk, report.summary
    verdict = Verdict(f"Risk {risk.level.upper()} ({risk.score:.2f})", rest, RISK_COLOURS[risk.level])
    if not asked.size:
        yield verdict
        yield from layouts.short([why(risk), *parts], layout)
        return
    yield verdict._replace(reasons=risk.reasons)
    yield Drawing(lambda: _diagram(report))
    yield from layouts.long(parts, asked.size)
    if withheld := summary.lessons_withheld:
        yield Styled(f"{count(withheld, 'lesson')} withheld: `codeintel lessons list` has them all.", "dim")
    yield from quotes_explained(report.lessons)


def why(risk: Risk) -> Part:
    """The first line takes as many reasons as fit."""
    lines = list(risk.reasons)
    while len(lines) > 1 and len(joined := "; ".join(lines[:2])) <= layouts.WIDTH:
        lines[:2] = [joined]
    return Part("Why", "reason", len(lines), map(Item, lines), 1, 2, is_counted=False)


def dependents(
    report: Impact, label: str, users: "list[Neighbour]", total: int, least: int = 0, most: int = 0
) -> Part:
    target = report.targets[0].id if report.total("targets") == 1 else None
    in_tests = bool(users) and users[0].in_test_file
    noun, where = ("test dependent", "in test files") if in_tests else ("direct dependent", "outside tests")
    rows = (user_row(user, target) for user in users)
    return Part(label, noun, total, rows, least, most, where)


def elsewhere(report: Impact, asked: Asked) -> Iterator[Part]:
    if report.repositories:
        from codeintel_cli.views.elsewhere import parts

        yield from parts(report, asked.subject, bool(asked.size))


def tests_and_lessons(report: Impact, layout: Layout, asked: Asked) -> Iterator[Part]:
    first = report.first_tests
    run = _command(asked, f" --top {QUICK_TESTS} --format shell | sh")
    rows = (row_of_test(test, test.reason * bool(asked.size)) for test in first)
    yield Part("Test first", "", len(first), rows, 1, 3, notes=[run] * bool(first), is_counted=False)
    yield lessons(report, layout, asked)


def _command(asked: Asked, options: str = "") -> Styled:
    return Styled(f"codeintel tests {asked.subject}{options}", "cyan")


def lessons(report: Impact, layout: Layout, asked: Asked) -> Part:
    def item(lesson: RelevantLesson) -> Item:
        if isinstance(lesson, FoundLesson):
            return found_item(lesson, is_long=bool(asked.size))
        notes = [lesson.id, *[lesson.why] * bool(asked.size or not lesson.direct), *lesson.caveats]
        body = " ".join(lesson.body.split())
        if not (layout.is_page and asked.size):
            body = clip(body, MAX_BODY if asked.size or layout.is_page else layouts.WIDTH) * lesson.direct
        return Item(lesson_line(lesson.type, lesson.title, notes), [body] * bool(body))

    def is_warning(lesson: RelevantLesson) -> bool:
        return lesson.direct and lesson.type == "pitfall"

    others = [lesson for lesson in report.lessons_by_need() if not is_undone(lesson)]
    total = report.total("lessons") - len(report.lessons) + len(others)
    ordered = sorted(others, key=lambda lesson: not is_warning(lesson))
    return Part("Lessons", "lesson", total, map(item, ordered), 1, 3, is_lessons=True)


def wider(report: Impact, layout: Layout, asked: Asked) -> Iterator[Part]:
    """What could not be traced, how far the change reaches, and the lists that only the long report has."""
    summary = report.summary
    gaps = [use for use in report.gaps if use.kind not in (MAY_FAIL, UNANALYSED)]
    untraced: list[ReportedUse | PossibleUse] = [*gaps, *report.possible]
    shown = int(report.risk.level == "unknown")
    rows: Iterable[Row] = map(implicit_use_row, product_first(untraced))
    yield Part("Not traced", "untraced use", len(untraced), rows, shown, shown, is_told=True)
    yield _reach(report, asked)
    yield Part(
        "History", notes=[Styled(lack, "dim")] if (lack := summary.history_lacks) else (), is_counted=False
    )
    rows = (row(each, f"depth {each.depth}") for each in report.endpoints)
    yield Part("Endpoints", "endpoint", len(report.endpoints), rows, detail="that reach it", is_told=True)
    rows = [user_row(user, None) for user in report.direct if not (user.in_test_file or is_product(user))]
    yield Part("Exported by", "export list", len(rows), rows)
    in_tests = [user for user in report.direct if user.in_test_file]
    yield dependents(report, "Used in tests by", in_tests, summary.direct_in_tests)
    if not report.direct:
        rows = [user_row(user, None) for user in report.importers]
        yield Part("Imported by", "importer", len(rows), rows, 0, 2)
    if report.total("tests") > len(report.first_tests):
        files = count(summary.test_files, "file")
        detail = f"in {files}, nearest first; `codeintel tests` adds those that may reach it in other ways"
        tests = _nearest_tests(report, asked.size or layouts.LONG)
        yield Part("Tests with a call chain", "test", report.total("tests"), tests, detail=detail)
    if len(summary.by_depth) > 1 and not summary.is_most_of_repository:
        detail = "that hold the dependents outside tests"
        yield Part("Folders", "folder", len(vars(report)["packages"]), _folders(report), detail=detail)


def _nearest_tests(report: Impact, size: Size) -> Iterator[Row]:
    for test in vars(report)["tests"][: size.rows]:  # leaves the rest unmade
        yield row_of_test(test, f"depth {test.depth}")


def _folders(report: Impact) -> Iterator[Row]:
    for each in report.packages:
        nearest = f"from depth {each.depth}: {ids.short(each.nearest)}"
        yield Row(f"{each.path}/", Styled(f"{each.count:,}"), nearest)


def _reach(report: Impact, asked: Asked) -> Part:
    summary = report.summary
    counts = [
        f"{total:,} {where}" + f" ({direct:,} direct)" * bool(direct)
        for total, direct, where in (
            (summary.outside_tests, summary.direct_outside_tests, "outside tests"),
            (summary.in_tests, summary.direct_in_tests, "in test files"),
        )
        if total
    ]
    line = "most of the repository; " * summary.is_most_of_repository + " and ".join(counts)
    notes = []
    if summary.goes_deeper:
        notes.append("There are more dependents past this depth. Leave out --depth to see them.")
    if far := summary.lessons_unsearched:
        remedy = "raise `max_affected` under [lessons]"
        notes.append(f"Lessons on the {count(far, 'farthest symbol')} were not looked up; {remedy}.")
    if asked.size and (unresolved := summary.unresolved_in_radius):
        notes.append(f"Not followed: {count(unresolved, 'use')} of their names on unknown receivers.")
    lines: list[Line] = [line, *(Styled(note, "dim") for note in notes)]
    return Part("Dependents", notes=lines if counts else (), is_counted=False)


def _diagram(report: Impact) -> "Diagram":
    from codeintel_cli.views.impact_diagram import diagram

    return diagram(report)


def annotations(report: Impact, changed: dict[str, tuple[str, int]] | None = None) -> Iterator[Annotation]:
    """Imported only if a format reads them."""
    from codeintel_cli.views.impact_annotations import annotate

    yield from annotate(report, changed)
