"""The code round an expression: the chain of calls that it is part of, and what takes its value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from codeintel.resources.forms import Shape

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_MAX_CALLS: Final = 12


def earlier_calls(call: Expression) -> tuple[list[Expression], Expression | None]:
    """The calls of its chain up to itself, and what the first is made on."""
    calls, start = [call], call.receiver
    while start and (start := start.plain()).shape == Shape.CALL:
        calls.append(start)
        start = start.receiver
    return calls[::-1], start


def later_calls(call: Expression) -> list[Expression]:
    """The calls of its chain after itself."""
    calls: list[Expression] = []
    while (outer := call.outer()) and outer.shape == Shape.CALL:
        calls.append(call := outer)
    return calls


def calls_behind(call: Expression) -> list[Expression]:
    """A call and those that it is made on, the last first. Unlike `earlier_calls`, it follows variables."""
    found = [call]
    while (receiver := found[-1].receiver) and len(found) < _MAX_CALLS:
        earlier = [each for each in receiver.origins() if each.shape == Shape.CALL]
        if len(earlier) != 1 or earlier[0].name == "require":
            break
        found += earlier
    return found


def calls_given(code: Expression) -> Iterator[Expression]:
    """Those that have it among their arguments, at any depth, innermost first."""
    calls = (each for each in code.around() if each.shape == Shape.CALL)
    return (each for each in calls if each.form.name and each.form.name.end_byte <= code.node.start_byte)


def members_read(rows: Expression) -> Iterator[tuple[Expression, tuple[str, ...]]]:
    """Each chain of members that is taken from a query's result, there or through a local, with its names."""
    for start in (rows, *later_uses(rows)):
        last, names = start, []
        while (outer := last.outer()) and outer.shape in (Shape.MEMBER, Shape.INDEX, Shape.CALL):
            last = outer
            names += [outer.name] if outer.name else []
        if names:
            yield last, tuple(names)


def later_uses(value: Expression) -> list[Expression]:
    """Where the local is read that it, or each item of it, is assigned to."""
    assignment = next((each for each in value.around() if each.shape != Shape.ITEMS), None)
    target = assignment.receiver if assignment and assignment.shape == Shape.ASSIGNMENT else None
    if not assignment or not target or target.shape != Shape.NAME:
        return []
    file, owner = value.file, value.owner.facts
    leaves = file.occurrences(target.name, owner.start_byte, owner.end_byte)
    names = (value.at(node) for node in map(file.named_by, leaves) if node and node != target.node)
    inside = range(*assignment.node.byte_range)
    found = []
    for name in (each for each in names if each.shape == Shape.NAME):
        # What a loop assigns is unknown, and stands where the name does.
        values = [each.node.start_byte for each in name.step() or ()]
        if any(at in inside for at in values) and value.node.start_byte not in range(*name.node.byte_range):
            found.append(name)
    return found
