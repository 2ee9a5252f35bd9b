"""`lessons for`: what was learned about each of some files or symbols."""

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from types import MappingProxyType

from codeintel.analysis.targets import UnknownTargetError, path_inside, resolve
from codeintel.changes.results import changed_places
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import AnchorIndex, open_anchor_index
from codeintel.lessons.found.focus import Focus
from codeintel.lessons.found.gathering import gather
from codeintel.lessons.nearby import ranked
from codeintel.lessons.reports import FileLessons, LessonsFor
from codeintel.lessons.resources import anchored_resources
from codeintel.model import ids
from codeintel_graphstore.records import Symbol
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
    report = _per_file(anchor_index, symbols, others, stage, {symbol.id: symbol.line for symbol in symbols})
    return _with_found(
        workspace, report, Focus(workspace.root, anchor_index.graph, symbols, others), stage, as_of
    )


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
        found = _per_file(anchor_index, [], list(lines), stage, lines, paths)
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


def _per_file(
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
        lessons = ranked(anchor_index, stage, *groups[path]).lessons
        files.append(
            FileLessons(path, lessons, {each.id: lines.get(each.subject or "", 1) for each in lessons})
        )
    whole = ranked(anchor_index, stage, symbols, others)
    return LessonsFor(whole.lessons, files, whole.withheld, anchor_index.library.warnings())
