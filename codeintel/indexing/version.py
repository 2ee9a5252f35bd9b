"""The index's version: a checksum of everything that decides what an index holds."""

import functools
import os
import zlib
from collections.abc import Iterator
from importlib.machinery import PathFinder
from typing import Final

import codeintel_graphstore

_PACKAGE: Final = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_FOLDERS: Final = (
    *(os.path.join(_PACKAGE, name) for name in ("frameworks", "indexing", "languages", "linking", "model")),
    *codeintel_graphstore.__path__,
)


@functools.cache
def index_version() -> int:
    """By content, so that an edit in a development install counts and a reinstall does not."""
    checksum = zlib.crc32(" ".join(_grammar_releases()).encode())
    for path in sorted(_sources()):
        with open(path, "rb", buffering=0) as source:
            checksum = zlib.crc32(source.read(), checksum)
    return checksum


def is_outdated() -> bool:
    """Whether the program on disk has changed since this process first asked."""
    return index_version() != index_version.__wrapped__()


def _sources() -> Iterator[str]:
    for top in _FOLDERS:
        for folder, folders, names in os.walk(top):
            folders[:] = [name for name in folders if name != "__pycache__"]
            yield from (os.path.join(folder, name) for name in names if name.endswith((".py", ".txt")))


def _grammar_releases() -> list[str]:
    # The folders' names hold the versions; importlib.metadata would take longer than a whole query.
    binding = PathFinder.find_spec("tree_sitter")
    if binding is None or binding.origin is None:
        return []
    installed = os.listdir(os.path.dirname(os.path.dirname(binding.origin)))
    return sorted(name for name in installed if name.startswith("tree_sitter") and name.endswith("-info"))
