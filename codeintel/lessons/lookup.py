"""`lessons for`: what was learned about each of some files or symbols."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from types import MappingProxyType

from codeintel.analysis.targets import UnknownTargetError, resolve
from codeintel.changes.lines import within
from codeintel.changes.results import Lines, changed_places
from codeintel.changes.symbol_table import SymbolTable
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import AnchorIndex, open_anchor_index
from codeintel.lessons.found.focus import Focus
from codeintel.lessons.found.gathering import gather
from codeintel.lessons.ranking import Ranking
from codeintel.lessons.reports import FileLessons, LessonsFor
from codeintel.lessons.resources import anchored_resources
from codeintel.lessons.results import RelevantLesson, RelevantLessons
from codeintel.lessons.store import Store
from codeintel.model import ids
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Kind, is_resource
from codeintel_graphstore.records import Symbol, source_order
from codeintel_knowledge.sources import STORE


def lessons_for(
    workspace: Workspace,
    anchor_index: AnchorIndex,
    targets: Iterable[str],
    stage: str | None,
    as_of: date | None,
) -> LessonsFor:
    symbols: list[Symbol] = []
    others: list[str] = []
    for text in targets:
        if ids.is_package(text) and (packages := anchored_resources(anchor_index.graph, text)):
            symbols += packages
            continue
        path = text if ids.is_resource(text) else path_inside(anchor_index.root, text)
        if path is not None and (anchor_index.root / path).is_dir():
            folder = f"{path}/" if path else ""
            others += [
                other for other in anchor_index.paths_under(folder) if not anchor_index.graph.file(other)
            ]
        try:
            target = resolve(anchor_index.graph, anchor_index.root, text)
        except UnknownTargetError:
            # Lessons are also about files that are not code, and about code that has gone.
            if path is not None and os.path.exists(anchor_index.root / path):
                others.append(f"{path}/" if (anchor_index.root / path).is_dir() else path)
            elif path and (anchor_index.written_as([path]) or anchor_index.missing_from([path])):
                others.append(path)
            else:
                raise
        else:
            symbols += [*target.symbols, *target.members]
            held = {symbol.path for symbol in target.symbols}
            others += [file.path for file in target.files if file.path not in held]
    report = per_file(anchor_index, symbols, others, stage, {symbol.id: symbol.line for symbol in symbols})
    return _with_found(
        workspace, report, Focus(workspace.root, anchor_index.graph, symbols, others), stage, as_of
    )


def lessons_for_paths(workspace: Workspace, paths: Mapping[str, Lines | None]) -> list[RelevantLesson]:
    """Of the symbols at these lines of each file, or with None of all of it, and of what they call.

    A file that is yet to be made has those of its folders and of matching globs.
    """
    with workspace.graph() as graph:
        files = {path: graph.in_file(file.id) for path in paths if (file := graph.file(path))}
        symbols = [each for path, held in files.items() for each in _at(paths[path], held)]
        others = [path for path in paths if not files.get(path)]
        found = gather(workspace, Focus(workspace.root, graph, symbols, others), per_file=True).lessons
        if not Store(workspace).is_empty:
            declared = (each for each in graph.resources() if each.path in paths)
            symbols += [each for each in declared if _at(paths[each.path], [each])]
        written = written_lessons(workspace, graph, symbols, others)
    return [*written, *found]


def written_lessons(
    workspace: Workspace, graph: Graph, symbols: Sequence[Symbol], others: Sequence[str]
) -> list[RelevantLesson]:
    """Of some symbols and of what they call. `others` are ids and paths that the graph may not hold."""
    store = Store(workspace)
    if store.is_empty:
        return []
    nodes = {symbol.node for symbol in symbols}
    called = graph.symbols({used for _, used in graph.used_by(nodes, [EdgeKind.CALLS])} - nodes)
    with store.reading() as library:
        anchor_index = AnchorIndex(workspace.root, graph, library)
        return _ranked(anchor_index, None, symbols, others, sorted(called.values(), key=source_order)).lessons


def _at(lines: Lines | None, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
    """A class or a file is not at the lines of its members."""
    if lines is None:
        return symbols

    def span(symbol: Symbol) -> tuple[int, int]:
        return (1, sys.maxsize) if symbol.id == symbol.path else (symbol.start_line, symbol.end_line)

    near = [each for each in symbols if within(lines, *span(each))]

    def has_own_line(holder: Symbol) -> bool:
        first, last = span(holder)
        inner = (each for each in {*map(span, near)} - {(first, last)} if first <= each[0] <= each[1] <= last)
        return bool(within(lines, first, last, sorted(inner)))

    return [each for each in near if each.kind not in (Kind.CLASS, Kind.MODULE) or has_own_line(each)]


def lessons_for_diff(
    workspace: Workspace, revision: str | None, staged: bool, stage: str | None, as_of: date | None
) -> LessonsFor:
    """By name, not through the graph, which lacks what was deleted and what is only staged."""
    from codeintel.changes.analysed_diff import analyse_diff
    from codeintel.changes.diffs import read_diff
    from codeintel.changes.empty import nothing_compared
    from codeintel.changes.symbols import compare

    diff = read_diff(workspace.root, revision, staged=staged)
    with open_anchor_index(workspace, as_of) as anchor_index:
        if anchor_index.has_resources:  # only the graph tells what happens to those
            with analyse_diff(workspace, staged=staged, diff=diff) as change:
                changes = change.changes
        else:
            changes = compare(diff.files, workspace.settings.index)
        places = changed_places(changes.symbols, changes.files)
        lines = {name: line for name, (_, line) in places.items() if not name.startswith(f"{STORE}/")}
        paths = {name: path for name, (path, _) in places.items() if ids.is_resource(name)}
        found = per_file(anchor_index, [], list(lines), stage, lines, paths)
        found.warnings += nothing_compared(workspace.root, diff)
        focus = Focus.of_diff(workspace.root, anchor_index.graph, diff, changes)
        return _with_found(workspace, found, focus, stage, as_of)


def _with_found(
    workspace: Workspace,
    report: LessonsFor,
    focus: Focus,
    stage: str | None = None,
    as_of: date | None = None,
) -> LessonsFor:
    found, report.history_lacks = gather(workspace, focus, stage, as_of, per_file=True)
    report.lessons += found
    files = {file.path: file for file in report.files}
    for lesson in found:
        if file := files.get(ids.path_of(lesson.subject or "")):
            symbol = focus.symbols.get(lesson.subject or "")
            file.lessons.append(lesson)
            file.lines[lesson.id] = lesson.line if lesson.path == file.path else symbol.line if symbol else 1
    return report


def per_file(
    anchor_index: AnchorIndex,
    symbols: Sequence[Symbol],
    others: Sequence[str],
    stage: str | None,
    lines: Mapping[str, int] = MappingProxyType({}),
    paths: Mapping[str, str] = MappingProxyType({}),
) -> LessonsFor:
    """`others` are ids and paths that the graph may not hold. `paths` places the resources among them."""
    groups: dict[str, tuple[list[Symbol], list[str]]] = {}
    for symbol in symbols:
        groups.setdefault(symbol.path, ([], []))[0].append(symbol)
    for name in others:
        groups.setdefault(paths.get(name, ids.path_of(name)), ([], []))[1].append(name)
    files = []
    for path in sorted(groups):
        lessons = _ranked(anchor_index, stage, *groups[path]).lessons
        files.append(
            FileLessons(path, lessons, {each.id: lines.get(each.subject or "", 1) for each in lessons})
        )
    whole = _ranked(anchor_index, stage, symbols, others)
    return LessonsFor(whole.lessons, files, whole.withheld, anchor_index.library.warnings())


def _ranked(
    anchor_index: AnchorIndex,
    stage: str | None,
    symbols: Sequence[Symbol],
    others: Sequence[str],
    callees: Sequence[Symbol] = (),
) -> RelevantLessons:
    """What is learned about a route is about its handler too, and about the code that requests it."""
    ranking, graph = Ranking(anchor_index, stage, symbols, others), anchor_index.graph
    if anchor_index.has_resources:
        nodes = [each.node for each in (*symbols, *filter(None, map(SymbolTable(graph).get, others)))]
        ranking.add_affected({user: 1 for user, _ in graph.uses_of(nodes) if is_resource(user)})
        used = graph.symbols({used for _, used in graph.used_by(nodes) if is_resource(used)})
        resources = sorted(used.values(), key=source_order)
        callees = [*callees, *resources, *anchor_index.packages_used_by(symbols)]
    ranking.add_callees(callees)
    return ranking.result()


def path_inside(root: Path, text: str) -> str | None:
    """A typed path, from the root or from the working directory, as the repository names it."""
    if not text.strip() or not text.isprintable():
        return None
    text = text.replace("\\", "/")
    places = [Path(os.path.realpath(start / text)) for start in (root, Path.cwd())]
    inside = [place for place in places if place.is_relative_to(root)]
    best = next(filter(os.path.exists, inside), inside[0] if inside else None)
    return None if best is None else "/".join(best.relative_to(root).parts)
