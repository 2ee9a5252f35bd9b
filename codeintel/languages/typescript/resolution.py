"""Finding the files that a specifier names, as TypeScript, Node.js and bundlers would, without a build."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from codeintel.languages.manifests import strings_in, table
from codeintel.languages.typescript.configuration import Compilers, Json, Tools, mapped, read_manifest, within
from codeintel.model import globs
from codeintel.model.paths import folders_up, join_path, shared_start

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte")
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_BUILT = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
ENTRY_FIELDS = ("source", "svelte", "module", "main", "browser", "react-native", "types", "typings")
_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# Aliases that frameworks and project templates set up outside tsconfig, and where they usually lead.
_USUAL_ALIASES = {
    **dict.fromkeys(("@", "~"), ("src", "", "app")),
    **dict.fromkeys(("@@", "~~"), ("",)),
    "$lib": ("src/lib",),
    "#shared": ("shared",),
    "#server": ("server",),
}
_PLATFORMS = (".ios", ".android", ".native", ".web", ".windows", ".macos")
# A dependency that is another package under a new name, or a folder.
_RENAMED = re.compile(r"(?:workspace|npm):(@?[a-z][^@]*)|(?:workspace|file|link|portal):(.*)")


def _package_name(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])


def _code_first(paths: Iterable[str | None]) -> list[str]:
    """Declarations count only where there is no code."""
    found = list(dict.fromkeys(filter(None, paths)))
    return [path for path in found if ".d." not in path] or found


class Resolver:
    def __init__(self, sources: Collection[str], project_files: Mapping[str, str]) -> None:
        self.sources = sources
        self.packages: dict[str, Json] = {}  # each package.json, by its folder
        self._named: dict[str, list[str]] = defaultdict(list)  # the folders of the packages, by name
        self._dependencies: dict[str, Json] = {}
        # Each of these is asked for again by most imports.
        self._package_of: dict[str, str] = {}
        self._suffixes: dict[str, tuple[list[str], bool]] = {}
        self._found: dict[tuple[str, str], list[str]] = {}
        self._files: dict[str, str | None] = {}
        for path, text in sorted(project_files.items()):
            folder, name = posixpath.split(path)
            if name in ("package.json", "deno.json", "deno.jsonc"):
                manifest = read_manifest(path, text)
                if name == "package.json" or "name" in manifest:
                    self.packages[folder] = manifest
                    self._named[str(manifest.get("name"))].append(folder)
        by_package = defaultdict(list)
        for path, text in sorted(project_files.items()):
            folder, name = posixpath.split(path)
            if name.endswith((".json", ".jsonc", ".babelrc", *_EXTENSIONS)):
                is_import_map = name.startswith(("deno.", "import_map."))
                by_package[folder if is_import_map else self.package_around(folder)].append((path, text))
        self.compilers = Compilers(project_files, self._named)
        self.tools = Tools(by_package)
        self._with_settings = {posixpath.dirname(path) for path in project_files}
        self._has_namesakes = any(len(each) > 1 for name, each in self._named.items() if name != "None")

    def package_around(self, folder: str) -> str:
        if folder not in self._package_of:
            self._package_of[folder] = next(filter(self.packages.__contains__, folders_up(folder)), "")
        return self._package_of[folder]

    def find(self, folder: str, specifier: str) -> list[str]:
        """Each file that it means on some platform, under some condition or for some tool."""
        specifier = specifier.partition("?")[0]
        if specifier.partition("/")[0] in (".", ".."):
            return self._with_stand_ins(self._relative(folder, specifier))
        if not self._has_namesakes:  # of which the nearest wins; otherwise only the settings above it matter
            folder = next(filter(self._with_settings.__contains__, folders_up(folder)), "")
        if (folder, specifier) not in self._found:
            found = self._bare(folder, specifier)
            for paths in self.tools.aliased(folder, specifier):
                found += self._first(folder, paths)
            self._found[folder, specifier] = self._with_stand_ins(found)
        return self._found[folder, specifier]

    def _with_stand_ins(self, paths: list[str]) -> list[str]:
        return list(dict.fromkeys(each for path in paths for each in (path, *self._stand_ins(path))))

    def _relative(self, folder: str, specifier: str) -> list[str]:
        path = join_path(folder, specifier)
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        return (
            self._on_platforms(folder, path, is_folder)
            or self._first(folder, self.compilers.in_other_roots(folder, path))
            or _code_first([self._built_from(self.package_around(folder), path)])
        )

    def _bare(self, folder: str, specifier: str) -> list[str]:
        if found := self._first(folder, self.compilers.aliased(folder, specifier)):
            return found
        own = self.package_around(folder)
        targets = mapped(table(self.packages.get(own), "imports"), specifier) if specifier[:1] == "#" else []
        if found := _code_first(self.source_of(own, target) for target in targets):
            return found
        for each in (specifier, *targets):
            name = _package_name(each)
            for package in self._packages_called(folder, name):
                if found := self.exported(package, "." + each[len(name) :]):
                    return found
        alias, _, rest = specifier.partition("/")
        return self._first(folder, (join_path(own, root, rest) for root in _USUAL_ALIASES.get(alias, ())))

    def _packages_called(self, folder: str, name: str) -> list[str]:
        for each in folders_up(folder):
            if renamed := _RENAMED.match(str(self._dependencies_of(each).get(name))):
                if renamed[1]:
                    name = renamed[1]
                elif (linked := join_path(each, renamed[2])) in self.packages:
                    return [linked]
                break
        return sorted(self._named.get(name, ()), key=lambda at: -shared_start(at, folder))

    def guess(self, folder: str, specifier: str) -> list[str]:
        """Where settings that we could not read may lead: the one file whose path ends as it does."""
        package = self.package_around(folder)
        if self.compilers.is_complete(folder) and not any(self.tools.values(package, "alias")):
            return []
        words = _BUILT.sub("", specifier.lstrip("@~#$/")).split("/")
        own = [each for each in self._by_stem.get(words[-1], ()) if within(package, each[1])]
        for tail in ("/".join(words), "/".join(words[1:])):
            if found := [path for stem, path in own if stem.endswith(f"/{tail}")]:
                return found if len(found) == 1 else []
        return []

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for path in self.sources:
            if path.endswith(_EXTENSIONS):
                stem = "/" + _BUILT.sub("", path).removesuffix("/index")
                found[stem.rpartition("/")[2]].append((stem, path))
        return found

    def matching(self, folder: str, pattern: str) -> list[str]:
        """The files that a computed specifier could name."""
        pattern = re.sub(r"\*\*/|\{.*?\}", "*", pattern)
        if pattern.startswith("."):
            patterns = [join_path(folder, pattern)]
        else:
            alias, _, rest = pattern.partition("/")
            roots = _USUAL_ALIASES.get(alias, ()) if alias else ("",)
            patterns = [
                *self.compilers.aliased(folder, pattern),
                *(path for paths in self.tools.aliased(folder, pattern) for path in paths),
                *(join_path(self.package_around(folder), r, rest) for r in roots),
            ]
        matches = globs.names(*[_BUILT.sub("", each) for each in patterns])
        return sorted(
            path for path in self.sources if path.endswith(_EXTENSIONS) and matches(_BUILT.sub("", path))
        )

    # Files

    def _first(self, folder: str, paths: Iterable[str]) -> list[str]:
        return next(filter(None, (self._on_platforms(folder, path) for path in paths)), [])

    def _on_platforms(self, folder: str, path: str, is_folder: bool = False) -> list[str]:
        """In React Native `./button` is also button.ios.tsx."""
        suffixes, is_native = self._suffixes.get(folder) or self._read_suffixes(folder)
        plain = self.at(path, is_folder)
        if not plain or is_native:
            suffixes = [*suffixes, *_PLATFORMS]
        if not suffixes:
            return [plain] if plain else []
        stems = [_BUILT.sub("", plain)] if plain else [_BUILT.sub("", path), join_path(path, "index")]
        return _code_first([plain, *(self._file(stem + each) for stem in stems for each in suffixes)])

    def _read_suffixes(self, folder: str) -> tuple[list[str], bool]:
        """Those that the compiler's settings list, and whether the folder uses React Native."""
        options = self.compilers.around(folder)
        listed = [*strings_in(options[0].get("moduleSuffixes"))] if options else []
        is_native = self.is_dependency(folder, "react-native") or self.is_dependency(folder, "expo")
        return self._suffixes.setdefault(folder, (listed, is_native))

    def _stand_ins(self, path: str) -> Iterator[str]:
        """What may run in a file's place: its compiled form beside it, or its version for browsers."""
        if path.endswith(".ts") and (compiled := f"{path[:-3]}.js") in self.sources:
            yield compiled
        package = self.package_around(posixpath.dirname(path))
        for replaced, target in table(self.packages.get(package), "browser").items():
            if isinstance(target, str) and self.source_of(package, replaced) == path:
                yield from filter(None, [self.source_of(package, target)])

    def at(self, path: str, is_folder: bool = False) -> str | None:
        """The file that a path means, with or without its extension, or as a folder."""
        found = None if is_folder else self._file(path)
        if found is None and path in self.packages:
            found = next(iter(self._mains(path)), None)
        return found or self._file(join_path(path, "index"))

    def _file(self, path: str) -> str | None:
        if path not in self._files:
            self._files[path] = self._find_file(path)
        return self._files[path]

    def _find_file(self, path: str) -> str | None:
        stem, extension = posixpath.splitext(path)
        for each in _SOURCES_OF.get(extension, ()):
            if stem + each in self.sources:
                return stem + each
        if path in self.sources and path.endswith(_EXTENSIONS):
            return path
        return next((path + each for each in _EXTENSIONS if path + each in self.sources), None)

    # Packages

    def exported(self, package: str, subpath: str) -> list[str]:
        exports = self.packages[package].get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        return (
            _code_first(self.source_of(package, target) for target in mapped(table(exports), subpath))
            or (self._mains(package) if subpath == "." else [])
            or self._first(package, (join_path(package, root, subpath) for root in ("", "src")))
            or _code_first([self._built_from(package, join_path(package, subpath))])
        )

    def _mains(self, package: str) -> list[str]:
        targets = (self.packages[package].get(field) for field in ENTRY_FIELDS)
        return _code_first(self.source_of(package, each) for each in targets if isinstance(each, str))

    def source_of(self, package: str, target: str) -> str | None:
        """The source of a file that a package.json names, which is often one that the build makes."""
        path = join_path(package, target)
        return self._file(path) or self._file(join_path(path, "index")) or self._built_from(package, path)

    def _built_from(self, package: str, path: str) -> str | None:
        return next(filter(None, map(self._file, self.likely_sources(package, path))), None)

    def likely_sources(self, package: str, path: str) -> Iterator[str]:
        """Where `dist/esm/a/b.js` may come from: `src/esm/a/b`, `src/a/b`, and so on."""
        yield from self.compilers.compiled_from(package, _BUILT.sub("", path))
        words = _BUILT.sub("", path.removeprefix(package).lstrip("/")).split("/")
        if words[0].lstrip(".") in ("dist", "build", "lib", "out", "output", "es", "esm", "cjs", "types"):
            for skipped in (1, 2)[: len(words) - 1]:
                for root in ("src", "source", "lib", "src/lib", ""):
                    yield join_path(package, root, *words[skipped:])
                    yield join_path(package, root, *words[skipped:], "index")

    def is_dependency(self, folder: str, specifier: str) -> bool:
        name = _package_name(specifier)
        return any(name in self._dependencies_of(each) for each in folders_up(folder))

    def _dependencies_of(self, folder: str) -> Json:
        if folder not in self._dependencies:
            tables = (table(self.packages.get(folder), field) for field in _DEPENDENCY_FIELDS)
            self._dependencies[folder] = {name: version for each in tables for name, version in each.items()}
        return self._dependencies[folder]

    def has_stem(self, specifier: str) -> bool:
        """Whether a specifier ends in the name of one of our files, or of its folder."""
        return specifier.rpartition("/")[2].partition(".")[0] in self._stems

    @cached_property
    def _stems(self) -> set[str]:
        return {word.partition(".")[0] for path in self.sources for word in path.split("/")[-2:]}
