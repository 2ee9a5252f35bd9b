"""What may use Go code from outside the repository."""

import re
from collections.abc import Iterable
from functools import lru_cache
from posixpath import dirname

from codeintel.languages.conventions import Conventions, Repository, nearest
from codeintel.languages.go.names import NOT_BUILT
from codeintel_graphstore.model import Flag, Kind, Mark, file_of
from codeintel_graphstore.records import NodeMark, Symbol

_DIRECTIVE = re.compile(r"//(?:go:generate |\s*@\w+\s).*|//\s*swagger:.*(?:\n//.*)*\n.*")


@lru_cache(maxsize=1)
def _named_for_generators(repository: Repository) -> set[str]:
    """The words of the comments that tools such as stringer, mockgen and swag read."""
    comments = (each for path in repository.files for each in _DIRECTIVE.findall(repository.text(path)))
    return set(re.findall(r"\w+", " ".join(comments)))


@lru_cache(maxsize=1)
def _folders_with_assembly(repository: Repository) -> set[str]:
    """Those that declare a function without a body."""
    symbols = repository.symbols.values()
    return {s.path.rpartition("/")[0] for s in symbols if s.kind == Kind.FUNCTION and s.flags & Flag.ABSTRACT}


@lru_cache(maxsize=1)
def _folders_with_main(repository: Repository) -> set[str]:
    return {dirname(each.path) for each in repository.graph.named("main") if each.language == "go"}


def _may_be_plugin(repository: Repository, symbol: Symbol) -> bool:
    """A package `main` that has no `main` can be nothing else. Others may be where plugins are in use."""
    folder = dirname(symbol.path)
    return folder not in _folders_with_main(repository) or any(
        mark.text == "plugin" or dirname(repository.symbols[mark.node].path) == folder
        for mark in _plugin_imports(repository)
    )


@lru_cache(maxsize=1)
def _plugin_imports(repository: Repository) -> list[NodeMark]:
    marks = repository.marks(Mark.FOREIGN_IMPORT)
    return [mark for mark in marks if mark.text.rpartition("/")[2].startswith("plugin")]


def _offers(text: str) -> bool:
    """Whether a file has a name that another package can import."""
    exported = r"(?m)^(func|type|var|const) ([A-Z]|\((?s:.*?)^\t[A-Z])"
    return not re.search(r"(?m)^package main\b", text) and re.search(exported, text) is not None


class GoConventions(Conventions):
    # Reflection reaches only exported methods, which count as possibly used anyway.
    named_in_strings = False

    def library_files(self, repository: Repository) -> Iterable[str]:
        """A module is a library if its root is a package to import, or if it holds no program."""
        modules = ["", *repository.project_files("go.mod")]
        starts = [each.path for each in repository.graph.named("main") if each.flags & Flag.ENTRY]
        programs = [path for path in starts if path in repository.files]
        paths = [
            p for p, file in repository.files.items() if not file.is_test and "/internal/" not in f"/{p}"
        ]
        libraries = set(modules) - {nearest(path, modules) for path in programs}
        libraries |= {dirname(p) for p in paths if dirname(p) in modules and _offers(repository.text(p))}
        return [path for path in paths if nearest(path, modules) in libraries]

    def declared_api(self, repository: Repository) -> Iterable[Symbol]:
        paths = set(self.library_files(repository))
        return [symbol for symbol in self.public_names(repository) if symbol.path in paths]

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
        if symbol.kind in (Kind.CLASS, Kind.TYPE) and symbol.name in _named_for_generators(repository):
            return "named in a comment that a generator reads"
        # Of the names with a capital, only those of a program are not exported.
        is_offered = not symbol.flags & (Flag.PRIVATE | Flag.EXPORTED) and not symbol.in_test_file
        if (
            is_offered
            and symbol.kind in (Kind.FUNCTION, Kind.CONSTANT)
            and _may_be_plugin(repository, symbol)
        ):
            return "its package may be built as a plugin, whose names are looked up"
        return None


CONVENTIONS = GoConventions()
