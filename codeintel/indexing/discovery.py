"""Which files belong in the index: those that git tracks or would offer to, then `include` and `exclude`."""

import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from codeintel import git
from codeintel.indexing.cache import CACHE_FOLDER
from codeintel.languages import is_project_file, language_of
from codeintel.settings import IndexSettings, SettingsError

_IGNORE_FILE: Final = ".gitignore"
_NEVER_ENTERED: Final = frozenset({".git", ".hg", ".svn", CACHE_FOLDER, "__pycache__"})
# Installed packages count as ignored even where no .gitignore says so.
_INSTALL_FOLDERS: Final = frozenset({"node_modules", "site-packages"})
_ENVIRONMENT_MARKERS: Final = frozenset({"pyvenv.cfg", "conda-meta"})


@dataclass
class Listing:
    """Paths are relative to the root, which is ".", except for the rules and git's index."""

    files: list[str] = field(default_factory=list)
    # What was listed, with a checksum of the names found: each folder, and git's index file.
    containers: dict[str, int] = field(default_factory=dict)
    rules: list[str] = field(default_factory=list)  # the files that say what is ignored; some may not exist
    left_out: dict[str, str] = field(default_factory=dict)  # and why, where a user might not expect it


class Selection:
    """The user's `include` and `exclude`, and the kinds of file that we read."""

    def __init__(self, settings: IndexSettings) -> None:
        self._include = _Patterns(settings.include, "include") if settings.include else None
        self._exclude = _Patterns(settings.exclude, "exclude") if settings.exclude else None

    def takes_file(self, path: str) -> bool:
        if self._exclude and self._exclude.matches(path):
            return False
        if is_project_file(path):  # it steers the imports of the included sources
            return True
        return language_of(path) is not None and (not self._include or self._include.matches(path))

    def takes_folder(self, path: str) -> bool:
        return not self._exclude or self._exclude.has_exceptions or not self._exclude.matches(f"{path}/")


class _Patterns:
    def __init__(self, patterns: tuple[str, ...], key: str) -> None:
        from pathspec import GitIgnoreSpec

        self.has_exceptions = any(pattern.startswith("!") for pattern in patterns)
        anchored = [pattern[1:] if pattern.startswith("./") else pattern for pattern in patterns]
        try:
            self.matches = GitIgnoreSpec.from_lines(anchored).match_file
        except ValueError as error:
            raise SettingsError(f"`{key}` holds a bad pattern: {error}") from None


def discover(root: Path, settings: IndexSettings) -> Listing:
    listing = Listing()
    selection = Selection(settings)
    work_tree = git.work_tree(root)
    tracked = _consult_git(root, work_tree, listing) if work_tree else set()
    unignored = _unignored(root, in_git=work_tree is not None)
    pending = ["."]
    while pending:
        folder = pending.pop()
        try:
            entries = list(_entries(root, folder))
        except OSError as error:
            entries = []
            listing.left_out[folder] = f"can't be listed: {error.strerror}"
        listing.containers[folder] = _checksum_of_entries(entries)
        names = {entry.name for _, entry in entries}
        if _IGNORE_FILE in names:
            listing.rules.append(f"{folder}/{_IGNORE_FILE}")
        if folder != "." and work_tree and ".git" in names and f"{folder}/" not in tracked:
            listing.left_out[folder] = "is a repository of its own"
            continue
        is_environment = folder != "." and not names.isdisjoint(_ENVIRONMENT_MARKERS)
        for path, entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            is_tracked = (f"{path}/" if is_folder else path) in tracked
            if not is_tracked and (is_environment or entry.path not in unignored):
                continue
            if is_folder:
                if entry.name not in _NEVER_ENTERED and selection.takes_folder(path):
                    pending.append(path)
            elif selection.takes_file(path):
                if obstacle := _obstacle(path, entry):
                    listing.left_out[path] = obstacle
                else:
                    listing.files.append(path)
    listing.files.sort()
    return listing


def checksum_of_names(root: Path, container: str) -> int | None:
    """What `discover` would record for a container now. If it is the same, there is no need to list again."""
    try:
        if os.path.isabs(container):
            return _checksum(_tracked_files(root))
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
                or language_of(path)
                or is_project_file(path)
                or entry.name in (_IGNORE_FILE, ".git", *_ENVIRONMENT_MARKERS)
            ) and entry.name not in (CACHE_FOLDER, "__pycache__"):
                yield path, entry


def _obstacle(path: str, entry: os.DirEntry[str]) -> str | None:
    if entry.is_symlink():
        return "is a symbolic link, which is never followed"
    if not entry.is_file():
        return "is not a regular file"
    if path.encode(errors="replace").decode() != path:
        return "has a name that is not valid Unicode"
    return None


def _checksum_of_entries(entries: Iterable[tuple[str, os.DirEntry[str]]]) -> int:
    return _checksum(
        f"{entry.name}/{entry.is_dir(follow_symlinks=False):d}{entry.is_file(follow_symlinks=False):d}"
        for _, entry in entries
    )


def _checksum(names: Iterable[str]) -> int:
    return zlib.crc32(os.fsencode("\0".join(sorted(names))))


def _unignored(root: Path, in_git: bool) -> set[str]:
    import rignore

    def is_pruned(path: Path) -> bool:
        return path.name in _NEVER_ENTERED or path.name in _INSTALL_FOLDERS

    walker = rignore.walk(
        root,
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=in_git,
        read_global_git_ignore=in_git,
        require_git=in_git,
        should_exclude_entry=is_pruned,
    )
    paths: set[str] = set()
    while True:
        try:
            paths.update(map(str, walker))
            return paths
        except OSError:  # an unreadable folder, which our own walk reports; the walker goes on after it
            continue


def _consult_git(root: Path, work_tree: Path, listing: Listing) -> set[str]:
    """The tracked files, and their folders with a final slash. Notes the files that git's answer rests on."""
    listing.rules += [
        str(folder / _IGNORE_FILE) for folder in root.parents if folder.is_relative_to(work_tree)
    ]
    try:
        places = git.run(root, "rev-parse", "--git-path", "index", "--git-path", "info/exclude")
        global_ignore = git.text(root, "config", "--path", "core.excludesFile", ok=(0, 1))
        files = _tracked_files(root)
    except git.GitError as error:
        listing.left_out[".git"] = f"tracked files that match an ignore pattern are unknown: {error}"
        return set()
    index, exclude = (os.path.abspath(root / os.fsdecode(place)) for place in places.splitlines())
    user_config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    listing.rules += [exclude, global_ignore or os.path.join(user_config, "git", "ignore")]
    listing.containers[index] = _checksum(files)
    tracked = set(files)
    for path in files:
        while (path := path.rpartition("/")[0]) and f"{path}/" not in tracked:
            tracked.add(f"{path}/")
    return tracked


def _tracked_files(root: Path) -> list[str]:
    return git.fields(root, "ls-files")
