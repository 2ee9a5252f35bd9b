"""Linking to the handlers that some code registers."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from codeintel.resources.routes.findings import Span
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Edge

if TYPE_CHECKING:
    from codeintel.resources.joining import Join


class Handlers:
    """A route or a message depends on what its registration names. The code round that then need not."""

    def __init__(self, joined: "Join", spans: Iterable[Span], *, only_named: bool = False) -> None:
        """With `only_named`, the rest of the line that names a handler does not count."""
        self._only_named = only_named
        self._joined = joined
        owners = {owner for owner, _, _, _ in spans}
        self._edges = joined.graph.edges_from(owners, (EdgeKind.CALLS, EdgeKind.REFERENCES))
        # Such as the templates that a handler renders, where it is written in place.
        self._edges += [
            Edge(*key, confidence) for key, confidence in joined.result.edges.items() if key[0] in owners
        ]
        self._by_line: dict[tuple[int, int], list[Edge]] = defaultdict(list)
        for edge in self._edges:
            self._by_line[edge.source, edge.line].append(edge)
        self._kinds = {each.node: each.kind for each in joined.graph.briefs({e.target for e in self._edges})}
        self._handlers: set[int] = set()
        self._registering: set[Edge] = set()
        self._used_in = cache(self._find_used)

    def link(
        self, source: int, line: int, handlers: Iterable[int], spans: Iterable[Span], likely: bool = False
    ) -> None:
        self._handlers.update(handlers)
        named = tuple(handlers) if self._only_named else ()
        for target in (*handlers, *(each for span in spans for each in self._used_in(span, named))):
            self._joined.link(source, target, line, likely=likely)

    def finish(self) -> None:
        others = {(edge.source, edge.target) for edge in self._edges if edge not in self._registering}
        for pair in {(edge.source, edge.target) for edge in self._registering} - others:
            self._joined.registers(*pair)
        # A function that only declares a handler does not run it.
        nested = [
            each for each in self._joined.graph.symbols(self._handlers).values() if each.flags & Flag.LOCAL
        ]
        used = set(self._joined.graph.uses_of(each.node for each in nested))
        for pair in {(each.parent, each.node) for each in nested} - used:
            self._joined.registers(*pair)

    def _find_used(self, span: Span, named: tuple[int, ...]) -> list[int]:
        owner, first, last, is_inline = span
        edges = [edge for line in range(first, last + 1) for edge in self._by_line.get((owner, line), ())]
        code = [
            edge
            for edge in edges
            if is_inline or self._kinds.get(edge.target) in (*Kind.CALLABLE, Kind.CLASS)
            if is_inline or not named or edge.target in named
        ]
        self._registering.update(edge for edge in code if is_inline or edge.kind == EdgeKind.REFERENCES)
        return [*(edge.target for edge in code), *[owner] * is_inline]
