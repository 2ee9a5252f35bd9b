"""A changed template, SQL file or configuration file, and whether all that it touches can be seen."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from codeintel.analysis.documents import is_rendered
from codeintel.changes.diffs import Diff
from codeintel.changes.effects import Effects
from codeintel.changes.results import ChangedFile, How, SymbolChange
from codeintel.changes.sides import Sides
from codeintel.indexing.discovery import is_unicode
from codeintel.languages import is_document
from codeintel.model import ids
from codeintel.resources.data.findings import Step
from codeintel.resources.joining import findings_in
from codeintel.resources.keys.findings import Key, KeyUse
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind, file_of
from codeintel_graphstore.records import Symbol

_HOW: Final[dict[str, How]] = {
    "added": "added",
    "deleted": "deleted",
    "renamed": "moved",
    "modified": "changed",
}
# What a migration may do besides changing tables and columns. No rule reads these.
_OTHER_SQL: Final = rb"""(?imx) (^|;)\s*(insert|update|delete|merge|truncate|with|do|call|exec|grant|revoke)\s
    | \b(create|alter|drop|replace)\s+(trigger|function|procedure|policy|extension|type|view)\b
    | \b(create\s+unique | drop\s+index | (add|drop)\s+(constraint|primary|foreign|unique|check))\b"""


def document_changes(files: Iterable[ChangedFile], graph: Graph) -> Iterator[SymbolChange]:
    """A document is one symbol."""
    for file in files:
        if is_document(file.path) and is_unicode(file.path):
            indexed = graph.file(file.path)
            if file.status == "deleted" or (indexed and indexed.state != "skipped"):
                old_id = None if file.status == "added" else file.old_path
                place = file.path, file.path, 1, Kind.MODULE
                yield SymbolChange(*place, _HOW[file.status], old_id, bool(file.lines), file.lines, [])


def account_for_documents(sides: Sides, diff: Diff, effects: Effects) -> None:
    """A document stays unanalysed unless the code that its change reaches is known."""
    files = {
        file.path: (file, source) for file, source in zip(effects.changes.files, diff.files, strict=True)
    }
    for change in effects.changes.symbols:
        if change.kind == Kind.MODULE and is_document(change.path):
            file, source = files[change.path]
            graph = (sides.before if source.after is None else sides.after).graph
            if module := graph.by_id(change.id):
                if is_rendered(graph, module):
                    file.unanalysed = None
                elif source.after and _are_used(
                    sides, effects, _touched(effects, graph, module, file, source.after)
                ):
                    file.unanalysed = None
                    effects.narrowed.append(file.path)


def _touched(effects: Effects, graph: Graph, module: Symbol, file: ChangedFile, content: bytes) -> set[str]:
    """The resources that a document's edits change; none unless every edit only declares something."""
    findings, lines = findings_in(graph, file_of(module.node)), content.splitlines()
    for first, last in file.lines:
        own = [each for each in findings if first <= each.line <= last]
        is_declaration = own and all(isinstance(each, Step | Key | KeyUse) for each in own)
        if not is_declaration or re.search(_OTHER_SQL, b"\n".join(lines[first - 1 : last])):
            return set()
    # A migration changes resources that lie in earlier ones.
    elsewhere = (Kind.TABLE, Kind.COLUMN) if any(isinstance(each, Step) for each in findings) else ()
    changes = (each for each in effects.changes.symbols if ids.is_resource(each.id))
    return {each.id for each in changes if each.path == file.path or each.kind in elsewhere}


def _are_used(sides: Sides, effects: Effects, resources: set[str]) -> bool:
    """A key that nothing here reads is a framework's, and may matter to anything."""
    present = {symbol.node: name for name in resources if (symbol := sides.after.get(name))}
    uses = sides.after.graph.uses_of(present)
    used = {present[node] for user, node in uses if user not in present}
    used |= {edge.target for edge in effects.extra_edges if edge.source not in resources}
    # The columns of a table that comes or goes count with it.
    own = [name for name in resources if resources.isdisjoint(ids.with_holders(name)[1:])]
    return bool(own) and used.issuperset(own)
