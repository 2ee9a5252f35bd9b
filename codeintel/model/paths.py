"""Paths within a repository. They use `/` on every system, and the root is the empty string."""

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile
from operator import eq


def join_path(*parts: str) -> str:
    """With `.` and `..` worked out."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def folders_up(folder: str) -> Iterator[str]:
    """The folder and each one above it, ending with the root."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def shared_start(one: str, other: str) -> int:
    """How many characters two paths have in common before they differ."""
    return sum(takewhile(bool, map(eq, one, other)))


def is_vendored(path: str) -> bool:
    """Whether the file is a copy of another project's, which is not for editing here."""
    return re.search(r"(^|/)(_?vendor(ed)?|(third|3rd)[_-]?party)/", path) is not None
