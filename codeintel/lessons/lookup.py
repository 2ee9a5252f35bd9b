"""`lessons for`: what was learned about each of some files or symbols."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from codeintel.lessons.placements import Placements
from codeintel.lessons.ranking import Surroundings, rank
from codeintel.lessons.reports import FileLessons, LessonsFor, warnings_of
from codeintel.queries.targets import UnknownTargetError, resolve
from graphstore.records import Symbol


def lessons_for(placements: Placements, targets: Iterable[str], stage: str | None) -> LessonsFor:
    symbols: list[Symbol] = []
    others: list[str] = []
    for text in targets:
        path = path_inside(placements.root, text)
        if path is not None and (placements.root / path).is_dir():
            folder = f"{path}/" if path else ""
            others += [other for other in placements.paths_under(folder) if not placements.graph.file(other)]
        try:
            target = resolve(placements.graph, placements.root, text)
        except UnknownTargetError:
            # Lessons are also about files that are not code, and about code that has gone.
            if path is not None and os.path.exists(placements.root / path):
                others.append(f"{path}/" if (placements.root / path).is_dir() else path)
            elif path and (placements.written_as([path]) or placements.in_files([path])):
                others.append(path)
            else:
                raise
        else:
            symbols += [*target.symbols, *target.members]
            held = {symbol.path for symbol in target.symbols}
            others += [file.path for file in target.files if file.path not in held]
    return per_file(placements, symbols, others, stage)


def per_file(
    placements: Placements, symbols: Sequence[Symbol], others: Sequence[str], stage: str | None
) -> LessonsFor:
    """`others` are ids and paths that the graph does not hold."""
    placements.library.policy.types_at(stage)
    groups: dict[str, tuple[list[Symbol], list[str]]] = {}
    for symbol in symbols:
        groups.setdefault(symbol.path, ([], []))[0].append(symbol)
    for name in others:
        groups.setdefault(name.partition("::")[0], ([], []))[1].append(name)
    files = [
        FileLessons(path, rank(placements, Surroundings(*groups[path]), stage).lessons)
        for path in sorted(groups)
    ]
    whole = rank(placements, Surroundings(symbols, others), stage)
    return LessonsFor(whole.lessons, files, whole.withheld, warnings_of(placements.library))


def path_inside(root: Path, text: str) -> str | None:
    """A typed path, from the root or from the working directory, as the repository spells it."""
    if not text.strip() or not text.isprintable():
        return None
    text = text.replace("\\", "/")
    places = [Path(os.path.realpath(start / text)) for start in (root, Path.cwd())]
    inside = [place for place in places if place.is_relative_to(root)]
    best = next(filter(os.path.exists, inside), inside[0] if inside else None)
    return None if best is None else "/".join(best.relative_to(root).parts)
