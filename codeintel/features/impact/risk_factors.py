"""From what a report has found to the factors of its risk."""

from collections.abc import Callable, Container
from itertools import accumulate
from typing import Final, NamedTuple

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.reporting import ReportedUse, thorough_uses
from codeintel.analysis.namesakes import PossibleUse
from codeintel.analysis.public import declared_api
from codeintel.analysis.risk import FAR, NEAR_DEPTH, WIDE, Risk, RiskFactors, assess, seems_unused
from codeintel.features.impact.direct import export_lists
from codeintel.indexing.manifest import unsearched
from codeintel.model import ids
from codeintel.model.wording import count
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.groups import Group
from codeintel_graphstore.model import Trait
from codeintel_graphstore.radius import Level
from codeintel_graphstore.records import Symbol

_UNKNOWN_BY_KIND: Final = {
    "unparsed": "code that could not be analysed may be involved",
    "dynamic": "a lookup by a computed name may reach it",
    "implicit": "the language calls it in ways that leave no call site",
    "chain": "what depends on it is called in ways that leave no call site, so more may be affected",
    "framework": "a framework or library may call it",
    "string": "it is named in a string, and may be looked up by that",
    "outside": "something outside the code may use it",
    "unanalysed": "a changed file could not be analysed, and code may depend on it",
    "import": "its top-level code runs in whatever imports it",
}


class Found(NamedTuple):
    """What a report has found out about the symbols that change."""

    seeds: list[Symbol]
    added: Container[str]  # the ids on which nothing can rely yet
    absent: Container[str]  # the ids that the code no longer holds
    levels: list[Level]  # of the radius, at least as far as NEAR_DEPTH
    nearest_test: int | None
    direct: int  # dependents in product code
    importers: int
    possible: list[PossibleUse]
    implicit: list[ReportedUse]
    routes: tuple[str, ...]  # that the seeds handle
    pitfalls: list[str]
    broken: int


def risk_of(
    code: Codebase,
    found: Found,
    old_names: Callable[[], list[ReportedUse]],
    revise: Callable[[RiskFactors], RiskFactors],
) -> tuple[Risk, list[ReportedUse]]:
    """The risk, and the implicit uses: those found, and those that only a slow search shows."""
    implicit = list(found.implicit)
    factors = _factors(code.graph, found)
    if assess(revise(factors)).level in ("none", "low", "medium"):
        implicit += (still_named := old_names())
        if not implicit and seems_unused(revise(factors)):
            old = (seed for seed in found.seeds if seed.id not in found.added and seed.id not in found.absent)
            implicit += thorough_uses(code, old)
        unknowns = unknowns_of(found.possible, implicit)
        factors = factors._replace(unknowns=unknowns, still_named=unknowns_of([], still_named))
    return assess(revise(factors)), implicit


def count_unresolved(graph: Graph, levels: list[Level]) -> int:
    members = (level.group.group_with(Trait.MEMBER, without=Trait.IN_TEST_FILE) for level in levels)
    return graph.count_unresolved(sorted(node for group in members for node in group.unordered()))


def outside_tests(level: Level) -> Group:
    return level.group.group_with(without=Trait.IN_TEST_FILE)


def reaches_far(levels: list[Level]) -> bool:
    counts = accumulate(map(len, map(outside_tests, levels)))
    return any(dependents >= FAR for dependents in counts)


def _factors(graph: Graph, found: Found) -> RiskFactors:
    exports = export_lists(graph)
    near = _count_near(found.levels, exports)
    public = (symbol.qualname for symbol in declared_api(graph, found.seeds) if symbol.id not in found.added)
    return RiskFactors(
        direct=found.direct,
        near=near,
        is_far_reaching=reaches_far(found.levels),
        # In a wide radius they add nothing.
        near_unresolved=count_unresolved(graph, found.levels[:1]) if near < WIDE[1] else 0,
        used=any(not level.members <= exports for level in found.levels[:NEAR_DEPTH]),
        importers=found.importers,
        is_tested=found.nearest_test is not None,
        only_tests=all(seed.in_test_file for seed in found.seeds),
        public=list(dict.fromkeys(public)),
        pitfalls=found.pitfalls,
        broken=found.broken,
        unknowns=unknowns_of(found.possible, found.implicit),
        may_fail=any(use.kind == "unchecked" for use in found.implicit),
        unsearched=tuple(unsearched(graph)),
        routes=found.routes,
    )


def _count_near(levels: list[Level], exports: set[int]) -> int:
    return sum(len(outside_tests(level).without(exports)) for level in levels[:NEAR_DEPTH])


def unknowns_of(possible: list[PossibleUse], implicit: list[ReportedUse]) -> list[str]:
    """In words, one for each kind. A site that may fail is a factor of its own."""
    unknowns = [_UNKNOWN_BY_KIND.get(use.kind, use.message) for use in implicit if use.kind != "unchecked"]
    if possible:
        is_computed = all(ids.is_resource(use.name) for use in possible)
        how = "by a name that could not be worked out" if is_computed else "on a receiver of unknown type"
        unknowns.insert(0, f"{count(len(possible), 'other symbol')} may use it, {how}")
    return list(dict.fromkeys(unknowns))
