"""Which changed files may alter resources. Only for those is the base's graph worth building."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Final

from codeintel.changes.diffs import Diff, FileChange
from codeintel.changes.effects import SymbolTable
from codeintel.changes.results import CodeChanges, SymbolChange
from codeintel.resources.joining import Join, findings_in
from codeintel_graphstore.graph import ALL_KINDS
from codeintel_graphstore.model import EdgeKind, Kind, file_of
from codeintel_graphstore.resources import ResourceStore

_LITERAL: Final = rb""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`|(?<![\w:]):\w+"""


def rewired_files(
    diff: Diff, changes: CodeChanges, after: SymbolTable, joined: Callable[[], Join]
) -> Iterator[str]:
    @cache
    def unmet() -> set[bytes]:
        return _words(" ".join(use.key for use in joined().uses if not use.targets).encode(errors="replace"))

    store = ResourceStore(after.graph)
    edits: dict[str, list[SymbolChange]] = {}
    for change in changes.symbols:
        edits.setdefault(change.path, []).append(change)
    for file in diff.files:
        if not (module := after.get(file.path)) or file.path not in edits:
            continue
        own = file_of(module.node)
        if any(_declares(after, change) for change in edits[file.path]):
            yield file.path
            continue
        # A name may be far from its declaration, and a declaration that went has left no finding.
        old, new = _literals(file)
        is_read = new - old and (store.findings(own) or store.resting_on([own]))
        names = _words(" ".join(after.resources).encode(errors="replace")) if is_read else set()
        if (new - old) & names or ((is_read or old - new) and (old ^ new) & unmet()):
            yield file.path


def _declares(after: SymbolTable, change: SymbolChange) -> bool:
    """Whether the part of a symbol that changed has a finding that may be more than a use."""
    if not (symbol := after.get(change.id)):
        return False
    graph = after.graph
    found = findings_in(graph, file_of(symbol.node))
    if symbol.kind not in Kind.CALLABLE:
        return bool(found)
    edges = graph.edges_from([symbol.node], ALL_KINDS[EdgeKind.WIRED :])
    uses = {edge.line for edge in edges}
    uses |= {use.line for use in graph.unresolved_from([symbol.node]) if use.kind == EdgeKind.WIRED}
    # A decorator declares the same, whatever the body below it does.
    first = symbol.start_line if change.first_changed_line <= symbol.line else symbol.line + 1
    return any(first <= each.line <= symbol.end_line and each.line not in uses for each in found)


def _literals(file: FileChange) -> tuple[set[bytes], set[bytes]]:
    """The words in the strings that only the old side has, and in those that only the new one has."""
    old, new = (Counter(re.findall(_LITERAL, side or b"")) for side in (file.before, file.after))
    return _words(b" ".join(old - new)), _words(b" ".join(new - old))


def _words(text: bytes) -> set[bytes]:
    return set(re.findall(rb"\w+", text.lower()))
