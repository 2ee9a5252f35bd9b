"""The graphs before and after a change, and how to get from a place in one to that in the other."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from codeintel.changes.diffs import Diff, FileChange
from codeintel.changes.lines import kept_lines
from codeintel.changes.results import CodeChanges, SymbolChange
from codeintel.changes.rewired import rewired_files
from codeintel.changes.symbol_table import SymbolTable
from codeintel.changes.symbols import Versions
from codeintel.languages import language_of
from codeintel.model import ids
from codeintel.model.facts import FileFacts, decode_facts, written_name
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import SLOT_MASK, Mark, file_of, is_resource
from codeintel_graphstore.records import NodeMark, Symbol


def faults_of(graph: Graph) -> list[NodeMark]:
    """The names that lead nowhere and the calls that do not fit."""
    return [*graph.marks(Mark.MISSING), *graph.marks(Mark.MISFIT)]


class Sides:
    def __init__(
        self, diff: Diff, changes: CodeChanges, versions: Versions, after: Graph, copies: ExitStack
    ) -> None:
        self.changes = changes
        self.versions = versions
        self.after = SymbolTable(after)
        self._diff = diff
        self._copies = copies
        self._facts: dict[int, FileFacts] = {}
        self._kept_lines: dict[str, dict[int, int]] = {}
        self._fates = {change.old_id: change for change in changes.symbols if change.old_id}

    @cached_property
    def before(self) -> SymbolTable:
        """Made only if it is needed: it takes longer than all the rest."""
        contents = replace(self._diff, files=list(self._files.values())).base_contents()
        return self.after.with_contents(contents, self._copies)

    @cached_property
    def faults(self) -> list[NodeMark]:
        return faults_of(self.after.graph)

    @cached_property
    def rewired(self) -> set[str]:
        """The files whose change may alter a resource, or what a use by name leads to."""
        return set(rewired_files(self._diff, self.changes, self.after))

    @cached_property
    def _files(self) -> dict[str, FileChange]:
        """The files that `before` puts back, by old path.

        That is slow, so a file stays as it is now if only bodies changed in it, which can't have
        used what was lost, and which have no fault in or next to them.
        """
        graph = self.after.graph
        needed = set(self.rewired)
        lost_names = set()
        for change in self.changes.symbols:
            is_body_edit = change.change == "changed" and change.signature is None and not change.rebound
            if not is_body_edit or not self.after.get(change.id):
                needed |= {change.path, ids.path_of(change.old_id or change.id)}
            if change.old_id and change.change != "changed":
                lost_names.add(ids.name_of(change.old_id))
        faulty = {mark.node for mark in self.faults}
        suspects = faulty | {used for _, used in graph.used_by(faulty)}
        needed |= {symbol.path for symbol in graph.symbols(suspects).values()}
        return {
            file.old_path: file
            for file in self._diff.files
            if file.status != "modified"
            or not language_of(file.path, file.after)
            or file.path in needed
            or any(name.encode(errors="replace") in (file.before or b"") for name in lost_names)
        }

    def facts(self, file: int) -> FileFacts:
        """Of a file after the change."""
        if file not in self._facts:
            stored = self.after.graph.facts(file)
            assert stored, "a file that has symbols has facts"
            self._facts[file] = decode_facts(stored)
        return self._facts[file]

    def has_member(self, class_: int, name: str) -> bool:
        """After the change, and of its own. An attribute that is only assigned counts too."""
        own = (each for each in self.facts(file_of(class_)).definitions if each.id == class_ & SLOT_MASK)
        return any(written_name(key) == name for each in own for key in each.members or ())

    def changed(self) -> Iterator[tuple[SymbolChange, Symbol]]:
        """Each change whose symbol the changed code still has."""
        for change in self.changes.symbols:
            if change.change != "deleted" and (symbol := self.after.get(change.id)):
                yield change, symbol

    def now(self, old: Symbol) -> Symbol | None:
        """What a symbol of the base has become. Resources are compared apart."""
        if is_resource(old.node):
            return None
        change = self._fates.get(old.id)
        if change and change.change == "deleted":
            return None
        return self.after.get(change.id if change else self.changes.renumbered.get(old.id, old.id))

    def drops(self, path: str, name: str) -> bool:
        """Whether the change takes the last mention of a name out of a file."""
        file, word = self._files.get(path), name.encode(errors="replace")
        return file is not None and word in (file.before or b"") and word not in (file.after or b"")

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
