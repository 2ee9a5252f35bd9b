"""Twins: definitions with one full name that are the same thing for different platforms or modules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.languages.java.names import EXPECTED
from codeintel.languages.lexical import nearest
from codeintel.linking.values import FOREIGN, MAX_MEANINGS, NODE
from codeintel.model.facts import EXTENDED
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.values import Value
    from codeintel.linking.world import Unit
    from codeintel.model.facts import Definition


def _shape(evaluator: Evaluator, node: int) -> tuple[object, ...]:
    """Parameters go by name, since their types may be twins too."""
    symbol = evaluator.symbols[node]
    if symbol.kind in (Kind.CLASS, Kind.TYPE):
        return (Kind.CLASS,)
    receivers = [
        evaluator.symbols[class_].name if class_ else detail if tag == FOREIGN else ""
        for tag, class_, detail in evaluator.own_member(node, EXTENDED)
    ]
    is_function = symbol.kind == Kind.FUNCTION and not symbol.flags & Flag.PROPERTY
    return is_function, receivers[:1], [name for name, _, _ in symbol.parameters]


def _are_twins(evaluator: Evaluator, one: int, other: int) -> bool:
    is_apart = evaluator.world.unit_of(one).folder != evaluator.world.unit_of(other).folder
    return is_apart and _shape(evaluator, one) == _shape(evaluator, other)


def may_implement(actual: Definition, expected: Definition) -> bool:
    names = [[name for name, _, _ in each.parameters] for each in (actual, expected)]
    return actual is not expected and bool(actual.flags & Flag.IMPLICIT) and names[0] == names[1]


def nearest_twins(evaluator: Evaluator, unit: Unit, found: Value) -> Value:
    """Of each set of twins the nearest or, if they are equally far, the one that is `expect`ed."""
    if not 1 < len(found) <= MAX_MEANINGS:
        return found
    visible = [atom for atom in found if unit.is_test or not evaluator.world.is_test(atom[NODE])]
    kept = []
    for atom in visible:
        twins = tuple(
            [each for each in visible if each == atom or _are_twins(evaluator, atom[NODE], each[NODE])]
        )
        closest = nearest(evaluator, unit, twins)
        if len(closest) > 1:
            closest = tuple([each for each in twins if evaluator.own_member(each[NODE], EXPECTED)]) or closest
        if atom in closest:
            kept.append(atom)
    return tuple(kept)
