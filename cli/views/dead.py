from collections import Counter
from collections.abc import Iterator
from typing import Final

from codeintel.analysis.liveness.results import TEMPLATE, DeadCode, DeadSymbol, Why
from codeintel.model.wording import count, some
from codeintel_cli.views.document import Annotation, Annotations, Document, Layout, Row, Section, Verdict
from codeintel_cli.views.rows import not_shown, place, row

DEAD_ROWS: Final = 25
UNCERTAIN_ROWS: Final = 3
FILE_ROWS: Final = 5
_UNSIZED: Final = (Why.OUTSIDE, Why.DEPENDENCY)  # resources have no lines
_GROUPS: Final = {
    Why.TESTS: "Only tests use",
    Why.PUBLIC: "Unused public API",
    Why.IMPLICIT: "Perhaps used in a way that can't be traced",
    Why.OUTSIDE: "Perhaps used only from outside",
    Why.DEPENDENCY: "Perhaps unused dependencies",
}


def dead(result: DeadCode, layout: Layout, uncertain: bool = False) -> Document:
    yield _verdict(result)
    yield Annotations(_annotations(result))
    if shown := _rows(result.dead, DEAD_ROWS, layout):
        yield from ("", Section(entries=shown), "", result.scope)
    files = [Row(f"{each.path}:1", count(each.lines, "line")) for each in result.files]
    file_count = len(files) + result.omitted.get("files", 0)
    if files := files[: FILE_ROWS if layout.is_brief else None]:
        yield Section("Wholly dead", count(file_count, "file"), files, is_folded=True)
    hidden = 0
    for why, title in _GROUPS.items():
        if group := [finding for finding in result.uncertain if finding.why == why]:
            rows = _rows(group, None if uncertain else UNCERTAIN_ROWS, layout)
            hidden += len(group) - len(rows)
            yield Section(title, _size(group), rows, is_folded=not uncertain)
    if result.stale_baseline:
        yield Section("No longer dead", f"{some(result.stale_baseline)}. Run with --update-baseline.")
    omitted = {
        "dead symbol": len(result.dead) - len(shown) + result.omitted.get("dead", 0),
        "dead file": file_count - len(files),
        "uncertain symbol": hidden + result.omitted.get("uncertain", 0),
    }
    yield from not_shown(omitted, "Use --uncertain, --limit N or --format json.")


def _verdict(result: DeadCode) -> Verdict:
    new = "new " if result.baselined else ""
    rest = f" The baseline accepts {result.baselined:,}." if result.baselined else ""
    if uncertain := len(result.uncertain) + result.omitted.get("uncertain", 0):
        rest += f" Uncertain, and not safe to delete: {uncertain:,}."
    omitted = result.omitted.get("dead", 0)
    if not (total := len(result.dead) + omitted):
        return Verdict(f"No {new}dead code.", rest, "green")
    size = "" if omitted else f" ({_lines(result.dead)})"
    return Verdict(count(total, f"{new}dead symbol"), f"{size}, safe to delete together.{rest}", "red")


def _size(findings: list[DeadSymbol]) -> str:
    if findings[0].why in _UNSIZED:
        kinds = Counter(each.kind.replace("env", "variable") for each in findings)
        return ", ".join(count(number, kind) for kind, number in sorted(kinds.items()))
    return f"{count(len(findings), 'symbol')}, {_lines(findings)}"


def _lines(findings: list[DeadSymbol]) -> str:
    return count(sum(each.lines for each in findings), "line")


def _rows(findings: list[DeadSymbol], most: int | None, layout: Layout) -> list[Row]:
    """A screen has the largest of what nothing listed uses, in source order. A page has the largest first."""
    if layout.is_page:
        findings = sorted(findings, key=lambda each: -each.lines)
    elif layout.is_brief:
        ranked = sorted(enumerate(findings), key=lambda pair: _rank(pair[1]))
        findings = [each for _, each in sorted(ranked[:most])]
    return list(map(_row, findings))


def _rank(finding: DeadSymbol) -> tuple[bool, int, bool]:
    """Of resources, a route is the likeliest to be of no use to anyone."""
    return finding.secondary, -finding.lines, finding.kind != "route"


def _row(finding: DeadSymbol) -> Row:
    lead = "also remove it at" if finding.why == Why.UNREACHABLE else "its members are at"
    also = f"; {lead} {some(finding.also_remove)}" if finding.also_remove else ""
    if finding.why in _UNSIZED:
        return row(finding, finding.reason)
    if finding.kind == TEMPLATE:
        return Row(place(finding), TEMPLATE, f"{_lines([finding])}: {finding.reason}")
    return row(finding, f"{finding.kind}, {_lines([finding])}: {finding.reason}{also}")


def _annotations(result: DeadCode) -> Iterator[Annotation]:
    """Only what is safe to delete, the largest first."""
    for each in sorted(result.dead, key=lambda each: -each.lines):
        also = f"Remove with it: {', '.join(each.also_remove)}" if each.also_remove else ""
        message = f"{each.id} ({each.kind}, {_lines([each])}): {each.reason}", also
        yield Annotation(
            "warning", "dead_code", each.path, each.line, f"{each.name} is dead", message, each.id
        )
