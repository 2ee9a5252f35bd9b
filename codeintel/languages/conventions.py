"""What runs code from outside it, in one language: entry points, declared API and frameworks.

Each language folder has an `entry_points.py` with `CONVENTIONS = <a subclass>()`. It is read on the
way to every list of dead code, so it imports no grammar.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from importlib import import_module
from typing import ClassVar

from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import SLOT_MASK, EdgeKind, Flag, Mark, module_of
from codeintel_graphstore.records import File, Symbol


class Repository:
    """One language's share of an index. Read files through it: the index may be of another revision."""

    def __init__(
        self,
        graph: Graph,
        language: str,
        symbols: Iterable[Symbol],
        text: Callable[[str], str] = lambda _: "",
    ) -> None:
        self.graph = graph
        self.language = language
        self.text = text  # of any file, by path; empty if there is none
        self.symbols = {symbol.node: symbol for symbol in symbols}  # top-level code included
        self._lines: dict[str, list[str]] = {}
        self._holds: dict[tuple[str, str], bool] = {}

    @cached_property
    def files(self) -> dict[str, File]:
        return {file.path: file for file in self.graph.files() if file.language == self.language}

    def project_files(self, name: str) -> dict[str, str]:
        """The text of each project file of that name, by its folder. The root is the empty string."""
        rows = project_texts(self.graph).items()
        return {path.rpartition("/")[0]: text for path, text in rows if path.rpartition("/")[2] == name}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]

    def holds(self, path: str, fragment: str) -> bool:
        """Remembered, since it is asked for each of a file's symbols."""
        if (path, fragment) not in self._holds:
            self._holds[path, fragment] = fragment in self.text(path)
        return self._holds[path, fragment]

    def source(self, symbol: Symbol) -> str:
        """The lines that the symbol spans."""
        return "\n".join(self.lines(symbol.path)[symbol.start_line - 1 : symbol.end_line])

    def outside_ancestors(self, class_: int) -> list[str]:
        """The class's ancestors from outside the repository; "?" stands for an unknown one."""
        return self._outside_ancestors.get(class_, [])

    def has_bases(self, class_: int) -> bool:
        """Whether it derives from anything, in the repository or outside."""
        return bool(self.outside_ancestors(class_) or self.graph.edges_from([class_], [EdgeKind.INHERITS]))

    def with_ancestors(self, classes: set[int]) -> set[int]:
        return _spread(classes, lambda at: {e.target for e in self.graph.edges_from(at, [EdgeKind.INHERITS])})

    def with_heirs(self, classes: set[int]) -> set[int]:
        return _spread(classes, lambda at: {e.source for e in self.graph.edges_into(at, [EdgeKind.INHERITS])})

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
        targets = {edge.target for edge in self.graph.edges_from(sources, [EdgeKind.IMPORTS])}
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
            if symbol.parent == symbol.node & ~SLOT_MASK:
                found.setdefault(symbol.path, []).append(symbol)
        return found


def _spread(found: set[int], step: Callable[[set[int]], set[int]]) -> set[int]:
    latest = found
    while latest := step(latest) - found:
        found = found | latest
    return found


def nearest(path: str, folders: Iterable[str]) -> str | None:
    """The deepest of the folders that holds the path."""
    return max((each for each in folders if not each or path.startswith(f"{each}/")), key=len, default=None)


class Conventions:
    """The patterns are globs, separated by white space.

    One for a decorator or base matches the whole dotted name or any dotted tail of it, so `route`
    matches `flask.Flask.route` and `?.route`. Users add their own under `[dead]` in the settings.
    """

    # What one of these decorates is an entry point, and so keeps its class alive.
    entry_decorators: ClassVar[str] = ""
    # What one of these decorates is in use for as long as its class is: validators, life-cycle hooks.
    member_decorators: ClassVar[str] = ""
    # These register nothing. Any other decorator from outside the repository makes its target uncertain.
    inert_decorators: ClassVar[str] = ""
    # A class with one of these outside ancestors is found by its framework without being named.
    entry_bases: ClassVar[str] = ""
    # These outside ancestors call no member by name. With any other, the members that it can see are kept.
    inert_bases: ClassVar[str] = ""
    # Entry points by id. `*` crosses folders, and a leading `**/` may be no folder: `**/wsgi.py::app`.
    entry_symbols: ClassVar[str] = ""
    # Members that libraries call on any live object that has them, with no inheritance: `MarshalJSON`.
    protocol_members: ClassVar[str] = ""
    # Words in templates, settings and other text files may name this language's symbols.
    named_in_text: ClassVar[bool] = True
    # A string that is just a symbol's name may be a use of it, as with reflection.
    named_in_strings: ClassVar[bool] = True
    # A library may call an object's members though its class declares nothing of the kind.
    duck_typed: ClassVar[bool] = False
    # Calls that only make a value. A constant that is set by any other can't simply be deleted.
    pure_calls: ClassVar[str] = ""

    def entry_points(self, repository: Repository) -> Iterable[Symbol]:
        """What project files or the layout say is run: scripts, plugins, routes by file name."""
        return ()

    def declared_api(self, repository: Repository) -> Iterable[Symbol]:
        """What is promised to outsiders. It is alive, and so are its visible members, inherited ones too."""
        return ()

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        """The top-level names of a library that outsiders could use, though nothing promises them.

        If unused, they and their visible members are uncertain. An application has none.
        """
        return ()

    def is_visible(self, member: Symbol) -> bool:
        """Whether code outside the repository that holds a class can use this member of it."""
        return not member.flags & Flag.PRIVATE

    def doubt(self, repository: Repository, symbol: Symbol) -> str | None:
        """Why an unreachable symbol may yet be in use, as a phrase such as "may be called by `send`"."""
        return None

    def may_register(self, repository: Repository, decorator: Symbol) -> bool:
        """Whether a decorator that the repository defines could keep hold of what it decorates."""
        return True

    def embedded_names(self, source: str) -> Iterable[str]:
        """The names in code that a source file holds as text, such as doctests and inline templates."""
        return ()

    def answers_to_name(self, symbol: Symbol) -> bool:
        """Whether an unresolved use of its name could be a use of it."""
        return True

    def looks_only_at_itself(self, line: str) -> bool:
        """Whether the computed lookup on this line is on the object whose method makes it."""
        return False

    def searches_its_file(self, source: str) -> bool:
        """Whether a function with a computed lookup may make it among its own file's top-level names."""
        return True

    def loads_by_name(self, repository: Repository) -> bool:
        """Whether the product may load files that no import names, such as plugins."""
        return True

    def calls_on_strangers(self, source: str) -> bool:
        """Whether a function with a computed lookup calls what it finds on an object other than its own."""
        return False


@cache
def conventions_of(language: str) -> Conventions:
    conventions: Conventions = import_module(f"{__package__}.{language}.entry_points").CONVENTIONS
    return conventions
