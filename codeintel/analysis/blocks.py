"""Which tests of a file a change reaches, where they are blocks and so share one node."""

import re
from collections.abc import Collection, Iterable, Mapping

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.indexing.digest import digest_of
from codeintel.model.blocks import FILE, Blocks
from codeintel_graphstore.graph import USES, Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of, is_module
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.usage import used_from_outside
from codeintel_graphstore.walks import follow, steps_from

# By the node of a file's top-level code, a line in each of its blocks that a diff edits.
Edited = Mapping[int, Collection[int]]


def blocks_of(graph: Graph, tests: Iterable[int]) -> dict[int, Blocks]:
    """For those of the nodes that have any. A file that others use may run its tests under their titles."""
    marks = graph.marks_of_kind_on(Mark.BLOCKS, filter(is_module, tests))
    # A test that sets an environment variable may be where that is declared.
    to_resources = (EdgeKind.WIRED, EdgeKind.WIRED_WRITES, EdgeKind.LINKS)
    shared = used_from_outside(graph, [file_of(mark.node) for mark in marks], to_resources)
    return {mark.node: Blocks(mark.text) for mark in marks if file_of(mark.node) not in shared}


def first_uses(
    code: Codebase, files: Mapping[int, Blocks], reached: Iterable[int]
) -> dict[int, dict[int, int]]:
    """By file and block, the first of the `reached` nodes that it uses, or may run through a base method."""
    if not files:
        return {}
    graph, nodes = code.graph, list(reached)
    places = {node: at for at, node in enumerate(nodes)}
    edges = graph.edges_from(files, (*USES, EdgeKind.LINKS))
    targets = {edge.target for edge in edges}
    overriders = steps_from(
        targets, lambda level: ((base, method) for method, base in graph.uses_of(level, [EdgeKind.OVERRIDES]))
    )
    run = ((target, follow([target], overriders) & places.keys()) for target in targets)
    first = {target: min(map(places.__getitem__, own)) for target, own in run if own}
    types = {node: each.name for node, each in graph.symbols(first).items() if is_linked_once(each)}
    found: dict[int, dict[int, int]] = {module: {} for module in files}
    for module, target, _, line, _ in sorted(
        (e for e in edges if e.target in first), key=lambda e: first[e.target]
    ):
        blocks = files[module]
        for each in lines_naming(code, module, blocks, types[target], line) if target in types else (line,):
            found[module].setdefault(blocks.at(each), nodes[first[target]])
    return found


def is_linked_once(symbol: Symbol) -> bool:
    """Only the first use of a type has an edge."""
    return symbol.kind == Kind.TYPE or bool(symbol.flags & Flag.INTERFACE)


def lines_naming(code: Codebase, module: int, blocks: Blocks, name: str, first: int) -> list[int]:
    """The line `first`, and the later ones that have the name outside a title."""
    (file,) = code.graph.files_by_id([file_of(module)])
    data = code.texts.read(file.path)
    if code.graph.id_and_digest(file.path) != (file.id, digest_of(data)):
        return [FILE]
    titles, word = {block.line: block.title for block in blocks.all}, re.compile(rf"\b{re.escape(name)}\b")
    lines = enumerate(data.decode(errors="replace").split("\n")[first:], first + 1)
    naming = ((at, text.replace(titles.get(at, ""), "", 1)) for at, text in lines if name in text)
    return [first, *(at for at, text in naming if not name.isidentifier() or word.search(text))]


def nearest_tests(
    code: Codebase, files: Mapping[int, Blocks], depths: Mapping[int, int], edited: Edited
) -> dict[int, dict[int, int]]:
    """For each file, the tests that a radius reaches, each with its depth. `depths` has the nearest first."""
    found: dict[int, dict[int, int]] = {}
    for module, uses in first_uses(code, files, depths).items():
        blocks, nearest = files[module], found.setdefault(module, {})
        ways = [(at, depths[used] + 1) for at, used in uses.items()]
        if not (depths[module] and ways):
            ways[:0] = [(blocks.at(line), depths[module]) for line in edited.get(module, [FILE])]
        for at, depth in ways:
            for test in blocks.with_shared_state(blocks.tests_in(at)):
                nearest.setdefault(test, depth)
    return found
