"""The graphs before and after a change, and how to get from a place in one to that in the other."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property

from codeintel.changes.diffs import Diff
from codeintel.changes.findings import Directory
from codeintel.changes.lines import kept_lines
from codeintel.changes.results import Changes, SymbolChange
from graphstore.graph import Graph
from graphstore.records import Symbol


class Sides:
    def __init__(self, diff: Diff, changes: Changes, after: Graph, closing: ExitStack) -> None:
        self.changes = changes
        self.after = Directory(after)
        self._diff = diff
        self._closing = closing
        self._files = {file.old_path: file for file in diff.files}
        self._kept_lines: dict[str, dict[int, int]] = {}
        self._fates = {change.old_id: change for change in changes.symbols if change.old_id}

    @cached_property
    def before(self) -> Directory:
        """Made only if it is needed: it takes longer than all the rest."""
        from codeintel.indexing.overlay import overlay

        copy = overlay(self.after.graph.connection, self._diff.base_contents())
        self._closing.callback(copy.close)
        return Directory(Graph(copy))

    def changed(self) -> Iterator[tuple[SymbolChange, Symbol]]:
        """Each change whose symbol the changed code still has."""
        for change in self.changes.symbols:
            if change.change != "deleted" and (symbol := self.after.get(change.id)):
                yield change, symbol

    def now(self, old: Symbol) -> Symbol | None:
        """What a symbol of the base has become."""
        change = self._fates.get(old.id)
        if change and change.change == "deleted":
            return None
        return self.after.get(change.id if change else self.changes.renumbered.get(old.id, old.id))

    def line_now(self, old: Symbol, line: int) -> int | None:
        """Where a line of `old` is after the change; None if it was edited or removed."""
        file, symbol = self._files.get(old.path), self.now(old)
        if symbol is None or file is None:
            return line if symbol else None
        if (change := self._fates.get(old.id)) and symbol.path != file.path:
            return None if change.edited else min(line - old.start_line + symbol.start_line, symbol.end_line)
        if old.path not in self._kept_lines:
            self._kept_lines[old.path] = kept_lines(file.before or b"", file.after or b"")
        found = self._kept_lines[old.path].get(line)
        if found and symbol.start_line <= found <= symbol.end_line:
            return found
        # Reformatted, or moved within its file: the code is still there, at about the same place.
        is_intact = change is None or not change.edited
        return min(line - old.start_line + symbol.start_line, symbol.end_line) if is_intact else None
