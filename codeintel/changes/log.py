"""The one reader of git's history."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.indexing import git

# An empty field opens each commit, and so ends the files of the one before.
_FORMAT: Final = "--format=%x00%H%x00%P%x00%as%x00%at%x00%an%x00%B"


class Commit(NamedTuple):
    id: str
    parents: list[str]
    date: str  # the author's, as YYYY-MM-DD
    time: int  # the same, in seconds since 1970
    author: str
    subject: str
    body: str
    paths: list[str]  # what it changed below the root, as it left them named; none for a merge
    renames: dict[str, str]  # from old path to new


class Tip(NamedTuple):
    head: str
    boundary: list[str]  # the oldest commits of a shallow clone; deepening it does not move HEAD


def read_tip(root: Path) -> Tip | None:
    """None outside git, and before the first commit."""
    if git.work_tree(root) is None:
        return None
    found = git.run(root, "rev-parse", "--git-path", "shallow", "--verify", "--quiet", "HEAD", ok=(0, 1))
    name, _, head = os.fsdecode(found).rstrip("\n").partition("\n")
    shallow_file = root / name
    return Tip(head, shallow_file.read_text().split() if shallow_file.exists() else []) if head else None


def is_shallow(root: Path) -> bool:
    return git.text(root, "rev-parse", "--is-shallow-repository") == "true"


def read_log(
    root: Path, revisions: str, limit: int, *, path: str = "", renames: bool = False
) -> list[Commit]:
    """The latest commits, or the latest that changed `path`, newest first.

    Without `renames`, a renamed file counts under both its names. Pass a user's revision through
    `git.resolve` first.
    """
    options = [f"-{limit}", _FORMAT, "--root", "--relative", "--name-status", "--encoding=UTF-8"]
    options += [revisions, "--", *([path] if path else [])]
    try:
        output = git.fields(root, "log", "-M" if renames else "--no-renames", *options)
    except git.GitError:
        if not renames:
            raise
        # A partial clone lacks the contents that show an edited file to be a renamed one.
        output = git.fields(root, "log", "-M100%", *options)
    return list(_commits(output))


def read_messages(root: Path, revisions: str, limit: int) -> Iterator[Commit]:
    """The same, less merges and without paths, which is many times as fast."""
    return _commits(
        git.fields(root, "log", f"-{limit}", _FORMAT, "--no-merges", "--encoding=UTF-8", revisions, "--")
    )


def read_patches(
    root: Path,
    commits: Sequence[str],
    options: Sequence[str],
    paths: Sequence[str],
    *,
    are_globs: bool = False,
) -> list[dict[str, bytes]]:
    """Each commit's patches by path. A commit may be followed by the parent to compare it with.

    The list ends early at a file that a partial clone lacks.
    """
    # git repeats a line that names no commit, so "end" shows that all of the one before was printed.
    asked = "".join(f"{commit}\nend\n" for commit in commits).encode()
    arguments = "--stdin", "--no-commit-id", "--relative", "-r", "-M", *options, "--", *paths
    output = git.run(root, "diff-tree", *arguments, stdin=asked, ok=(0, 128), globs=are_globs)
    parts = (
        re.split(rb'\ndiff --git .* ("?b/.*)', patch)
        for patch in re.split(rb"\nend(?=\n)", b"\n" + output)[:-1]
    )
    return [dict(zip(map(_patched_path, each[1::2]), each[2::2], strict=True)) for each in parts]


def _patched_path(name: bytes) -> str:
    """git writes one that has a quote, a backslash or a control character as a C string."""
    plain = name[1:-1].decode("unicode_escape").encode("latin-1") if name.startswith(b'"') else name
    return os.fsdecode(plain.removeprefix(b"b/"))


def _commits(output: list[str]) -> Iterator[Commit]:
    fields = iter(output[1:])
    for name in fields:
        parents, date, time, author, message = (_as_text(next(fields)) for _ in range(5))
        subject, _, body = message.strip().partition("\n")
        header = name, parents.split(), date, int(time or 0), author, " ".join(subject.split()), body
        yield Commit(*header, *read_name_status(takewhile(bool, fields)))


def ever_deleted(root: Path, commits: Iterable[str], folder: str) -> list[str]:
    """The files in a folder that any of these commits or of their ancestors deleted, on any branch."""
    options = "--format=", "--name-only", "--relative", "--no-renames", "--full-history", "--diff-filter=D"
    return git.fields(root, "log", *options, *commits, "--", folder)


def read_name_status(fields: Iterable[str]) -> tuple[list[str], dict[str, str]]:
    """From the fields that `--name-status -z` prints: the changed paths, and the renames among them."""
    paths, renames = [], {}
    fields = iter(fields)
    for status in fields:
        path = next(fields)
        if status.lstrip().startswith("R"):
            renames[path] = path = next(fields)
        paths.append(path)
    return paths, renames


def _as_text(field: str) -> str:
    """Unlike a path, text need not lead back to its bytes, and it must be fit to store."""
    return field if field.isascii() else os.fsencode(field).decode(errors="replace")
