"""A graph's symbols by id, read a file at a time."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from functools import cached_property

from codeintel.model import ids
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.records import Symbol


class SymbolTable:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._files: dict[str, dict[str, Symbol]] = {}

    def with_contents(self, contents: Mapping[str, bytes | None], copies: ExitStack) -> "SymbolTable":
        """As it would be with these files, or without those that are None. It lasts until `copies` closes."""
        from codeintel.indexing.overlay import overlay

        return SymbolTable(copies.enter_context(closing(overlay(self.graph, contents))))

    def in_file(self, path: str) -> dict[str, Symbol]:
        if path not in self._files:
            file = self.graph.file(path)
            self._files[path] = {symbol.id: symbol for symbol in self.graph.in_file(file.id)} if file else {}
        return self._files[path]

    @cached_property
    def resources(self) -> dict[str, Symbol]:
        return {each.id: each for each in self.graph.resources()}

    def get(self, symbol_id: str) -> Symbol | None:
        if ids.is_resource(symbol_id):
            return self.resources.get(symbol_id)
        return self.in_file(ids.path_of(symbol_id)).get(symbol_id)
