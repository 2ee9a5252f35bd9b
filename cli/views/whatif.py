"""`impact --if`: the approaches side by side, then what each one takes."""

from typing import Final

from codeintel.features.impact.change_reports import Approach, WhatIf
from codeintel.model.wording import count
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views.document import Document, Grid, Layout, Row, Section, Verdict
from codeintel_cli.views.impact import PAGEFUL, RISK_COLOURS, lessons
from codeintel_cli.views.rows import not_shown, place, row

ROWS: Final = 5
_COUNTED: Final = {
    "edits": "Sites to edit",
    "broken": "Break if left",
    "checks": "To check by hand",
    "mentions": "Mentions in text",
    "tests": "Tests",
    "lessons": "Lessons",
    "left_dead": "Left dead",
}
_ONLY_FOR: Final = {"left_dead": "delete", "mentions": "rename"}
_TITLES: Final = {"delete": "If deleted", "rename": "If renamed", "signature": "If its signature changes"}


def what_if(report: WhatIf, layout: Layout) -> Document:
    approaches = report.approaches
    yield Verdict("What if", f": {report.summary.subject}")
    yield Grid(
        {
            "": [Styled(each.action, "bold") for each in approaches],
            "Risk": [Styled(each.risk.level.upper(), RISK_COLOURS[each.risk.level]) for each in approaches],
            **{label: [_cell(each, name) for each in approaches] for name, label in _COUNTED.items()},
        }
    )
    if layout.is_brief:
        report = report.limited(PAGEFUL if layout.is_page else ROWS, len(report.lessons))
    said: set[Row] = set()
    yield from (_details(approach, said) for approach in report.approaches)
    yield from lessons(report, layout)
    omitted = {
        noun: sum(each.counts[name] - len(getattr(each, name)) for each in report.approaches)
        for name, noun in (
            ("edits", "edit"),
            ("checks", "check"),
            ("mentions", "mention"),
            ("left_dead", "dead symbol"),
        )
    }
    omitted["test"] = max(each.counts["tests"] for each in approaches)
    yield from not_shown(omitted, "--limit N shows more, `codeintel tests` the tests and --format json all.")


def _cell(approach: Approach, name: str) -> Styled:
    applies = _ONLY_FOR.get(name, approach.action) == approach.action
    return Styled(f"{approach.counts[name]:,}" if applies else "-")


def _details(approach: Approach, said: set[Row]) -> Section:
    """What an earlier approach has `said` is not said again."""
    rows = [
        *(row(each, each.reason) for each in approach.edits),
        *(row(each, f"check: {each.reason}") for each in approach.checks),
        *(Row(place(each), Styled("mentioned:"), each.text) for each in approach.mentions),
        *(row(each, "left dead" if each.certain else "perhaps left dead") for each in approach.left_dead),
    ]
    fresh, repeated = (
        [each for each in rows if each not in said],
        [each.place for each in rows if each in said],
    )
    said.update(rows)
    notes = [Styled(f"As above: {', '.join(repeated)}", "dim")] if repeated else []
    detail = f"{count(approach.counts['edits'], 'site')} to edit"
    return Section(_TITLES[approach.action], detail, fresh, approach.risk.reasons, notes=notes)
