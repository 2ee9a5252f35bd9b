"""Every step within a radius, of which a report keeps only one shortest chain for each symbol.

These are the steps that `Radius` takes, from every symbol at once. A test holds the two together.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from codeintel.analysis.blocks import blocks_of, lines_naming
from codeintel.analysis.implicit.codebase import Codebase
from codeintel.model import ids
from codeintel_graphstore.graph import USES, Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import follow, steps_from

# A symbol's or a test's id, or the node of a base method. Through a base, each override takes one step in
# place of one for every caller.
Key = str | int


class Users(NamedTuple):
    of: dict[Key, set[Key]]
    linking: dict[Key, set[Key]]  # what only links to a route; a change spreads no further than to these


def users_among(code: Codebase, symbols: Collection[Symbol]) -> Users:
    graph, by_node = code.graph, {each.node: each for each in symbols}
    users = Users(defaultdict(set), defaultdict(set))
    bases: set[int] = set()
    for method, own in _bases(graph, symbols):
        users.of[method.id] |= own
        bases |= own
    skipped = graph.registrations()
    super_calls = set(graph.uses_of(bases, [EdgeKind.OVERRIDES]))

    def add(steps: dict[Key, set[Key]], pair: tuple[int, int], names: Iterable[str]) -> None:
        if (used := pair[1]) in by_node and pair not in skipped:
            steps[by_node[used].id].update(names)
        if used in bases and pair not in super_calls:
            steps[used].update(names)

    for steps, kinds in ((users.of, USES), (users.linking, (EdgeKind.LINKS,))):
        for pair in set(graph.used_by(by_node, kinds)):
            add(steps, pair, [by_node[pair[0]].id])
        for pair, tests in _uses_in_blocks(code, by_node, kinds):
            add(steps, pair, tests)
    for pair in _implied(graph, symbols):
        if pair[0] in by_node and pair not in skipped:
            users.of[by_node[pair[1]].id].add(by_node[pair[0]].id)
    return users


def _bases(graph: Graph, symbols: Iterable[Symbol]) -> Iterator[tuple[Symbol, set[int]]]:
    """A use of a base may run any override outside tests."""
    methods = {each.node: each for each in symbols if _may_override(each) and not each.in_test_file}
    above = steps_from(methods, lambda level: graph.used_by(level, [EdgeKind.OVERRIDES]))
    return ((each, follow(above[node], above)) for node, each in methods.items() if above[node])


def _may_override(symbol: Symbol) -> bool:
    is_method = symbol.kind == Kind.METHOD and not symbol.flags & Flag.CONSTRUCTOR
    return is_method or (symbol.kind == Kind.FIELD and bool(symbol.flags & Flag.INLINE))


def _implied(graph: Graph, symbols: Collection[Symbol]) -> Iterator[tuple[int, int]]:
    """(dependent, symbol), where the dependent holds the symbol or is a test that runs in it."""
    in_tests = [each for each in symbols if each.in_test_file and not each.flags & Flag.TEST]
    overriding = graph.used_by((each.node for each in in_tests if _may_override(each)), [EdgeKind.OVERRIDES])
    doubles = {method for method, _ in overriding}
    tests = defaultdict(list)
    for each in symbols:
        if each.node in doubles or (each.kind == Kind.FUNCTION and each.flags & Flag.LOCAL):
            yield each.parent, each.node
        if each.flags & Flag.TEST:
            tests[each.parent].append(each.node)
    classes = [each.node for each in in_tests if each.kind == Kind.CLASS]
    above = steps_from(classes, lambda level: graph.used_by(level, [EdgeKind.INHERITS]))
    for node in classes:
        yield from ((test, node) for owner in follow([node], above) for test in tests[owner])


def _uses_in_blocks(
    code: Codebase, by_node: dict[int, Symbol], kinds: Iterable[int]
) -> Iterator[tuple[tuple[int, int], list[str]]]:
    """Each use by a file whose tests are blocks, with the ids of the tests that make it."""
    files = blocks_of(code.graph, (node for node, each in by_node.items() if each.flags & Flag.TEST))
    for module, target, _, line, _ in code.graph.edges_from(files, kinds):
        blocks, used, lines = files[module], by_node.get(target), [line]
        if used and (used.kind == Kind.TYPE or used.flags & Flag.INTERFACE):  # only its first use has an edge
            lines = lines_naming(code, module, blocks, used.name, line)
        tests = blocks.with_shared_state(test for at in lines for test in blocks.tests_in(blocks.at(at)))
        yield (module, target), [ids.join(by_node[module].path, blocks.keys[test]) for test in tests]
