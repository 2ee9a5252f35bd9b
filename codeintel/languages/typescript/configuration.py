"""What the settings of the compiler, of bundlers and of test runners say about imports."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, Final

from codeintel.languages.manifests import parsed, strings_in, table
from codeintel.languages.typescript.literals import Literals, Pattern, searches
from codeintel.model.paths import folders_up, join_path

Json = dict[str, Any]

_MAX_EXTENDS: Final = 16
_CONFIG_DIR: Final = "${configDir}"  # the folder of the file that extends all the others
_PATH_OPTIONS: Final = ("baseUrl", "outDir", "declarationDir", "rootDir", "rootDirs")
_PATHS_FOLDER: Final = "<folder of paths>"
_UNREAD: Final = "<extends an unread file>"
_IMPORT_MAPS: Final = ("deno.json", "deno.jsonc", "import_map.json")
_ALIAS_KEYS: Final = ("alias", "aliases", "moduleNameMapper", "_moduleAliases", "extraNodeModules")
_ROOT_KEYS: Final = ("modules", "moduleDirectories", "modulePaths")
_TELLING: Final = re.compile(r"[aA]lias|moduleNameM|NodeModules|modules\W*:|moduleDir|modulePaths")


def read_manifest(path: str, text: str) -> Json:
    try:
        return table(parsed(path, text))
    except ValueError:
        return {}


def mapped(patterns: Json, specifier: str) -> list[str]:
    """The targets of the pattern that fits best, with its star filled in."""
    if specifier in patterns:
        return list(strings_in(patterns[specifier]))
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        head, star, tail = pattern.partition("*")
        if star and specifier.startswith(head) and specifier[len(head) :].endswith(tail):
            middle = specifier[len(head) : len(specifier) - len(tail)]
            return [target.replace("*", middle) for target in strings_in(patterns[pattern])]
    return []


class Compilers:
    """Each tsconfig.json, with what it extends. Its paths are made to start at the root."""

    def __init__(self, project_files: Mapping[str, str], packages: Mapping[str, list[str]]) -> None:
        self._files = project_files
        self._packages = packages  # their folders, by name
        self._options: dict[str, list[Json]] = {}
        self._by_folder: dict[str, list[str]] = defaultdict(list)
        for path in sorted(project_files, key=lambda path: (len(path), path)):  # tsconfig.json first
            folder, name = posixpath.split(path)
            if name.startswith(("tsconfig", "jsconfig", "deno.json")):
                self._by_folder[folder].append(path)

    def around(self, folder: str) -> list[Json]:
        """The options that may hold for a folder, nearest first."""
        if folder not in self._options:
            own = [self._read(path, folder, ()) for path in self._by_folder.get(folder, ())]
            self._options[folder] = own + (self.around(posixpath.dirname(folder)) if folder else [])
        return self._options[folder]

    def is_complete(self, folder: str) -> bool:
        return not any(_UNREAD in options for options in self.around(folder))

    def aliased(self, folder: str, specifier: str) -> Iterator[str]:
        for options in self.around(folder):
            bases = options.get("baseUrl", [])
            for target in mapped(table(options, "paths"), specifier):
                yield join_path(bases[0] if bases else options[_PATHS_FOLDER], target).lstrip("/")
            yield from (join_path(base, specifier) for base in bases)

    def in_other_roots(self, folder: str, path: str) -> Iterator[str]:
        for roots in (options.get("rootDirs", ()) for options in self.around(folder)):
            for rest in filter(None, (within(root, path) for root in roots)):
                yield from (join_path(other, rest) for other in roots)

    def compiled_from(self, package: str, path: str) -> Iterator[str]:
        for options in self.around(package):
            for output in (*options.get("outDir", ()), *options.get("declarationDir", ())):
                if rest := within(output, path):
                    roots = options.get("rootDir") or [*options.get("include", ()), package]
                    yield from (join_path(root, rest) for root in roots)

    def _read(self, path: str, home: str, extending: tuple[str, ...]) -> Json:
        if path in extending or len(extending) > _MAX_EXTENDS:
            return {}
        if path not in self._files:
            return {_UNREAD: True}
        settings, folder = read_manifest(path, self._files[path]), posixpath.dirname(path)
        found: Json = {}
        for each in strings_in(settings.get("extends")):
            if base := self._extended(folder, each):
                found |= self._read(base, home, (*extending, path))

        def anchored(value: object) -> list[str]:
            return [each.replace(_CONFIG_DIR, f"/{home}") for each in strings_in(value)]

        own = dict(table(settings, "compilerOptions"))
        own.pop("include", None)
        if "include" in settings:  # with no `rootDir`, the output mirrors the folder that holds the sources
            own["include"] = [each.partition("*")[0] for each in strings_in(settings["include"])]
        for key in own.keys() & {*_PATH_OPTIONS, "include"}:
            own[key] = [join_path(folder, each).lstrip("/") for each in anchored(own[key])]
        if "paths" in own:
            own["paths"] = {key: anchored(targets) for key, targets in table(own, "paths").items()}
            own[_PATHS_FOLDER] = folder
        return found | own

    def _extended(self, folder: str, specifier: str) -> str | None:
        """None for a library's, which knows nothing of our folders."""
        path = join_path(folder, specifier) if specifier.startswith(".") else None
        for name, packages in self._packages.items():
            if specifier == name or specifier.startswith(f"{name}/"):
                path = join_path(packages[0], specifier[len(name) + 1 :])
        if path is None:
            return None
        found = (each for each in (path, f"{path}.json") if each in self._files)
        return next(found, join_path(path, "tsconfig.json"))


def within(folder: str, path: str) -> str:
    """The rest of the path; empty if it lies outside the folder."""
    return path.removeprefix(f"{folder}/") if not folder or path.startswith(f"{folder}/") else ""


class Tools:
    """The other settings. Each file's hold for its whole package, as those of config/webpack.js do."""

    def __init__(self, files: Mapping[str, list[tuple[str, str]]]) -> None:
        self._files = files  # paths and texts, by package
        self._aliases: dict[str, list[tuple[str, str, str]]] = {}

    def values(self, package: str, *keys: str) -> Iterator[tuple[str, Any]]:
        """Each with the path of its file."""
        for path, text in self._files.get(package, ()):
            if any(key in text for key in keys):
                yield from ((path, value) for value in Literals(text).under(*keys))

    def aliased(self, folder: str, specifier: str) -> Iterator[list[str]]:
        """For each alias that fits, the paths that it may mean."""
        for package in folders_up(folder):
            for pattern, target, home in self._aliases_of(package):
                if found := searches(pattern, specifier):
                    filled = target
                    for number, group in enumerate(found.groups(""), 1):
                        filled = filled.replace(f"${number}", group)
                    filled = filled.replace("$'", specifier[found.end() :])
                    filled = filled.removeprefix("<rootDir>").lstrip("/")
                    yield [join_path(root, filled) for root in (home, package, join_path(package, "src"))]

    def _aliases_of(self, package: str) -> list[tuple[str, str, str]]:
        """A pattern, its replacement as JavaScript writes one, and the folder of the settings."""
        if package not in self._aliases:
            self._aliases[package] = [
                (pattern, target, posixpath.dirname(path))
                for path, text in self._files.get(package, ())
                for pattern, target in _aliases_in(path, text)
            ]
        return self._aliases[package]


def _aliases_in(path: str, text: str) -> Iterator[tuple[str, str]]:
    if posixpath.basename(path) in _IMPORT_MAPS:
        settings = read_manifest(path, text)
        for imports in (table(settings, "imports"), *map(table, table(settings, "scopes").values())):
            yield from (_by_prefix(key, target) for key in imports for target in strings_in(imports[key]))
    elif _TELLING.search(text):
        literals = Literals(text)
        for value in literals.under(*_ALIAS_KEYS):
            listed = [table(each) for each in value] if isinstance(value, list) else []
            pairs = [*table(value).items(), *((each.get("find"), each.get("replacement")) for each in listed)]
            for key, targets in pairs:
                if key and isinstance(key, str):
                    yield from (_alias(key, target) for target in strings_in(targets))
        for root in strings_in(list(literals.under(*_ROOT_KEYS))):
            if root and root != "node_modules":
                yield "^", f"{root}/$'"


def _alias(key: str, target: str) -> tuple[str, str]:
    if isinstance(key, Pattern):  # it replaces only what it matches
        return key, f"{target}$'"
    if key.startswith("^") or "(" in key:
        return key, target.replace("\\", "$")
    if key.endswith("$"):
        return f"^{re.escape(key[:-1])}$", target
    return _by_prefix(key.removesuffix("/*"), target.removesuffix("/*"))


def _by_prefix(key: str, target: str) -> tuple[str, str]:
    return f"^{re.escape(key.rstrip('/'))}(?=/|$)", f"{target}$'"
