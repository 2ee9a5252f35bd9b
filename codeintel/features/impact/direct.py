"""The direct dependents of a change. A hub has very many, so they are counted and ranked as nodes."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from codeintel.analysis import neighbours
from codeintel.analysis.neighbours import Neighbour
from codeintel.features.impact.report import is_export_list
from codeintel.languages.traits import EXPORT_LISTS
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Trait
from codeintel_graphstore.radius import Level, Radius
from codeintel_graphstore.records import Symbol

FEW: Final = 25  # of each kind in a brief report; more than the short text shows


class Direct(NamedTuple):
    users: list[Neighbour]  # product code first, and within that the likeliest to be reached
    in_product: int
    in_tests: int
    files: list[str]  # of those in product code, in the same order
    importers: list[Neighbour]
    omitted: int  # users that have no row


def export_lists(graph: Graph) -> set[int]:
    """Their nodes, to apply `is_product` to a whole group without spelling its ids."""
    return {each.node for each in graph.named(*EXPORT_LISTS) if is_export_list(each.id)}


def direct_dependents(
    graph: Graph,
    radius: Radius,
    seeds: Sequence[Symbol],
    levels: Sequence[Level],
    strengths: Mapping[int, float],
    brief: bool,
) -> Direct:
    sites = neighbours.sites_of_users(graph, seeds, {seed.node for seed in seeds})
    # The radius knows who is not reached: what only registers a handler, whose route is there in its place,
    # and the callers of a base that only a test overrides.
    users = radius.group({site.source for site in sites} & (levels[0].members if levels else set()), 1)
    outside_tests, exports = users.group_with(without=Trait.IN_TEST_FILE), export_lists(graph)

    def ranked(nodes: list[int]) -> list[int]:
        return sorted(nodes, key=lambda node: strengths.get(node, 0), reverse=True)

    product = ranked(outside_tests.without(exports).nodes)
    tests = ranked(users.nodes_with(Trait.IN_TEST_FILE))
    kinds = product, tests, ranked([*filter(exports.__contains__, outside_tests.nodes)])
    kept = {node for kind in kinds for node in kind[: FEW if brief else None]}
    rows = neighbours.rows_of(graph, [site for site in sites if site.source in kept], by="source")
    by_id = {name: strengths.get(node, 0) for name, node in zip(radius.ids(kept), kept, strict=True)}
    rows.sort(key=lambda user: (user.in_test_file, -by_id[user.id]))

    importers = [] if brief and (product or tests) else neighbours.importers(graph, seeds)
    files = list(dict.fromkeys(radius.group(product, 1, as_given=True).paths()))
    return Direct(rows, len(product), len(tests), files, importers, len(users) - len(rows))
