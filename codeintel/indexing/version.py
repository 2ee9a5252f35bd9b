"""The index's version: a checksum of everything that decides what an index holds."""

import functools
import os
import zlib
from collections.abc import Iterator
from importlib.machinery import PathFinder
from typing import Final

import codeintel_graphstore

_PACKAGE: Final = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_INDEXING_LAYERS: Final = ("frameworks", "indexing", "languages", "linking", "model", "resources")


@functools.cache
def index_version() -> int:
    """By content, so that an edit in a development install counts and a reinstall does not."""
    # The files may no longer be the code that this process runs.
    checksum = program_stamp() if is_outdated() else 0
    checksum = zlib.crc32(" ".join(_grammar_releases()).encode(), checksum)
    folders = (os.path.join(_PACKAGE, layer) for layer in _INDEXING_LAYERS)
    for path in sorted(each.path for each in _sources(*folders, *codeintel_graphstore.__path__)):
        with open(path, "rb", buffering=0) as source:
            checksum = zlib.crc32(source.read(), checksum)
    return checksum


@functools.cache
def program_stamp() -> int:
    """Changes whenever any of our files is written. It is much quicker to get than the version."""
    times = [each.stat().st_mtime_ns for each in _sources(_PACKAGE, *codeintel_graphstore.__path__)]
    return zlib.crc32(f"{_PACKAGE!a} {len(times)} {sum(times)} {_grammar_releases()!a}".encode())


def is_outdated() -> bool:
    """Whether the program on disk has changed since this process first asked."""
    is_first = not program_stamp.cache_info().currsize
    first = program_stamp()
    return not is_first and first != program_stamp.__wrapped__()


def _sources(*tops: str) -> Iterator[os.DirEntry[str]]:
    folders = list(tops)
    for folder in folders:
        for entry in list(os.scandir(folder)):
            if entry.name.endswith((".py", ".txt")):
                yield entry
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)


def _grammar_releases() -> list[str]:
    # The folders' names hold the versions; importlib.metadata would take longer than a whole query.
    binding = PathFinder.find_spec("tree_sitter")
    if binding is None or binding.origin is None:
        return []
    installed = os.listdir(os.path.dirname(os.path.dirname(binding.origin)))
    return sorted(name for name in installed if name.startswith("tree_sitter") and name.endswith("-info"))
