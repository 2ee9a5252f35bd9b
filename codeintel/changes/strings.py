"""Strings that still hold a name which a change took away, as those of `mock.patch` and `spyOn` do."""

import re
from collections.abc import Callable, Iterator
from functools import reduce

from codeintel.analysis.targets import module_name
from codeintel.changes import comparable
from codeintel.changes.results import AtRisk
from codeintel.changes.sides import Sides
from codeintel.model import ids
from codeintel_graphstore.model import Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import Symbol


def lost_names_in_strings(sides: Sides, read: Callable[[str], str]) -> Iterator[AtRisk]:
    """Either after its module's name, or as the argument after its holder: `object(mail, "send")`."""
    graph, lost = sides.after.graph, sorted(set(_lost(sides)))
    marks = graph.marks_holding(Mark.STRING, set(map(ids.name_of, lost))) if lost else []
    for mark in marks:
        module, words = graph.symbol(module_of(file_of(mark.node))), re.split(r"[ .:]", mark.text)
        for old_id in (each for each in lost if ids.name_of(each) in words):
            (path, key), text = ids.split(old_id), read(module.path)
            for found in re.finditer(_pattern(path, key), text):
                line = text.count("\n", 0, found.start()) + 1
                reason = f"a string names `{key}`, which {path} no longer has"
                user = _innermost(sides, module, line)
                yield AtRisk(user.id, module.path, line, reason, old_id)


def _innermost(sides: Sides, module: Symbol, line: int) -> Symbol:
    around = (s for s in sides.after.in_file(module.path).values() if s.start_line <= line <= s.end_line)
    return max(around, key=lambda symbol: len(symbol.qualname), default=module)


def _pattern(path: str, key: str) -> str:
    *packages, module = map(re.escape, module_name(path).split("."))
    parts = [module, *map(re.escape, key.split("."))]
    # The import path may start at any of the folders.
    start = reduce(lambda outer, package: rf"(?:{outer}{package}\.)?", packages, "")
    dotted = rf"""["']{start}{"[.:]".join(parts)}(?:\.[\w.]+)?"""
    as_argument = rf"""\b(?i:{parts[-2]})(?:\.prototype)?,\s*["']{parts[-1]}"""
    return rf"""(?:{dotted}|{as_argument})["']"""


def _lost(sides: Sides) -> Iterator[str]:
    """The ids of definitions, and of names that a file imported."""
    for change in sides.changes.symbols:
        old, new = sides.versions.get(change.id, (None, None))
        if change.kind == Kind.MODULE and old and new:
            before, after = (comparable.imported_names(each.file.facts).keys() for each in (old, new))
            names = filter(comparable.is_name, before - after)
            yield from (each for name in names if not sides.after.get(each := ids.join(change.path, name)))
        elif change.old_id and change.kind != Kind.MODULE and not sides.after.get(change.old_id):
            symbol = sides.before.get(change.old_id)
            if symbol and not symbol.flags & Flag.LOCAL and not _is_reexported(sides, change.old_id):
                yield change.old_id


def _is_reexported(sides: Sides, old_id: str) -> bool:
    _, module = sides.versions.get(ids.path_of(old_id), (None, None))
    outermost = ids.key_of(old_id).partition(".")[0]
    return module is not None and outermost in comparable.imported_names(module.file.facts)
