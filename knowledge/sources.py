"""Which files hold knowledge, and a quick way to see whether any has changed.

Every query runs `Folders.scan`, so it costs one `stat` a lesson file, one a month of events, and no more.
"""

import os
import posixpath
import stat
import zlib
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import filterfalse
from operator import attrgetter
from pathlib import Path
from typing import Final, NamedTuple, Protocol

from codeintel_knowledge.model import KnowledgeError, Origin
from codeintel_knowledge.policy import Policy

STORE: Final = ".lessons"
EVENTS: Final = ".lessons/events"
GRAPH_FILE: Final = ".knowledge-graph.yaml"
REFERENCE_FOLDER: Final = "Knowledge"
DOCUMENTS: Final = ("PRODUCT", "TECH", "IMPROVEMENT", "PROJECT", "MEMORY", "KNOWLEDGE")
MAX_FILE_BYTES: Final = 8_000_000  # some 40,000 entries
NOTHING: Final = "nothing"  # the signature of a scan that found no file
_MAX_FOLDER_DEPTH: Final = 20
_MARKDOWN: Final = (".md", ".MD", ".markdown")
_NOT_RECORDS: Final = ("readme", "index", "template")

Stamp = tuple[int, int, int]
_stamp_of: Final = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size")


class Role:
    """What a path is, besides the values of `Origin`."""

    EVENTS: Final = "events"  # a folder of them
    RELATIONS: Final = "relations"
    LOOSE: Final = "loose"  # any other Markdown file at the top of a space that has no .lessons/
    UNREADABLE: Final = "unreadable"  # a folder that is a link, or that can't be listed


class Batch(NamedTuple):
    """Entries of one folder that have one role."""

    space: str
    role: str
    folder: str
    names: list[str]
    stamps: list[Stamp]


class Source(Protocol):
    def scan(self) -> list[Batch]: ...

    def read(self, space: str, path: str) -> bytes: ...

    def names_in(self, space: str, folder: str) -> list[str]: ...


def role_of(path: str, policy: Policy) -> str | None:
    """What the file at this relative path holds, or None if it is nothing to us."""
    folder, _, name = path.rpartition("/")
    if path.startswith(EVENTS + "/"):
        return Role.EVENTS if posixpath.dirname(folder) == EVENTS else None
    if path.startswith(STORE + "/"):
        return Origin.STORE if _is_markdown(name) and name != "README.md" else None
    if any(_matches(folder, pattern) for pattern in policy.document_folders) and (role := _document(name)):
        return role
    if not _is_markdown(name):
        return None
    if any(_matches(folder, pattern) for pattern in policy.adr_folders):
        return Origin.RECORD if _is_record(name) else None
    return Origin.REFERENCE if path.startswith(REFERENCE_FOLDER + "/") else None


class Folders:
    """The repository and its other spaces, on disk."""

    def __init__(self, root: Path, policy: Policy) -> None:
        self.policy = policy
        self.roots = {"": str(root)}
        self._store_only = set()
        for space in policy.spaces:
            folder = os.path.realpath(root / os.path.expanduser(space.path))
            if os.path.basename(folder) == STORE:
                folder = os.path.dirname(folder)
                self._store_only.add(space.name)
            if folder != str(root):
                self.roots[space.name] = folder

    def scan(self) -> list[Batch]:
        return [batch for space in self.roots for batch in self._scan_space(space) if batch.names]

    def locate(self, space: str, path: str) -> str:
        """Where a path really is, which must be within its space."""
        root = self.roots[space]
        real = os.path.realpath(os.path.join(root, path))
        if not Path(real).is_relative_to(root):
            raise KnowledgeError("is a link that leads outside the repository, and is not followed")
        return real

    def read(self, space: str, path: str) -> bytes:
        try:
            real = self.locate(space, path)
            status = os.stat(real)
            if not stat.S_ISREG(status.st_mode):
                raise KnowledgeError("is not a plain file")
            if status.st_size > MAX_FILE_BYTES:
                raise KnowledgeError(f"is over the limit of {MAX_FILE_BYTES:,} bytes; split it")
            with open(real, "rb") as file:
                return file.read()
        except OSError as error:
            raise KnowledgeError(f"can't be read: {error.strerror}") from None

    def names_in(self, space: str, folder: str) -> list[str]:
        try:
            return os.listdir(os.path.join(self.roots[space], folder))
        except OSError as error:
            raise KnowledgeError(f"can't be read: {error.strerror}") from None

    def _scan_space(self, space: str) -> Iterator[Batch]:
        top = self._list(space, "")
        if STORE in top:
            yield from self._scan_tree(space, STORE, Origin.STORE)
        if space in self._store_only:
            return
        documents = self._folders(space, self.policy.document_folders, top)
        for folder in documents:
            names = [name for name in self._list(space, folder) if name[0] == "." or name[:2].isupper()]
            for role in {_document(name) for name in names} - {None}:
                yield self._batch(space, str(role), folder, [n for n in names if _document(n) == role])
        for folder in self._folders(space, self.policy.adr_folders, top):
            names = [name for name in self._list(space, folder) if _is_markdown(name)]
            yield self._batch(space, Origin.RECORD, folder, self._only(Origin.RECORD, folder, names))
        if REFERENCE_FOLDER in top:
            yield from self._scan_tree(space, REFERENCE_FOLDER, Origin.REFERENCE)
        if space and STORE not in top:
            yield self._batch(space, Role.LOOSE, "", [n for n in top if _is_markdown(n) and not _document(n)])

    def _scan_tree(self, space: str, folder: str, role: str) -> Iterator[Batch]:
        full = os.path.join(self.roots[space], folder)
        try:
            if os.path.islink(full) or folder.count("/") > _MAX_FOLDER_DEPTH:
                raise PermissionError
            names = os.listdir(full)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError:
            yield Batch(space, Role.UNREADABLE, "", [folder], [(0, 0, 0)])
            return
        if folder == EVENTS:
            months = [name for name in names if os.path.isdir(os.path.join(full, name))]
            links = [name for name in months if os.path.islink(os.path.join(full, name))]
            yield self._batch(space, Role.UNREADABLE, folder, links)
            yield self._batch(space, Role.EVENTS, folder, [name for name in months if name not in links])
            return
        others = [name for name in names if not name.endswith(_MARKDOWN) or name[0] == "."]
        files = list(filterfalse(set(others).__contains__, names))
        if role == Origin.REFERENCE:
            files = self._only(role, folder, files)
        elif "README.md" in files:
            files.remove("README.md")
        yield self._batch(space, role, folder, files)
        for name in sorted(others):
            if os.path.isdir(os.path.join(full, name)):
                yield from self._scan_tree(space, f"{folder}/{name}", role)

    def _only(self, role: str, folder: str, names: list[str]) -> list[str]:
        return [name for name in names if role_of(posixpath.join(folder, name), self.policy) == role]

    def _batch(self, space: str, role: str, folder: str, names: list[str]) -> Batch:
        full = os.path.join(self.roots[space], folder, "")
        try:
            stamps = _stamps(full, names) if names else []
        except OSError:  # one has just gone, or is a broken link
            stamps = [_stamp_or_zero(full + name) for name in names]
        return Batch(space, role, folder, names, stamps)

    def _folders(self, space: str, patterns: tuple[str, ...], top: list[str]) -> list[str]:
        """The folders that match, found without following a link."""
        found: list[str] = []
        for pattern in patterns:
            level = [""]
            for part in _parts(pattern):
                level = [
                    posixpath.join(folder, name)
                    for folder in level
                    for name in (self._list(space, folder) if folder else top)
                    if _part_matches(name, part) and self._is_folder(space, posixpath.join(folder, name))
                ]
            found += level
        return list(dict.fromkeys(found))

    def _is_folder(self, space: str, path: str) -> bool:
        try:
            return stat.S_ISDIR(os.lstat(os.path.join(self.roots[space], path)).st_mode)
        except OSError:
            return False

    def _list(self, space: str, folder: str) -> list[str]:
        try:
            return self.names_in(space, folder)
        except KnowledgeError:
            return []


class Snapshot:
    """Files held in memory, such as those of a git revision."""

    def __init__(self, files: Mapping[str, bytes], policy: Policy) -> None:
        self.files = files
        self.policy = policy

    def scan(self) -> list[Batch]:
        roles = {path: role for path in self.files if (role := role_of(path, self.policy))}
        paths = {posixpath.dirname(p) if role == Role.EVENTS else p: role for p, role in roles.items()}
        return [Batch("", role, "", [path], [(0, 0, 0)]) for path, role in paths.items()]

    def read(self, space: str, path: str) -> bytes:
        if len(self.files[path]) > MAX_FILE_BYTES:
            raise KnowledgeError(f"is over the limit of {MAX_FILE_BYTES:,} bytes; split it")
        return self.files[path]

    def names_in(self, space: str, folder: str) -> list[str]:
        return [posixpath.basename(path) for path in self.files if posixpath.dirname(path) == folder]


def signature(batches: list[Batch]) -> str:
    """Changes when any file does. Python hashes integers alike in every process."""
    parts = []
    for space, role, folder, names, stamps in batches:
        listing = "\0".join([space, role, folder, *names]).encode(errors="backslashreplace")
        parts.append(hash((zlib.crc32(listing), *stamps)))
    return str(hash(tuple(sorted(parts)))) if parts else NOTHING


def _stamps(folder: str, names: list[str]) -> list[Stamp]:
    if os.stat not in os.supports_dir_fd:
        return [_stamp_or_zero(folder + name) for name in names]
    # Relative to an open folder, the system walks no path: a quarter quicker.
    handle = os.open(folder, os.O_RDONLY)
    try:
        return [_stamp_of(os.stat(name, dir_fd=handle)) for name in names]
    finally:
        os.close(handle)


def _stamp_or_zero(path: str) -> Stamp:
    try:
        return _stamp_of(os.stat(path))
    except OSError:
        return 0, 0, 0


def _is_markdown(name: str) -> bool:
    return name.endswith(_MARKDOWN) and not name.startswith(".")


def _is_record(name: str) -> bool:
    stem = name.rpartition(".")[0].lower()
    return stem not in _NOT_RECORDS and stem.strip("0-_").removeprefix("adr-") != "template"


def _document(name: str) -> str | None:
    if name == GRAPH_FILE:
        return Role.RELATIONS
    stem, dash, rest = name.removesuffix(".md").partition("-")
    if stem not in DOCUMENTS or not name.endswith(".md"):
        return None
    if not dash:
        return Origin.DOCUMENT
    return Origin.ARCHIVE if rest.rstrip("0123456789-") == "archive" else None


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part not in ("", ".")]


def _matches(folder: str, pattern: str) -> bool:
    names, parts = _parts(folder), _parts(pattern)
    return len(names) == len(parts) and all(map(_part_matches, names, parts))


def _part_matches(name: str, part: str) -> bool:
    if "*" not in part:
        return name == part
    return not name.startswith(".") and (part == "*" or fnmatchcase(name, part))
