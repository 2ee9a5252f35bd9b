"""Finding the file that a specifier names, as TypeScript, Node.js and bundlers would, without a build."""

import json
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from codeintel.languages.manifests import strings_in, table
from codeintel.model.paths import folders_up, join_path, shared_start

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte")
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_BUILT = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
ENTRY_FIELDS = ("source", "svelte", "module", "main", "browser", "types", "typings")
# Aliases that frameworks and project templates set up outside tsconfig, and where they usually lead.
_USUAL_ALIASES = {"@": ("src", "", "app"), "~": ("src", "", "app"), "~~": ("",), "$lib": ("src/lib",)}
_MAX_EXTENDS = 16

Json = dict[str, Any]


class _Aliases(NamedTuple):
    base: str | None = None
    paths: Json | None = None
    paths_folder: str = ""


def read_manifest(text: str) -> Json:
    try:
        return table(json.loads(text.removeprefix("\ufeff")))
    except (ValueError, RecursionError):
        return {}


def _mapped(patterns: Json, specifier: str) -> list[str]:
    """The targets of the pattern that fits best, with its star filled in."""
    if specifier in patterns:
        return list(strings_in(patterns[specifier]))
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        head, star, tail = pattern.partition("*")
        if star and specifier.startswith(head) and specifier[len(head) :].endswith(tail):
            middle = specifier[len(head) : len(specifier) - len(tail)]
            return [target.replace("*", middle) for target in strings_in(patterns[pattern])]
    return []


class Resolver:
    def __init__(self, sources: Collection[str], project_files: Mapping[str, str]) -> None:
        self.sources = sources
        self.project_files = project_files
        self._aliases: dict[str, list[_Aliases]] = {}
        self.packages: dict[str, Json] = {}  # each package.json, by its folder
        self._named: dict[str, list[str]] = {}  # the folders of the packages, by name
        self._configurations: dict[str, list[str]] = {}  # by folder
        self._stems: set[str] = set()
        for path, text in sorted(project_files.items()):
            folder, name = posixpath.split(path)
            if name == "package.json":
                self.packages[folder] = read_manifest(text)
                self._named.setdefault(str(self.packages[folder].get("name")), []).append(folder)
            elif name.startswith(("tsconfig", "jsconfig")):
                self._configurations.setdefault(folder, []).append(path)

    def package_around(self, folder: str) -> str:
        return next((each for each in folders_up(folder) if each in self.packages), "")

    def find(self, folder: str, specifier: str) -> str | None:
        specifier = specifier.partition("?")[0]
        if specifier.partition("/")[0] in (".", ".."):
            path = join_path(folder, specifier)
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            return self.at(path, is_folder) or self._built_from(self.package_around(folder), path)
        return next(filter(None, self._candidates(folder, specifier)), None)

    def _candidates(self, folder: str, specifier: str) -> Iterator[str | None]:
        yield from map(self.at, self._aliased(folder, specifier))
        own = self.package_around(folder)
        if specifier.startswith("#"):
            for target in _mapped(table(self.packages.get(own, {}).get("imports")), specifier):
                yield self.source_of(own, target)
        words = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        name = "/".join(words[:length])
        for package in sorted(self._named.get(name, ()), key=lambda at: -shared_start(at, folder)):
            yield self.exported(package, "/".join([".", *words[length:]]))
        for root in _USUAL_ALIASES.get(words[0], ()):
            yield self.at(join_path(own, root, *words[1:]))

    def matching(self, folder: str, pattern: str) -> list[str]:
        """The files that a computed specifier could name."""
        pattern = re.sub(r"\*\*/|\{.*?\}", "*", pattern)
        if pattern.startswith("."):
            globs = [join_path(folder, pattern)]
        else:
            alias, _, rest = pattern.partition("/")
            roots = _USUAL_ALIASES.get(alias, ()) if alias else ("",)
            globs = [
                *self._aliased(folder, pattern),
                *(join_path(self.package_around(folder), r, rest) for r in roots),
            ]
        stems = [_BUILT.sub("", glob) for glob in globs]
        return sorted(
            path
            for path in self.sources
            if path.endswith(_EXTENSIONS) and any(fnmatchcase(_BUILT.sub("", path), stem) for stem in stems)
        )

    # Files

    def at(self, path: str, is_folder: bool = False) -> str | None:
        """The file that a path means, with or without its extension, or as a folder."""
        found = None if is_folder else self._file(path)
        if found is None and path in self.packages:
            found = self._main(path)
        return found or self._file(join_path(path, "index"))

    def _file(self, path: str) -> str | None:
        stem, extension = posixpath.splitext(path)
        for each in _SOURCES_OF.get(extension, ()):
            if stem + each in self.sources:
                return stem + each
        if path in self.sources and path.endswith(_EXTENSIONS):
            return path
        return next((path + each for each in _EXTENSIONS if path + each in self.sources), None)

    # Packages

    def exported(self, package: str, subpath: str) -> str | None:
        exports = self.packages[package].get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        found = [self.source_of(package, target) for target in _mapped(table(exports), subpath)]
        if not any(found):
            found = [self._main(package)] if subpath == "." else []
            found += [self.at(join_path(package, root, subpath)) for root in ("", "src")]
        return min(filter(None, found), key=lambda path: ".d." in path, default=None)

    def _main(self, package: str) -> str | None:
        targets = strings_in([self.packages[package].get(field) for field in ENTRY_FIELDS])
        return next(filter(None, (self.source_of(package, target) for target in targets)), None)

    def source_of(self, package: str, target: str) -> str | None:
        """The source of a file that a package.json names, which is often one that the build makes."""
        path = join_path(package, target)
        return self._file(path) or self._file(join_path(path, "index")) or self._built_from(package, path)

    def _built_from(self, package: str, path: str) -> str | None:
        return next(filter(None, map(self._file, self.likely_sources(package, path))), None)

    def likely_sources(self, package: str, path: str) -> Iterator[str]:
        """Where `dist/esm/a/b.js` may come from: `src/esm/a/b`, `src/a/b`, and so on."""
        words = _BUILT.sub("", path.removeprefix(package).lstrip("/")).split("/")
        if words[0].lstrip(".") in ("dist", "build", "lib", "out", "output", "es", "esm", "cjs", "types"):
            for skipped in (1, 2)[: len(words) - 1]:
                for root in ("src", "source", "lib", "src/lib", ""):
                    yield join_path(package, root, *words[skipped:])
                    yield join_path(package, root, *words[skipped:], "index")

    def is_dependency(self, folder: str, specifier: str) -> bool:
        name = "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
        return any(
            name in table(self.packages.get(each, {}).get(field))
            for each in folders_up(folder)
            for field in ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
        )

    def has_stem(self, specifier: str) -> bool:
        """Whether a specifier ends in the name of one of our files, or of its folder."""
        if not self._stems:
            self._stems = {word.partition(".")[0] for path in self.sources for word in path.split("/")[-2:]}
        return specifier.rpartition("/")[2].partition(".")[0] in self._stems

    # tsconfig.json

    def _aliased(self, folder: str, specifier: str) -> Iterator[str]:
        for each in folders_up(folder):
            for base, paths, paths_folder in self._aliases_in(each):
                for target in _mapped(paths or {}, specifier):
                    yield join_path(paths_folder if base is None else base, target)
                if base is not None:
                    yield join_path(base, specifier)

    def _aliases_in(self, folder: str) -> list[_Aliases]:
        if folder not in self._aliases:
            # tsconfig.json first; it often only points at the others.
            found = sorted(self._configurations.get(folder, ()), key=len)
            self._aliases[folder] = [self._read_aliases(path, ()) for path in found]
        return self._aliases[folder]

    def _read_aliases(self, path: str, extending: tuple[str, ...]) -> _Aliases:
        import pyjson5

        if path not in self.project_files or path in extending or len(extending) > _MAX_EXTENDS:
            return _Aliases()
        try:
            settings = table(pyjson5.decode(self.project_files[path].removeprefix("\ufeff")))
        except pyjson5.Json5Exception:
            return _Aliases()
        folder, options = posixpath.dirname(path), table(settings.get("compilerOptions"))
        base = options.get("baseUrl")
        layers = [
            self._read_aliases(self._extended(folder, each), (*extending, path))
            for each in strings_in(settings.get("extends"))
        ]
        own = _Aliases(
            join_path(folder, base) if isinstance(base, str) else None, table(options.get("paths")), folder
        )
        layers = [own, *reversed(layers)]
        mapping = next((layer for layer in layers if layer.paths), own)
        return mapping._replace(base=next((layer.base for layer in layers if layer.base is not None), None))

    def _extended(self, folder: str, specifier: str) -> str:
        path = join_path(folder, specifier)
        for name, packages in self._named.items():
            if specifier == name or specifier.startswith(f"{name}/"):
                path = join_path(packages[0], specifier[len(name) + 1 :])
        return next(
            (each for each in (path, f"{path}.json") if each in self.project_files),
            join_path(path, "tsconfig.json"),
        )
