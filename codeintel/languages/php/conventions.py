"""What runs PHP code from outside it: a package's users, frameworks, and calls by name."""

import json
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from codeintel.languages.conventions import Conventions, Repository, nearest
from codeintel_graphstore.model import Flag, Kind
from codeintel_graphstore.records import Symbol

_FOUND_BY_NAME = re.compile(
    r"\w*(Controller|Command|Policy|Listener|Subscriber|Observer|Handler|Middleware|Provider|Seeder|Cest)"
)
_ACCESSOR = re.compile(r"(get|set|is|has|add|remove)[A-Z]\w*")
_CALLED = re.compile(r"(?:->|::)\s*(\w+)\s*\(")
_DOCUMENTED_TYPE = re.compile(r"@[\w-]*(?:param|return|var|property)\S*\s+([^$\n]*)")
# `[Cart::class, 'total']` says which method is meant.
_CLASS_NAME = re.compile(r"(\w+)::class\b(?!\s*,\s*['\"]\w+['\"]\s*\])")
_IN_MANIFEST = re.compile(r'(\w+::\w+|(?<=\\)\w+)"')
_COMPUTED_CLASS = re.compile(r"new\s+[$(]|ReflectionClass")
_COMPUTED_METHOD = re.compile(r"(?<!\$this)(?<!self)(?<!static)(->|::)(\$\w+\s*\(|\{)")
_ANNOTATION_ARGUMENTS = re.compile(r"^\s*\*.*(?:@[A-Z]|[\w\"]=).*", re.MULTILINE)


class PhpConventions(Conventions):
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
            return survey.doubt_spelling(symbol)
        if symbol.flags & Flag.EXPORTED or (owner and owner.flags & Flag.EXPORTED):
            return "never used here, but its documentation offers it to other code"
        if symbol.kind == Kind.CLASS:
            return survey.doubt_class(symbol)
        if symbol.kind == Kind.CONSTANT:
            return "never read here, but code outside the repository may read a global constant"
        if symbol.kind == Kind.FUNCTION:
            return survey.doubt_function(symbol)
        if owner and _FOUND_BY_NAME.fullmatch(owner.name):
            return f"never called, but a framework may call the methods of {owner.name} by name"
        if owner and owner.node in survey.handed_over:
            return f"never called, but {owner.name} is handed by name to code that may call its methods"
        if _ACCESSOR.fullmatch(symbol.name):
            return "never called, but serialisers and templates find a property's accessors by name"
        if (
            symbol.name in survey.called.get(symbol.name.lower(), ())
            and symbol.name in survey.behind_comments
        ):
            return "a method of its name is called, and PHP does not enforce a documented type"
        return survey.doubt_spelling(symbol)

    def embedded_names(self, source: str) -> Iterable[str]:
        return re.findall(r"\w+", " ".join(_ANNOTATION_ARGUMENTS.findall(source))) if "@" in source else ()

    def looks_only_at_itself(self, line: str) -> bool:
        return not _COMPUTED_METHOD.search(line)

    def calls_on_strangers(self, source: str) -> bool:
        return bool(_COMPUTED_METHOD.search(source))

    def searches_its_file(self, source: str) -> bool:
        return False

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

    def doubt_class(self, class_: Symbol) -> str | None:
        if _FOUND_BY_NAME.fullmatch(class_.name):
            return "never named, but frameworks find such classes by their names"
        if self.repository.has_bases(class_.node):
            return "never named, but a container may find it by what it derives from"
        if self._makes_classes_by_name:
            return "never named, but the project makes objects of classes whose names it computes"
        return None

    def doubt_function(self, function: Symbol) -> str | None:
        stem = function.path.rpartition("/")[2].partition(".")[0]
        return "never called, but it is named like a hook" if function.name.startswith(f"{stem}_") else None

    def doubt_spelling(self, method: Symbol) -> str | None:
        others = self.called.get(method.name.lower(), set()) - {method.name}
        return f"may be called as {min(others)}, since PHP ignores case" if others else None

    @cached_property
    def _sources(self) -> list[str]:
        return [self.repository.text(path) for path in self.repository.files]

    @cached_property
    def _makes_classes_by_name(self) -> bool:
        return any(map(_COMPUTED_CLASS.search, self._sources))

    @cached_property
    def behind_comments(self) -> set[str]:
        """The names of the members of classes that a comment gives as something's type."""
        types = " ".join(type_ for source in self._sources for type_ in _DOCUMENTED_TYPE.findall(source))
        classes = self._lineage_of(set(re.findall(r"\w+", types)))
        return {symbol.name for symbol in self.repository.symbols.values() if symbol.parent in classes}

    @cached_property
    def handed_over(self) -> set[int]:
        """The classes that the product names with `::class`, as it does to routers and dispatchers."""
        repository = self.repository
        sources = (repository.text(path) for path, file in repository.files.items() if not file.is_test)
        return self._lineage_of(
            {name for source in sources if "::class" in source for name in _CLASS_NAME.findall(source)}
        )

    def _lineage_of(self, names: set[str]) -> set[int]:
        symbols = self.repository.symbols
        return self.repository.with_ancestors({node for node, s in symbols.items() if s.name in names})

    @cached_property
    def called(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name in {name for source in self._sources for name in _CALLED.findall(source)}:
            found.setdefault(name.lower(), set()).add(name)
        return found


_survey = lru_cache(maxsize=1)(_Survey)

CONVENTIONS = PhpConventions()
