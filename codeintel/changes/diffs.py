"""The files that differ between two states of a repository, with what each side holds."""

import hashlib
import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Literal, NamedTuple

from codeintel.changes import filters
from codeintel.changes.log import is_shallow
from codeintel.changes.renames import pair_by_content
from codeintel.indexing import git
from codeintel.indexing.git import GitError
from codeintel.languages import is_manifest_in_code, is_project_file
from codeintel.languages.traits import ENVIRONMENT_FILES, INSTALLED_FOLDERS

MAX_FILE_BYTES: Final = 16 << 20  # a larger file is known to have changed, but is not held in memory

_ABSENT, _LINK, _SUBMODULE = "000000", "120000", "160000"
_RAW: Final = ("--raw", "--no-abbrev", "--no-renames", "--relative")
_SHALLOW_REMEDY: Final = (
    "this is a shallow clone. Fetch that branch with its history (`git fetch --unshallow`, or "
    "`fetch-depth: 0` in GitHub Actions, or `GIT_DEPTH: 0` in GitLab CI)"
)


@dataclass(frozen=True)
class FileChange:
    path: str  # where it is now; for a deleted file, where it was
    old_path: str  # differs from `path` if it was renamed
    before: bytes | None  # None if it was added
    after: bytes | None  # None if it was deleted
    # Set for a submodule, a link or a huge file, whose sides only stand for the content.
    opaque: str | None = None

    @property
    def status(self) -> Literal["added", "deleted", "renamed", "modified"]:
        if self.before is None or self.after is None:
            return "added" if self.before is None else "deleted"
        return "modified" if self.path == self.old_path else "renamed"


@dataclass(frozen=True)
class Diff:
    base: str | None  # a commit id; None before the first commit
    side: str  # "working tree", "staged" or a commit id
    files: list[FileChange]  # by path
    revision: str | None = None  # as it was asked for
    tip: str | None = None  # its commit, if that has moved on from the base

    @property
    def paths(self) -> set[str]:
        return {path for file in self.files for path in (file.path, file.old_path)}

    @property
    def changes_a_manifest(self) -> bool:
        """If so, an import may lead elsewhere in a file that is not in the diff."""
        return any(is_project_file(path) or is_manifest_in_code(path) for path in self.paths)

    def base_contents(self) -> dict[str, bytes | None]:
        """What to lay over the changed side to get the base."""
        absent: dict[str, bytes | None] = dict.fromkeys(self.paths)
        return absent | {file.old_path: file.before for file in self.files if not file.opaque}

    def contents(self) -> dict[str, bytes | None]:
        absent: dict[str, bytes | None] = dict.fromkeys(self.paths)
        return absent | {file.path: file.after for file in self.files if not file.opaque}

    def unstaged_contents(self, root: Path) -> dict[str, bytes | None]:
        """What to lay over the working tree to take back the edits that a staged diff leaves out."""
        return _staged_over_tree(root) if self.side == "staged" else {}

    def digest(self) -> str:
        """Equal for two diffs that make the same edits to the same files."""
        digest = hashlib.sha256()
        for file in self.files:
            for part in (os.fsencode(file.path), os.fsencode(file.old_path), file.before, file.after):
                digest.update(b"-" if part is None else b"%d:%b" % (len(part), part))
        return digest.hexdigest()


class _Side(NamedTuple):
    content: bytes | None
    opaque: str | None = None


class _Entry(NamedTuple):
    path: str
    old: tuple[str, str]  # mode and object id
    new: tuple[str, str]
    status: str


def read_diff(root: Path, revision: str | None = None, *, staged: bool = False) -> Diff:
    """The working tree with its untracked files, or what is staged, against HEAD or against the merge
    base of `revision` and HEAD."""
    base = merge_base(root, revision)
    against = base or _empty_tree(root)
    tip = git.resolve(root, revision) if revision and revision != "HEAD" else base
    named = revision, None if tip == base else tip
    if staged:
        entries = _entries(git.fields(root, "diff", *_RAW, "--cached", against, "--"))
        if conflict := next((entry.path for entry in entries if entry.status == "U"), None):
            raise GitError(f"{conflict} has an unresolved merge conflict; resolve it and `git add` it first")
        return Diff(base, "staged", _stored_changes(root, entries), *named)
    return Diff(base, "working tree", _working_changes(root, against), *named)


def commit_diff(root: Path, revision: str) -> Diff:
    """One commit against its first parent."""
    _require_repository(root)
    commit = git.resolve(root, revision)
    header = git.text(root, "cat-file", "commit", commit).partition("\n\n")[0].splitlines()
    parent = next((line.split()[1] for line in header if line.startswith("parent ")), None)
    if parent and git.commit_id(root, parent) is None:
        raise GitError(f"this shallow clone lacks the parent of `{revision}`; run `git fetch --deepen=1`")
    entries = _entries(git.fields(root, "diff-tree", "-r", *_RAW, parent or _empty_tree(root), commit))
    return Diff(parent, commit, _stored_changes(root, entries))


def changes_between(contents: Mapping[str, tuple[bytes | None, bytes | None]]) -> list[FileChange]:
    """From what each path held before and after, with None where it was absent. Renames are paired."""
    return _changes((path, _Side(before), _Side(after)) for path, (before, after) in contents.items())


def _staged_over_tree(root: Path) -> dict[str, bytes | None]:
    """What to lay over the working tree to get what is staged."""
    entries = _entries(git.fields(root, "diff", *_RAW, "--"))
    sides = _stored(root, [entry.old for entry in entries])
    staged = {e.path: None if side.opaque else side.content for e, side in zip(entries, sides, strict=True)}
    return dict.fromkeys(_untracked(root)) | staged


def merge_base(root: Path, revision: str | None) -> str | None:
    """The commit that a diff against `revision` starts from; None if there is no commit yet."""
    _require_repository(root)
    head = git.commit_id(root, "HEAD")
    if revision is None or revision == "HEAD":
        return head
    try:
        commit = git.resolve(root, revision)
    except GitError as error:
        if is_shallow(root):
            raise GitError(f"{error}: {_SHALLOW_REMEDY}") from None
        raise
    base = git.text(root, "merge-base", commit, head, ok=(0, 1)) if head else ""
    if not base:
        cause = _SHALLOW_REMEDY if is_shallow(root) else "they share no history"
        raise GitError(f"`{revision}` and HEAD have no merge base: {cause}")
    return base


def _require_repository(root: Path) -> None:
    if git.work_tree(root) is None:
        raise GitError(f"{root} is not in a git repository, so there is no diff; name a target instead")


def _empty_tree(root: Path) -> str:
    return git.text(root, "hash-object", "-t", "tree", "--stdin")


def _entries(fields: list[str]) -> list[_Entry]:
    entries = []
    for header, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, status = header.lstrip(":").split()
        entries.append(_Entry(path, (old_mode, old_id), (new_mode, new_id), status))
    return entries


def _stored_changes(root: Path, entries: list[_Entry]) -> list[FileChange]:
    sides = _stored(root, [side for entry in entries for side in (entry.old, entry.new)])
    return _changes(zip((entry.path for entry in entries), sides[::2], sides[1::2], strict=True))


def _working_changes(root: Path, against: str) -> list[FileChange]:
    with ThreadPoolExecutor(1) as meanwhile:  # each of the two walks the whole tree
        untracked = meanwhile.submit(_untracked, root)
        entries = _entries(git.fields(root, "diff", *_RAW, against, "--"))
        before = dict(zip((e.path for e in entries), _stored(root, [e.old for e in entries]), strict=True))
    after = {path: _on_disk(root, path) for path in untracked.result()}
    for entry in entries:
        mode, name = entry.new
        if mode == _SUBMODULE:
            # git leaves the id out if the submodule's checkout has moved.
            commit = name if name.strip("0") else git.commit_id(root / entry.path, "HEAD") or name
            after[entry.path] = _Side(commit.encode(), "a submodule")
        elif mode != _ABSENT:
            after[entry.path] = _on_disk(root, entry.path)
    # git takes a file that a sparse checkout leaves out to be as it is staged.
    left_out = [e for e in entries if e.new[1].strip("0") and after[e.path].content is None]
    after |= zip((e.path for e in left_out), _stored(root, [e.new for e in left_out]), strict=True)
    stored = {e.path: (e.old[1], before[e.path].content) for e in entries if e.status == "M"}
    for path in filters.unchanged(root, stored):
        after[path] = before[path]
    for path, commit in _edited_submodules(root):
        before.setdefault(path, _Side(commit.encode(), "a submodule"))
        after.setdefault(path, _Side(f"{commit}-dirty".encode(), "a submodule"))
    nothing = _Side(None)
    return _changes((path, before.get(path, nothing), after.get(path, nothing)) for path in before | after)


def _edited_submodules(root: Path) -> Iterator[tuple[str, str]]:
    """Asked one by one: git itself would run the programs that their own settings name."""
    for entry in git.fields(root, "ls-files", "--stage") if (root / ".gitmodules").exists() else ():
        if entry.startswith(_SUBMODULE):
            header, _, path = entry.partition("\t")
            if (root / path / ".git").exists() and git.fields(root / path, "diff", *_RAW, "HEAD", "--"):
                yield path, header.split()[1]


def _untracked(root: Path) -> list[str]:
    """What tools installed is never part of a change, even where no .gitignore says so."""
    excluded = (f"--exclude={folder}/" for folder in (*INSTALLED_FOLDERS, ".codeintel"))
    paths = git.fields(root, "ls-files", "--others", "--exclude-standard", *excluded)
    environments = tuple(
        f"{folder}/" for folder, name in map(posixpath.split, paths) if folder and name in ENVIRONMENT_FILES
    )
    # A repository of its own is listed as a folder.
    return [path for path in paths if not path.endswith("/") and not path.startswith(environments)]


def _stored(root: Path, objects: list[tuple[str, str]]) -> list[_Side]:
    """The content of each (mode, id) from git's store."""
    names = list(dict.fromkeys(name for mode, name in objects if mode not in (_ABSENT, _SUBMODULE)))
    small = list(_small_blobs(root, names)) if names else []
    blobs = dict(zip(small, git.read_blobs(root, small), strict=True)) if small else {}

    def side(mode: str, name: str) -> _Side:
        if mode == _ABSENT:
            return _Side(None)
        if name not in blobs:
            return _Side(name.encode(), "a submodule" if mode == _SUBMODULE else "too large to read")
        return _Side(blobs[name], "a symbolic link" if mode == _LINK else None)

    return [side(*stored) for stored in objects]


def _small_blobs(root: Path, names: list[str]) -> Iterator[str]:
    listing = git.run(root, "cat-file", "--batch-check", stdin="".join(f"{n}\n" for n in names).encode())
    for name, line in zip(names, listing.splitlines(), strict=True):
        size = line.split()[-1]
        if not size.isdigit():
            raise GitError(f"this partial clone lacks a changed file ({name[:12]}); `git diff` will fetch it")
        if int(size) <= MAX_FILE_BYTES:
            yield name


def _on_disk(root: Path, path: str) -> _Side:
    file = root / path
    try:
        if file.is_symlink():
            return _Side(os.fsencode(os.readlink(file)), "a symbolic link")
        if not file.is_file():
            return _Side(None)
        status = file.stat()
        if status.st_size > MAX_FILE_BYTES:
            return _Side(b"%d %d" % (status.st_size, status.st_mtime_ns), "too large to read")
        return _Side(file.read_bytes())
    except OSError as error:
        return _Side(b"", f"unreadable ({error.strerror})")


def _changes(sides: Iterable[tuple[str, _Side, _Side]]) -> list[FileChange]:
    changes = {
        path: FileChange(path, path, old.content, new.content, new.opaque or old.opaque)
        for path, old, new in sides
        if old != new
    }
    plain = [change for change in changes.values() if not change.opaque]
    deleted = {change.path: change.before for change in plain if change.after is None and change.before}
    added = {change.path: change.after for change in plain if change.before is None and change.after}
    for old_path, path in pair_by_content(deleted, added):
        del changes[old_path]
        changes[path] = FileChange(path, old_path, deleted[old_path], added[path])
    return [changes[path] for path in sorted(changes)]
