"""The lines of a symbol, in the order in which they deserve room."""

import re
from collections.abc import Callable, Container, Sequence
from typing import Final

from codeintel.features.context.word_index import first_line, own_lines, searchable
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind, file_of
from codeintel_graphstore.records import Symbol

Weigh = Callable[[Sequence[str]], list[float]]  # how well each of some lines matches the words

_SMALL_CLASS: Final = 60  # lines; a longer one shows only the first line of each member
_MAX_SIGNATURE: Final = 12  # lines
_MAX_HITS: Final = 8
_PROSE_KEPT: Final = 3  # lines of a docstring, or of the comment above, that rank with the code


def signature(symbol: Symbol, lines: Sequence[str]) -> list[int]:
    """The line of its name, and those that close its parameters."""
    numbers, depth = [], 0
    for number in range(symbol.line, min(symbol.end_line, symbol.line + _MAX_SIGNATURE, len(lines)) + 1):
        numbers.append(number)
        depth += lines[number - 1].count("(") - lines[number - 1].count(")")
        if depth <= 0 or symbol.kind not in Kind.CALLABLE:
            break
    return numbers


def lines_by_need(
    graph: Graph, symbol: Symbol, lines: Sequence[str], weigh: Weigh | None, taken: Container[int] = ()
) -> list[int]:
    """The line of its name, then those that match, then outward from all these. Long prose comes last.

    The lines that are `taken` stand for other matches, so they are no evidence for this one.
    """
    numbers, members = _lines_and_members(graph, symbol, lines)
    weights = weigh([lines[number - 1] for number in numbers]) if weigh else []
    matching = sorted((-weight, number) for weight, number in zip(weights, numbers, strict=False) if weight)
    hits = [number for _, number in matching if number not in taken][:_MAX_HITS]
    centres = hits if symbol.kind == Kind.MODULE and hits else [symbol.line, *hits]
    prose = _long_prose(symbol, numbers, lines) - set(centres)

    def need(number: int) -> tuple[bool, int, int]:
        # Each centre is a little further off than the one before it.
        distance = min(2 * abs(number - centre) + at for at, centre in enumerate(centres))
        return number in prose, min(distance, 2 * _MAX_HITS) if number in members else distance, number

    return sorted(numbers, key=need)


def _lines_and_members(graph: Graph, symbol: Symbol, lines: Sequence[str]) -> tuple[list[int], set[int]]:
    """All that may be shown; and of those, each line that stands for a member."""
    span = range(first_line(symbol, lines), min(symbol.end_line, len(lines)) + 1)
    if symbol.kind != Kind.MODULE and (symbol.kind != Kind.CLASS or len(span) <= _SMALL_CLASS):
        return list(span), set()
    symbols = searchable(graph, file_of(symbol.node))
    members = {each.line for each in symbols if each.parent == symbol.node and each.line in span}
    own = own_lines(symbols, lines)[symbols.index(symbol)]
    return sorted(members.union(number for number in own if lines[number - 1].strip())), members


def _long_prose(symbol: Symbol, numbers: list[int], lines: Sequence[str]) -> set[int]:
    above = [number for number in numbers if number < symbol.start_line]
    text = "\n".join(lines[symbol.line - 1 : symbol.end_line])
    inside: Sequence[int] = ()
    if docstring := re.search(r'(?s):\n\s*r?(""".*?""")', text):
        first, last = (symbol.line + text.count("\n", 0, at) for at in docstring.span(1))
        inside = range(first, last + 1)
    return {*above[_PROSE_KEPT:-1], *inside[_PROSE_KEPT:-1]}
