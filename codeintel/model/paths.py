"""Paths within a repository. They use `/` on every system, and the root is the empty string."""

import posixpath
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
