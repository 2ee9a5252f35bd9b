"""What may use Go code from outside the repository."""

from collections.abc import Iterable
from functools import lru_cache

from codeintel.languages.conventions import Conventions, Repository, nearest
from codeintel.languages.go.names import NOT_BUILT
from codeintel_graphstore.model import Flag, Kind, file_of
from codeintel_graphstore.records import Symbol


@lru_cache(maxsize=1)
def _folders_with_assembly(repository: Repository) -> set[str]:
    """Those that declare a function without a body."""
    symbols = repository.symbols.values()
    return {s.path.rpartition("/")[0] for s in symbols if s.kind == Kind.FUNCTION and s.flags & Flag.ABSTRACT}


class GoConventions(Conventions):
    # Reflection reaches only exported methods, which count as possibly used anyway.
    named_in_strings = False

    def declared_api(self, repository: Repository) -> Iterable[Symbol]:
        """A module is a library if its root is a package to import, or if it holds no program."""
        modules = ["", *repository.project_files("go.mod")]
        public = [(symbol, nearest(symbol.path, modules)) for symbol in self.public_names(repository)]
        libraries = set(modules) - {
            nearest(s.path, modules)
            for s in repository.symbols.values()
            if s.name == "main" and s.flags & Flag.ENTRY
        }
        libraries |= {module for symbol, module in public if symbol.path.rpartition("/")[0] == module}
        return [symbol for symbol, module in public if module in libraries]

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        return [
            symbol
            for path in repository.files
            if "/internal/" not in f"/{path}"
            for symbol in repository.top_level(path)
            if symbol.flags & Flag.EXPORTED
        ]

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        if symbol.path.rpartition("/")[0] in _folders_with_assembly(repository):
            return "its package has assembly, which may use it"
        if any(file_of(mark.node) == file_of(symbol.node) for mark in repository.signs(NOT_BUILT)):
            return "its file is left out of builds, so a tool may read it"
        return None


CONVENTIONS = GoConventions()
