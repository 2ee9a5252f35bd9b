"""The version of an index: for each of its parts, a checksum of the code that decides what it holds."""

import functools
import json
import os
import re
import zlib
from collections.abc import Iterator
from importlib.machinery import PathFinder
from typing import TYPE_CHECKING, Final

import codeintel_graphstore

if TYPE_CHECKING:
    from codeintel_graphstore.graph import Graph
    from codeintel_graphstore.writer import Writer

_PACKAGE: Final = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_INDEXING_LAYERS: Final = ("frameworks", "indexing", "languages", "linking", "model", "resources")

WHOLE: Final = "whole"
FACTS: Final = "facts"
LINKS: Final = "links"
# What a change to one of our files outdates: the part of the first pattern that fits, or else the whole.
# Its group is a language or a family, and then only a repository with such files is concerned.
_PARTS: Final = {
    r"languages/(?:\w+/)?(?:api|guards|runner)\.py|graphstore/(?:radius|steps|usage|totals)\.py": None,
    r"linking/(?:frame|keys|language|values)\.py|\w+/document/": WHOLE,
    r"frameworks/(\w+)/resources/": LINKS,
    r"linking/|resources/|indexing/(?:descriptions|resources)\.py": LINKS,
    r"(?:languages|frameworks)/(\w+)/": FACTS,
}


@functools.cache
def part_versions() -> dict[str, int]:
    """By content, so that an edit in a development install counts and a reinstall does not.

    A key is a part, and after a space the family of languages that it is for.
    """
    # The files may no longer be the code that this process runs.
    versions = {WHOLE: program_stamp() if is_outdated() else 0}
    contents = [(WHOLE, " ".join(_grammar_releases()).encode())]
    folders = {layer: os.path.join(_PACKAGE, layer) for layer in _INDEXING_LAYERS}
    for layer, folder in (folders | {"graphstore": codeintel_graphstore.__path__[0]}).items():
        for path in sorted(each.path for each in _sources(folder)):
            if part := part_of(layer + path[len(folder) :].replace(os.sep, "/")):
                with open(path, "rb", buffering=0) as source:
                    contents.append((part, source.read()))
    for part, content in contents:
        versions[part] = zlib.crc32(content, versions.get(part, 0))
    return versions


def part_of(path: str) -> str | None:
    """None for a file that only queries use."""
    from codeintel.languages import NAMES, family_of

    for pattern, part in _PARTS.items():
        if found := re.match(pattern, path):
            name = found[1] if found.lastindex else ""
            return f"{part} {family_of(name) if name in NAMES else name}" if name else part
    return WHOLE


def outdated_parts(graph: "Graph") -> set[str]:
    """Those of its parts that this program would make otherwise."""
    if graph.meta("program") == program_stamp():
        return set()
    from codeintel.languages import family_of

    stored = json.loads(graph.meta("parts") or "{}") | {WHOLE: graph.meta("version")}
    differing = {part for part, _ in stored.items() ^ part_versions().items()}
    if WHOLE in differing:
        return {WHOLE}
    families = (
        {"", *(family_of(file.language) for file in graph.files() if file.language)} if differing else ()
    )
    return {part for part in differing if part.partition(" ")[2] in families}


def record_version(writer: "Writer") -> None:
    versions = part_versions()
    writer.set_meta(version=versions[WHOLE], parts=json.dumps(versions), program=program_stamp())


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
