"""Every step within a radius, by id, and with each test that is a block in place of its file."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from codeintel.analysis.blocks import blocks_of, is_linked_once, lines_naming
from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.neighbours import DIRECT_USES
from codeintel.model import ids
from codeintel_graphstore.model import Flag
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.steps import steps_among

# A symbol's or a test's id, or the node of a base method. Through a base, each override takes one step in
# place of one for every caller.
Key = str | int


class Users(NamedTuple):
    of: dict[Key, set[Key]]
    linking: dict[Key, set[Key]]  # what only links to a route; a change spreads no further than to these


def users_among(code: Codebase, symbols: Collection[Symbol]) -> Users:
    by_node = {each.node: each for each in symbols}
    steps, in_blocks = steps_among(code.graph, by_node), defaultdict(set)
    for pair, tests in _uses_in_blocks(code, by_node):
        in_blocks[pair].update(tests)

    def names(user: int, used: int) -> set[Key]:
        return {*in_blocks.get((user, used), ()), *([by_node[user].id] if user in by_node else ())}

    users = Users(defaultdict(set), defaultdict(set))
    for known, pairs in ((users.of, steps.direct), (users.linking, steps.links)):
        for user, used in pairs:
            if found := names(user, used):
                known[by_node[used].id] |= found
    for method, bases in steps.bases.items():
        users.of[by_node[method].id].update(bases)
    for user, base in steps.to_bases:
        users.of[base] |= names(user, base)
    return users


def _uses_in_blocks(
    code: Codebase, by_node: dict[int, Symbol]
) -> Iterator[tuple[tuple[int, int], list[str]]]:
    """Each use by a file whose tests are blocks, with the ids of the tests that make it."""
    files = blocks_of(code.graph, (node for node, each in by_node.items() if each.flags & Flag.TEST))
    for module, target, _, line, _ in code.graph.edges_from(files, DIRECT_USES):
        blocks, used, lines = files[module], by_node.get(target), [line]
        if used and is_linked_once(used):
            lines = lines_naming(code, module, blocks, used.name, line)
        tests = blocks.with_shared_state(test for at in lines for test in blocks.tests_in(blocks.at(at)))
        yield (module, target), [ids.join(by_node[module].path, blocks.keys[test]) for test in tests]
