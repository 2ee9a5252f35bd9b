"""What runs Python code from outside it, and what a package offers to others."""

import re
from collections.abc import Iterator
from functools import lru_cache

from codeintel.languages.conventions import Conventions, Docstrings, Repository, nearest
from codeintel.languages.python import possible_uses
from codeintel.languages.python.collecting import SETTINGS, Naming
from codeintel.languages.python.names import Sign
from codeintel.languages.python.packaging import Distribution, distributions
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import File, Symbol

_NOT_INSTALLED = re.compile(r"(docs?|examples?|scripts|tools|benchmarks?)/|(setup|noxfile|conftest)\.py")
_SETTINGS_FILE = re.compile(r"settings\w*(/\w+)?\.py$")
_PRIVATE_MODULE = re.compile(r"(^|/)_(?!_init__\.py)")


class PythonConventions(Conventions):
    duck_typed = True

    def docstrings(self) -> Docstrings:
        from codeintel.languages.python import prose  # it loads the parser

        return Docstrings(prose.names_read, prose.changed_docstrings, prose.line_reading)

    def entry_points(self, repository: Repository) -> Iterator[Symbol]:
        for path in _files_with(repository, Sign.SETTINGS) | _files_with(repository, Sign.STAR_IMPORT):
            if _SETTINGS_FILE.search(path):
                yield from (each for each in repository.top_level(path) if each.name.isupper())
        yield from _tests_by_settings(repository)
        for folder, distribution in _distributions(repository).items():
            for module, name in distribution.entry_points:
                stem = module.replace(".", "/")
                for path in repository.files:
                    if path.startswith(folder) and f"/{path}".endswith(
                        (f"/{stem}.py", f"/{stem}/__init__.py")
                    ):
                        yield from _named(repository, path, name.partition(".")[0])

    def declared_api(self, repository: Repository) -> Iterator[Symbol]:
        listed = _lists_of_exports(repository)
        for edge in repository.graph.edges_from(
            listed.keys() | _all_variables(repository), [EdgeKind.REFERENCES]
        ):
            symbol = repository.symbols.get(edge.target)
            if symbol and symbol.parent and edge.line in listed.get(module_of(file_of(edge.source)), ()):
                yield symbol
        for path, file in repository.files.items():
            if path.endswith("__init__.py") and not file.is_test:
                yield from _re_exports(repository, path, is_listed=module_of(file.id) in listed)

    def library_files(self, repository: Repository) -> Iterator[str]:
        known = _distributions(repository)
        shipped: dict[str, list[str]] = {}
        for path, file in repository.files.items():
            folder = None if file.is_test else nearest(path, known)
            if folder is not None and not _NOT_INSTALLED.match(path.removeprefix(folder).lstrip("/")):
                shipped.setdefault(folder, []).append(path)
        for folder, paths in shipped.items():
            if not known[folder].has_scripts or any(_declares_api(repository, path) for path in paths):
                yield from (path for path in paths if not _PRIVATE_MODULE.search(path.removeprefix(folder)))

    def public_names(self, repository: Repository) -> Iterator[Symbol]:
        for path in self.library_files(repository):
            yield from filter(self.is_visible, repository.top_level(path))
            yield from (each for each in _imported(repository, path) if _PRIVATE_MODULE.search(each.path))

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        return possible_uses.possible_use(repository, symbol)

    def may_be_program(self, graph: Graph, file: File) -> bool:
        """A module of a package is one only if it says so."""
        if file.path.endswith("__main__.py") or not graph.file(file.path.rpartition("/")[0] + "/__init__.py"):
            return True
        marks = graph.marks_on([module_of(file.id)])
        return any(mark.kind == Mark.STRING and "__main__" in mark.text.split() for mark in marks)

    def may_register(self, repository: Repository, decorator: Symbol) -> bool:
        return all(mark.text != Sign.ONLY_WRAPS for mark in repository.graph.marks_on([decorator.node]))

    def loads_by_name(self, repository: Repository) -> bool:
        return not all(repository.files[path].is_test for path in _files_with(repository, Sign.LOADS_BY_NAME))


def _files_with(repository: Repository, sign: str) -> set[str]:
    return {each.path for each in repository.signed(sign)}


@lru_cache(maxsize=1)
def _distributions(repository: Repository) -> dict[str, Distribution]:
    return distributions(repository)


def _tests_by_settings(repository: Repository) -> Iterator[Symbol]:
    naming = Naming("\n".join(text for name in SETTINGS for text in repository.project_files(name).values()))
    for path in filter(naming.is_test_file, repository.files if naming.is_custom else ()):
        yield from (each for each in repository.top_level(path) if naming.is_unusual(path, each.name))
        defined = repository.graph.in_file(repository.files[path].id)
        if any(naming.is_unusual_function(e.name) for e in defined if e.kind in (Kind.FUNCTION, Kind.METHOD)):
            yield from (each for each in repository.top_level(path) if each.name.startswith("Test"))


def _named(repository: Repository, path: str, name: str) -> list[Symbol]:
    """What a module has under a name, or under any. If it is imported under another, all that is imported."""
    own, imported = repository.top_level(path), _imported(repository, path)
    return [each for each in (*own, *imported) if each.name == name or not name] or imported


def _lists_of_exports(repository: Repository) -> dict[int, set[int]]:
    """By module, the lines on which `__all__` is given a name."""
    lines: dict[int, set[int]] = {}
    for mark in repository.marks(Mark.EXPORT):
        lines.setdefault(mark.node, set()).add(mark.line)
    return lines


def _all_variables(repository: Repository) -> set[int]:
    return {symbol.node for symbol in repository.graph.named("__all__")}


def _imported(repository: Repository, path: str) -> list[Symbol]:
    """The definitions that a file imports, by name or by star."""
    found: dict[int, Symbol] = {}
    pending, seen = [path], {path}
    while pending:
        importer = pending.pop()
        found |= {each.node: each for each in repository.imported_by(importer) if each.parent}
        for starred in _starred(repository, importer):
            if starred not in seen:
                seen.add(starred)
                pending.append(starred)
                own = repository.top_level(starred)
                listed = [each for each in own if each.flags & Flag.EXPORTED]
                offered = listed or [each for each in own if not each.flags & Flag.PRIVATE]
                found |= {each.node: each for each in offered}
    return list(found.values())


def _starred(repository: Repository, path: str) -> list[str]:
    file = repository.files[path].id
    lines = {mark.line for mark in repository.signs(Sign.STAR_IMPORT) if file_of(mark.node) == file}
    edges = repository.graph.edges_from([module_of(file)], [EdgeKind.IMPORTS]) if lines else []
    return [
        repository.symbols[e.target].path for e in edges if e.line in lines and e.target in repository.symbols
    ]


def _re_exports(repository: Repository, path: str, *, is_listed: bool = False) -> list[Symbol]:
    """What a package's `__init__` takes from its own modules. Given `__all__`, that says which."""
    if is_listed and path not in _files_with(repository, Sign.OPEN_ALL):
        return []
    package = path.removesuffix("__init__.py")
    return [
        each
        for each in _imported(repository, path)
        if each.path.startswith(package) and not each.flags & Flag.PRIVATE
    ]


def _declares_api(repository: Repository, path: str) -> bool:
    """By its text, which is quick, and is at hand for a diff's base too."""
    if not path.endswith("__init__.py"):
        return False
    package = re.escape(path.rpartition("/")[0].rpartition("/")[2])
    re_export = rf"\s*from ([\w.]*\b{package})?\.\w[\w.]* import[\s(\\]+[^\W_]|\s*from \.\w[\w.]* import \*"
    return re.search(rf"(?m)^(__all__\b|{re_export})", repository.text(path)) is not None


CONVENTIONS = PythonConventions()
