"""`impact` on one screen: the verdict, then the nearest of everything."""

from collections.abc import Iterable, Iterator
from typing import Final

from codeintel.features.impact.listing import tests_by_file
from codeintel.features.impact.report import Impact, ReachingTest
from codeintel.model.wording import clip, count
from codeintel_cli.renderers.rows import Row, doubt_rows, heading, left_out, short, table, user_row
from codeintel_cli.terminal import Line, Styled

SCREENFUL: Final = {"broken": 10, "direct": 8, "packages": 5, "possible": 3, "gaps": 3}
TEST_FILES: Final = 4
LESSONS: Final = 4
DEPTHS: Final = 4
MAX_BODY: Final = 200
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
    "packages": "package",
    "possible": "possible use",
    "gaps": "blind spot",
    "lessons": "lesson",
    "changes": "changed symbol",
    "files": "file",
    "updated": "updated use",
    "co_changes": "usual partner",
}


def render(report: Impact, *, screenful: bool = True) -> Iterator[Line]:
    yield from lines(report, screenful)


def lines(
    report: Impact, screenful: bool, *, changes: Iterable[Line] = (), follow_ups: Iterable[Line] = ()
) -> Iterator[Line]:
    """A diff's report puts its `changes` under the verdict, and its `follow_ups` under the dependents."""
    if screenful:
        report = _screenful(report)
    test_files = tests_by_file(report, TEST_FILES if screenful else None)
    yield from verdict(report)
    yield from changes
    yield from _broken(report)
    yield from lessons(report)
    yield from _direct(report)
    yield from follow_ups
    yield from _wider(report)
    yield from _tests(report, test_files)
    yield from _unresolved(report)
    yield from last_lines(report, len(test_files))


def _screenful(report: Impact) -> Impact:
    """A lesson on the target itself is never cut to save space."""
    kept = max(LESSONS, sum(lesson.direct or lesson.pinned for lesson in report.lessons))
    cut = report.shortened(SCREENFUL)
    cut.lessons = report.limited(0, kept).lessons
    cut.omitted["lessons"] = report.total("lessons") - len(cut.lessons)
    return cut


def verdict(report: Impact) -> Iterator[Line]:
    subject = report.summary.subject
    if (covered := report.total("targets")) > 1 and "changes" not in report.LISTS:
        subject += f", {covered:,} symbols in all"
    yield (
        Styled(f"Risk {report.risk.level.upper()}", RISK_COLOURS[report.risk.level]),
        f": changing {subject}",
    )
    for reason in report.risk.reasons:
        yield f"  - {reason}"


def _broken(report: Impact) -> Iterator[Line]:
    if total := report.total("broken"):
        yield from heading("Broken", count(total, "site"))
        yield from table((f"{row.path}:{row.line}", short(row.id), row.reason) for row in report.broken)


def lessons(report: Impact) -> Iterator[Line]:
    if report.lessons:
        yield from heading("Lessons")
    for lesson in report.lessons:
        notes = [lesson.id, lesson.why, *lesson.caveats]
        yield (
            "  ",
            Styled(f"[{lesson.type}]", "yellow"),
            f" {lesson.title}",
            Styled(f"  {'; '.join(notes)}", "dim"),
        )
        if lesson.direct and (body := " ".join(lesson.body.split())):
            yield "    " + clip(body, MAX_BODY)


def _direct(report: Impact) -> Iterator[Line]:
    if total := report.total("direct"):
        in_tests = report.summary.direct_in_tests
        yield from heading(
            "Direct dependents", f"{total:,}" + (f" ({in_tests:,} in tests)" if in_tests else "")
        )
        target = report.targets[0].id if report.total("targets") == 1 else None
        yield from table(user_row(user, target) for user in report.direct)
    elif total := report.total("importers"):
        yield from heading("Imported", f"in {count(total, 'place')}")
        yield from table(user_row(user, None) for user in report.importers[: SCREENFUL["direct"]])


def _wider(report: Impact) -> Iterator[Line]:
    by_depth = report.summary.by_depth
    if len(by_depth) < 2:
        return
    steps = [f"{number:,} at depth {depth}" for depth, number in enumerate(by_depth[:DEPTHS], 1)]
    steps += [f"{sum(by_depth[DEPTHS:]):,} deeper"] if by_depth[DEPTHS:] else []
    yield from heading(
        "Radius so far" if report.summary.goes_deeper else "Whole radius",
        f"{count(sum(by_depth), 'symbol')} outside tests ({', '.join(steps)})",
    )
    width = max((len(f"{package.count:,}") for package in report.packages), default=0)
    yield from table(
        (
            f"{package.path}/",
            f"{package.count:>{width},}",
            f"from depth {package.depth}: {short(package.nearest)}",
        )
        for package in report.packages
    )


def _tests(report: Impact, files: list[tuple[ReachingTest, int]]) -> Iterator[Line]:
    if not (total := report.total("tests")):
        within = " within this depth" if report.summary.goes_deeper else ""
        yield from heading("Tests", f"none has a known call chain to it{within}")
        return
    yield from heading("Tests", f"{total:,} in {count(report.summary.test_files, 'file')}, nearest first")
    yield from table(_test_row(*file) for file in files)


def _test_row(nearest: ReachingTest, total: int) -> Row:
    more = f"; {total - 1:,} more here" if total > 1 else ""
    return f"{nearest.path}:{nearest.line}", short(nearest.id), f"depth {nearest.depth}{more}"


def _unresolved(report: Impact) -> Iterator[Line]:
    wider = report.summary.unresolved_in_radius
    parts = [count(report.total("possible"), "possible use")] if report.total("possible") else []
    parts += [count(report.total("gaps"), "blind spot")] if report.total("gaps") else []
    parts += [f"{count(wider, 'use')} of affected names on unknown receivers, not followed"] if wider else []
    if parts:
        yield from heading("Not resolved", "; ".join(parts))
        yield from table(doubt_rows(report.possible, report.gaps))


def last_lines(report: Impact, test_files_shown: int) -> Iterator[Line]:
    summary = report.summary
    omitted = {noun: report.omitted.get(name, 0) for name, noun in _NOUNS.items()}
    omitted["test file"] = summary.test_files - test_files_shown
    if not report.total("direct"):
        omitted["import"] = report.total("importers") - len(report.importers[: SCREENFUL["direct"]])
    remedies = ["--limit N shows more and --format json all."] if any(omitted.values()) else []
    if indirect := report.total("affected") - report.total("direct") if len(summary.by_depth) > 1 else 0:
        omitted["indirect dependent"] = indirect
        remedies = remedies or ["--format json lists them."]
    if summary.lessons_withheld:
        omitted["withheld lesson"] = summary.lessons_withheld
        remedies.append("`codeintel lessons list` has every lesson.")
    yield from left_out(omitted, " ".join(remedies))
    if far := summary.lessons_unsearched:
        remedy = "raise `max_affected` under [lessons]"
        yield Styled(f"Lessons on the {count(far, 'farthest symbol')} were not looked up; {remedy}.", "dim")
    if summary.goes_deeper:
        yield Styled("There are more dependents past this depth. Leave out --depth to see them.", "dim")
