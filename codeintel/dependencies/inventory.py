"""The packages that a repository's manifests and lock files name."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Final

from codeintel.dependencies.ecosystem import Dependency, Locked, Role
from codeintel.dependencies.manifests import (
    ecosystem,
    ecosystem_in,
    ecosystem_of_lock,
    read_lock,
    read_manifest,
)
from codeintel.indexing.answers import CachedAnswer
from codeintel.indexing.digest import digest_of
from codeintel.indexing.discovery import is_unicode, visible_paths
from codeintel.indexing.sources import Source, read_file
from codeintel.indexing.workspace import Workspace
from codeintel.languages import family_of, is_test_path, language_of
from codeintel_graphstore.model import Kind
from codeintel_graphstore.walks import closure

MAX_BYTES: Final = 16 << 20


@dataclass(eq=False)
class Package:
    name: str
    ecosystem: str
    declared: list[tuple[str, Dependency]] = field(default_factory=list)  # each with its manifest
    locked: list[tuple[str, Locked]] = field(default_factory=list)  # and its lock file
    installed: list[Locked] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"{Kind.PACKAGE}:{self.name}"

    @property
    def direct(self) -> list[tuple[str, Dependency]]:
        return [(path, each) for path, each in self.declared if each.role != Role.PIN]

    @property
    def place(self) -> tuple[str, int]:
        """Where it is declared, or else its lock file."""
        declared = [(path, each.line) for path, each in self.direct or self.declared]
        return declared[0] if declared else (self.locked[0][0], 1)

    @property
    def descriptions(self) -> list[Locked]:
        return [*(each for _, each in self.locked), *self.installed]

    @property
    def is_loaded(self) -> bool:
        """Whether it is known to work without being imported."""
        is_tool = any(each.role == Role.TOOL for _, each in self.declared)
        has_its_name = re.search(ecosystem(self.ecosystem).loaded, self.name.lower()) is not None
        return is_tool or has_its_name or any(each.is_loaded for each in self.descriptions)


class Packages:
    """Those of one ecosystem. What the repository itself provides is not among them."""

    def __init__(self, name: str, files: Mapping[str, bytes], workspace: Workspace | None = None) -> None:
        """With a workspace, what is installed there is read too, and the lock files' entries are cached."""
        self.name = name
        self.ecosystem = ecosystem(name)
        self.problems: dict[str, str] = {}  # why a file could not be read
        self.own: set[str] = set()
        self.by_key: dict[str, Package] = {}
        paths = sorted(files, key=lambda path: (path.count("/"), path))
        for path in paths:
            self._declare(path, files[path])
        locks = {path: files[path] for path in paths if ecosystem_of_lock(path)}
        for path, entries in _read_locks(name, locks, workspace).items():
            if isinstance(entries, str):
                self.problems[path] = entries
            for entry in () if isinstance(entries, str) else entries:
                self._package(entry[0]).locked.append((path, Locked(*entry)))
        self.by_key = {key: each for key, each in self.by_key.items() if key not in self.own}
        if workspace:
            self._add_installed(workspace.root, paths)

    def get(self, name: str) -> Package | None:
        return self.by_key.get(self.ecosystem.key(name))

    def needing(self, package: Package) -> list[Package]:
        """The direct dependencies that need it, through any number of indirect ones."""

        def step(level: set[Package]) -> Iterator[Package]:
            return (user for each in level for user in self.users[self.ecosystem.key(each.name)])

        return sorted(
            (e for e in closure([package], step) if e.direct and e is not package), key=lambda e: e.name
        )

    @cached_property
    def users(self) -> dict[str, set[Package]]:
        """By key, the packages that ask for it themselves."""
        users: dict[str, set[Package]] = defaultdict(set)
        for package in self.by_key.values():
            for name in {name for each in package.descriptions for name in each.needs}:
                users[self.ecosystem.key(name)].add(package)
        return users

    def _package(self, name: str) -> Package:
        return self.get(name) or self.by_key.setdefault(self.ecosystem.key(name), Package(name, self.name))

    def _declare(self, path: str, content: bytes) -> None:
        try:
            if manifest := read_manifest(path, content):
                self.own.add(self.ecosystem.key(manifest.name))
                for each in manifest.dependencies:
                    self._package(each.name).declared.append((path, each))
        except ValueError as error:
            self.problems[path] = str(error)

    def _add_installed(self, root: Path, paths: Iterable[str]) -> None:
        declared = [each.name for each in self.by_key.values() if each.declared]
        for folder in {"", *(path.rpartition("/")[0] for path in paths)}:
            for entry in self.ecosystem.installed(root / folder, declared):
                if package := self.get(entry.name):
                    package.installed.append(entry)


def _read_locks(
    name: str, files: Mapping[str, bytes], workspace: Workspace | None
) -> dict[str, list[Locked] | str]:
    """Each one's entries, or why it can't be read."""

    def read(path: str) -> list[Locked] | str:
        try:
            return read_lock(path, files[path])
        except ValueError as error:
            return str(error)

    if not workspace or not files:
        return {path: read(path) for path in files}
    cached = CachedAnswer(
        workspace, f"locked-{name}", [(path, digest_of(each)) for path, each in files.items()]
    )
    if (found := cached.read()) is None:
        cached.write(found := {path: read(path) for path in files})
    return dict(found)


def _is_sample(path: str, name: str, paths: list[str]) -> bool:
    """Whether it lies among the tests with no code that it could serve. `paths` are all, in order."""
    if not is_test_path(path):
        return False
    folder = re.sub(r"(requirements/)?[^/]*$", "", path)
    below = takewhile(lambda each: each.startswith(folder), paths[bisect_left(paths, folder) :])
    return ecosystem(name).family not in map(family_of, filter(None, map(language_of, below)))


class Inventory:
    """`contents` is laid over the disk: None is a file that is absent."""

    def __init__(
        self,
        workspace: Workspace,
        contents: Mapping[str, bytes | None] | None = None,
        listing: Iterable[str] | None = None,
    ) -> None:
        """Pass the `listing` of the visible files if it is at hand."""
        self.workspace = workspace
        self._contents = contents or {}
        self._read: dict[str, Packages] = {}
        self.paths: dict[str, list[str]] = defaultdict(list)  # by ecosystem
        paths = sorted({*(listing or visible_paths(workspace.root)), *self._contents})
        for path in paths:
            if (name := ecosystem_in(path)) and is_unicode(path) and not _is_sample(path, name, paths):
                self.paths[name].append(path)

    def __iter__(self) -> Iterator[Packages]:
        return map(self.of, sorted(self.paths))

    def of(self, name: str) -> Packages:
        if name not in self._read:
            sources = {path: each for path in self.paths.get(name, ()) if (each := self._source(path))}
            files = {path: each.content for path, each in sources.items() if each.content}
            self._read[name] = Packages(name, files, self.workspace)
            self._read[name].problems |= {
                p: e.problem for p, e in sources.items() if e.problem and p not in files
            }
        return self._read[name]

    def all(self) -> list[Package]:
        return [package for each in self for package in each.by_key.values()]

    def text(self, path: str) -> str:
        """Of any file."""
        return (self._source(path) or Source()).content.decode(errors="replace")

    def _source(self, path: str) -> Source | None:
        if path in self._contents:
            return Source(self._contents[path] or b"")
        return read_file(str(self.workspace.root), path, MAX_BYTES)
