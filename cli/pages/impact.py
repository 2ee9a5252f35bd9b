"""The page of a target, a diff or a what-if."""

from collections.abc import Iterable, Iterator
from typing import Final

from codeintel import Project
from codeintel.features.impact.evidence import gather
from codeintel.features.impact.report import Impact
from codeintel_cli.pages.document import document
from codeintel_cli.pages.impact_lists import Lists, Row, approaches_of, lists_of, repositories_of
from codeintel_cli.pages.impact_symbols import table_of, with_chains
from codeintel_cli.views.impact import QUICK_TESTS

SCRIPTS: Final = (
    "radius.js",
    "lessons.js",
    "symbol.js",
    "lists.js",
    "whatif.js",
    "tabs.js",
    "results.js",
    "folding.js",
    "layout.js",
    "labels.js",
    "captions.js",
    "rings.js",
    "impact.js",
)


def render(report: Impact, subject: str, limit: int | None, *, project: Project) -> str:
    """`report` is whole, so that no limit changes a total. `subject` names the change in a command."""
    lists = lists_of(report, limit)
    approaches, others = [*approaches_of(report, limit)], [*repositories_of(report, subject, limit)]
    rows = [*_rows_here([lists, *(each.lists for each in approaches)])]
    shown = with_chains(report, limit, {row["id"] for row in rows if "id" in row}) if limit else report
    sites = (site for row in rows for site in _sites(row))
    evidence = gather(project, shown, sites)
    data = {
        "repository": project.root.name,
        "risk": report.risk,
        "summary": report.summary,
        "warnings": report.warnings,
        "side": getattr(report, "side", None),
        "base": getattr(report, "base", None),
        "totals": {name: report.total(name) for name in ("targets", "affected", "tests")},
        "named": [target.id for target in report.targets if target.named][:2],  # to tell one from several
        "searched": _searched(report, shown),
        "commands": {
            "all": f"codeintel tests {subject}",
            "first": f"codeintel tests {subject} --top {QUICK_TESTS} --format shell | sh",
        },
        "lists": lists,
        "approaches": approaches,
        "repositories": others,
        "quotes": list(evidence.quotes.items()),
        "lesson_places": list(evidence.lesson_places.items()),
        **table_of(shown, evidence),
    }
    return document(f"Impact of {report.summary.subject}", data, SCRIPTS)


def _rows_here(groups: Iterable[Lists]) -> Iterator[Row]:
    rows = (row for lists in groups for listed in lists.values() for row in listed.rows)
    return (row for row in rows if "repository" not in row)


def _sites(row: Row) -> list[tuple[str, int]]:
    if "sites" in row:
        return [(site.path, site.line) for site in row["sites"]]
    return [(row["path"], row["line"])] if "reason" in row or "message" in row else []


def _searched(report: Impact, shown: Impact) -> int:
    """How many of the affected symbols that are shown are near enough that their lessons were looked up."""
    searched = {
        row.id for row in report.affected[: report.total("affected") - report.summary.lessons_unsearched]
    }
    return sum(row.id in searched for row in shown.affected)
