"""What runs TypeScript and JavaScript from outside: the entries and commands in package.json."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from codeintel.languages import language_of
from codeintel.languages.conventions import Conventions, Repository
from codeintel.languages.manifests import strings_in
from codeintel.languages.typescript.names import ALL_OF_IMPORT, LOADS_BY_NAME
from codeintel.languages.typescript.resolution import ENTRY_FIELDS, Resolver
from codeintel.languages.typescript.unwritten import jsx_factories
from codeintel.model import globs
from codeintel.model.paths import join_path
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import Symbol

_SCRIPT_PATH = re.compile(r"[\w./@*-]+\.[cm]?[jt]sx?\b")
_ENTRY_KEYS = ("entry", "entries", "entryPoints", "input")  # of bundlers


class Packages:
    """Which files each package.json offers to the world, and which of its files tools run."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.resolver = Resolver(repository.files, repository.project_texts)
        self.files: dict[str, list[str]] = defaultdict(list)
        for path in repository.files:
            self.files[self.resolver.package_around(path.rpartition("/")[0])].append(path)
        self.starred: dict[int, set[int]] = defaultdict(set)
        for mark in repository.graph.marks_saying(Mark.EXPORT, [ALL_OF_IMPORT]):
            self.starred[mark.node].add(mark.line)

    def entries(self, package: str) -> set[str]:
        manifest = self.resolver.packages[package]
        targets = strings_in([manifest.get(field) for field in (*ENTRY_FIELDS, "exports")])
        found = {path for target in targets for path in self.named_by(package, target)}
        if not found:  # what Node.js takes when nothing is named, or the likeliest source of what is
            roots = ("", "src", "lib") if self._names_entries(package) else ("",)
            found = set(filter(None, (self.resolver.at(join_path(package, root, "index")) for root in roots)))
        return found

    def _names_entries(self, package: str) -> bool:
        return any(field in self.resolver.packages[package] for field in (*ENTRY_FIELDS, "exports"))

    def named_by(self, package: str, target: str) -> Iterator[str]:
        if "*" not in target:
            yield from filter(None, [self.resolver.source_of(package, target)])
            return
        path = join_path(package, target)
        for glob in [path, *(f"{stem}.*" for stem in self.resolver.likely_sources(package, path))]:
            if found := list(filter(globs.names(glob), self.files[package])):  # `*` spans folders here
                yield from found
                return

    def is_open_library(self, package: str) -> bool:
        """Whether outsiders can install it and import any of its files."""
        manifest = self.resolver.packages[package]
        if manifest.get("private") or not self._names_entries(package):
            return False
        # With no source found for its entries, we can't tell what it promises.
        return "exports" not in manifest or not self.entries(package)

    def run_by_tools(self, package: str) -> set[str]:
        manifest = self.resolver.packages.get(package, {})
        commands = strings_in([manifest.get(field) for field in ("bin", "scripts", "tasks", "jest", "mocha")])
        named = [self.resolver.source_of(package, path) for path in _SCRIPT_PATH.findall(" ".join(commands))]
        for path, value in self.resolver.tools.values(package, *_ENTRY_KEYS):
            # Only a whole path will do, since these keys have other meanings too.
            for target in filter(_SCRIPT_PATH.search, strings_in(value) if language_of(path) else ()):
                named += self.named_by(package, target.replace("**/", ""))
        return set(filter(None, named))

    def exports_of(self, paths: Iterable[str]) -> Iterator[Symbol]:
        """What the files export, with all that they import by name, which they may export again."""
        repository, waiting = self.repository, sorted(set(paths))
        seen = set(waiting)
        for path in waiting:
            yield from (symbol for symbol in repository.top_level(path) if not symbol.flags & Flag.PRIVATE)
            module = module_of(repository.files[path].id)
            for edge in repository.graph.edges_from([module], [EdgeKind.IMPORTS]):
                target = repository.symbols.get(edge.target)
                if target is None:
                    continue
                if target.kind != Kind.MODULE:
                    yield target
                elif edge.line in self.starred[module] and target.path not in seen:
                    seen.add(target.path)
                    waiting.append(target.path)


_packages = lru_cache(maxsize=1)(Packages)


class TypeScriptConventions(Conventions):
    named_in_strings = False  # only members can be reached so: see `possible_use`
    duck_typed = True

    def project_of(self, repository: Repository, path: str) -> str:
        return _packages(repository).resolver.package_around(path.rpartition("/")[0])

    def depends_on(self, repository: Repository, path: str, package: str) -> bool:
        return _packages(repository).resolver.is_dependency(self.project_of(repository, path), package)

    def exports(self, repository: Repository, paths: Iterable[str]) -> Iterable[Symbol]:
        return _packages(repository).exports_of(paths)

    def entry_points(self, repository: Repository) -> Iterable[Symbol]:
        packages = _packages(repository)
        return packages.exports_of(chain(*map(packages.run_by_tools, list(packages.files))))

    def declared_api(self, repository: Repository) -> Iterable[Symbol]:
        packages = _packages(repository)
        return packages.exports_of(chain(*map(packages.entries, packages.resolver.packages)))

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        packages = _packages(repository)
        for package in filter(packages.is_open_library, packages.resolver.packages):
            for path in packages.files[package]:
                if not repository.files[path].is_test:
                    yield from (each for each in repository.top_level(path) if each.flags & Flag.EXPORTED)

    def answers_to_name(self, symbol: Symbol) -> bool:
        """A file's own names are no members of anything. For those of scripts, see `possible_use`."""
        return bool(symbol.flags & Flag.EXPORTED) or symbol.parent != module_of(file_of(symbol.node))

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        if re.search(r"\.d\.[cm]?ts$", symbol.path):
            return "only declared here: it describes code that is elsewhere"
        if symbol.kind == Kind.METHOD and (path := _strings(repository).get(symbol.name)):
            return f"its name is a string in {path}"
        if not symbol.flags & Flag.PRIVATE and not self.answers_to_name(symbol):
            uses = repository.graph.unresolved_named([symbol.name])
            if any(file_of(use.source) != file_of(symbol.node) for use in uses):
                return "global, and another file uses its name"
            if path := _strings(repository).get(symbol.name):
                return f"global, and its name is a string in {path}"
        if symbol.path.endswith("x") and symbol.name in self._jsx_factories(repository, symbol.path):
            return "the settings have JSX call it"
        return None

    def _jsx_factories(self, repository: Repository, path: str) -> list[str]:
        return jsx_factories(_packages(repository).resolver, self.project_of(repository, path))

    def loads_by_name(self, repository: Repository) -> bool:
        return any(not each.in_test_file for each in repository.signed(LOADS_BY_NAME))


@lru_cache(maxsize=1)
def _strings(repository: Repository) -> dict[str, str]:
    """Each string that could be a name, with a file that holds it."""
    marks = repository.marks(Mark.STRING)
    found = sorted(((repository.symbols[mark.node].path, mark.text) for mark in marks), reverse=True)
    return {word: path for path, text in found for word in text.split()}


CONVENTIONS = TypeScriptConventions()
