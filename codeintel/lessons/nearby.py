"""The lessons at some symbols or lines, and at what those call. No dependents are searched."""

import sys
from collections.abc import Mapping, Sequence

from codeintel.changes.lines import within
from codeintel.changes.results import Lines
from codeintel.changes.symbol_table import SymbolTable
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import AnchorIndex
from codeintel.lessons.found.focus import Focus
from codeintel.lessons.found.gathering import gather
from codeintel.lessons.ranking import Ranking
from codeintel.lessons.results import RelevantLesson, RelevantLessons
from codeintel.lessons.store import Store
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Kind, is_resource
from codeintel_graphstore.records import Symbol, source_order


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
        return ranked(anchor_index, None, symbols, others, sorted(called.values(), key=source_order)).lessons


def ranked(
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
