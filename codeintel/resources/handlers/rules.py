"""Finding the handlers that a call is given."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from codeintel.resources.forms import Shape
from codeintel.resources.handlers.findings import Span
from codeintel.resources.rules import Where, arguments_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_MAX_NESTING: Final = 6


def handlers_in(values: Iterable[Expression], depth: int = 0) -> tuple[tuple[int, ...], tuple[Span, ...]]:
    """The functions and classes that these name, through any wrappers, and where they do so."""
    nodes: list[int] = []
    spans: list[Span] = []
    for value in (each.plain() for each in values) if depth < _MAX_NESTING else ():
        if value.shape == Shape.TEXT or value.parameter_of:
            continue
        first, last = value.node.start_point[0] + 1, value.node.end_point[0] + 1
        owner = value.owner
        is_inline = value.shape == Shape.FUNCTION
        named = [each.node for each in value.symbols() if each.kind in (*Kind.CALLABLE, Kind.CLASS)]
        nodes += named
        spans.append((owner.node, first, last, is_inline))
        if value.shape in (Shape.CALL, Shape.ITEMS):
            inner = [part for _, part in value.parts()]
            if value.form.name and not named and not value.receiver:  # a wrapper that a variable holds
                inner += value.at(value.form.name).step() or [] if value.form.name != value.node else []
        elif is_inline:  # in a wrapper, it may call the functions which that is given
            given = (part for call in value.arguments.values() for _, part in call.parts())
            inner = [part for part in given if part.shape in (Shape.FUNCTION, Shape.MEMBER, Shape.NAME)]
        else:
            inner = [] if named else value.step() or []
        more, others = handlers_in(inner, depth + 1)
        nodes += more
        spans += others
    return tuple(dict.fromkeys(nodes)), tuple(dict.fromkeys(spans))


def registered_by(call: Expression, where: Where) -> tuple[tuple[int, ...], tuple[Span, ...]]:
    """What a decorator stands on, or else the handlers in that argument."""
    return ((call.owner.node,), ()) if call.is_decorator() else handlers_in(arguments_at(call, where))
