"""Which files belong in the index: those that git tracks or would offer to, then `include` and `exclude`."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from codeintel.indexing import git, links
from codeintel.indexing.ignoring import IGNORE_FILE, NEVER_ENTERED, Unversioned, Versioned
from codeintel.indexing.manifest import OWN_REPOSITORY
from codeintel.indexing.tracked import Tracked
from codeintel.languages import is_project_file, language_of, may_be_indexed, may_be_script
from codeintel.model import globs
from codeintel.model.settings import IndexSettings, SettingsError

# A folder that holds one of these is an installed environment, and counts as ignored.
_ENVIRONMENT_MARKERS: Final = frozenset({"pyvenv.cfg", "conda-meta"})
_OFTEN_MADE: Final = NEVER_ENTERED - {".git"}

Preview = Callable[[Iterable[str]], None]  # is told early on roughly which files will be listed


@dataclass
class Listing:
    """Paths are relative to the root, which is ".", except for the rules and git's index."""

    files: list[str] = field(default_factory=list)
    # What was listed, with a checksum of the names found: each folder, and git's index file.
    containers: dict[str, int] = field(default_factory=dict)
    rules: list[str] = field(default_factory=list)  # the files that say what is ignored; some may not exist
    left_out: dict[str, str] = field(default_factory=dict)  # and why, where a user might not expect it
    blobs: dict[str, str] = field(default_factory=dict)  # of the files outside a sparse checkout
    links: dict[str, str] = field(default_factory=dict)  # each with the file or folder that it leads to
    submodules: list[str] = field(default_factory=list)


class Selection:
    """The user's `include` and `exclude`, and the files that may be of a kind that we read."""

    def __init__(self, settings: IndexSettings) -> None:
        self._include = _matcher(settings.include, "include") if settings.include else None
        self._exclude = _matcher(settings.exclude, "exclude")
        self._has_exceptions = any(pattern.startswith("!") for pattern in settings.exclude)

    def takes_file(self, path: str) -> bool:
        if self._exclude(path):
            return False
        if is_project_file(path):  # it steers the imports of the included sources
            return True
        return may_be_indexed(path) and (not self._include or self._include(path))

    def takes_folder(self, path: str) -> bool:
        return self._has_exceptions or not self._exclude(f"{path}/")


def _matcher(patterns: tuple[str, ...], key: str) -> globs.Matcher:
    try:
        return globs.paths(*patterns)
    except ValueError as error:
        raise SettingsError(f"`{key}` holds a bad pattern: {error}") from None


def discover(root: Path, settings: IndexSettings, preview: Preview | None = None) -> Listing:
    listing = Listing()
    selection = Selection(settings)
    ignoring = _ignoring_for(root, listing)
    if preview:
        preview(filter(selection.takes_file, ignoring.tracked | ignoring.unignored))
    level = ["."]
    while level:  # a level at a time, so that git is asked once about all of its folders
        below = [
            path for folder in level for path in _list_folder(root, folder, ignoring, selection, listing)
        ]
        level = ignoring.enterable(below)
    if isinstance(ignoring, Versioned):
        _add_what_is_not_on_disk(root, ignoring.git, selection, listing)
    listing.files.sort()
    listed = set(listing.files) if listing.links else set()
    for path, target in listing.links.items():
        if language_of(path) and target not in listed and not (root / target).is_dir():
            listing.left_out[path] = "is a link to a file that is not indexed"
    return listing


def _add_what_is_not_on_disk(root: Path, tracked: Tracked, selection: Selection, listing: Listing) -> None:
    listing.blobs = tracked.at_hand(tracked.blobs)
    listing.files += [path for path in listing.blobs if selection.takes_file(path) and is_unicode(path)]
    listing.links.update(links.outside_checkout(root, tracked))
    listing.submodules = tracked.submodules
    for path in filter(selection.takes_folder, tracked.empty_submodules):
        listing.left_out[path] = "is a submodule that is not checked out, so its code was not read"


def visible_paths(root: Path) -> set[str]:
    """Every file of any kind that is not ignored. Outside git the folders are among them."""
    ignoring = _ignoring_for(root, Listing())
    return {path for path in ignoring.tracked | ignoring.unignored if path and not path.endswith("/")}


def _ignoring_for(root: Path, listing: Listing) -> Versioned | Unversioned:
    work_tree = git.work_tree(root)
    try:
        if work_tree and (
            work_tree == root or not git.ignored(work_tree, [root.relative_to(work_tree).as_posix()])
        ):
            versioned = Versioned(root, work_tree)
            listing.containers |= dict.fromkeys(versioned.index_files, _checksum(versioned.git.names))
            listing.rules += versioned.rule_files
            return versioned
    except git.GitError as error:
        listing.left_out[".git"] = f"tracked files that match an ignore pattern are unknown: {error}"
    return Unversioned(root)


def _list_folder(
    root: Path, folder: str, ignoring: Versioned | Unversioned, selection: Selection, listing: Listing
) -> Iterator[str]:
    """Add the folder's files to the listing, and yield its subfolders."""
    try:
        entries = list(_entries(root, folder))
    except OSError as error:
        entries = []
        listing.left_out[folder] = f"can't be listed: {error.strerror}"
    listing.containers[folder] = _checksum_of_entries(entries)
    names = {entry.name for _, entry in entries}
    if IGNORE_FILE in names:
        listing.rules.append(f"{folder}/{IGNORE_FILE}")
    if folder != "." and f"{folder}/" not in ignoring.tracked:
        if ".git" in names and isinstance(ignoring, Versioned):
            listing.left_out[folder] = OWN_REPOSITORY
            return
        if not names.isdisjoint(_ENVIRONMENT_MARKERS):
            return
    for path, entry in entries:
        if entry.is_dir(follow_symlinks=False):
            if entry.name not in NEVER_ENTERED and selection.takes_folder(path):
                yield path
        elif entry.is_symlink() and (target := links.target_of(root, path)) is not None:
            if ignoring.lets_through(path) and selection.takes_folder(path):
                listing.links[path] = target
        elif selection.takes_file(path):
            if obstacle := _obstacle(path, entry):
                if not may_be_script(path):
                    listing.left_out[path] = obstacle
            elif ignoring.lets_through(path):
                listing.files.append(path)


def checksum_of_names(root: Path, container: str) -> int | None:
    """What `discover` would record for a container now. If it is the same, there is no need to list again."""
    try:
        if os.path.isabs(container):
            return _checksum(Tracked(root).names)
        return _checksum_of_entries(_entries(root, container))
    except (OSError, git.GitError):
        return None


def _entries(root: Path, folder: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The entries that could matter, so that an editor's swap file changes nothing."""
    prefix = "" if folder == "." else f"{folder}/"
    with os.scandir(os.path.join(root, prefix.replace("/", os.sep))) as entries:
        for entry in entries:
            path = prefix + entry.name
            if (
                entry.is_dir(follow_symlinks=False)
                or may_be_indexed(path)
                or entry.is_symlink()
                or entry.name in (IGNORE_FILE, ".git", *_ENVIRONMENT_MARKERS)
            ) and entry.name not in _OFTEN_MADE:
                yield path, entry


def _obstacle(path: str, entry: os.DirEntry[str]) -> str | None:
    if entry.is_symlink():
        return "is a symbolic link that does not end in the repository"
    if not entry.is_file():
        return "is not a regular file"
    return None if is_unicode(path) else "has a name that is not valid Unicode"


def is_unicode(path: str) -> bool:
    return path.encode(errors="replace").decode() == path


def _checksum_of_entries(entries: Iterable[tuple[str, os.DirEntry[str]]]) -> int:
    return _checksum(
        f"{entry.name}/{entry.is_dir(follow_symlinks=False):d}{entry.is_file(follow_symlinks=False):d}"
        + (os.path.realpath(entry) if entry.is_symlink() else "")
        for _, entry in entries
    )


def _checksum(names: Iterable[str]) -> int:
    return zlib.crc32(os.fsencode("\0".join(sorted(names))))
