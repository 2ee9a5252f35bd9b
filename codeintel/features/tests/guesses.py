"""The ways in which code may get to a symbol that no edge of the graph shows.

Each rule answers: given that this symbol matters, what else does? The central one is that a method
which may be called unseen can still only run where its class is in use.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from fnmatch import translate
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.analysis.gaps import INERT, MAX_SEARCHED_BYTES
from codeintel.features.tests.catalogue import Catalogue
from codeintel.indexing.sources import read_source
from codeintel.languages import family_of
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.usage import MANY, Usage, importers_of, top_level_of


class Guess(NamedTuple):
    steps: int  # what it counts for: the less often it proves right, the more
    wording: str  # {} is the symbol that may be reached


NESTED: Final = Guess(0, "{} is defined inside code that it runs")
BY_LANGUAGE: Final = Guess(1, "the language calls {} on instances of its class")
BY_BASE: Final = Guess(1, "{} may be called through a base class")
BY_NAME: Final = Guess(1, "{} may be used on a receiver of unknown type")
BY_NAME_ALONE: Final = Guess(4, BY_NAME.wording)
BY_MODULE: Final = Guess(1, "the module of {} is used as a value or named in a string")
REGISTERED: Final = Guess(1, "{} is registered by its decorator")
UNCALLED: Final = Guess(2, "{} has no known user, so a framework may use it")
IN_STRING: Final = Guess(2, "{} is named in a string")
LAUNCHED: Final = Guess(1, "{} may be started as a program")
TOP_LEVEL: Final = Guess(3, "the top-level code of {} runs first")
IMPORTED: Final = Guess(4, "{} runs when it is imported")

Link = tuple[int, int, Guess]  # a node, the one that it may reach, and how

_FUNCTIONS: Final = (Kind.FUNCTION, Kind.METHOD)
_CALLED_BY_LANGUAGE: Final = Flag.IMPLICIT | Flag.CONSTRUCTOR


class Guesses:
    def __init__(self, graph: Graph, root: Path, catalogue: Catalogue) -> None:
        self._graph = graph
        self._root = root
        self._files = catalogue.files
        self._catalogue = catalogue
        self._importers: dict[int, list[int]] = {}  # by file
        self._holders: dict[int, list[int]] = {}  # by module: what uses it as a value
        self._tables: dict[int, list[int]] = {}  # by decorator: the constants of its file that it uses

    def into(self, usages: list[Usage], near: Set[int]) -> Iterator[Link]:
        """What may reach these nodes. Those `near` the change get the benefit of more doubt."""
        self._load_imports({file_of(usage.node) for usage in usages} - self._importers.keys())
        by_name: dict[str, list[tuple[int, Guess]]] = defaultdict(list)
        for usage in usages:
            if usage.kind == Kind.MODULE:
                continue
            if usage.parent_kind in _FUNCTIONS:
                yield usage.parent, usage.node, NESTED
                continue
            is_member = usage.parent_kind == Kind.CLASS or usage.kind == Kind.METHOD
            yield from self._member(usage) if is_member else self._top_level(usage, usage.node in near)
            if usage.namesake_uses and (guess := self._by_name(usage, is_member, usage.node in near)):
                by_name[usage.name].append((usage.node, guess))
        yield from self._namesakes(by_name)
        yield from self._registered(usages)
        yield from self._modules([usage.node for usage in usages if usage.kind == Kind.MODULE])

    def _by_name(self, symbol: Usage, is_member: bool, is_near: bool) -> Guess | None:
        """Where a name is common, what uses the symbol's class or module is the better guide."""
        if symbol.flags & Flag.CONSTRUCTOR:
            return None
        if symbol.kind == Kind.CLASS and not symbol.is_used:
            return BY_NAME  # a plug-in, taken from a module that is loaded by its name
        file = file_of(symbol.node)
        can_be_receiver = is_member or self._holders[module_of(file)] or not self._importers[file]
        if can_be_receiver and symbol.namesake_uses < MANY:
            return BY_NAME
        return BY_NAME_ALONE if is_near else None

    def _member(self, member: Usage) -> Iterator[Link]:
        if member.flags & _CALLED_BY_LANGUAGE:
            guess = BY_LANGUAGE
        elif member.overrides or member.flags & (Flag.OVERRIDE | Flag.FIXTURE):
            guess = BY_BASE
        elif member.namesake_uses == MANY or self._computed_names.match(member.name):
            guess = BY_NAME
        elif member.name.startswith("assert"):
            return  # tests call these themselves, and the class is a base of them all
        elif member.parent in self._extending_libraries and not member.flags & Flag.PRIVATE:
            guess = BY_BASE
        elif member.flags & Flag.STATIC and member.node not in self._decorated:
            return  # frameworks are handed instances
        elif not member.is_used or (
            member.parent in self._looking_up_anything and not member.flags & Flag.PRIVATE
        ):
            guess = UNCALLED
        else:
            return
        for owner in self._classes_of(member):
            # A field is set as its class is made, so there is no doubt to pay for.
            yield owner, member.node, guess._replace(steps=0) if member.kind == Kind.FIELD else guess

    def _classes_of(self, member: Usage) -> list[int]:
        """In Go, Rust and C++ a method may stand outside its class."""
        if member.parent_kind == Kind.CLASS:
            return [member.parent]
        namesakes = self._graph.named(member.qualname.rpartition(".")[0].rpartition(".")[2])
        classes = [
            s for s in namesakes if s.kind in (Kind.CLASS, Kind.TYPE) and self._can_use(member.node, s.node)
        ]
        return [symbol.node for symbol in classes] or [member.parent]

    def _top_level(self, symbol: Usage, is_near: bool) -> Iterator[Link]:
        node, file = symbol.node, self._files[file_of(symbol.node)]
        module = module_of(file.id)
        for holder in self._holders[module]:
            yield holder, node, BY_MODULE
        if symbol.flags & Flag.FIXTURE and file.is_test:
            asking = [user for user in self._naming(symbol.name, node) if self._is_test(user)]
            yield from ((user, node, IN_STRING) for user in asking)
        if symbol.is_used and not is_near:
            return
        if symbol.flags & Flag.ENTRY or (not file.is_test and symbol.name in self._declared_scripts):
            yield from self._launching(node)
        if symbol.is_used or node in self._catalogue.by_node:
            return
        if file.is_test or symbol.flags & Flag.ENTRY or not self._importers[file.id]:
            yield module, node, UNCALLED._replace(steps=1)
        elif module in self._looking_up_anything or self._computed_names.match(symbol.name):
            yield module, node, BY_NAME
        elif (runner := self._catalogue.runner_of(file)) and runner.loads(file.path):
            yield module, node, UNCALLED
        if is_near and not symbol.flags & Flag.DECORATED:
            yield from (
                (user, node, IN_STRING) for user in self._naming(symbol.name, node) if self._is_test(user)
            )

    def _namesakes(self, by_name: dict[str, list[tuple[int, Guess]]]) -> Iterator[Link]:
        for namesakes in by_name.values():
            namesakes.sort(key=lambda found: found[1].steps)
        for use in self._graph.unresolved_named(by_name):
            for node, guess in by_name[use.name]:
                if self._can_use(use.source, node):
                    yield use.source, node, guess
                    break

    def _registered(self, candidates: list[Usage]) -> Iterator[Link]:
        """A decorator may hand its target to an object, to its own class or to a table of its module."""
        decorated = {
            usage.node: usage
            for usage in candidates
            if usage.node in self._decorated and not usage.flags & Flag.LOCAL
        }
        edges = [
            edge for edge in self._graph.edges_from(decorated) if edge.line < decorated[edge.source].line
        ]
        used = self._graph.symbols({edge.target for edge in edges})
        for usage in decorated.values():
            if (
                not (usage.is_used or usage.node in self._catalogue.by_node)
                and usage.parent_kind == Kind.MODULE
            ):
                yield usage.parent, usage.node, REGISTERED
        handed_to_object = {edge.source for edge in edges if used[edge.target].kind == Kind.CONSTANT}
        for edge in edges:
            target, registry = decorated[edge.source], used[edge.target]
            if registry.kind == Kind.CONSTANT:
                yield registry.node, target.node, REGISTERED
            elif self._is_test(target.node) or (target.is_used and target.kind != Kind.CLASS):
                continue
            elif registry.kind == Kind.METHOD and target.node not in handed_to_object:
                yield registry.parent, target.node, REGISTERED
            elif registry.kind == Kind.FUNCTION:
                if edge.kind == EdgeKind.REFERENCES:
                    yield registry.node, target.node, REGISTERED
                yield from ((table, target.node, REGISTERED) for table in self._tables_of(registry.node))

    def _tables_of(self, decorator: int) -> list[int]:
        if decorator not in self._tables:
            body = [decorator, *(symbol.node for symbol in self._graph.members(decorator))]
            used = self._graph.symbols(
                {target for _, target in self._graph.used_by(body) if file_of(target) == file_of(decorator)}
            )
            self._tables[decorator] = [node for node, symbol in used.items() if symbol.kind == Kind.CONSTANT]
        return self._tables[decorator]

    def _modules(self, modules: list[int]) -> Iterator[Link]:
        files = [file_of(module) for module in modules]
        for node in top_level_of(self._graph, files):
            yield node, module_of(file_of(node)), TOP_LEVEL
        for file, module in zip(files, modules, strict=True):
            yield from ((importer, module, IMPORTED) for importer in self._importers[file])
            path = self._files[file].path
            if path in self._catalogue.by_path:
                continue
            # That its own tests import a file does not explain how production comes to run it.
            if any(self._files[file].is_test or not self._is_test(each) for each in self._importers[file]):
                continue
            if not self._files[file].is_test and self._may_be_script(path, module):
                yield from self._launching(module)
            stem = path.rpartition("/")[2].rpartition(".")[0]
            if not stem.startswith("__"):
                yield from ((user, module, IN_STRING) for user in self._naming(stem, module))

    def _may_be_script(self, path: str, module: int) -> bool:
        """A module of a Python package is one only if it says so."""
        in_package = self._catalogue.file(path.rpartition("/")[0] + "/__init__.py")
        return not in_package or path.endswith("__main__.py") or module in self._strings.get("__main__", ())

    def _launching(self, program: int) -> Iterator[Link]:
        return ((module, program, LAUNCHED) for module in self._launchers)

    def _naming(self, name: str, node: int) -> list[int]:
        """The modules with that string."""
        return [module for module in self._strings.get(name, ()) if self._can_use(module, node)]

    def _load_imports(self, files: set[int]) -> None:
        self._importers |= {file: [] for file in files}
        self._holders |= {module_of(file): [] for file in files}
        for importer, file in importers_of(self._graph, files):
            self._importers[file].append(importer)
        for holder, module in self._graph.uses_of(map(module_of, files), [EdgeKind.REFERENCES]):
            self._holders[module].append(holder)

    def _is_test(self, node: int) -> bool:
        return self._files[file_of(node)].is_test

    def _can_use(self, user: int, used: int) -> bool:
        one, other = self._files[file_of(user)], self._files[file_of(used)]
        return one.is_test >= other.is_test and (
            one.language == other.language or family_of(one.language or "") == family_of(other.language or "")
        )

    @cached_property
    def _strings(self) -> dict[str, list[int]]:
        modules: dict[str, list[int]] = defaultdict(list)
        for mark in self._graph.marks(Mark.STRING):
            for word in mark.text.split():
                modules[word].append(mark.node)
        return modules

    @cached_property
    def _decorated(self) -> set[int]:
        return self._marked(Mark.DECORATOR)

    @cached_property
    def _extending_libraries(self) -> set[int]:
        return self._with_heirs(self._marked(Mark.FOREIGN_BASE))

    def _with_heirs(self, classes: set[int]) -> set[int]:
        news = classes
        while news := {heir for heir, _ in self._graph.uses_of(news, [EdgeKind.INHERITS])} - classes:
            classes = classes | news
        return classes

    def _marked(self, kind: int) -> set[int]:
        return {mark.node for mark in self._graph.marks(kind) if mark.text.rpartition(".")[2] not in INERT}

    @cached_property
    def _lookups(self) -> list[tuple[int, str]]:
        return [(mark.node, mark.text) for mark in self._graph.marks(Mark.DYNAMIC)]

    @cached_property
    def _computed_names(self) -> re.Pattern[str]:
        patterns = sorted({pattern for _, pattern in self._lookups if pattern.strip("*_")})
        return re.compile("|".join(map(translate, patterns)) or "(?!)")

    @cached_property
    def _looking_up_anything(self) -> set[int]:
        """The classes and modules whose own or inherited code looks up a wholly computed name."""
        nodes = {node for node, pattern in self._lookups if not pattern.strip("*_")}
        return self._with_heirs(nodes | {symbol.parent for symbol in self._graph.symbols(nodes).values()})

    @cached_property
    def _declared_scripts(self) -> set[str]:
        """The last names of entries such as `tool = "package.cli:main"`."""
        return set(re.findall(r"""=\s*["']?[\w.]+:(\w+)""", "\n".join(project_texts(self._graph).values())))

    @cached_property
    def _launchers(self) -> list[int]:
        """The modules of test code that start programs."""
        found = []
        for file in self._files.values():
            if file.is_test and file.state != "skipped" and (runner := self._catalogue.runner_of(file)):
                source = read_source(str(self._root), file.path, MAX_SEARCHED_BYTES)
                if source and any(word in source.content for word in runner.launchers):
                    found.append(module_of(file.id))
        return found
