"""New import cycles that fail whichever of their files is imported first."""

from collections.abc import Callable, Iterator
from functools import cache

from codeintel.changes.broken import Broken
from codeintel.changes.sides import Sides
from codeintel.languages.traits import traits_of
from codeintel_graphstore.model import Confidence, EdgeKind, Kind, file_of, module_of
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import closure


def failing_cycles(sides: Sides, read: Callable[[str], str]) -> Iterator[Broken]:
    """Each file in one takes a name from the next, above the definition that it is asked for itself."""
    graph = sides.after.graph
    symbol = cache(graph.symbol)

    @cache
    def imports(module: int) -> list[tuple[int, Symbol]]:
        """The definitions that it takes unconditionally, each with the line."""
        start = traits_of(symbol(module).language).eager_import
        edges = [
            e for e in graph.edges_from([module], [EdgeKind.IMPORTS]) if e.confidence == Confidence.EXACT
        ]
        lines, taken = read(symbol(module).path).split("\n"), graph.symbols({edge.target for edge in edges})
        return [
            (edge.line, taken[edge.target])
            for edge in edges
            if start
            and taken[edge.target].kind != Kind.MODULE
            and _statement(lines, edge.line).startswith(start)
        ]

    def needed_before(node: int) -> list[int]:
        above = imports(module_of(file_of(node)))
        return [used.node for line, used in above if line < symbol(node).start_line]

    for change, module in sides.changed():
        is_new = change.rebound or (change.change == "added" and module.kind == Kind.MODULE)
        if not is_new or not traits_of(module.language).eager_import:
            continue
        for line, used in imports(module.node):
            if not any(first <= line <= last for first, last in change.lines):
                continue
            needed = closure(
                [used.node], lambda nodes: (each for node in nodes for each in needed_before(node))
            )
            own = (symbol(node) for node in sorted(needed) if file_of(node) == file_of(module.node))
            if late := next(
                (each for each in own if each.start_line > line and used.path != module.path), None
            ):
                reason = f"makes an import cycle: {used.path} needs `{late.name}` before it is defined here"
                yield Broken(module.id, module.path, line, reason)


def _statement(lines: list[str], line: int) -> str:
    """The first line of the top-level statement that a line is in."""
    return next((text for text in reversed(lines[:line]) if text[:1].isalpha()), "")
