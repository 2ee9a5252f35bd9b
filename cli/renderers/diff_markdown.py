from collections.abc import Iterator

from codeintel.features.impact.change_reports import DiffImpact
from codeintel_cli.renderers.ci.markdown import Block, Table, code, document, text
from codeintel_cli.renderers.diff_text import change_row, headlines
from codeintel_cli.renderers.impact_markdown import blocks, sites


def render(report: DiffImpact, *, screenful: bool = True) -> str:
    return document(blocks(report, screenful, _changes(report)))


def _changes(report: DiffImpact) -> Iterator[Block]:
    changes = headlines(report.changes)
    yield sites("Changed", "How", map(change_row, changes), len(changes) + report.omitted.get("changes", 0))
    unanalysed = [(code(file.path), text(file.unanalysed)) for file in report.files if file.unanalysed]
    yield Table("Not analysed", ("File", "Why"), unanalysed, is_folded=True)
    partners = [
        (
            code(row.path),
            f"in {row.together} of the {row.commits} commits that changed {code(row.changes_with)}",
        )
        for row in report.co_changes
    ]
    yield Table("Usually changed too", ("File", "How often"), partners, report.total("co_changes"))
