"""What .gitignore lets through. In a repository git has the last word; elsewhere rignore stands in for it."""

import os
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Final

from codeintel.indexing import git
from codeintel.indexing.cache import CACHE_FOLDER
from codeintel.indexing.tracked import Tracked
from codeintel.model.errors import CodeIntelError

IGNORE_FILE: Final = ".gitignore"
NEVER_ENTERED: Final = frozenset({".git", ".hg", ".svn", CACHE_FOLDER, "__pycache__"})
# Installed packages count as ignored even where no .gitignore says so.
_PRUNED: Final = NEVER_ENTERED | {"node_modules", "site-packages"}


class Unversioned:
    def __init__(self, root: Path) -> None:
        import rignore

        _refuse_endless_ignore_files(root)
        walker = rignore.walk(
            root,
            ignore_hidden=False,
            read_ignore_files=False,
            read_parents_ignores=False,
            read_global_git_ignore=False,
            require_git=False,
            overrides=[f"!{name}/" for name in _PRUNED],
        )
        self.tracked: set[str] = set()
        self.unignored: set[str] = set()
        start = len(os.path.join(root, ""))
        while True:
            try:
                self.unignored.update(path.as_posix()[start:] for path in walker)
                return
            except (OSError, ValueError):  # an unreadable folder or name, which discovery reports
                continue

    def lets_through(self, path: str) -> bool:
        return path in self.unignored

    def enterable(self, folders: list[str]) -> list[str]:
        return [folder for folder in folders if folder in self.unignored]


class Versioned:
    """Raises GitError. `tracked` and `unignored` hold files, and their folders with a final slash."""

    def __init__(self, root: Path, work_tree: Path) -> None:
        self._root = root
        self.git = Tracked(root)
        self.tracked = _with_folders(self.git.files)
        self.index_files: list[str] = []
        self.rule_files = [str(each / IGNORE_FILE) for each in root.parents if each.is_relative_to(work_tree)]
        others = [path for each in ("", *self.git.submodules) for path in self._look_at(each)]
        self.unignored = _with_folders(others)
        user_config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        users_file = git.text(root, "config", "--path", "core.excludesFile", ok=(0, 1))
        self.rule_files.append(users_file or os.path.join(user_config, "git", "ignore"))

    def _look_at(self, repository: str) -> list[str]:
        """Note where the root, or a submodule, keeps its index and rules, and give its untracked files."""
        folder = self._root / repository
        asked = (word for name in ("index", "info/exclude", "objects/pack") for word in ("--git-path", name))
        places = git.run(folder, "rev-parse", *asked).splitlines()
        index_file, exclude_file, packs = (os.path.abspath(folder / os.fsdecode(place)) for place in places)
        self.index_files.append(index_file)
        self.rule_files += [exclude_file, packs] if self.git.blobs else [exclude_file]  # a fetch adds a pack
        excluded = [f"--exclude={name}/" for name in _PRUNED]
        others = git.fields(folder, "ls-files", "--others", "--exclude-standard", *excluded)
        return [f"{repository}/{path}" for path in others] if repository else others

    def lets_through(self, path: str) -> bool:
        return path in self.tracked or path in self.unignored or _folded(path) in self._renamed_in_case

    @cached_property
    def _renamed_in_case(self) -> set[str]:
        """Where git ignores case, it knows Main.py by that name even after it has become main.py."""
        if git.text(self._root, "config", "--bool", "core.ignoreCase", ok=(0, 1, 128)) != "true":
            return set()
        return set(map(_folded, self.git.files))

    def enterable(self, folders: list[str]) -> list[str]:
        """Also the folders that hold nothing yet, since a file may appear in one."""
        empty = {
            path for path in folders if f"{path}/" not in self.tracked and f"{path}/" not in self.unignored
        }
        installed = {path for path in empty if path.rpartition("/")[2] in _PRUNED}
        ignored = installed | git.ignored(self._root, sorted(empty - installed))
        return [folder for folder in folders if folder not in ignored]


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def _with_folders(files: list[str]) -> set[str]:
    paths = set(files)
    for path in files:
        while (path := path.rpartition("/")[0]) and f"{path}/" not in paths:
            paths.add(f"{path}/")
    return paths


def _refuse_endless_ignore_files(root: Path) -> None:
    """rignore reads every .gitignore that it passes to its end, even a pipe or a link to a device."""
    for folder, folders, names in os.walk(root):
        if os.path.basename(folder) in _PRUNED and folder != str(root):
            folders.clear()
        if IGNORE_FILE in names:
            path = Path(folder, IGNORE_FILE)
            if os.path.exists(path) and not (path.is_file() and path.resolve().is_relative_to(root)):
                raise CodeIntelError(f"{path} must be a plain file within the project; replace or remove it")
