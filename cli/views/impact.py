"""`impact`: the verdict, then the nearest of everything."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from codeintel.features.impact.listing import tests_by_file
from codeintel.features.impact.report import Impact
from codeintel.features.impact.trimming import shortened
from codeintel.model import ids
from codeintel.model.wording import clip, count
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views.document import (
    Annotation,
    Annotations,
    Document,
    Drawing,
    Item,
    Layout,
    Row,
    Section,
    Verdict,
)
from codeintel_cli.views.rows import implicit_use_rows, not_shown, row, short, user_row

if TYPE_CHECKING:
    from codeintel_cli.views.diagram import Diagram

SCREENFUL: Final = {
    "broken": 10,
    "direct": 8,
    "handlers": 5,
    "endpoints": 5,
    "importers": 8,
    "packages": 5,
    "possible": 3,
    "gaps": 3,
}
PAGEFUL: Final = 25  # rows of each list
TEST_FILES: Final = 4
LESSONS: Final = 4
DEPTHS: Final = 4
MAX_BODY: Final = 200
DRAWN: Final = 12  # dependents; a larger graph is too small to read in a comment
MAX_LABEL: Final = 48
RISK_COLOURS: Final = {
    "none": "green",
    "low": "green",
    "medium": "yellow",
    "high": "red",
    "unknown": "yellow",
}
_NOUNS: Final = {
    "broken": "broken site",
    "direct": "direct dependent",
    "handlers": "handler",
    "endpoints": "endpoint",
    "mentions": "mention",
    "packages": "package",
    "possible": "possible use",
    "gaps": "implicit use",
    "lessons": "lesson",
    "changes": "changed symbol",
    "files": "file",
    "updated": "updated use",
    "co_changes": "usual partner",
}


def impact(report: Impact, layout: Layout) -> Document:
    yield Annotations(annotations(report))
    yield from sections(report, layout)


def sections(
    whole: Impact, layout: Layout, changes: Iterable[Section] = (), follow_ups: Iterable[Section] = ()
) -> Document:
    """A diff's report puts its `changes` under the verdict, and its `follow_ups` under the dependents."""
    report = _cut(whole, layout)
    yield _verdict(report)
    yield from changes
    if total := report.total("broken"):
        yield Section("Broken", count(total, "site"), [row(each, each.reason) for each in report.broken])
    yield from lessons(report, layout)
    if rows := [row(each) for each in report.handlers]:
        yield Section("Handled by", entries=rows)
    yield from _direct(report)
    if total := report.total("endpoints"):
        rows = [row(each, f"depth {each.depth}") for each in report.endpoints]
        yield Section("Endpoints that reach it", f"{total:,}", rows, is_folded=True)
    yield Drawing(lambda: _diagram(whole))
    yield from follow_ups
    yield from _wider(report)
    tests, test_files = _tests(report, layout)
    if report.total("targets"):
        yield tests
    yield from _unresolved(report)
    yield from _last_notes(report, test_files)


def _cut(report: Impact, layout: Layout) -> Impact:
    """A lesson on the target itself is never cut to save space."""
    if layout.is_page and layout.is_brief:
        return shortened(report, dict.fromkeys([*SCREENFUL, "tests"], PAGEFUL))
    if layout.is_brief:
        return shortened(report, SCREENFUL).with_lessons(max(LESSONS, report.essential_lessons()))
    return report


def _verdict(report: Impact) -> Verdict:
    subject, risk = report.summary.subject, report.risk
    if (covered := report.total("targets")) > 1 and "changes" not in report.LISTS:
        subject += f", {covered:,} symbols in all"
    return Verdict(
        f"Risk {risk.level.upper()}", f": changing {subject}", RISK_COLOURS[risk.level], risk.reasons
    )


def lessons(report: Impact, layout: Layout) -> Document:
    items = []
    for lesson in report.lessons:
        notes = Styled(f"  {'; '.join([lesson.id, lesson.why, *lesson.caveats])}", "dim")
        body = " ".join(lesson.body.split())
        body = body if layout.is_page else clip(body, MAX_BODY) if lesson.direct else ""
        items.append(
            Item((Styled(f"[{lesson.type}]", "yellow"), f" {lesson.title}", notes), [body] * bool(body))
        )
    if items:
        yield Section("Lessons", entries=items)


def _direct(report: Impact) -> Document:
    if total := report.total("direct"):
        in_tests = f" ({number:,} in tests)" if (number := report.summary.direct_in_tests) else ""
        target = report.targets[0].id if report.total("targets") == 1 else None
        yield Section(
            "Direct dependents", f"{total:,}{in_tests}", [user_row(u, target) for u in report.direct]
        )
    elif total := report.total("importers"):
        yield Section(
            "Imported", f"in {count(total, 'place')}", [user_row(u, None) for u in report.importers]
        )


def _wider(report: Impact) -> Document:
    by_depth = report.summary.by_depth
    if len(by_depth) < 2:
        return
    steps = [f"{number:,} at depth {depth}" for depth, number in enumerate(by_depth[:DEPTHS], 1)]
    steps += [f"{sum(by_depth[DEPTHS:]):,} deeper"] if by_depth[DEPTHS:] else []
    width = max((len(f"{package.count:,}") for package in report.packages), default=0)
    rows = [
        Row(
            f"{each.path}/",
            Styled(f"{each.count:>{width},}"),
            f"from depth {each.depth}: {ids.short(each.nearest).removeprefix(f'{each.path}/')}",
        )
        for each in report.packages
    ]
    title = "Radius so far" if report.summary.goes_deeper else "Whole radius"
    detail = f"{count(sum(by_depth), 'symbol')} outside tests ({', '.join(steps)})"
    yield Section(title, detail, rows, is_folded=True)


def _tests(report: Impact, layout: Layout) -> tuple[Section, int]:
    """The section, and the number of files in it. A page lists each test, and text the nearest of a file."""
    if not (total := report.total("tests")):
        within = " within this depth" if report.summary.goes_deeper else ""
        return Section("Tests", f"none has a known call chain to it{within}"), 0
    most = TEST_FILES if layout.is_brief else None
    shown = [(test, 1) for test in report.tests] if layout.is_page else tests_by_file(report, most)
    rows = [row(test, f"depth {test.depth}" + f"; {n - 1:,} more here" * (n > 1)) for test, n in shown]
    detail = f"{total:,} in {count(report.summary.test_files, 'file')}, nearest first"
    return Section("Tests", detail, rows, is_folded=True), len({test.path for test, _ in shown})


def _unresolved(report: Impact) -> Document:
    wider = report.summary.unresolved_in_radius
    parts = [count(total, _NOUNS[name]) for name in ("possible", "gaps") if (total := report.total(name))]
    parts += [f"{count(wider, 'use')} of affected names on unknown receivers, not followed"] if wider else []
    if parts:
        rows = implicit_use_rows(report.possible, report.gaps)
        yield Section("Not resolved", "; ".join(parts), rows, is_folded=bool(rows))


def _last_notes(report: Impact, test_files_shown: int) -> Document:
    summary = report.summary
    omitted = {noun: report.omitted.get(name, 0) for name, noun in _NOUNS.items()}
    omitted["test file"] = summary.test_files - test_files_shown
    if not report.total("direct"):
        omitted["import"] = report.omitted.get("importers", 0)
    remedies = ["--limit N shows more and --format json all."] if any(omitted.values()) else []
    if indirect := report.total("affected") - report.total("direct") if len(summary.by_depth) > 1 else 0:
        omitted["indirect dependent"] = indirect
        remedies = remedies or ["--format json lists them."]
    if summary.lessons_withheld:
        omitted["withheld lesson"] = summary.lessons_withheld
        remedies.append("`codeintel lessons list` has every lesson.")
    yield from not_shown(omitted, " ".join(remedies))
    if far := summary.lessons_unsearched:
        remedy = "raise `max_affected` under [lessons]"
        yield Styled(f"Lessons on the {count(far, 'farthest symbol')} were not looked up; {remedy}.", "dim")
    if summary.goes_deeper:
        yield Styled("There are more dependents past this depth. Leave out --depth to see them.", "dim")


def _diagram(report: Impact) -> "Diagram":
    """The nearest dependents, each pointing at what it uses. Broken ones come first, and tests last."""
    from codeintel_cli.views.diagram import Arrow, Box, Diagram

    broken, tests, targets = (
        {each.id for each in rows} for rows in (report.broken, report.tests, report.targets)
    )
    drawn = sorted(report.affected, key=lambda a: (a.id not in broken, a.id in tests, a.depth))[:DRAWN]
    paths = {each.id: each.path for each in report.targets} | {each.id: each.path for each in drawn}
    boxes = [
        Box(
            name,
            (clip(short(name), MAX_LABEL), clip(paths.get(name, ids.path_of(name)), MAX_LABEL)),
            name in targets,
        )
        for name in dict.fromkeys(name for each in drawn for name in (each.via, each.id))
    ]
    arrows = [
        Arrow(a.id, a.via, "fails" if a.id in broken else "uses", a.confidence != "exact", a.id in broken)
        for a in drawn
    ]
    return Diagram(boxes, arrows)


def annotations(report: Impact, changed: dict[str, tuple[str, int]] | None = None) -> Iterator[Annotation]:
    """Imported only if a format reads them."""
    from codeintel_cli.views.impact_annotations import annotate

    yield from annotate(report, changed)
