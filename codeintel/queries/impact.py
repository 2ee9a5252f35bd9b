"""What a change to some symbols affects, which tests reach them and what was learned there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from codeintel.lessons.join import lessons_for_impact
from codeintel.queries import neighbours
from codeintel.queries.gaps import Gap, find_gaps
from codeintel.queries.namesakes import PossibleUse, is_member, possible_users
from codeintel.queries.radius import Reached, radius, source_order
from codeintel.queries.report import Affected, Broken, Changed, Impact, Package, ReachingTest, Summary
from codeintel.queries.risk import NEAR_DEPTH, Evidence, assess
from codeintel.queries.targets import Target
from codeintel.wording import count
from codeintel.workspace import Workspace
from graphstore.graph import Graph
from graphstore.model import Confidence, EdgeKind, Flag, Kind, Mark, file_of, module_of
from graphstore.records import Symbol

_GAP_REASONS = {
    "unparsed": "code that could not be analysed may be involved",
    "dynamic": "a lookup by a computed name may reach it",
    "implicit": "the language calls it in ways that leave no call site",
    "framework": "a framework or library may call it",
    "string": "it is named in a string, and may be looked up by that",
    "import": "its top-level code runs in whatever imports it",
}


def analyse(
    workspace: Workspace,
    graph: Graph,
    target: Target,
    *,
    depth: int | None = None,
    stage: str | None = None,
    as_of: date | None = None,
    broken: Sequence[Broken] = (),
    known_gaps: Sequence[Gap] = (),
    gone: Sequence[str] = (),
) -> Impact:
    """The whole report.

    A caller that knows the change itself adds what is `broken`, its own gaps, and in `gone` the ids
    and paths that the graph does not hold but whose lessons still matter.
    `depth` shortens the lists only: the risk is always that of the whole radius.
    """
    seeds = [*target.symbols, *sorted(target.members, key=source_order)]
    seed_nodes = {seed.node for seed in seeds}
    whole = radius(graph, seeds)
    shown = whole if depth is None else [reached for reached in whole if reached.depth <= depth]
    depths = {reached.symbol.node: reached.depth for reached in shown}
    production = [reached for reached in shown if not reached.symbol.in_test_file]

    direct = neighbours.users(graph, seeds, ignoring=seed_nodes)
    importers = neighbours.importers(graph, seeds)
    possible = possible_users(graph, seeds, ignoring=seed_nodes | depths.keys())
    gaps = [*known_gaps, *find_gaps(graph, workspace.root, seeds, target.files)]
    tests = _tests(seeds, shown)
    callees = graph.symbols(
        {edge.target for edge in graph.edges_from(seed_nodes, [EdgeKind.CALLS])} - seed_nodes
    )
    learned = lessons_for_impact(
        workspace,
        graph,
        seeds,
        depths,
        sorted(callees.values(), key=source_order),
        stage=stage,
        as_of=as_of,
        gone=gone,
    )

    users = [user for user in direct if not user.in_test_file]
    evidence = Evidence(
        direct=len(users),
        packages=len({_folder(user.path) for user in users}),
        near=sum(reached.depth <= NEAR_DEPTH and not reached.symbol.in_test_file for reached in whole),
        dependents=len(whole),
        importers=len(importers),
        nearest_test=next((reached.depth for reached in whole if reached.symbol.flags & Flag.TEST), None),
        only_tests=all(seed.in_test_file for seed in seeds),
        public=_declared_api(graph, seeds),
        pitfalls=[lesson.id for lesson in learned.lessons if lesson.direct and lesson.type == "pitfall"],
        broken=len(broken),
        doubts=list(_doubts(possible, gaps)),
    )
    by_depth = Counter(reached.depth for reached in production)
    wider_names = {reached.symbol.name for reached in production if is_member(reached.symbol)}
    return Impact(
        risk=assess(evidence),
        summary=Summary(
            by_depth=[by_depth[level] for level in range(1, max(by_depth, default=0) + 1)],
            in_tests=len(shown) - len(production),
            direct_in_tests=len(direct) - len(users),
            test_files=len({test.path for test in tests}),
            beyond_depth=len(whole) - len(shown),
            unresolved_in_radius=graph.count_unresolved(wider_names - {seed.name for seed in seeds}),
            lessons_withheld=learned.withheld,
        ),
        targets=_targets(target, seeds, shown),
        broken=list(broken),
        direct=direct,
        affected=[
            Affected(symbol.id, symbol.path, symbol.line, steps, via.id, Confidence.NAMES[confidence])
            for symbol, steps, via, confidence in shown
        ],
        packages=_packages(production),
        possible=possible,
        gaps=gaps,
        importers=importers,
        tests=tests,
        lessons=learned.lessons,
        warnings=list(learned.problems),
        omitted={},
    )


def _targets(target: Target, seeds: list[Symbol], shown: list[Reached]) -> list[Changed]:
    """What is local to a function is listed only if something outside depends on it."""
    named = {symbol.node for symbol in target.symbols}
    listed = named | {reached.via.node for reached in shown if reached.depth == 1}
    return [
        Changed(seed.id, seed.path, seed.line, seed.kind, seed.node in named)
        for seed in seeds
        if seed.node in listed or not seed.flags & Flag.LOCAL
    ]


def _tests(seeds: list[Symbol], shown: list[Reached]) -> list[ReachingTest]:
    return [ReachingTest(s.id, s.path, s.line, 0) for s in seeds if s.flags & Flag.TEST] + [
        ReachingTest(s.id, s.path, s.line, depth) for s, depth, _, _ in shown if s.flags & Flag.TEST
    ]


def _packages(production: list[Reached]) -> list[Package]:
    packages: dict[str, Package] = {}
    for symbol, depth, _, _ in production:
        folder = _folder(symbol.path)
        if folder not in packages:
            packages[folder] = Package(folder, 0, depth, symbol.id)
        packages[folder].count += 1
    return sorted(packages.values(), key=lambda package: (package.depth, -package.count, package.path))


def _folder(path: str) -> str:
    return path.rpartition("/")[0] or "."


def _declared_api(graph: Graph, seeds: list[Symbol]) -> list[str]:
    """The seeds that their own file or an importing one exports, and the public members of such classes."""
    visible = [s for s in seeds if not s.in_test_file and not s.flags & Flag.LOCAL and s.kind != Kind.MODULE]
    parents = graph.symbols({seed.parent for seed in visible}).values()
    candidates = {s.node: s for s in (*visible, *(parent for parent in parents if parent.kind == Kind.CLASS))}
    imports = graph.edges_into(candidates, [EdgeKind.IMPORTS])
    modules = {edge.source for edge in imports if edge.source == module_of(file_of(edge.source))}
    offered = {(mark.node, mark.text) for mark in graph.marks_on(modules) if mark.kind == Mark.EXPORT}
    exported = {edge.target for edge in imports if (edge.source, candidates[edge.target].name) in offered}
    exported |= {node for node, symbol in candidates.items() if symbol.flags & Flag.EXPORTED}
    named_whole = exported & {seed.node for seed in visible}
    return [
        seed.qualname
        for seed in visible
        if seed.parent not in named_whole
        and (seed.node in exported or (seed.parent in exported and not seed.flags & Flag.PRIVATE))
    ]


def _doubts(possible: list[PossibleUse], gaps: list[Gap]) -> Iterator[str]:
    if possible:
        yield f"{count(len(possible), 'other symbol')} may use it, on a receiver of unknown type"
    yield from dict.fromkeys(_GAP_REASONS.get(gap.kind, gap.message) for gap in gaps)
