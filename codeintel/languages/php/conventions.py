"""What runs PHP code from outside it: a package's users, and calls by name."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

from codeintel.languages.conventions import Conventions, Repository, nearest
from codeintel.languages.php import names
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind, Mark, file_of, is_module, module_of
from codeintel_graphstore.records import Symbol

_ACCESSOR = re.compile(r"(get|set|is|has|add|remove)[A-Z]\w*")
_STAND_INS = re.compile(r"stub|ide_helper|polyfill|compat", re.IGNORECASE)
# The families of PHP's own functions, and those that tests most often replace.
_LIKE_A_BUILT_IN = re.compile(
    r"(array|str|mb|json|hash|ctype|random|preg|curl|file|stream|session|iconv|grapheme|openssl|spl|ob)_\w+"
    r"|is_(countable|iterable|file|dir|readable|writable|uploaded_file)|get_(debug_type|resource_id)"
    r"|str(len|i?pos|tolower|toupper|totime)|f(open|read|write|close|div|pow)|(micro|hr)?time|u?sleep"
    r"|(mt_)?rand|count|date|header|mail|exec|getenv|getallheaders|gettext|intdiv|setcookie|uniqid"
)
_IN_MANIFEST = re.compile(r'(\w+::\w+|(?<=\\)\w+)"')


class PhpConventions(Conventions):
    duck_typed = True
    enforces_types = True
    supplying_files = ("composer.json", "composer.lock", "*.inc", "*.module", "*.phtml", "*.phar")

    def project_of(self, repository: Repository, path: str) -> str:
        return nearest(path, _manifests(repository)) or ""

    def depends_on(self, repository: Repository, path: str, package: str) -> bool:
        """A module of an application may leave it to the application's manifest to name the framework."""
        around = [
            text for folder, text in _manifests(repository).items() if nearest(path, [folder]) is not None
        ]
        return not around or any(
            f'"{package.removesuffix("*")}' in text.replace("\\/", "/") for text in around
        )

    def entry_points(self, repository: Repository) -> Iterable[Symbol]:
        """What composer.json names: the methods that its scripts run, and plugins' classes."""
        manifests = " ".join(_manifests(repository).values())
        named = {name.replace("::", ".") for name in _IN_MANIFEST.findall(manifests)}
        return [symbol for symbol in repository.symbols.values() if symbol.qualname in named]

    def library_files(self, repository: Repository) -> Iterable[str]:
        packages = {folder: _is_library(text) for folder, text in _manifests(repository).items()}
        has_front_page = any(path.rpartition("/")[2] == "index.php" for path in repository.files)

        def is_public(path: str) -> bool:
            package = nearest(path, packages)
            return not has_front_page if package is None else packages[package]

        return [path for path, file in repository.files.items() if not file.is_test and is_public(path)]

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
        if _ACCESSOR.fullmatch(symbol.name):
            return "never called, but serialisers and templates find a property's accessors by name"
        if symbol.name in survey.signs.get(names.CALLS, ()) and symbol.name in survey.behind_comments:
            return "a method of its name is called, and PHP does not enforce a documented type"
        return survey.use_in_other_case(symbol)

    def outside_traits(self, repository: Repository, class_: int) -> list[str]:
        used = _survey(repository).signs.get(names.TRAITS, ())
        return [each for each in repository.outside_ancestors(class_) if each.rpartition(".")[2] in used]

    def is_irreplaceable(self, lost: Symbol, user: Symbol, before: Graph, after: Graph) -> bool:
        """PHP lets nothing be defined twice. But a polyfill or a namespace's function may hide PHP's own."""
        if not is_module(lost.parent) or _STAND_INS.search(lost.path) or _checks(after, user, lost.name):
            return False
        if lost.kind == Kind.FUNCTION:
            return not _LIKE_A_BUILT_IN.fullmatch(lost.name)
        return not _checks(before, lost, lost.name)

    def loads_by_name(self, repository: Repository) -> bool:
        return False  # `possible_use` judges classes and functions, which no import has to name


def _checks(graph: Graph, symbol: Symbol, name: str) -> bool:
    """Whether the symbol's file tests that the name exists."""
    signs = (m.text.split() for m in graph.marks_on([module_of(file_of(symbol.node))]) if m.kind == Mark.SIGN)
    return any(words[0] == names.CHECKS and name in words for words in signs)


@lru_cache(maxsize=1)
def _manifests(repository: Repository) -> dict[str, str]:
    return repository.project_files("composer.json")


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
        for mark in repository.marks(Mark.SIGN):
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
