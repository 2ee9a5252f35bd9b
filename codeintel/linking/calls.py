"""What a call runs, and what it gives back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from codeintel.linking import generics, members, overloads
from codeintel.linking.arguments import settle
from codeintel.linking.signatures import MODE, pair_up
from codeintel.linking.values import (
    CLASS,
    EXTERNAL,
    FOREIGN,
    FUNCTION,
    GENERIC_CLASS,
    INSTANCE,
    NODE,
    OPEN,
    PENDING,
    PENDING_VALUE,
    RECEIVER,
    RECEIVER_CLASS,
    TAG,
    UNKNOWN_VALUE,
    Atom,
    Value,
    distinct,
    instances_of,
    join,
    narrow,
)
from codeintel.model.facts import EXTENDED, Definition, Expression, Mode
from codeintel.model.facts import UNKNOWN as UNKNOWN_EXPRESSION
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.frame import Frame


def call_result(
    evaluator: Evaluator, frame: Frame, call: Expression, type_arguments: Sequence[int] = ()
) -> Value:
    _, callee, arguments, names = call
    callees = settle(evaluator, evaluator.value(frame, callee))
    language = frame.unit.language
    if language.overloads:
        callees = overloads.choose(evaluator, frame, callees, arguments, names)
    atoms: Value = ()
    for atom in callees:
        tag, node, detail = atom
        if tag == FUNCTION:
            atoms += _returned(evaluator, frame, atom, arguments, names, type_arguments)
        elif tag == CLASS:
            atoms += (_constructed(evaluator, frame, atom, arguments, names),)
        elif tag in (RECEIVER_CLASS, GENERIC_CLASS):
            atoms += instances_of((atom,))
        elif tag == EXTERNAL:
            # By convention only a class has a capital; a library's function may return anything.
            is_class = not language.typed and detail.rpartition(".")[2][:1].isupper()
            atoms += ((FOREIGN, 0, detail),) if is_class else UNKNOWN_VALUE
            if is_class and _has_our_object(evaluator, frame, arguments):
                atoms += UNKNOWN_VALUE  # a proxy, or a factory that hands it back
        elif tag in (INSTANCE, RECEIVER):
            found = members.bound(evaluator.lookup(node, language.call_member), atom)
            results = [_returned(evaluator, frame, f, arguments, names) for f in found if f[TAG] == FUNCTION]
            atoms += join(results) if results else UNKNOWN_VALUE
        else:
            atoms += PENDING_VALUE if tag == PENDING else UNKNOWN_VALUE
    if len(atoms) == 1:
        return atoms
    return narrow(distinct(atoms)) if callees else UNKNOWN_VALUE


def _has_our_object(evaluator: Evaluator, frame: Frame, arguments: Sequence[int]) -> bool:
    for argument in arguments:
        for tag, node, _ in evaluator.value(frame, argument):
            if node > 0 and tag in (INSTANCE, RECEIVER):
                return True
    return False


def takes_receiver_first(frame: Frame, function: Definition, receiver: Atom | None) -> bool:
    """Whether this is a call like `Base.method(self, ...)`."""
    return (
        receiver is not None
        and receiver[TAG] in (CLASS, RECEIVER_CLASS)
        and frame.unit.language.explicit_receiver
        and not function.flags & (Flag.STATIC | Flag.CLASS_BOUND)
    )


def constructors(evaluator: Evaluator, class_: int) -> Value:
    language = evaluator.world.unit_of(class_).language
    if language.inherits_constructors:
        found = evaluator.lookup(class_, language.constructor_member)
    else:
        found = members.declared_in(evaluator, class_, language.constructor_member)
    return tuple([atom for atom in found if atom[TAG] == FUNCTION])


def _returned(
    evaluator: Evaluator,
    frame: Frame,
    callee: Atom,
    arguments: Sequence[int],
    names: Sequence[str],
    type_arguments: Sequence[int] = (),
) -> Value:
    _, node, receiver = callee
    function = evaluator.symbols[node]
    result = evaluator.result(node)
    if len(arguments) > len(names) and takes_receiver_first(frame, function, receiver):
        receiver = next(
            (a for a in evaluator.value(frame, arguments[0]) if a[TAG] in (INSTANCE, RECEIVER)), receiver
        )
        arguments = arguments[1:]
    if generics.is_generic(result):
        bindings = _bindings(evaluator, frame, function, receiver, arguments, names)
        for name, given_type in zip(function.type_parameters, type_arguments, strict=False):
            bindings[name] = evaluator.value(frame, given_type)
        # A nested function's `self` is that of the method around it.
        is_nested = function.kind != Kind.METHOD and function.flags & Flag.LOCAL
        if receiver is not None or not is_nested or bindings:
            result = generics.substitute(result, bindings, receiver)
    for tag, owner, _ in result:
        if tag == OPEN and owner == node:
            break
    else:
        return result
    given = dict(pair_up(function.parameters, arguments, names))
    return _with_arguments(evaluator, frame, result, node, given)


def _with_arguments(
    evaluator: Evaluator, frame: Frame, result: Value, function: int, given: dict[int, int]
) -> Value:
    """What a function gives back that returns some of its own parameters."""
    return join(
        evaluator.value(frame, given.get(detail, UNKNOWN_EXPRESSION))
        if tag == OPEN and node == function
        else ((tag, node, detail),)
        for tag, node, detail in result
    )


def _bindings(
    evaluator: Evaluator,
    frame: Frame,
    function: Definition,
    receiver: Atom | None,
    arguments: Sequence[int],
    names: Sequence[str],
) -> generics.Bindings:
    bindings = generics.receiver_bindings(evaluator, function, receiver)
    for name in function.type_parameters:
        bindings[name] = ()
    if receiver is not None and function.type_parameters and frame.unit.language.extensions_overload:
        generics.unify(evaluator, evaluator.own_member(function.id, EXTENDED), (receiver,), bindings)
    for position, argument in pair_up(function.parameters, arguments, names) if arguments else ():
        if function.parameters[position][MODE] & Mode.INFERRED:
            continue
        declared = evaluator.parameter_types(function.id)
        if declared and generics.is_generic(declared[position]):
            actual = evaluator.value(frame, argument)
            if declared[position][0][TAG] == INSTANCE:
                actual = settle(evaluator, actual)
            generics.unify(evaluator, declared[position], actual, bindings)
    return bindings


def _constructed(
    evaluator: Evaluator, frame: Frame, class_: Atom, arguments: Sequence[int], names: Sequence[str]
) -> Atom:
    _, node, type_arguments = class_
    type_parameters = evaluator.symbols[node].type_parameters
    if type_arguments or not type_parameters or not arguments:
        return (INSTANCE, node, type_arguments)
    bindings: generics.Bindings = {}
    for atom in overloads.choose(evaluator, frame, constructors(evaluator, node), arguments, names)[:1]:
        bindings = _bindings(evaluator, frame, evaluator.symbols[atom[NODE]], None, arguments, names)
    inferred = tuple([bindings.get(name) or UNKNOWN_VALUE for name in type_parameters])
    return (INSTANCE, node, generics.shallow(inferred))


def callback_parameter(evaluator: Evaluator, frame: Frame, expression: Expression) -> Value:
    """The type of a lambda's parameter, from the function that the lambda is passed to."""
    _, callee, earlier, (position, count, *names) = expression
    expected = evaluator.value(frame, callee)
    if count:
        arguments = [*earlier, *[UNKNOWN_EXPRESSION] * (count - len(earlier))]
        expected = _expected_at(evaluator, frame, expected, arguments, names, len(earlier))
    if position is None:
        return narrow(expected) or UNKNOWN_VALUE
    found = [_parameter_of(evaluator, frame, atom, position) for atom in expected if atom[TAG] == INSTANCE]
    return narrow(join(found)) or UNKNOWN_VALUE


def _expected_at(
    evaluator: Evaluator, frame: Frame, callees: Value, arguments: list[int], names: Sequence[str], at: int
) -> Value:
    """The declared type of the parameter that takes one of a call's arguments."""
    functions: list[Atom] = []
    for atom in callees:
        tag, node, detail = atom
        if tag == CLASS:
            functions += members.bound(constructors(evaluator, node), (INSTANCE, node, detail))
        elif tag == FUNCTION:
            functions.append(atom)
    atoms: list[Atom] = []
    for tag, node, receiver in overloads.choose(evaluator, frame, tuple(functions), arguments, names):
        declared = evaluator.parameter_types(node) if tag == FUNCTION else ()
        if declared:
            function = evaluator.symbols[node]
            first = int(takes_receiver_first(frame, function, receiver))
            bindings = _bindings(evaluator, frame, function, receiver, arguments[first:], names)
            for position, argument in pair_up(function.parameters, range(first, len(arguments)), names):
                if argument == at:
                    atoms += generics.substitute(declared[position], bindings, receiver)
    return distinct(atoms)


def _parameter_of(evaluator: Evaluator, frame: Frame, callable_: Atom, position: int) -> Value:
    language = frame.unit.language
    _, class_, types = callable_
    if class_ < 0 and evaluator.symbols[class_].name == language.function_type:
        return types[position + 1] if position + 1 < len(types) else ()
    for tag, node, _ in evaluator.lookup(class_, language.call_member):
        declared = evaluator.parameter_types(node) if tag == FUNCTION else ()
        if 0 <= position < len(declared):
            bindings = generics.receiver_bindings(evaluator, evaluator.symbols[node], callable_)
            return generics.substitute(declared[position], bindings, callable_)
    return ()
