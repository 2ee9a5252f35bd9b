"""What runs PHP code from outside it: a package's users, and calls by name."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

from codeintel.languages.conventions import Conventions, Repository, nearest
from codeintel.languages.php import names
from codeintel_graphstore.model import Flag, Kind, Mark
from codeintel_graphstore.records import Symbol

_FOUND_BY_NAME = re.compile(
    r"\w*(Controller|Command|Policy|Listener|Subscriber|Observer|Handler|Middleware|Provider|Seeder|Cest)"
)
_ACCESSOR = re.compile(r"(get|set|is|has|add|remove)[A-Z]\w*")
_IN_MANIFEST = re.compile(r'(\w+::\w+|(?<=\\)\w+)"')


class PhpConventions(Conventions):
    duck_typed = True
    enforces_types = True

    def entry_points(self, repository: Repository) -> Iterable[Symbol]:
        """What composer.json names: the methods that its scripts run, and plugins' classes."""
        manifests = " ".join(repository.project_files("composer.json").values())
        named = {name.replace("::", ".") for name in _IN_MANIFEST.findall(manifests)}
        return [symbol for symbol in repository.symbols.values() if symbol.qualname in named]

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        packages = {
            folder: _is_library(text) for folder, text in repository.project_files("composer.json").items()
        }
        has_front_page = any(path.rpartition("/")[2] == "index.php" for path in repository.files)

        def is_public(path: str) -> bool:
            package = nearest(path, packages)
            return not has_front_page if package is None else packages[package]

        paths = [path for path, file in repository.files.items() if not file.is_test and is_public(path)]
        return [symbol for path in paths for symbol in repository.top_level(path)]

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        survey = _survey(repository)
        owner = repository.symbols.get(symbol.parent)
        if symbol.flags & Flag.PRIVATE:
            return survey.use_in_other_case(symbol)
        if symbol.flags & Flag.EXPORTED or (owner and owner.flags & Flag.EXPORTED):
            return "never used here, but its documentation offers it to other code"
        if symbol.kind == Kind.CLASS:
            return survey.use_of_class(symbol)
        if symbol.kind == Kind.CONSTANT:
            return "never read here, but code outside the repository may read a global constant"
        if symbol.kind == Kind.FUNCTION:
            stem = symbol.path.rpartition("/")[2].partition(".")[0]
            return "never called, but it is named like a hook" if symbol.name.startswith(f"{stem}_") else None
        if owner and _FOUND_BY_NAME.fullmatch(owner.name):
            return f"never called, but a framework may call the methods of {owner.name} by name"
        if _ACCESSOR.fullmatch(symbol.name):
            return "never called, but serialisers and templates find a property's accessors by name"
        if symbol.name in survey.signs.get(names.CALLS, ()) and symbol.name in survey.behind_comments:
            return "a method of its name is called, and PHP does not enforce a documented type"
        return survey.use_in_other_case(symbol)

    def loads_by_name(self, repository: Repository) -> bool:
        return False  # `possible_use` judges classes and functions, which no import has to name


def _is_library(manifest: str) -> bool:
    try:
        package = json.loads(manifest)
        return "name" in package and package.get("type") != "project"
    except (ValueError, TypeError, AttributeError, RecursionError):
        return True


class _Survey:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.signs: dict[str, set[str]] = {}  # the names that each is about
        for mark in repository.graph.marks(Mark.SIGN):
            if mark.node in repository.symbols:
                sign, *words = mark.text.split()
                self.signs.setdefault(sign, set()).update(words)
        self.called: dict[str, set[str]] = {}  # by a method's name in lower case, how calls spell it
        for name in self.signs.get(names.CALLS, ()):
            self.called.setdefault(name.lower(), set()).add(name)
        documented = self._classes_in(names.DOCUMENTS)
        self.behind_comments = {s.name for s in repository.symbols.values() if s.parent in documented}

    def _classes_in(self, sign: str) -> set[int]:
        """With their ancestors."""
        named, symbols = self.signs.get(sign, ()), self.repository.symbols
        return self.repository.with_ancestors({node for node, s in symbols.items() if s.name in named})

    def use_of_class(self, class_: Symbol) -> str | None:
        if _FOUND_BY_NAME.fullmatch(class_.name):
            return "never named, but frameworks find such classes by their names"
        if self.repository.has_bases(class_.node):
            return "never named, but a container may find it by what it derives from"
        if names.MAKES_BY_NAME in self.signs:
            return "never named, but the project makes objects of classes whose names it computes"
        return None

    def use_in_other_case(self, method: Symbol) -> str | None:
        others = self.called.get(method.name.lower(), set()) - {method.name}
        return f"may be called as {min(others)}, since PHP ignores case" if others else None


_survey = lru_cache(maxsize=1)(_Survey)

CONVENTIONS = PhpConventions()
