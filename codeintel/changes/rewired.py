"""Which changed files may alter resources. Only for those is the base's graph worth building."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import Final

from codeintel.changes.diffs import Diff, FileChange
from codeintel.changes.results import CodeChanges, SymbolChange
from codeintel.changes.symbol_table import SymbolTable
from codeintel.languages import is_document
from codeintel.resources.findings import UseFinding
from codeintel.resources.joining import findings_in
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind, file_of
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.resources import ResourceStore

_LITERAL: Final = rb""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`|(?<![\w:]):\w+"""
_PROSE: Final = rb"\w \w"


def rewired_files(diff: Diff, changes: CodeChanges, after: SymbolTable) -> Iterator[str]:
    graph = after.graph
    declarations = cache(partial(declaring_lines, graph))
    edits: dict[str, list[tuple[SymbolChange, Symbol]]] = {}
    for change in changes.symbols:
        if symbol := after.get(change.id):
            edits.setdefault(change.path, []).append((change, symbol))
    unmet = _words((graph.meta("unmet") or "").encode())
    for file in (file for file in diff.files if file.path in edits):
        own, (lost, gained) = file_of(edits[file.path][0][1].node), _names(file)
        # A name may be a constant in another file than its declaration.
        has_values = (lost or gained) and any(each.kind not in Kind.CALLABLE for _, each in edits[file.path])
        edits_imports = any(change.rebound for change, _ in edits[file.path])
        if (
            lost & unmet  # a declaration that went has left no finding
            # If the last web framework's import went with it, requests are no longer looked for.
            or (lost and edits_imports and not graph.resources([Kind.ROUTE]))
            or any(_declares(*edit, declarations(own)) for edit in edits[file.path])
            or (
                has_values
                and any(declarations(each) for each, _, _ in ResourceStore(graph).resting_on([own]))
            )
        ):
            yield file.path


def declaring_lines(graph: Graph, file: int) -> list[int]:
    return [each.line for each in findings_in(graph, file) if not isinstance(each, UseFinding)]


def _declares(change: SymbolChange, symbol: Symbol, lines: list[int]) -> bool:
    """Whether the part of a symbol that changed may bear on a declaration at one of these lines."""
    if symbol.kind not in Kind.CALLABLE:
        return bool(lines)
    # A decorator declares the same, whatever the body below it does.
    first = symbol.start_line if change.first_changed_line <= symbol.line else symbol.line + 1
    return any(first <= line <= symbol.end_line for line in lines)


def _names(file: FileChange) -> tuple[set[bytes], set[bytes]]:
    """The words that could be names in what only the old side has, and in what only the new one has."""
    pattern = rb"\w+" if is_document(file.path) else _LITERAL
    old, new = (Counter(re.findall(pattern, side or b"")) for side in (file.before, file.after))
    lost, gained = (b" ".join(e for e in side if not re.search(_PROSE, e)) for side in (old - new, new - old))
    return _words(lost), _words(gained)


def _words(text: bytes) -> set[bytes]:
    return set(re.findall(rb"\w+", text.lower()))
