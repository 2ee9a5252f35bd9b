"""Carrying type arguments and the receiver's own type through members and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.linking.values import (
    CLASS,
    FUNCTION,
    GENERIC,
    GENERIC_CLASS,
    INSTANCE,
    PENDING,
    PENDING_VALUE,
    RECEIVER,
    RECEIVER_CLASS,
    UNKNOWN,
    UNKNOWN_VALUE,
    Atom,
    Value,
    distinct,
    instances_of,
    narrow,
    types_of,
)
from codeintel.model.facts import Definition, Hidden

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator

Bindings = dict[str, Value]

# Type arguments nested deeper than this are dropped, or recursive containers would grow without end.
MAX_NESTING = 3


def shallow(arguments: tuple[Value, ...], levels: int = MAX_NESTING) -> tuple[Value, ...]:
    if not levels:
        return ()
    if _nests_within(arguments, levels):
        return arguments
    return tuple(
        distinct([(a[0], a[1], shallow(a[2], levels - 1)) if INSTANCE <= a[0] <= CLASS else a for a in value])
        for value in arguments
    )


def _nests_within(arguments: tuple[Value, ...], levels: int) -> bool:
    for value in arguments:
        for tag, _, inner in value:
            if inner and INSTANCE <= tag <= CLASS and (levels == 1 or not _nests_within(inner, levels - 1)):
                return False
    return True


def is_generic(value: Value) -> bool:
    """Whether `substitute` could change it."""
    for tag, _, detail in value:
        if INSTANCE <= tag <= GENERIC_CLASS:
            if tag >= RECEIVER:
                return True
            for argument in detail or ():
                if is_generic(argument):
                    return True
    return False


def substitute(value: Value, bindings: Bindings, receiver: Atom | None) -> Value:
    atoms: list[Atom] = []
    for atom in value:
        tag = atom[0]
        if tag in (GENERIC, GENERIC_CLASS):
            name, bound = atom[2]
            known = bindings.get(name)
            if not known or (known == UNKNOWN_VALUE and bound):
                # Within its own class a parameter stays itself, for the caller to fill in.
                inside = receiver is not None and receiver[0] >= RECEIVER and name not in bindings
                known = ((GENERIC, 0, atom[2]),) if inside else bound or UNKNOWN_VALUE
            atoms += known if tag == GENERIC else types_of(known)
        elif tag in (RECEIVER, RECEIVER_CLASS):
            if receiver is None:
                atoms.append((tag - RECEIVER + INSTANCE, atom[1], ()))
            else:
                atoms.append((receiver[0] & ~1 | tag & 1, receiver[1], receiver[2]))
        elif INSTANCE <= tag <= CLASS and atom[2]:
            arguments = tuple([narrow(substitute(argument, bindings, receiver)) for argument in atom[2]])
            atoms.append((tag, atom[1], shallow(arguments)))
        else:
            atoms.append(atom)
    return distinct(atoms)


def seen_as(evaluator: Evaluator, atom: Atom, ancestor: int) -> tuple[Value, ...] | None:
    """An instance's type arguments as one of its ancestors takes them; None if it is no such thing."""
    own: tuple[Value, ...] = atom[2] or ()
    if atom[1] == ancestor:
        return own
    if atom[1] < 0 > ancestor and evaluator.symbols[atom[1]].name == evaluator.symbols[ancestor].name:
        return own  # one class, in the library stubs of two languages
    for base in evaluator.ancestry(atom[1]):
        if base[1] == ancestor:
            names = evaluator.symbols[atom[1]].type_parameters
            if len(names) == 1 and len(own) > 1:  # a tuple, as the sequence that it also is
                own = (narrow(distinct([part for component in own for part in component])),)
            arguments: tuple[Value, ...] = substitute((base,), dict(zip(names, own, strict=False)), atom)[0][
                2
            ]
            return arguments
    return None


def receiver_bindings(evaluator: Evaluator, symbol: Definition, receiver: Atom | None) -> Bindings:
    """The type parameters of a member's class, as that receiver fills them in."""
    if receiver is None or not INSTANCE <= receiver[0] <= RECEIVER_CLASS:
        return {}
    holder = evaluator.world.parent_of(symbol)
    if not holder.type_parameters:
        return {}
    owner = holder.id
    if holder.kind == Hidden.PART:
        ancestors = (atom[1] for atom in evaluator.ancestry(receiver[1]) if atom[1])
        owner = next((a for a in ancestors if evaluator.symbols[a].shares == holder.shares), owner)
    return dict(zip(holder.type_parameters, seen_as(evaluator, receiver, owner) or (), strict=False))


def unify(evaluator: Evaluator, declared: Value, actual: Value, bindings: Bindings) -> None:
    """Learn type parameters from an argument."""
    for formal in declared:
        tag = formal[0]
        if tag in (GENERIC, GENERIC_CLASS):
            found = actual if tag == GENERIC else instances_of(actual)
            earlier = bindings.get(formal[2][0])
            if not earlier or earlier == UNKNOWN_VALUE:
                bindings[formal[2][0]] = found
        elif tag == INSTANCE and formal[2]:
            _unify_arguments(evaluator, formal, actual, bindings)


def _unify_arguments(evaluator: Evaluator, formal: Atom, actual: Value, bindings: Bindings) -> None:
    columns: list[list[Atom]] = [[] for _ in formal[2]]
    takes_function = (
        evaluator.symbols[formal[1]].name == evaluator.world.unit_of(formal[1]).language.function_type
    )
    for atom in actual:
        arguments: tuple[Value, ...] | None = None
        if atom[0] in (INSTANCE, RECEIVER):
            arguments = seen_as(evaluator, atom, formal[1])
        elif takes_function and atom[0] == FUNCTION:
            arguments = (substitute(evaluator.result(atom[1]), {}, atom[2]),)
        elif takes_function and atom[0] == CLASS:
            arguments = (instances_of((atom,)),)
        elif atom[0] in (UNKNOWN, PENDING):
            arguments = (PENDING_VALUE if atom[0] == PENDING else UNKNOWN_VALUE,) * len(columns)
        for column, argument in zip(columns, arguments or (), strict=False):
            column += argument
    for inner, column in zip(formal[2], columns, strict=True):
        if column:
            unify(evaluator, inner, narrow(distinct(column)), bindings)
