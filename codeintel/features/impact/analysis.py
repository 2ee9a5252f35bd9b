"""What a change to some symbols affects, which tests reach them and what was learned there."""

from collections.abc import Callable, Container, Sequence
from contextlib import nullcontext
from datetime import date
from itertools import chain
from typing import TYPE_CHECKING

from codeintel.analysis.blocks import Edited, blocks_of
from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.reporting import ReportedUse, broken_chains, quick_uses
from codeintel.analysis.likelihood import likelihoods
from codeintel.analysis.namesakes import possible_users
from codeintel.analysis.resources import ENDPOINTS, handlers_of, outside_uses, unseen_loaders
from codeintel.analysis.risk import NEAR_DEPTH, WIDE, RiskFactors
from codeintel.analysis.targets import Target
from codeintel.changes.broken import Broken
from codeintel.changes.first_test import FirstTest
from codeintel.features.impact.direct import direct_dependents
from codeintel.features.impact.listing import Listing, Packages, reaching_tests
from codeintel.features.impact.report import (
    FIRST_TESTS,
    Affected,
    Changed,
    Endpoint,
    Impact,
    ReachingTest,
    Summary,
)
from codeintel.features.impact.risk_factors import (
    Found,
    count_unresolved,
    outside_tests,
    reaches_far,
    risk_of,
)
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.join import lessons_for_impact
from codeintel.model import ids
from codeintel.model.wording import count, some
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Trait
from codeintel_graphstore.radius import Depths, Level, Radius
from codeintel_graphstore.records import Symbol, source_order

if TYPE_CHECKING:
    from codeintel.repositories.others import Carried

_CALLING = (EdgeKind.CALLS, EdgeKind.WIRED, EdgeKind.WIRED_WRITES)
_MANY = 500  # dependents; fewer are worth counting by folder, however small the repository


def analyse(
    workspace: Workspace,
    graph: Graph,
    target: Target,
    *,
    depth: int | None = None,
    stage: str | None = None,
    as_of: date | None = None,
    broken: Sequence[Broken] = (),
    known_uses: Sequence[ReportedUse] = (),
    gone: Sequence[str] = (),
    added: Container[str] = (),
    old_names: Callable[[], list[ReportedUse]] = list,
    present: Graph | None = None,
    revise: Callable[[RiskFactors], RiskFactors] = lambda factors: factors,
    edited_blocks: Edited | None = None,
    carry: "Callable[..., Carried] | None" = None,
    brief: bool = False,
) -> Impact:
    """The whole report.

    A caller that knows the change itself adds what is `broken`, the implicit uses that it has found, and
    in `gone` the ids and paths that the code does not hold but whose lessons still matter. If `graph` was
    amended with those, `present` is the one without them. It may `revise` the factors of the risk, and
    name the ids that are `added`, on which nothing can rely yet. `old_names` is slow, and is asked only
    if the change would otherwise have a risk of at most medium.
    `carry` is `Others.carry`, where there are other repositories to search.
    `depth` shortens the lists only: the risk is always that of the whole radius.
    `brief` is as in `Project.impact`.
    """
    seeds = [*target.symbols, *sorted(target.members, key=source_order)]
    seed_nodes = {seed.node for seed in seeds}
    radius = Radius(graph, seeds)
    walked, nearest_test = _walk(radius, None if carry else depth)
    carried = carry(seeds, radius, stage=stage, as_of=as_of) if carry else None
    shown = walked[:depth]
    depths = Depths(shown)
    production = [outside_tests(level) for level in shown]

    # Nothing can rely on a new resource yet.
    relied_on = [seed for seed in seeds if seed.kind not in Kind.RESOURCES or seed.id not in added]
    possible = possible_users(graph, relied_on, ignoring=Depths([radius.start, *shown]))
    code = Codebase(workspace, graph)
    implicit = [*known_uses, *quick_uses(code, seeds, target.files)]
    implicit += outside_uses(graph, relied_on)
    implicit += unseen_loaders(graph, target.symbols if target.files and target.folder is None else ())
    implicit += broken_chains(code, _few_near(graph, walked))
    tests = reaching_tests(code, radius, seeds, shown, edited_blocks or {}, len(shown) == depth)
    callees = graph.symbols({used for _, used in graph.used_by(seed_nodes, _CALLING)} - seed_nodes)
    endpoints = _endpoints(graph, depths)
    absent = set(gone)
    with nullcontext(present) if present else workspace.graph() as unamended:
        learned = lessons_for_impact(
            workspace,
            unamended,
            [seed for seed in seeds if seed.id not in absent],
            depths,
            sorted(callees.values(), key=source_order),
            stage=stage,
            as_of=as_of,
            gone=gone,
        )

    strengths = likelihoods(graph, seed_nodes, steps=nearest_test or 1)  # further steps cost too much time
    direct = direct_dependents(graph, radius, seeds, walked, strengths, brief)
    found = Found(
        seeds=seeds,
        added=added,
        absent=absent,
        levels=walked,
        nearest_test=nearest_test,
        direct=direct.in_product,
        importers=len(direct.importers),
        possible=possible,
        implicit=implicit,
        routes=tuple(
            ids.name_of(e.id) for e in endpoints if e.depth == 1 and e.id.startswith(f"{Kind.ROUTE}:")
        ),
        pitfalls=list(learned.pitfalls),
        broken=len(broken),
    )
    risk, implicit = risk_of(
        code, found, old_names, (lambda factors: carried.revise(revise(factors))) if carried else revise
    )
    while production and not production[-1]:
        production.pop()
    return Impact(
        risk=risk,
        summary=Summary(
            subject=_subject(target),
            by_depth=[len(group) for group in production],
            in_tests=len(depths) - sum(map(len, production)),
            direct_in_tests=direct.in_tests,
            outside_tests=sum(map(len, production)),
            direct_outside_tests=direct.in_product,
            is_most_of_repository=len(depths) >= _MANY and not graph.has_more_symbols_than(2 * len(depths)),
            test_files=len({path for group in tests for path in group.files()}),
            goes_deeper=len(walked) > len(shown),
            unresolved_in_radius=None if brief else count_unresolved(graph, shown),
            lessons_withheld=learned.withheld,
            lessons_unsearched=learned.unsearched,
        ),
        targets=_targets(target, seeds, shown[:1]),
        broken=[*broken, *(carried.broken if carried else ())],
        handlers=handlers_of(graph, target.symbols),
        direct=direct.users,
        endpoints=endpoints,
        affected=Listing(Affected, shown),
        packages=Packages(production),
        possible=possible,
        gaps=implicit,
        importers=direct.importers,
        tests=Listing(ReachingTest, tests),
        first_tests=_first_tests(graph, radius, strengths, shown, Listing(ReachingTest, tests)),
        lessons=learned.lessons,
        elsewhere=[e for e in carried.elsewhere if e.depth <= (depth or e.depth)] if carried else [],
        repositories=carried.repositories if carried else [],
        warnings=[*learned.problems, *(carried.warnings if carried else ())],
        omitted={"direct": direct.omitted} if direct.omitted else {},
        _user_files=direct.files,
    )


def _walk(radius: Radius, depth: int | None) -> tuple[list[Level], int | None]:
    """The levels, and the depth of the nearest test. Goes past `depth` only as far as the risk needs."""
    walked, nearest_test = [], None
    for level in radius.levels():
        walked.append(level)
        if not nearest_test and level.group.group_with(Trait.TEST):
            nearest_test = level.depth
        if (
            depth
            and nearest_test
            and level.depth > depth
            and level.depth >= NEAR_DEPTH
            and reaches_far(walked)
        ):
            break
    return walked, nearest_test


def _endpoints(graph: Graph, depths: Depths) -> list[Endpoint]:
    every = {each.node: each for each in graph.resources(ENDPOINTS)}
    served = ((every[node], depth) for node, depth in depths.among(every).items())
    rows = (Endpoint(each.id, each.path, each.line, depth) for each, depth in served)
    return sorted(rows, key=lambda row: (row.depth, row.id))


def _first_tests(
    graph: Graph,
    radius: Radius,
    strengths: dict[int, float],
    levels: list[Level],
    tests: Listing[ReachingTest],
) -> list[FirstTest]:
    """By their paths alone, which is quick. For a diff, `Project` puts those of `tests` in their place."""
    every = chain.from_iterable(level.group.group_with(Trait.TEST).unordered() for level in levels)
    reached = list(filter(strengths.__contains__, every))
    # `tests` has the blocks of a file one by one.
    named = radius.group(reached, 0).without(blocks_of(graph, reached))
    strongest = sorted(named.nodes, key=lambda node: -strengths[node])[:FIRST_TESTS]
    symbols, depths = graph.symbols(strongest), Depths(levels)
    rows = [ReachingTest(symbols[n].id, symbols[n].path, symbols[n].line, depths[n]) for n in strongest]
    rows += [test for test in tests[:FIRST_TESTS] if test not in rows]
    return [FirstTest(t.id, t.path, t.line, f"{count(t.depth, 'step')} from it") for t in rows[:FIRST_TESTS]]


def _few_near(graph: Graph, walked: list[Level]) -> list[Symbol]:
    """The near dependents outside tests, if they are few enough to make the change look harmless."""
    near = [outside_tests(level) for level in walked[:NEAR_DEPTH]]
    if not 0 < sum(map(len, near)) < WIDE[1]:
        return []
    return list(graph.symbols(node for group in near for node in group.nodes).values())


def _subject(target: Target) -> str:
    if target.folder is not None:
        return f"{target.folder or '.'}/"
    if len({(s.path, s.qualname) for s in target.symbols}) == 1 and (symbol := target.symbols[0]).qualname:
        return f"{symbol.qualname} ({symbol.path}:{symbol.line})"
    names = [*(symbol.id for symbol in target.symbols), *(file.path for file in target.files)]
    return some(list(dict.fromkeys(names))) or "nothing that is indexed"


def _targets(target: Target, seeds: list[Symbol], nearest: list[Level]) -> list[Changed]:
    """What is local to a function is listed only if something outside depends on it."""
    named = {symbol.node for symbol in target.symbols}
    has_locals = any(seed.flags & Flag.LOCAL for seed in seeds)
    listed = named.union(*(level.via() for level in nearest if has_locals))
    return [
        Changed(seed.id, seed.path, seed.line, seed.kind, seed.node in named)
        for seed in seeds
        if seed.node in listed or not seed.flags & Flag.LOCAL
    ]
