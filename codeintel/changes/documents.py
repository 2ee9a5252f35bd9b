"""A changed template, SQL file or configuration file, and whether all that it touches can be seen."""

from collections.abc import Iterable, Iterator
from typing import Final

from codeintel.analysis.documents import is_rendered
from codeintel.changes.effects import Effects
from codeintel.changes.results import ChangedFile, How, SymbolChange
from codeintel.changes.sides import Sides
from codeintel.languages import is_document
from codeintel.model import ids
from codeintel.resources.joining import findings_in
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind, file_of
from codeintel_graphstore.records import Symbol

_HOW: Final[dict[str, How]] = {
    "added": "added",
    "deleted": "deleted",
    "renamed": "moved",
    "modified": "changed",
}


def document_changes(files: Iterable[ChangedFile], graph: Graph) -> Iterator[SymbolChange]:
    """A document is one symbol."""
    for file in files:
        if is_document(file.path) and file.path.encode(errors="replace").decode() == file.path:
            indexed = graph.file(file.path)
            if file.status == "deleted" or (indexed and indexed.state != "skipped"):
                old_id = None if file.status == "added" else file.old_path
                place = file.path, file.path, 1, Kind.MODULE
                yield SymbolChange(*place, _HOW[file.status], old_id, bool(file.lines), file.lines, [])


def account_for_documents(sides: Sides, effects: Effects) -> None:
    """A document stays unanalysed unless the code that its change reaches is known."""
    files = {file.path: file for file in effects.changes.files}
    for change in list(effects.changes.symbols):
        if change.kind == Kind.MODULE and is_document(change.path):
            graph = (sides.before if change.change == "deleted" else sides.after).graph
            module = graph.by_id(change.id)
            if module and (is_rendered(graph, module) or _is_explained(sides, effects, change, module)):
                files[change.path].unanalysed = None


def _is_explained(sides: Sides, effects: Effects, change: SymbolChange, module: Symbol) -> bool:
    """Whether a rule understood each edit, and code uses each resource that they touch.

    A key that nothing here reads is a framework's, and may matter to anything.
    """
    if change.change == "deleted":
        return False
    graph = sides.after.graph
    lines = {each.line for each in findings_in(graph, file_of(module.node))}
    if not all(any(first <= line <= last for line in lines) for first, last in change.lines):
        return False
    # A migration changes resources that lie in earlier ones.
    is_sql = not any(each.path == module.path for each in graph.resources([Kind.SETTING, Kind.ENV]))
    touched = {
        each.id: each
        for each in effects.changes.symbols
        if each.path == module.path or (is_sql and each.kind in (Kind.TABLE, Kind.COLUMN))
        if ids.is_resource(each.id)
    }
    used = {edge.target for edge in effects.extra_edges if not is_document(edge.source)}
    present = {symbol.node: name for name in touched if (symbol := sides.after.get(name))}
    used |= {present[node] for user, node in graph.uses_of(present) if user != module.node}
    return bool(touched) and touched.keys() <= used
