"""All the evidence for one impact report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.opening import graph_for
from codeintel.changes.analysed_diff import analyse_diff
from codeintel.features.impact.change_reports import DiffImpact
from codeintel.features.impact.quotes import Quotes, quote
from codeintel.features.impact.report import Impact
from codeintel.features.impact.steps import Step, steps
from codeintel.features.impact.users import Users, users_among
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import open_anchor_index
from codeintel.model import ids
from codeintel.model.globs import covers
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.records import Symbol


@dataclass
class Evidence:
    steps: dict[str, Step]  # by the id of an affected symbol
    users: Users
    quotes: Quotes
    lesson_places: dict[str, list[str]]  # by a lesson's id: the ids, paths and `folders/` that it is on
    in_tests: set[str]  # the ids of the symbols that are test code


def gather(workspace: Workspace, report: Impact, sites: Iterable[tuple[str, int]] = ()) -> Evidence:
    """`sites` are the paths and lines to quote besides the steps of the chains."""
    if not isinstance(report, DiffImpact):
        with graph_for(workspace, (target.id for target in report.targets)) as graph:
            return _gather(workspace, graph, report, sites, {})
    with analyse_diff(workspace, report.base, report.side == "staged") as change:
        staged = change.diff.unstaged_contents(workspace.root)
        return _gather(workspace, change.graph, report, sites, staged)


def _gather(
    workspace: Workspace,
    graph: Graph,
    report: Impact,
    sites: Iterable[tuple[str, int]],
    staged: Mapping[str, bytes | None],
) -> Evidence:
    symbols = _symbols_of(graph, report)
    found = steps(graph, report.affected, symbols)
    on_chains = ((row.path, found[row.id].line) for row in report.affected if row.id in found)
    blocks = ((row.path, row.line) for row in report.tests if row.id not in symbols)
    users = users_among(Codebase(workspace, graph), symbols.values())
    for row in report.affected:
        # Only a changed method obliges its overriders, so only the report knows these steps.
        if row.id in found and found[row.id].relation == "overrides":
            users.of[row.via].add(row.id)
    return Evidence(
        found,
        users,
        quote(workspace, graph, chain(on_chains, blocks, sites), staged),
        _lesson_places(workspace, report),
        {id for id, symbol in symbols.items() if symbol.in_test_file},
    )


def _symbols_of(graph: Graph, report: Impact) -> dict[str, Symbol]:
    """The targets and what they affect, by id."""
    paths = {row.id: row.path for row in report.targets} | {row.id: row.path for row in report.affected}
    in_files = (each for file in graph.file_ids(set(paths.values())) for each in graph.in_file(file))
    return {each.id: each for each in chain(in_files, graph.resources()) if each.id in paths}


def _lesson_places(workspace: Workspace, report: Impact) -> dict[str, list[str]]:
    if not report.lessons:
        return {}
    # The anchor as written finds a symbol that a diff deletes.
    places = {lesson.id: {lesson.anchor} if lesson.anchor else set() for lesson in report.lessons}
    symbols = [row.id for row in report.targets] + [row.id for row in report.affected]
    paths = {row.path for row in report.targets} | {row.path for row in report.affected}
    with open_anchor_index(workspace) as anchor_index:
        for resolved in anchor_index.of(places):
            if resolved.kind == "glob":
                candidates = symbols if ids.key_of(resolved.anchor) else paths
                places[resolved.lesson] |= {each for each in candidates if covers(resolved.anchor, each)}
            else:
                places[resolved.lesson].add(resolved.target)
    return {lesson: sorted(own) for lesson, own in places.items()}
