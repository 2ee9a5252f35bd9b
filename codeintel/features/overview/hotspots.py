"""The symbols where a change is most likely to hurt."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
from math import log2, sqrt
from typing import Final, NamedTuple

from codeintel.analysis.places import files_in
from codeintel.analysis.risk import NEAR_DEPTH
from codeintel.changes.history import read_history
from codeintel.indexing.answers import CachedAnswer
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.store import Store
from codeintel.model import ids
from codeintel.model.paths import is_vendored
from codeintel_graphstore import bulk
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind, file_of, is_resource
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import distances

# The weights are conventions. Each factor multiplies, so that it takes several to reach the top.
CHURN_WEIGHT: Final = 0.5
UNTESTED_WEIGHT: Final = 2.0
DISTANTLY_TESTED_WEIGHT: Final = 1.5


@dataclass
class Hotspot:
    id: str
    path: str
    line: int
    kind: str
    score: float
    dependents: int  # the symbols outside tests that use it directly
    files: int  # that hold those
    churn: int  # the recent commits that changed its file
    nearest_test: int | None  # in steps; None if no test is known to reach it
    pitfalls: list[str]  # the ids of the live ones on it, its class or its file


@dataclass
class Hotspots:
    hotspots: list[Hotspot]  # the highest score first
    commits: int  # how many were read
    omitted: int


class _Defined(NamedTuple):
    node: int
    id: str
    path: str
    line: int
    kind: str
    parent: int
    flags: int


class _Measure(NamedTuple):
    id: str
    path: str
    line: int
    kind: str
    dependents: int
    files: int
    nearest_test: int | None
    may_be_dead: bool  # no chain leads to it from a test, an entry point, a resource or top-level code


def hotspots(
    workspace: Workspace,
    graph: Graph,
    paths: Sequence[str],
    limit: int | None,
    find_dead: Callable[[], set[str]],
) -> Hotspots:
    """`find_dead` is slow, so it is asked only if it may take a row out."""
    only = files_in(graph, workspace.root, paths)
    rows = CachedAnswer(workspace, "hotspots", graph.version()).get(lambda: list(_measures(workspace, graph)))
    history = read_history(workspace)
    churn, pitfalls = history.churn(), _pitfalls(workspace, graph)
    scored = []
    for measure in map(_Measure._make, rows):
        if only is None or measure.path in only:
            holders = (*ids.with_holders(measure.id), measure.path) if pitfalls else ()
            known = sorted({name for holder in holders for name in pitfalls.get(holder, ())})
            if measure.dependents or known:
                scored.append((-_score(measure, churn.get(measure.path, 0), len(known)), measure, known))
    if any(m.may_be_dead for _, m, _ in (heapq.nsmallest(limit, scored) if limit else scored)):
        dead = find_dead()
        scored = [
            row for row in scored if not row[1].may_be_dead or dead.isdisjoint(ids.with_holders(row[1].id))
        ]
    best = [
        Hotspot(*m[:4], -score, m.dependents, m.files, churn.get(m.path, 0), m.nearest_test, known)
        for score, m, known in heapq.nsmallest(limit or len(scored), scored)
    ]
    return Hotspots(best, history.commits, len(scored) - len(best))


def _score(measure: _Measure, churn: int, pitfalls: int) -> float:
    steps = measure.nearest_test
    testing = UNTESTED_WEIGHT if steps is None else DISTANTLY_TESTED_WEIGHT if steps > NEAR_DEPTH else 1
    changing = 1 + CHURN_WEIGHT * log2(max(churn, 1))
    return round(sqrt(1 + measure.dependents) * changing * testing * (1 + pitfalls), 2)


def _pitfalls(workspace: Workspace, graph: Graph) -> dict[str, list[str]]:
    """By the id or path that they are anchored to."""
    store, found = Store(workspace), defaultdict(list)
    if not store.is_empty:
        from codeintel.lessons.anchor_index import AnchorIndex

        with store.reading(None) as library:
            live = [each for each in library.everything() if each.live and each.state != "archived"]
            names = [each.lesson.id for each in live if each.lesson.type == "pitfall"]
            for resolved in AnchorIndex(workspace.root, graph, library).of(names):
                if resolved.kind in ("symbol", "file") and resolved.status != "missing":
                    found[resolved.target].append(resolved.lesson)
    return found


def _measures(workspace: Workspace, graph: Graph) -> Iterator[tuple[object, ...]]:
    """All that the graph says of each symbol outside tests, as the fields of a `_Measure`."""
    from codeintel.analysis.whole_graph import all_links
    from codeintel.indexing.by_file import CachedByFile

    cached, shape = CachedByFile(workspace, graph, "tests-and-others"), tuple[list[int], list[_Defined]]
    parts = cached.get(bulk.file_ids(graph), shape, partial(_tests_and_others, graph)).values()
    tests = {node for nodes, _ in parts for node in nodes}
    others = [each for _, defined in parts for each in defined]
    targets, _, overrides = all_links(workspace, graph)
    users: dict[int, list[int]] = defaultdict(list)
    # A route only stands for the code that registers its handler, which is a user already.
    for source in filterfalse(is_resource, targets.keys() - tests):
        for target in targets[source]:
            if target != source:
                users[target].append(source)
    # What runs a method may run its overrides, and what makes an object may run its dunders.
    for override, base in overrides:
        targets.setdefault(base, []).append(override)
    for each in others:
        if each.flags & (Flag.IMPLICIT | Flag.LOCAL):
            targets.setdefault(each.parent, []).append(each.node)
    reach = partial(distances, step=lambda level: set().union(*filter(None, map(targets.get, level))))
    starts = {each.node for each in others if each.kind == Kind.MODULE or each.flags & Flag.ENTRY}
    steps, running = reach(tests), reach(starts.union(filter(is_resource, targets)))
    copies = set(filter(is_vendored, {each.path for each in others}))
    for each in others:
        if (
            each.path not in copies
            and each.kind not in (Kind.MODULE, Kind.FIELD)
            and not each.flags & Flag.LOCAL
        ):
            own = users.get(each.node, [])
            files = len(set(map(file_of, own)))
            may_be_dead = each.node not in steps and each.node not in running
            yield each.id, each.path, each.line, each.kind, len(own), files, steps.get(each.node), may_be_dead


def _tests_and_others(graph: Graph, file: int) -> tuple[list[int], list[_Defined]]:
    """Of test code, which is most of a repository, only the nodes are needed."""
    tests, others = [], []
    for s in map(Symbol._make, bulk.symbol_rows(graph, file)):
        if s.in_test_file or s.flags & (Flag.TEST | Flag.FIXTURE):
            tests.append(s.node)
        else:
            others.append(_Defined(s.node, s.id, s.path, s.line, s.kind, s.parent, s.flags))
    return tests, others
