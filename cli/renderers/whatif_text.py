"""`impact --if`: the approaches side by side, then what each one takes."""

from collections.abc import Iterator
from typing import Final

from codeintel.features.impact.change_reports import Approach, WhatIf
from codeintel.model.wording import count
from codeintel_cli.renderers.impact_text import RISK_COLOURS, lessons
from codeintel_cli.renderers.rows import Row, heading, left_out, short, table
from codeintel_cli.terminal import Line, Styled

ROWS: Final = 5
_COUNTED: Final = {
    "edits": "Sites to edit",
    "broken": "Break if left",
    "checks": "To check by hand",
    "tests": "Tests",
    "lessons": "Lessons",
    "left_dead": "Left dead",
}
_TITLES: Final = {"delete": "If deleted", "rename": "If renamed", "signature": "If its signature changes"}
_LABEL: Final = max(map(len, _COUNTED.values())) + 2
_COLUMN: Final = 11


def render(report: WhatIf, *, screenful: bool = True) -> Iterator[Line]:
    approaches = report.approaches
    yield Styled("What if", "bold"), f": {report.summary.subject}"
    yield ""
    yield Styled(" " * _LABEL + "".join(f"{each.action:>{_COLUMN}}" for each in approaches), "bold")
    risks = (Styled(f"{a.risk.level.upper():>{_COLUMN}}", RISK_COLOURS[a.risk.level]) for a in approaches)
    yield f"{'Risk':{_LABEL}}", *risks
    for name, label in _COUNTED.items():
        yield f"{label:{_LABEL}}" + "".join(f"{_cell(each, name):>{_COLUMN}}" for each in approaches)
    shown = report.limited(ROWS, len(report.lessons)) if screenful else report
    said: set[Row] = set()
    for approach in shown.approaches:
        yield from _details(approach, said)
    yield from lessons(shown)
    omitted = {
        noun: sum(each.counts[name] - len(getattr(each, name)) for each in shown.approaches)
        for name, noun in (("edits", "edit"), ("checks", "check"), ("left_dead", "dead symbol"))
    }
    omitted["test"] = max(each.counts["tests"] for each in approaches)
    yield from left_out(omitted, "--limit N shows more, `codeintel tests` the tests and --format json all.")


def _cell(approach: Approach, name: str) -> str:
    return "-" if name == "left_dead" and approach.action != "delete" else f"{approach.counts[name]:,}"


def _details(approach: Approach, said: set[Row]) -> Iterator[Line]:
    """What an earlier approach has `said` is not said again."""
    rows = [
        *((f"{row.path}:{row.line}", short(row.id), row.reason) for row in approach.edits),
        *((f"{row.path}:{row.line}", short(row.id), f"check: {row.reason}") for row in approach.checks),
        *(
            (f"{row.path}:{row.line}", short(row.id), "left dead" if row.certain else "perhaps left dead")
            for row in approach.left_dead
        ),
    ]
    yield from heading(_TITLES[approach.action], f"{count(approach.counts['edits'], 'site')} to edit")
    yield from (f"  - {reason}" for reason in approach.risk.reasons)
    yield from table(row for row in rows if row not in said)
    if repeated := [row[0] for row in rows if row in said]:
        yield Styled(f"  As above: {', '.join(repeated)}", "dim")
    said.update(rows)
