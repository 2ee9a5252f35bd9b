"""The code that an anchor or a rule's target stands for."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from codeintel.changes.symbol_table import SymbolTable
from codeintel.model import ids
from codeintel.model.globs import covers, literal_folder
from codeintel_graphstore.model import Kind, is_resource
from codeintel_graphstore.records import Symbol


class Part(NamedTuple):
    kind: str  # symbol, resource, file, folder, glob, or methods: those of a type in another file
    name: str

    @classmethod
    def of(cls, symbol_id: str) -> "Part":
        """A bare path stands for its whole file."""
        return cls("symbol" if ids.key_of(symbol_id) else "file", symbol_id)

    @property
    def is_wide(self) -> bool:
        return self.kind in ("folder", "glob")

    def covers(self, name: str) -> bool:
        """`name` is an id or a path."""
        if self.kind == "glob":
            return covers(self.name, name)
        if self.kind == "folder":
            return (self.name == "./" or name.startswith(self.name)) and not ids.is_resource(name)
        return ids.is_within(name, self.name)

    def touches(self, path: str) -> bool:
        """Whether any of it may lie in this file."""
        return Part(self.kind if self.is_wide else "file", ids.path_of(self.name)).covers(path)


class Scope(frozenset[Part]):
    @classmethod
    def of(cls, scopes: Iterable["Scope"]) -> "Scope":
        return cls(part for scope in scopes for part in scope)

    def covers(self, name: str | None) -> bool:
        return name is not None and any(part.covers(name) for part in self)

    def touches(self, path: str) -> bool:
        return any(part.touches(path) for part in self)

    def symbols(self, table: SymbolTable) -> dict[int, Symbol]:
        return {symbol.node: symbol for symbol in self.each_symbol(table)}

    def with_definers(self, table: SymbolTable) -> "Scope":
        """With the code behind its resources: a route's handlers, a column's field and migrations."""
        parts = Scope(part for part in self if ids.is_resource(part.name))
        # A key's file holds all the other keys too.
        nodes = [each.node for each in parts.each_symbol(table) if each.kind != Kind.SETTING]
        used = table.graph.briefs({used for _, used in table.graph.used_by(nodes) if not is_resource(used)})
        return Scope([*self, *(Part.of(each.id) for each in used)])

    def each_symbol(self, table: SymbolTable) -> Iterator[Symbol]:
        paths: set[str] = set()
        for part in self:
            if ids.is_resource(part.name):
                yield from (each for name, each in table.resources.items() if part.covers(name))
            elif part.is_wide:
                folder = (literal_folder(part.name) if part.kind == "glob" else part.name).removeprefix("./")
                paths.update(file.path for file in table.graph.files_under(folder.rstrip("/")))
            else:
                paths.add(ids.path_of(part.name))
        for path in filter(self.touches, sorted(paths)):
            is_whole = self.covers(path)
            yield from (each for each in table.in_file(path).values() if is_whole or self.covers(each.id))


EVERYTHING: Final = Scope([Part("folder", "./")])
