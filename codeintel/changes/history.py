"""Which files recent commits changed together."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.changes.log import read_log
from codeintel.indexing import git
from codeintel.indexing.answers import CachedAnswer
from codeintel.indexing.workspace import Workspace

MAX_COMMITS: Final = 2000  # older habits say little, and reading them is slow
# A larger commit is a reformatting, an import or a release: it couples nothing.
MAX_FILES_A_COMMIT: Final = 40

_Commit = tuple[list[str], dict[str, str]]  # the paths that it changed, and the new name of each it renamed


class History(NamedTuple):
    changes: list[list[str]]  # the files of each commit, newest first, under their present names

    @property
    def commits(self) -> int:
        return len(self.changes)

    def churn(self) -> dict[str, int]:
        """How many of the commits changed each file."""
        return Counter(path for paths in self.changes for path in paths)


def read_history(workspace: Workspace) -> History:
    """The latest commits up to HEAD, less merges. Empty outside git."""
    present: dict[str, str] = {}
    changes = []
    for paths, renamed in _commits(workspace):
        changes.append([present.get(path, path) for path in paths] if present else paths)
        present.update({old: present.get(new, new) for old, new in renamed.items()})
    return History(changes)


def _commits(workspace: Workspace) -> list[_Commit]:
    root = workspace.root
    if git.work_tree(root) is None:
        return []
    found = git.run(root, "rev-parse", "--git-path", "shallow", "--verify", "--quiet", "HEAD", ok=(0, 1))
    shallow_file, _, head = os.fsdecode(found).rstrip("\n").partition("\n")
    if not head:
        return []
    # Deepening a shallow clone adds history without moving HEAD.
    boundary = root / shallow_file
    cached = CachedAnswer(workspace, "history", boundary.read_bytes() if boundary.exists() else None)
    known_head, commits = cached.read() or ("", [])
    if known_head != head:
        if known_head and _descends(root, head, known_head):
            commits = [*_log(root, f"{known_head}..{head}"), *commits][:MAX_COMMITS]
        else:
            commits = list(_log(root, head))
        cached.write((head, commits))
    return list(commits)


def _descends(root: Path, commit: str, ancestor: str) -> bool:
    return git.text(root, "merge-base", commit, ancestor, ok=(0, 1, 128)) == ancestor


def _log(root: Path, revisions: str) -> Iterator[_Commit]:
    for commit in read_log(root, revisions, MAX_COMMITS, merges=False, renames=True):
        yield commit.paths if len(commit.paths) <= MAX_FILES_A_COMMIT else [], commit.renames
