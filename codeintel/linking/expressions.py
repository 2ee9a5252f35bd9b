"""How each operation of an expression is evaluated."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from codeintel.linking import calls, generics, guesses, hierarchy, members
from codeintel.linking.arguments import settle
from codeintel.linking.frame import Frame, atom_of
from codeintel.linking.values import (
    FOREIGN_MEMBER,
    FUNCTION,
    GENERIC,
    INSTANCE,
    OPEN,
    PENDING,
    PENDING_ATOM,
    PENDING_VALUE,
    SUPER,
    UNKNOWN,
    UNKNOWN_VALUE,
    VARIABLE,
    Atom,
    Value,
    distinct,
    instances_of,
    join,
    narrow,
    types_of,
)
from codeintel.model.facts import Expression, Op

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator


def _name(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    unit = frame.unit
    if unit.language.module_names_win:
        bound = (unit.definitions[0].members or {}).get(expression[1])
        if bound is not None and ":" not in expression[1]:
            return evaluator.denote(frame, bound) or UNKNOWN_VALUE
    return unit.language.resolve_name(evaluator, unit, unit.definitions[expression[2]], expression[1])


def _member(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    _, receiver, name, is_variable = expression
    unit, receivers = frame.unit, evaluator.value(frame, receiver)
    if unit.language.common_members is None:
        found = members.member(evaluator, unit, receivers, name)
        is_choice = len(found) > 1 and unit.language.extensions_overload
        return _variable_or_function(evaluator, frame, found, is_variable) if is_choice else found
    for atom in receivers:
        if atom[0] > OPEN:
            break
    else:
        # Nothing is known of the receiver yet. If the name settles it, what callers pass can add little.
        found = guesses.by_name_alone(evaluator, unit, name)
        if found:
            return found
    found = members.member(evaluator, unit, receivers, name)
    if found == UNKNOWN_VALUE and (guessed := guesses.guess_member(evaluator, unit, receiver, name)):
        is_on_self = unit.expressions[receiver][0] == Op.SELF
        if unit.language.trusts_guess(evaluator, evaluator.symbols[guessed[0][1]], is_on_self):
            return guessed + found
    return found


def _variable_or_function(evaluator: Evaluator, frame: Frame, found: Value, is_variable: bool) -> Value:
    """Of a property and an extension method with one name, as in `items.Count` and `items.Count()`."""
    variables = tuple([atom for atom in found if atom[0] == VARIABLE])
    if not variables or not any(atom[0] == FUNCTION for atom in found):
        return found
    held, call = members.read(evaluator, variables), frame.unit.language.call_member
    if not is_variable and any(atom[0] != INSTANCE or evaluator.lookup(atom[1], call) for atom in held):
        return found
    return tuple([atom for atom in found if atom[0] != (FUNCTION if is_variable else VARIABLE)])


def _import(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    return evaluator.module(frame.unit.language, frame.unit.folder, expression[1])


def _self(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    return hierarchy.receiver_of(evaluator, frame.unit.definitions[expression[1]])


def _super(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    after = evaluator.value(frame, expression[2]) if expression[2] else _self(evaluator, frame, expression)
    classes = [atom[1] for atom in after if atom[0] >= INSTANCE and atom[1]]
    return tuple([(SUPER, class_, None) for class_ in classes]) or UNKNOWN_VALUE


def _instance(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    if not expression[2]:
        return instances_of(evaluator.value(frame, expression[1]))
    arguments: tuple[Value, ...] = ()
    for argument in expression[2]:
        arguments += (narrow(evaluator.value(frame, argument)),)
    return instances_of(evaluator.value(frame, expression[1]), generics.shallow(arguments))


def _type_of(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    return types_of(settle(evaluator, evaluator.value(frame, expression[1])))


def _union(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    atoms: list[Atom] = []
    for alternative in expression[1]:
        atoms += evaluator.denote(frame, alternative)
    return distinct(atoms)


def _generic(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    return ((GENERIC, 0, (expression[1], evaluator.value(frame, expression[2]))),)


def _component(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    _, whole, position, otherwise = expression
    parts: list[Value] = []
    for atom in settle(evaluator, evaluator.value(frame, whole)):
        if (
            atom[0] == INSTANCE
            and atom[1] < 0
            and evaluator.symbols[atom[1]].name == frame.unit.language.tuple_type
        ):
            parts.append(atom[2][position] if -len(atom[2]) <= position < len(atom[2]) else UNKNOWN_VALUE)
        elif atom[0] <= PENDING:
            parts.append((atom,))
        else:
            return evaluator.value(frame, otherwise)
    return join(parts)


def _unwrap(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    atoms: list[Atom] = []
    for atom in evaluator.value(frame, expression[1]):
        atoms += (atom[0] == INSTANCE and members.wrapped_by(evaluator, atom, expression[2])) or (atom,)
    return distinct(atoms)


def _first(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    known: list[Value] = []
    for alternative in expression[1]:
        found = evaluator.denote(frame, alternative)
        if PENDING_ATOM in found:
            return PENDING_VALUE
        if any(atom[1] if expression[3] else atom[0] not in (UNKNOWN, FOREIGN_MEMBER) for atom in found):
            if not expression[2]:
                return found
            known.append(found)
    return join(known) or found


RULES: dict[int, Callable[[Evaluator, Frame, Expression], Value]] = {
    Op.UNKNOWN: lambda evaluator, frame, e: UNKNOWN_VALUE,
    Op.NOTHING: lambda evaluator, frame, e: (),
    Op.NAME: _name,
    Op.MEMBER: _member,
    Op.CALL: calls.call_result,
    Op.SPECIALISED: lambda evaluator, frame, e: calls.call_result(
        evaluator, frame, frame.expressions[e[1]], e[2]
    ),
    Op.DEFINITION: lambda evaluator, frame, e: (atom_of(frame.unit.definitions[e[1]]),),
    Op.IMPORT: _import,
    Op.SELF: _self,
    Op.SUPER: _super,
    Op.PARAMETER: lambda evaluator, frame, e: ((OPEN, frame.unit.definitions[e[1]].id, e[2]),),
    Op.INSTANCE: _instance,
    Op.TYPE_OF: _type_of,
    Op.LIBRARY: lambda evaluator, frame, e: evaluator.library(frame.unit.language, e[1]),
    Op.UNION: _union,
    Op.GENERIC: _generic,
    Op.COMPONENT: _component,
    Op.UNWRAP: _unwrap,
    Op.CALLBACK: calls.callback_parameter,
    Op.FIRST: _first,
}
