"""What may still use a name that a diff takes away, with no edge to show it."""

from contextlib import closing

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.reporting import ReportedUse, uses_of_lost_names
from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.effects import SymbolTable
from codeintel.indexing.workspace import Workspace


def old_name_uses(workspace: Workspace, change: AnalysedDiff) -> list[ReportedUse]:
    """The base's graph knows what each symbol was; the files as they are now know what still names it."""
    lost = [each.old_id for each in change.changes.symbols if each.change in ("deleted", "renamed", "moved")]
    if not lost:
        return []
    from codeintel.indexing.overlay import overlay

    with closing(overlay(change.present, change.diff.base_contents())) as base:
        table = SymbolTable(base)
        symbols = [symbol for old_id in lost if old_id and (symbol := table.get(old_id))]
        return uses_of_lost_names(Codebase(workspace, base, change.diff.contents()), symbols)
