"""What runs Ruby code from outside it: a gem's users, and the language's many ways in by name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from codeintel.languages.conventions import Conventions, Repository, nearest
from codeintel.languages.ruby import names
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind, file_of
from codeintel_graphstore.records import Symbol

# A file here is named after the library that it changes.
_PATCHES = re.compile(r"(^|/)(initializers|\w*patch(es)?|(\w+_)?ext(ensions)?|overrides)/")


class RubyConventions(Conventions):
    duck_typed = True
    supplying_files = ("Gemfile", "Gemfile.lock", "*.gemspec")

    def library_files(self, repository: Repository) -> Iterable[str]:
        gems = [path.rpartition("/")[0] for path in repository.files if path.endswith(".gemspec")]
        is_all_library = all(
            file.is_test or path.startswith("lib/") or not path.endswith(".rb")
            for path, file in repository.files.items()
        )
        return [path for path in repository.files if is_all_library or nearest(path, gems) is not None]

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        return [
            symbol
            for path in self.library_files(repository)
            for symbol in repository.top_level(path)
            if not symbol.in_test_file
        ]

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        survey = _survey(repository)
        if survey.extends_a_library(symbol):
            return "it reopens a class that may be a library's"
        return survey.use_of_class(symbol) if symbol.kind == Kind.CLASS else survey.use_of_method(symbol)

    def is_irreplaceable(self, lost: Symbol, user: Symbol, before: Graph, after: Graph) -> bool:
        """A class of an application, in the file of its own name. Elsewhere it may reopen a library's."""
        is_placed = re.search(r"(^|/)app/", lost.path) and names.is_at_home(lost.name, lost.path)
        return lost.kind == Kind.CLASS and bool(is_placed) and lost.qualname not in names.CORE_CLASSES

    def loads_by_name(self, repository: Repository) -> bool:
        return False  # `possible_use` judges classes, which no import has to name


class _Survey:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.openings: dict[str, set[int]] = defaultdict(set)  # each class's definitions, by its full name
        for symbol in repository.symbols.values():
            if symbol.kind == Kind.CLASS:
                self.openings[symbol.qualname].add(symbol.node)

    def extends_a_library(self, symbol: Symbol) -> bool:
        outermost, *inner = symbol.qualname.split(".")
        is_in_namespace = len(inner) > (symbol.kind != Kind.CLASS)
        is_own = names.squeezed(outermost) in self._path_names or names.is_at_home(
            symbol.qualname, symbol.path
        )
        is_a_gem = names.squeezed(outermost) in self._gems and outermost != symbol.qualname
        is_a_patch = (
            bool(inner and _PATCHES.search(symbol.path)) and names.squeezed(outermost) not in self._path_names
        )
        return outermost in names.CORE_CLASSES or is_a_gem or is_a_patch or (is_in_namespace and not is_own)

    def use_of_class(self, class_: Symbol) -> str | None:
        if class_.name in self._namespaces:
            return "never named, but it is the namespace of other classes"
        if self.repository.has_bases(class_.node):
            return "never named, but what it inherits from may keep a list of its subclasses"
        if any(not each.in_test_file for each in self.repository.signed(names.FINDS_CONSTANTS)):
            return "never named, but the project looks up constants by computed names"
        if class_ in self.repository.signed(names.RUNS_CODE):
            return "never named, but its body runs code, which may register it"
        return None

    def use_of_method(self, method: Symbol) -> str | None:
        owner = self.repository.symbols.get(method.parent)
        if method.flags & Flag.DECORATED:
            return "never called, but it is defined by a macro or in a block"
        if method.name.endswith("="):
            return "never called, but setters are called by mass assignment"
        if self.repository.signs(names.COMPUTES_ENDING + method.name[-1]):
            return f"never called, but the project computes names that end in {method.name[-1]}"
        if owner is None or owner.kind != Kind.CLASS:
            is_mixed = any(each.path == method.path for each in self.repository.signed(names.MIXES_IN))
            return "never called, but a module that its file includes may call it" if is_mixed else None
        if not method.flags & Flag.PRIVATE and self._runs_blocks(owner):
            return f"never called, but {owner.name} runs blocks, which may be written elsewhere"
        family = self.repository.with_subclasses(self.openings[owner.qualname])
        if any(map(self.repository.outside_ancestors, family)):
            return f"never called, but a library that {owner.name} builds on may call it"
        if owner.flags & Flag.ABSTRACT and not method.flags & Flag.CLASS_BOUND and len(family) == 1:
            return f"never called, but {owner.name} may be mixed in at run time"
        return None

    def _runs_blocks(self, class_: Symbol) -> bool:
        return any(
            file_of(mark.node) == file_of(class_.node) and class_.start_line <= mark.line <= class_.end_line
            for mark in self.repository.signs(names.RUNS_BLOCKS)
        )

    @cached_property
    def _namespaces(self) -> set[str]:
        return {name for qualname in self.openings for name in qualname.split(".")[:-1]}

    @cached_property
    def _path_names(self) -> set[str]:
        return names.named_in_paths(path for path in self.repository.files if not _PATCHES.search(path))

    @cached_property
    def _gems(self) -> set[str]:
        """The names, squeezed, of the project's dependencies."""
        locked = self.repository.text("Gemfile.lock").partition("GEM\n")[2]
        listed = re.findall(r"""(?m)^\s*gem ["']([\w-]+)""", self.repository.text("Gemfile"))
        return set(map(names.squeezed, [*listed, *re.findall(r"(?m)^    ([\w-]+) \(", locked)]))


_survey = lru_cache(maxsize=1)(_Survey)

CONVENTIONS = RubyConventions()
