"""What an anchor names today."""

import functools
import hashlib
import posixpath
import re
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.analysis.targets import module_name
from codeintel.lessons.checkout import Checkout
from codeintel.lessons.fingerprints import CODE_LENGTH, FingerprintCache, code_of
from codeintel.lessons.past import Past
from codeintel.lessons.resources import anchored_resources, fingerprint_of, resources_for
from codeintel.model import ids
from codeintel.model.globs import covers, is_glob, literal_folder
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind
from codeintel_graphstore.records import Symbol
from codeintel_knowledge.index import Index

_MAX_HASHED_BYTES: Final = 4_000_000  # a larger file is not source, and its start will do
_MAX_CANDIDATES: Final = 50


class Place(NamedTuple):
    kind: str  # symbol, resource, file, folder, glob, or other for a file that is not indexed
    target: str
    status: str = "ok"
    code: str = ""  # for what is missing: its fingerprint when it was last seen

    @property
    def path(self) -> str:
        return "" if self.kind in ("folder", "glob") else ids.path_of(self.target)


class Locator:
    def __init__(self, root: Path, graph: Graph, index: Index, *, thorough: bool = False) -> None:
        self.checkout = Checkout(root, graph)
        self.graph = graph
        self.thorough = thorough
        self.files = {file.path: file for file in graph.files() if file.language}
        parsable = {path for path, file in self.files.items() if file.state != "skipped"}
        self.fingerprints = FingerprintCache(self.checkout, graph, index, parsable)
        self.past = Past(self.checkout, index, self.fingerprints, thorough=thorough)
        self.locate = functools.cache(self._locate)
        self.symbols_in = functools.cache(self._symbols_in)

    def fingerprint(self, target: str) -> str:
        """Empty if the target is not there, or is a folder or a glob."""
        if ids.is_resource(target):
            resource = self.graph.by_id(target)
            return fingerprint_of(self.checkout, self.graph, resource, self.fingerprint) if resource else ""
        path, key = ids.split(target)
        if code := code_of(self.fingerprints.of(path), key):
            return code
        if key or not self.checkout.has_file(path):
            return ""
        if (content := self.checkout.read(path, _MAX_HASHED_BYTES)) is None:
            return ""
        words = content.removeprefix(b"\xef\xbb\xbf").split()
        return hashlib.sha256(b" ".join(words)).hexdigest()[:CODE_LENGTH]

    def file_place(self, path: str, status: str = "ok") -> Place:
        return Place("file" if path in self.files else "other", path, status)

    def _locate(self, anchor: str, *, implicit: bool = False) -> list[Place]:
        """One place, or several that are `ambiguous`, or one that is `missing`."""
        places = self._matches(anchor, implicit)
        if len(places) > 1:
            return [place._replace(status="ambiguous") for place in sorted(places)[:_MAX_CANDIDATES]]
        return places or [self._missing(anchor)]

    def _matches(self, anchor: str, implicit: bool) -> list[Place]:
        path, name = ids.split(anchor)
        if ids.is_resource(anchor):
            places = self._resources(anchor) if "*" not in anchor or self.graph.by_id(anchor) else []
        elif name:
            paths = [path] if path in self.files else self._ending(path, self._sources_by_name)
            places = [place for found in paths for place in self._inside(found, name)]
            places = places or (
                [] if paths or "/" in path else self._named(anchor.replace(ids.SEPARATOR, "."), implicit)
            )
        elif path in self.files or self.checkout.has_file(path):
            places = [self.file_place(path)]
        elif path.endswith("/"):
            places = [Place("folder", path)] if not implicit and self.checkout.has_folder(path) else []
        else:
            places = self._named(path, implicit) or self._files_called(path, implicit)
            if not implicit and self.checkout.has_folder(path) and (not places or "." not in path):
                places = [Place("folder", path.rstrip("/") + "/")]
        if not places and is_glob(anchor) and self._glob_matches(anchor):
            return [Place("glob", anchor)]
        # A word in a lesson's text may be any table's or key's name by chance.
        may_lack_prefix = not ids.is_resource(anchor) and (" /" in anchor or not implicit)
        return places or (self._resources(anchor) if may_lack_prefix else [])

    def _resources(self, anchor: str) -> list[Place]:
        return [Place("resource", each.id) for each in anchored_resources(self.graph, anchor)]

    def _missing(self, anchor: str) -> Place:
        path, name = ids.split(anchor)
        if "*" in anchor or "?" in anchor:
            return Place("glob", anchor, "missing")
        if ids.is_resource(anchor) or re.match("[A-Z]+ /", anchor):
            return Place("resource", anchor, "missing")
        if name:
            paths = self._ending(path, self._sources_by_name)
            return Place("symbol", ids.join(paths[0], name) if len(paths) == 1 else anchor, "missing")
        if path.endswith("/"):
            return Place("folder", path, "missing")
        return Place("file" if posixpath.splitext(path)[1] in self._extensions else "other", path, "missing")

    def _inside(self, path: str, name: str) -> list[Place]:
        symbols = self.symbols_in(path)
        if any(name == symbol.qualname or symbol.id == ids.join(path, name) for symbol in symbols):
            return [Place("symbol", ids.join(path, name))]
        return _places(
            [symbol for symbol in symbols if symbol.qualname.endswith(f".{name}") and _is_named(symbol)]
        )

    def _named(self, dotted: str, implicit: bool) -> list[Place]:
        if "/" in dotted:
            return []
        return _places(
            [
                symbol
                for symbol in self.graph.named(dotted.rpartition(".")[2])
                if symbol.kind != Kind.MODULE
                and (_is_named(symbol) or not implicit)
                and f".{module_name(symbol.path)}.{symbol.qualname}".endswith(f".{dotted}")
            ]
        )

    def _files_called(self, tail: str, implicit: bool) -> list[Place]:
        paths = self._ending(tail, self._sources_by_name)
        if not paths and "." in tail:
            paths = self._modules.get(tail, [])
        if not paths and ("." in tail or not implicit):
            paths = self._ending(tail, self._others_by_name)
        return [self.file_place(path) for path in paths]

    def _ending(self, tail: str, by_name: dict[str, list[str]]) -> list[str]:
        return [path for path in by_name.get(posixpath.basename(tail), ()) if f"/{path}".endswith(f"/{tail}")]

    def _glob_matches(self, pattern: str) -> bool:
        if ids.is_resource(pattern):
            return any(covers(pattern, each.id) for each in resources_for(self.graph, pattern))
        folder = literal_folder(pattern).removeprefix("./")
        path_pattern, name = ids.split(pattern)
        sources = (path for path in self.files if path.startswith(folder) and covers(path_pattern, path))
        if name:
            return any(covers(pattern, symbol.id) for path in sources for symbol in self.symbols_in(path))
        others = (path for paths in self._others_by_name.values() for path in paths)
        return any(sources) or any(path.startswith(folder) and covers(pattern, path) for path in others)

    def _symbols_in(self, path: str) -> list[Symbol]:
        return self.graph.in_file(self.files[path].id) if path in self.files else []

    @functools.cached_property
    def _extensions(self) -> set[str]:
        return {posixpath.splitext(path)[1] for path in self.files}

    @functools.cached_property
    def _modules(self) -> dict[str, list[str]]:
        """Files by each dotted tail of their module's name."""
        modules: dict[str, list[str]] = {}
        for path in self.files:
            parts = module_name(path).split(".")
            for start in range(len(parts) - 1):
                modules.setdefault(".".join(parts[start:]), []).append(path)
        return modules

    @functools.cached_property
    def _sources_by_name(self) -> dict[str, list[str]]:
        return _by_name(list(self.files))

    @functools.cached_property
    def _others_by_name(self) -> dict[str, list[str]]:
        """The files that are neither indexed nor ignored."""
        return _by_name([p for p in self.checkout.paths() if p not in self.files and p.isprintable()])


def _by_name(paths: list[str]) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for path in paths:
        by_name.setdefault(posixpath.basename(path), []).append(path)
    return by_name


def _is_named(symbol: Symbol) -> bool:
    """Whether anybody outside its function could mean it."""
    return not symbol.flags & Flag.LOCAL


def _places(symbols: list[Symbol]) -> list[Place]:
    """Overloads of one name are one place."""
    return list(dict.fromkeys(Place("symbol", ids.join(symbol.path, symbol.qualname)) for symbol in symbols))
