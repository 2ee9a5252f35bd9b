"""The code that an anchor or a rule's target stands for."""

from collections.abc import Iterable
from typing import NamedTuple

from codeintel.changes.findings import Directory, path_of
from graphstore.records import Symbol
from knowledge.globs import covers, literal_folder


class Part(NamedTuple):
    kind: str  # symbol, file, folder or glob
    name: str

    def covers(self, name: str) -> bool:
        """`name` is an id or a path."""
        if self.kind == "glob":
            return covers(self.name, name)
        if self.kind == "folder":
            return self.name == "./" or name.startswith(self.name)
        insides = (f"{self.name}.", f"{self.name}#") if self.kind == "symbol" else f"{self.name}::"
        return name == self.name or name.startswith(insides)

    def touches(self, path: str) -> bool:
        """Whether any of it may lie in this file."""
        return Part("file" if self.kind == "symbol" else self.kind, path_of(self.name)).covers(path)


class Scope(frozenset[Part]):
    @classmethod
    def of(cls, scopes: Iterable["Scope"]) -> "Scope":
        return cls(part for scope in scopes for part in scope)

    def covers(self, name: str | None) -> bool:
        return name is not None and any(part.covers(name) for part in self)

    def touches(self, path: str) -> bool:
        return any(part.touches(path) for part in self)

    def symbols(self, directory: Directory) -> dict[int, Symbol]:
        paths = set()
        for kind, name in self:
            if kind in ("symbol", "file"):
                paths.add(path_of(name))
            else:
                folder = (literal_folder(name) if kind == "glob" else name).removeprefix("./")
                paths.update(file.path for file in directory.graph.files_under(folder.rstrip("/")))
        inside = (s for path in sorted(paths) if self.touches(path) for s in directory.in_file(path).values())
        return {symbol.node: symbol for symbol in inside if self.covers(symbol.id)}
