"""What runs code from outside it, in one language: its manifests, its declared API and its own ways.

Each language folder has a `conventions.py` with `CONVENTIONS = <a subclass>()`. It is read on the
way to every list of dead code, so it imports no grammar.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from importlib import import_module
from typing import ClassVar, NamedTuple

from codeintel_graphstore import walks
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Flag, Mark, is_module, module_of
from codeintel_graphstore.records import File, NodeMark, Symbol

# A sign, before the name of a class that is written as a literal: `Cart.class`, `typeof(Cart)`.
REFLECTS = "reflects "
LISTS_NAMES = "lists names"  # the sign on a line that takes all the names of an object


class Repository:
    """One language's share of an index. Read files through it: the index may be of another revision."""

    def __init__(
        self,
        graph: Graph,
        language: str,
        symbols: Callable[[], Iterable[Symbol]],
        text: Callable[[str], str],
        application_plugins: tuple[str, ...],
    ) -> None:
        self.graph = graph
        self.language = language
        self.text = text  # of any file, by path; empty if there is none
        self.application_plugins = application_plugins  # of all its frameworks: see `Framework`
        self._all_symbols = symbols

    @cached_property
    def symbols(self) -> dict[int, Symbol]:
        """Top-level code included. Reading them all is slow, so a quick query must not."""
        return {symbol.node: symbol for symbol in self._all_symbols() if symbol.language == self.language}

    def marks(self, kind: int) -> list[NodeMark]:
        return [mark for mark in self.graph.marks(kind) if mark.node in self.symbols]

    def texts_on(self, node: int, kind: int) -> list[str]:
        """Of its marks of one kind."""
        return [mark.text for mark in self.graph.marks_on([node]) if mark.kind == kind]

    def signed(self, text: str) -> list[Symbol]:
        """Those that have this sign."""
        return [self.symbols[mark.node] for mark in self.signs(text)]

    def signs(self, text: str) -> list[NodeMark]:
        """Where the reader left this `Mark.SIGN`."""
        return self._signs.get(text, [])

    @cached_property
    def _signs(self) -> dict[str, list[NodeMark]]:
        found: dict[str, list[NodeMark]] = {}
        for mark in self.marks(Mark.SIGN):
            found.setdefault(mark.text, []).append(mark)
        return found

    @cached_property
    def files(self) -> dict[str, File]:
        return {file.path: file for file in self.graph.files() if file.language == self.language}

    @cached_property
    def project_texts(self) -> dict[str, str]:
        return project_texts(self.graph)

    def project_files(self, name: str) -> dict[str, str]:
        """The text of each project file of that name, by its folder. The root is the empty string."""
        rows = self.project_texts.items()
        return {path.rpartition("/")[0]: text for path, text in rows if path.rpartition("/")[2] == name}

    def outside_ancestors(self, class_: int) -> list[str]:
        """The class's ancestors from outside the repository; "?" stands for an unknown one."""
        return self._outside_ancestors.get(class_, [])

    def has_bases(self, class_: int) -> bool:
        """Whether it derives from anything, in the repository or outside."""
        return bool(self.outside_ancestors(class_) or self.graph.edges_from([class_], [EdgeKind.INHERITS]))

    def with_ancestors(self, classes: set[int]) -> set[int]:
        return walks.with_ancestors(self.graph, classes)

    def with_subclasses(self, classes: set[int]) -> set[int]:
        return walks.with_descendants(self.graph, classes)

    @cached_property
    def has_main(self) -> bool:
        """Whether a program starts somewhere outside the tests."""
        return any(symbol.flags & Flag.ENTRY and not symbol.in_test_file for symbol in self.symbols.values())

    def top_level(self, path: str) -> list[Symbol]:
        """What the file defines outside any class or function."""
        return self._top_level.get(path, [])

    def imported_by(self, path: str) -> list[Symbol]:
        """The definitions and files, in this language, that the file's top level imports or re-exports."""
        sources = [module_of(self.files[path].id)] if path in self.files else []
        targets = {target for _, target in self.graph.used_by(sources, [EdgeKind.IMPORTS])}
        return [self.symbols[node] for node in sorted(targets) if node in self.symbols]

    @cached_property
    def _outside_ancestors(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for mark in self.graph.marks(Mark.FOREIGN_BASE):
            found.setdefault(mark.node, []).append(mark.text)
        return found

    @cached_property
    def _top_level(self) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = {}
        for symbol in self.symbols.values():
            if symbol.parent and is_module(symbol.parent):
                found.setdefault(symbol.path, []).append(symbol)
        return found


def nearest(path: str, folders: Iterable[str]) -> str | None:
    """The deepest of the folders that holds the path."""
    return max((each for each in folders if not each or path.startswith(f"{each}/")), key=len, default=None)


def is_product(folder: str) -> bool:
    """Whether a program there is what the repository is for, and not an aid to one of its libraries."""
    return not re.search(r"(?i)test|spec|sample|example|demo|bench|playground|tool|xtask|fuzz", folder)


class Docstrings(NamedTuple):
    """Documentation that a running program can read. The empty name stands for a module's own."""

    names_read: Callable[[bytes], set[bytes]]  # by a file's code
    changed: Callable[[bytes, bytes], set[str]]  # between two versions of a file
    line_reading: Callable[[str, str], int]  # in a file's text, that of a name


class Conventions:
    """What holds for the language itself. What is known of its frameworks is in `codeintel.frameworks`."""

    # A string that is just a symbol's name may be a use of it, as with reflection.
    named_in_strings: ClassVar[bool] = True
    # A library may call an object's members though its class declares nothing of the kind.
    duck_typed: ClassVar[bool] = False
    # Yet a value is checked against its declared type as the program runs.
    enforces_types: ClassVar[bool] = False
    # A library's template may call the members of any class that it is given, as in C++.
    has_templates: ClassVar[bool] = False
    # A change to one of these files may bring in definitions that we can't see.
    supplying_files: ClassVar[tuple[str, ...]] = ()

    def docstrings(self) -> Docstrings | None:
        return None

    def project_of(self, repository: Repository, path: str) -> str:
        """The folder of the project that holds the file, from which a framework's globs start."""
        return ""

    def depends_on(self, repository: Repository, path: str, package: str) -> bool:
        """Whether the file's project may have this dependency."""
        return True

    def exports(self, repository: Repository, paths: Iterable[str]) -> Iterable[Symbol]:
        """What something that loads these files can take from them."""
        return (symbol for path in paths for symbol in repository.top_level(path))

    def may_be_program(self, graph: Graph, file: File) -> bool:
        """Whether a file that nothing imports could be started by itself."""
        return True

    def entry_points(self, repository: Repository) -> Iterable[Symbol]:
        """What project files or the layout say is run: scripts, plugins, routes by file name."""
        return ()

    def declared_api(self, repository: Repository) -> Iterable[Symbol]:
        """What is promised to outsiders. It is alive, and so are its visible members, inherited ones too."""
        return ()

    def library_files(self, repository: Repository) -> Iterable[str]:
        """The files that are shipped for other code to use. An application has none."""
        return ()

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        """The top-level names of a library that outsiders could use, though nothing promises them.

        If unused, they and their visible members are uncertain. An application has none.
        """
        symbols = (each for path in self.library_files(repository) for each in repository.top_level(path))
        return [each for each in symbols if self.is_visible(each) and not each.in_test_file]

    def is_visible(self, member: Symbol) -> bool:
        """Whether code outside the repository that holds a class can use this member of it."""
        return not member.flags & Flag.PRIVATE

    def outside_traits(self, repository: Repository, class_: int) -> list[str]:
        """The class's ancestors from outside the repository that can use even its private members."""
        return []

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        """Why an unreachable symbol may yet be in use, as a phrase such as "may be called by `send`"."""
        return None

    def calls_no_members(self, name: str) -> bool:
        """Whether the standard function or template of this name only keeps, moves or compares a value."""
        return False

    def leads_to_use(self, symbol: Symbol, path: str) -> tuple[str, ...]:
        """What stands before the symbol's name in such a file where that is code and not prose."""
        return ()

    def name_in_markup(self, symbol: Symbol) -> str | None:
        """A shorter name by which a template may use it."""
        return None

    def generated_into(self, repository: Repository, class_: Symbol) -> list[Symbol]:
        """All the parts of the class, if a decorator on one of them could add code to it."""
        return []

    def may_register(self, repository: Repository, decorator: Symbol) -> bool:
        """Whether a decorator that the repository defines could keep hold of what it decorates."""
        return True

    def is_irreplaceable(self, lost: Symbol, user: Symbol, before: Graph, after: Graph) -> bool:
        """Whether its user must fail without it, where any name that we lack looks like a library's."""
        return False

    def answers_to_name(self, symbol: Symbol) -> bool:
        """Whether an unresolved use of its name could be a use of it."""
        return True

    def loads_by_name(self, repository: Repository) -> bool:
        """Whether the product may load files that no import names, such as plugins."""
        return True


@cache
def conventions_of(language: str) -> Conventions:
    conventions: Conventions = import_module(f"{__package__}.{language}.conventions").CONVENTIONS
    return conventions
