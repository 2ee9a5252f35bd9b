"""Choosing among namesakes by the number and types of a call's arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from codeintel.facts import Mode
from codeintel.linking import hierarchy
from codeintel.linking.signatures import misfit, pair_up
from codeintel.linking.values import FOREIGN, FUNCTION, GENERIC, INSTANCE, RECEIVER, Atom, Value
from graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.frame import Frame

# How well an argument suits a parameter. A subclass scores less the further it is from it.
_SAME, _ANYTHING, _UNSURE, _NEVER = 100, 20, 10, -10_000


def choose(
    evaluator: Evaluator, frame: Frame, callees: Value, arguments: Sequence[int], names: Sequence[str]
) -> Value:
    """Keep the functions that fit best. Several remain when the arguments do not decide."""
    functions = [atom for atom in callees if atom[0] == FUNCTION]
    if len(functions) < 2:
        return callees
    fitting = [
        atom for atom in functions if not misfit(evaluator.symbols[atom[1]].parameters, len(arguments), names)
    ] or functions
    if len(fitting) > 1:
        scores = [_score(evaluator, frame, atom, arguments, names) for atom in fitting]
        fitting = _unhidden(evaluator, [a for a, s in zip(fitting, scores, strict=True) if s == max(scores)])
    return (*fitting, *(atom for atom in callees if atom[0] != FUNCTION))


def _unhidden(evaluator: Evaluator, functions: list[Atom]) -> list[Atom]:
    """Drop those that an earlier one overrides."""
    kept: list[Atom] = []
    for atom in functions:
        holder = evaluator.world.parent_of(evaluator.symbols[atom[1]])
        if not any(
            earlier[2] is not None
            and earlier[2] == atom[2]
            and evaluator.world.parent_of(evaluator.symbols[earlier[1]]) is not holder
            and same_signature(evaluator, earlier[1], atom[1])
            for earlier in kept
        ):
            kept.append(atom)
    return kept


def same_signature(evaluator: Evaluator, method: int, base: int) -> bool:
    """Whether `method` takes the parameters that it would need to override `base`."""
    if len(evaluator.symbols[method].parameters) != len(evaluator.symbols[base].parameters):
        return False
    for own, theirs in zip(evaluator.parameter_types(method), evaluator.parameter_types(base), strict=False):
        if (
            own
            and theirs
            and {own[0][0], theirs[0][0]} <= {INSTANCE, FOREIGN}
            and _type(own[0]) != _type(theirs[0])
        ):
            return False
    return True


def _type(atom: Atom) -> int | str:
    return atom[1] or str(atom[2]).rpartition(".")[2]


def _score(
    evaluator: Evaluator, frame: Frame, function: Atom, arguments: Sequence[int], names: Sequence[str]
) -> int:
    parameters = evaluator.symbols[function[1]].parameters
    declared = evaluator.parameter_types(function[1])
    # Other things being equal, a fixed number of parameters wins over a variable one.
    total = -sum(bool(mode & Mode.REST) for _, mode, _ in parameters)
    for position, argument in pair_up(parameters, arguments, names) if declared else ():
        actual = evaluator.value(frame, argument)
        fits = [_suits(evaluator, a, d) for a in actual for d in declared[position]]
        total += max(fits, default=_UNSURE)
    return total


def _suits(evaluator: Evaluator, actual: Atom, declared: Atom) -> int:
    if actual[0] == GENERIC:
        return max((_suits(evaluator, bound, declared) for bound in actual[2][1]), default=_UNSURE)
    if actual[0] not in (INSTANCE, RECEIVER, FOREIGN):
        return _UNSURE
    if declared[0] not in (INSTANCE, RECEIVER, FOREIGN):
        return _ANYTHING
    ancestors = (actual,) if actual[0] == FOREIGN else evaluator.ancestry(actual[1])
    for distance, ancestor in enumerate(ancestors):
        if _type(ancestor) == _type(declared):
            return _SAME - 2 * min(distance, 30) + _elements_suit(evaluator, actual, declared)
    if actual[0] == FOREIGN:
        return _NEVER if declared[1] > 0 else _UNSURE
    symbol = evaluator.symbols[actual[1]]
    if actual[1] < 0 and symbol.name == evaluator.world.unit_of(actual[1]).language.function_type:
        is_interface = declared[0] == FOREIGN or evaluator.symbols[declared[1]].flags & Flag.INTERFACE
        return _ANYTHING if is_interface else _NEVER
    return (
        _UNSURE
        if declared[1] <= 0
        and hierarchy.is_open(evaluator, actual[1])
        and not (actual[1] < 0 and declared[1] < 0)
        else _NEVER
    )


def _elements_suit(evaluator: Evaluator, actual: Atom, declared: Atom) -> int:
    """A tie-break between containers of one kind, such as arrays of different things."""
    if actual[0] != INSTANCE or declared[0] != INSTANCE or not actual[2] or not declared[2]:
        return 0
    return int(any(_suits(evaluator, a, d) > _ANYTHING for a in actual[2][0] for d in declared[2][0]))
