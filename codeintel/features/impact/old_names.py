"""What may still use a name that a diff takes away, with no edge to show it."""

from contextlib import closing

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.reporting import ReportedUse, uses_of_lost_names
from codeintel.analysis.implicit.texts import Texts, is_page
from codeintel.analysis.mentions import TextMention, mentions_of
from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.results import SymbolChange
from codeintel.changes.symbol_table import SymbolTable
from codeintel.indexing.workspace import Workspace
from codeintel.model import ids
from codeintel_graphstore.model import Kind


def old_name_uses(workspace: Workspace, change: AnalysedDiff) -> list[ReportedUse]:
    """The base's graph knows what each symbol was; the files as they are now know what still names it."""
    code = (each for each in change.changes.symbols if not ids.is_resource(each.id))
    lost = [each.old_id for each in code if each.change in ("deleted", "renamed", "moved")]
    if not lost:
        return []
    from codeintel.indexing.overlay import overlay

    with closing(overlay(change.present, change.diff.base_contents())) as base:
        table = SymbolTable(base)
        symbols = [symbol for old_id in lost if old_id and (symbol := table.get(old_id))]
        return uses_of_lost_names(Codebase(workspace, base, change.diff.contents()), symbols)


def old_name_mentions(workspace: Workspace, change: AnalysedDiff) -> list[TextMention]:
    """What is already listed as failing is left out, and so are the lines that the diff itself writes."""
    symbols = change.changes.symbols
    names = [each.old_id for each in symbols if each.old_id and _loses_name(each)]
    known = {(row.path, row.line) for row in change.broken} | {(row.path, row.line) for row in change.at_risk}
    staged = change.diff.unstaged_contents(workspace.root) if names else {}
    texts = Texts(workspace.root, change.present, staged | change.diff.contents())
    written = {file.path: file.lines for file in change.changes.files}
    return [
        each
        for each in mentions_of(texts, names, known)
        if not any(first <= each.line <= last for first, last in written.get(each.path, ()))
    ]


def _loses_name(change: SymbolChange) -> bool:
    if change.kind == Kind.COLUMN and change.change == "renamed":  # perhaps only its table was
        return (change.old_id or "").rpartition(".")[2] != change.id.rpartition(".")[2]
    if ids.is_resource(change.id):
        return change.change == "deleted" or (change.change == "renamed" and not change.is_respelled)
    if change.change == "renamed":
        return ids.name_of(change.old_id or "") != ids.name_of(change.id)
    return change.change == "moved" and is_page(change.id)
