"""All the evidence for one impact report."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from codeintel.changes.diffs import unstaged_contents
from codeintel.changes.reports import DiffImpact, WhatIf
from codeintel.changes.study import study
from codeintel.evidence.quotes import Quotes, quote
from codeintel.evidence.steps import Step, steps
from codeintel.project import Project
from codeintel.queries.report import Impact
from graphstore.graph import Graph
from knowledge.globs import covers


@dataclass
class Evidence:
    steps: dict[str, Step]  # by the id of an affected symbol
    quotes: Quotes
    lesson_places: dict[str, list[str]]  # by a lesson's id: the ids, paths and `folders/` that it is on


def gather(project: Project, report: Impact) -> Evidence:
    if not isinstance(report, DiffImpact):
        with project.graph() as graph:
            return _gather(project, graph, report, {})
    is_staged = report.side == "staged"
    with study(project, report.base, is_staged) as change:
        staged = unstaged_contents(project.root) if is_staged else {}
        return _gather(project, change.graph, report, staged)


def _gather(project: Project, graph: Graph, report: Impact, staged: Mapping[str, bytes | None]) -> Evidence:
    found = steps(graph, report)
    on_chains = ((row.path, found[row.id].line) for row in report.affected if row.id in found)
    quotes = quote(project, graph, chain(on_chains, _listed_places(report)), staged)
    return Evidence(found, quotes, _lesson_places(project, report))


def _listed_places(report: Impact) -> Iterator[tuple[str, int]]:
    for user in (*report.direct, *report.importers):
        yield from ((site.path, site.line) for site in user.sites)
    yield from ((row.path, row.line) for row in report.broken)
    yield from ((row.path, row.line) for row in report.possible)
    for approach in report.approaches if isinstance(report, WhatIf) else ():
        yield from ((row.path, row.line) for row in (*approach.edits, *approach.checks))


def _lesson_places(project: Project, report: Impact) -> dict[str, list[str]]:
    if not report.lessons:
        return {}
    # The anchor as written finds a symbol that a diff deletes.
    places = {lesson.id: {lesson.anchor} if lesson.anchor else set() for lesson in report.lessons}
    ids = [row.id for row in report.targets] + [row.id for row in report.affected]
    paths = {row.path for row in report.targets} | {row.path for row in report.affected}
    with project.placed_lessons() as placements:
        for placement in placements.of(places):
            if placement.kind == "glob":
                candidates = ids if "::" in placement.anchor else paths
                places[placement.lesson] |= {each for each in candidates if covers(placement.anchor, each)}
            else:
                places[placement.lesson].add(placement.target)
    return {lesson: sorted(own) for lesson, own in places.items()}
