"""`impact --if`: the approaches side by side, then what each one takes."""

from typing import Final

from codeintel.features.impact.change_reports import Approach, WhatIf
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views import parts as layouts
from codeintel_cli.views.document import Document, Grid, Layout, Row, Verdict
from codeintel_cli.views.impact import RISK_COLOURS, Asked, elsewhere, lessons, why
from codeintel_cli.views.parts import Part
from codeintel_cli.views.rows import place, product_first, row

_COUNTED: Final = {
    "edits": "To edit",
    "broken": "Break if left",
    "may_break": "May break",
    "checks": "To check",
    "mentions": "Mentions",
    "left_dead": "Left dead",
    "tests": "Tests with a chain",
    "lessons": "Lessons",
}
_ONLY_FOR: Final = {"left_dead": "delete", "mentions": "rename"}
_TITLES: Final = {"delete": "If deleted", "rename": "If renamed", "signature": "If its signature changes"}


def what_if(report: WhatIf, layout: Layout, asked: Asked) -> Document:
    approaches = report.approaches
    yield Verdict("What if", f": {report.summary.subject}")
    names = [name for name in _COUNTED if name == "edits" or any(each.counts[name] for each in approaches)]
    heading = [Styled(label, "bold") for label in ("Risk", *(_COUNTED[name] for name in names))]
    yield Grid({"": heading} | {each.action: _cells(each, names) for each in approaches})
    if asked.size:
        parts = [
            _sites(each)._replace(notes=[f"Why: {reason}" for reason in each.risk.reasons])
            for each in approaches
        ]
        yield from layouts.long(
            [*parts, *elsewhere(report, asked), lessons(report, layout, asked)], asked.size
        )
    else:
        parts = [
            why(report.risk),
            *_distinct(approaches),
            *elsewhere(report, asked),
            lessons(report, layout, asked),
        ]
        yield from layouts.short(parts, layout, layouts.LINES - len(approaches) - 1)


def _cells(approach: Approach, names: list[str]) -> list[Styled]:
    risk, action = approach.risk, approach.action
    counts = (f"{approach.counts[n]:,}" if _ONLY_FOR.get(n, action) == action else "-" for n in names)
    return [
        Styled(f"{risk.level.upper()} ({risk.score:.2f})", RISK_COLOURS[risk.level]),
        *map(Styled, counts),
    ]


def _sites(approach: Approach) -> Part:
    rows = [
        *(row(each, each.reason) for each in product_first(approach.edits)),
        *(Row(place(each), Styled("check:"), each.reason) for each in product_first(approach.checks)),
        *(Row(place(each), Styled("mentioned:"), each.text) for each in approach.mentions),
        *(row(each, "left dead" if each.certain else "perhaps left dead") for each in approach.left_dead),
    ]
    return Part(_TITLES[approach.action], "site", len(rows), rows, 1, 6, is_counted=False)


def _distinct(approaches: list[Approach]) -> list[Part]:
    """Approaches mostly share their sites, so each lists only those that no earlier one has."""
    parts, said = [], set[str]()
    for part in map(_sites, approaches):
        rows = [each for each in part.entries if isinstance(each, Row) and each.place not in said]
        parts.append(part._replace(label=part.label + ", also" * bool(said), total=len(rows), entries=rows))
        said.update(each.place for each in rows)
    return parts
