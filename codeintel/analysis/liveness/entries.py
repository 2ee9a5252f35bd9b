"""Where code is entered: by the product's users and frameworks, and by test runners."""

import re
from collections.abc import Iterator
from typing import Final

from codeintel.analysis.liveness.skimming import Skim
from codeintel.analysis.liveness.web import Web, closure
from codeintel_graphstore.model import EdgeKind, Flag, Kind, module_of
from codeintel_graphstore.records import Symbol

_KEEP: Final = re.compile(r"codeintel: ?keep(-file)?\b")
_COMMENT_OPENERS: Final = ("#", "//", "/*", "*", "<!--")


def entry_points(web: Web, skims: dict[str, Skim]) -> list[Symbol]:
    """Those in test files too, for the round of the tests."""
    found = [symbol for symbol in web.symbols.values() if symbol.flags & Flag.ENTRY]
    for rules in web.rules.values():
        found += web.surface([*rules.entry_points, *rules.declared_api])
    found += [web.symbols[m.node] for m in web.decorators if web.rules_of(m.node).is_entry_decorator(m.text)]
    found += _found_by_base(web)
    return [*found, *_suppressed(web, {path for path, skim in skims.items() if skim.has_directive})]


def _found_by_base(web: Web) -> list[Symbol]:
    heirs = {m.node for m in web.outside_ancestors if web.rules_of(m.node).is_entry_base(m.text)}
    nodes: set[int] = set()
    # A user's pattern may also name a base class of the repository's own.
    for base, subclasses in web.subclasses.items():
        rules = web.rules_of(base)
        if rules.settings.entry_bases and rules.is_entry_base(web.symbols[base].qualname):
            nodes |= closure(subclasses, web.subclasses)
    return [*map(web.symbols.__getitem__, heirs), *web.surface(web.symbols[node] for node in nodes)]


def _suppressed(web: Web, marked: set[str]) -> Iterator[Symbol]:
    """What a `codeintel: keep` comment is on or just above, with all that it holds."""
    for rules in web.rules.values():
        repository = rules.repository
        for path, file in repository.files.items():
            if path not in marked:
                continue
            lines = repository.lines(path)
            marks = {at: found for at, line in enumerate(lines, 1) if (found := _KEEP.search(line))}
            whole = any(found[1] for found in marks.values())
            for symbol in web.graph.in_file(file.id)[1:] if marks else ():
                if whole or not marks.keys().isdisjoint(_heading(symbol, lines)):
                    yield symbol
                    yield from web.graph.members(symbol.node) if not whole else ()


def _heading(symbol: Symbol, lines: list[str]) -> range:
    """The lines from the comment above a definition to its name, and the last of a wrapped signature."""
    first = min(symbol.start_line, len(lines))
    while first > 1 and lines[first - 2].lstrip().startswith(_COMMENT_OPENERS):
        first -= 1
    last, depth = symbol.line, 0
    for last, line in enumerate(lines[symbol.line - 1 : symbol.end_line], symbol.line):  # noqa: B007
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            break
    return range(first, symbol.end_line + 1 if symbol.kind == Kind.CONSTANT else last + 1)


def tests(web: Web) -> set[int]:
    """What a runner collects, a class that only inherits its tests included, and what test files import."""
    flags = Flag.TEST | Flag.FIXTURE
    collected = {node for node, symbol in web.symbols.items() if symbol.flags & flags}
    suites = closure({web.owner[node] for node in collected if node in web.owner}, web.subclasses)
    files = [module_of(file.id) for file in web.graph.files() if file.is_test]
    imported = {edge.target for edge in web.graph.edges_from(files, [EdgeKind.IMPORTS])}
    return collected | suites | imported
