"""Linking to the handlers that some code registers."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from codeintel.resources.handlers.findings import Span
from codeintel_graphstore.model import EdgeKind, Flag, Kind, is_module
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
        # The linker gives what is added to a variable, as in `urls += [...]`, to that and not to its module.
        members = joined.graph.members(*filter(is_module, owners))
        holders = {each.node: each.parent for each in members if each.kind == Kind.CONSTANT}
        self._edges = joined.graph.edges_from({*owners, *holders}, (EdgeKind.CALLS, EdgeKind.REFERENCES))
        self._by_line: dict[tuple[int, int], list[Edge]] = defaultdict(list)
        for edge in self._edges:
            for owner in {edge.source, holders.get(edge.source, edge.source)}:
                self._by_line[owner, edge.line].append(edge)
        self._kinds = {each.node: each.kind for each in joined.graph.briefs({e.target for e in self._edges})}
        self._handlers: set[int] = set()
        self._registering: set[Edge] = set()
        self._used_in = cache(self._find_used)

    def link(
        self, source: int, line: int, handlers: Iterable[int], spans: Iterable[Span], likely: bool = False
    ) -> None:
        self._handlers.update(handlers)
        for owner, first, last, is_inline in spans:
            if is_inline:
                self._joined.in_place[owner].append((first, last, source, line))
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


def join(joined: "Join") -> None:
    """The resources that a handler uses, where it is written in place, are its route's or its message's."""
    inside: set[tuple[int, int]] = set()
    outside: set[tuple[int, int]] = set()
    for (owner, target, kind, at), confidence in list(joined.result.edges.items()):
        if owner in joined.in_place and kind != EdgeKind.LINKS:
            spans = joined.in_place[owner]
            holders = [(source, line) for first, last, source, line in spans if first <= at <= last]
            for source, line in holders:
                joined.link(source, target, line, kind, likely=bool(confidence))
            (inside if holders else outside).add((owner, target))
    for pair in inside - outside:
        joined.registers(*pair)
