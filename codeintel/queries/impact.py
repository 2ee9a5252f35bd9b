"""What a change to some symbols affects, which tests reach them and what was learned there."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from codeintel.lessons.join import lessons_for_impact
from codeintel.queries import neighbours
from codeintel.queries.gaps import Gap, find_gaps
from codeintel.queries.namesakes import PossibleUse, is_member, possible_users
from codeintel.queries.public import declared_api
from codeintel.queries.radius import Level, levels, source_order
from codeintel.queries.report import Affected, Broken, Changed, Impact, Package, ReachingTest, Summary
from codeintel.queries.risk import NEAR_DEPTH, Evidence, assess
from codeintel.queries.targets import Target
from codeintel.wording import count, some
from codeintel.workspace import Workspace
from graphstore.graph import Graph
from graphstore.model import EdgeKind, Flag
from graphstore.records import Brief, Symbol

_GAP_REASONS = {
    "unparsed": "code that could not be analysed may be involved",
    "dynamic": "a lookup by a computed name may reach it",
    "implicit": "the language calls it in ways that leave no call site",
    "framework": "a framework or library may call it",
    "string": "it is named in a string, and may be looked up by that",
    "unanalysed": "a changed file could not be analysed, and code may depend on it",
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
    present: Graph | None = None,
    revise: Callable[[Evidence], Evidence] = lambda evidence: evidence,
) -> Impact:
    """The whole report.

    A caller that knows the change itself adds what is `broken`, its own gaps, and in `gone` the ids
    and paths that the code does not hold but whose lessons still matter. If `graph` was amended with
    those, `present` is the one without them. It may `revise` the evidence for the risk.
    `depth` shortens the lists only: the risk is always that of the whole radius.
    """
    seeds = [*target.symbols, *sorted(target.members, key=source_order)]
    seed_nodes = {seed.node for seed in seeds}
    walked, nearest_test = _walk(graph, seeds, depth)
    shown = walked[:depth]
    depths = {symbol.node: level.depth for level in shown for symbol in level.symbols}
    production = [[symbol for symbol in level.symbols if not symbol.in_test_file] for level in shown]

    direct = neighbours.users(graph, seeds, ignoring=seed_nodes)
    importers = neighbours.importers(graph, seeds)
    possible = possible_users(graph, seeds, ignoring=ChainMap(depths, dict.fromkeys(seed_nodes, 0)))
    gaps = [*known_gaps, *find_gaps(graph, workspace.root, seeds, target.files)]
    tests = _tests(seeds, shown)
    callees = graph.symbols(
        {edge.target for edge in graph.edges_from(seed_nodes, [EdgeKind.CALLS])} - seed_nodes
    )
    absent = set(gone)
    learned = lessons_for_impact(
        workspace,
        present or graph,
        [seed for seed in seeds if seed.id not in absent],
        depths,
        sorted(callees.values(), key=source_order),
        stage=stage,
        as_of=as_of,
        gone=gone,
    )

    users = [user for user in direct if not user.in_test_file and not _lists_exports(user.id)]
    near = [s for level in walked[:NEAR_DEPTH] for s in level.symbols if not _lists_exports(s.id)]
    evidence = Evidence(
        direct=len(users),
        packages=len({_folder(user.path) for user in users}),
        near=sum(not symbol.in_test_file for symbol in near),
        near_unresolved=graph.count_unresolved(
            s.node for level in walked[:1] for s in level.symbols if is_member(s) and not s.in_test_file
        ),
        used=bool(near),
        importers=len(importers),
        nearest_test=nearest_test,
        only_tests=all(seed.in_test_file for seed in seeds),
        public=[symbol.qualname for symbol in declared_api(graph, seeds)],
        pitfalls=[lesson.id for lesson in learned.lessons if lesson.direct and lesson.type == "pitfall"],
        broken=len(broken),
        doubts=list(_doubts(possible, gaps)),
    )
    while production and not production[-1]:
        production.pop()
    return Impact(
        risk=assess(revise(evidence)),
        summary=Summary(
            subject=_subject(target),
            by_depth=[len(symbols) for symbols in production],
            in_tests=len(depths) - sum(map(len, production)),
            direct_in_tests=sum(user.in_test_file for user in direct),
            test_files=len({test.path for test in tests}),
            goes_deeper=len(walked) > len(shown),
            unresolved_in_radius=graph.count_unresolved(
                s.node for row in production for s in row if is_member(s)
            ),
            lessons_withheld=learned.withheld,
            lessons_unsearched=learned.unsearched,
        ),
        targets=_targets(target, seeds, shown),
        broken=list(broken),
        direct=direct,
        affected=_affected(seeds, shown),
        packages=_packages(production),
        possible=possible,
        gaps=gaps,
        importers=importers,
        tests=tests,
        lessons=learned.lessons,
        warnings=list(learned.problems),
        omitted={},
    )


def _walk(graph: Graph, seeds: list[Symbol], depth: int | None) -> tuple[list[Level], int | None]:
    """The levels, and the depth of the nearest test. Goes past `depth` only as far as the risk needs."""
    walked, nearest_test = [], None
    for level in levels(graph, seeds):
        walked.append(level)
        if not nearest_test and any(symbol.flags & Flag.TEST for symbol in level.symbols):
            nearest_test = level.depth
        if depth and nearest_test and level.depth > depth and level.depth >= NEAR_DEPTH:
            break
    return walked, nearest_test


def _subject(target: Target) -> str:
    if target.folder is not None:
        return f"{target.folder or '.'}/"
    if len({(s.path, s.qualname) for s in target.symbols}) == 1 and (symbol := target.symbols[0]).qualname:
        return f"{symbol.qualname} ({symbol.path}:{symbol.line})"
    names = [*(symbol.id for symbol in target.symbols), *(file.path for file in target.files)]
    return some(list(dict.fromkeys(names))) or "nothing that is indexed"


def _targets(target: Target, seeds: list[Symbol], shown: list[Level]) -> list[Changed]:
    """What is local to a function is listed only if something outside depends on it."""
    named = {symbol.node for symbol in target.symbols}
    listed = named | {level.via[symbol.node] for level in shown[:1] for symbol in level.symbols}
    return [
        Changed(seed.id, seed.path, seed.line, seed.kind, seed.node in named)
        for seed in seeds
        if seed.node in listed or not seed.flags & Flag.LOCAL
    ]


def _affected(seeds: list[Symbol], shown: list[Level]) -> list[Affected]:
    rows = []
    nearer = {seed.node: seed.id for seed in seeds}
    for depth, symbols, via, exact in shown:
        rows += [
            Affected(id, path, line, depth, nearer[via[node]], "exact" if node in exact else "likely")
            for path, line, id, node, _, _, _ in symbols
        ]
        nearer = {symbol.node: symbol.id for symbol in symbols}
    return rows


def _tests(seeds: list[Symbol], shown: list[Level]) -> list[ReachingTest]:
    by_depth: list[Sequence[Symbol | Brief]] = [seeds, *(level.symbols for level in shown)]
    return [
        ReachingTest(symbol.id, symbol.path, symbol.line, depth)
        for depth, symbols in enumerate(by_depth)
        for symbol in symbols
        if symbol.flags & Flag.TEST
    ]


def _packages(production: list[list[Brief]]) -> list[Package]:
    packages: dict[str, Package] = {}
    for depth, symbols in enumerate(production, 1):
        for symbol in symbols:
            folder = _folder(symbol.path)
            if folder not in packages:
                packages[folder] = Package(folder, 0, depth, symbol.id)
            packages[folder].count += 1
    return sorted(packages.values(), key=lambda package: (package.depth, -package.count, package.path))


def _lists_exports(symbol_id: str) -> bool:
    """Such a list names a symbol without using it, so it adds no risk of its own."""
    return symbol_id.endswith("::__all__")


def _folder(path: str) -> str:
    return path.rpartition("/")[0] or "."


def _doubts(possible: list[PossibleUse], gaps: list[Gap]) -> Iterator[str]:
    if possible:
        yield f"{count(len(possible), 'other symbol')} may use it, on a receiver of unknown type"
    yield from dict.fromkeys(_GAP_REASONS.get(gap.kind, gap.message) for gap in gaps)
