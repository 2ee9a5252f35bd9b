"""Choosing among namesakes by the number and types of a call's arguments.

A candidate is dropped only on evidence: an argument that cannot fit it, or a rival that is known
to be better. Where types are unknown several remain, so that none is wrongly taken for unused.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from codeintel.linking import hierarchy
from codeintel.linking.fitting import NEVER, TYPED, UNSURE, Candidate, Matcher, differ
from codeintel.linking.signatures import MODE, misfit
from codeintel.linking.values import (
    CLASS,
    DETAIL,
    FOREIGN,
    FOREIGN_MEMBER,
    FUNCTION,
    INSTANCE,
    NODE,
    TAG,
    UNKNOWN_ATOM,
    Atom,
    Value,
)
from codeintel.model.facts import EXTENDED, SPREAD, Mode, Parameter
from codeintel_graphstore.model import Flag, file_of

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.frame import Frame
    from codeintel.linking.language import Language


def is_a_choice(evaluator: Evaluator, language: Language, callees: Value) -> bool:
    """Whether what a call of these runs can depend on its arguments."""
    if len(callees) != 1:
        return bool(callees)
    return callees[0][TAG] == FUNCTION and _has_library_rivals(evaluator, language, callees[0])


def choose(
    evaluator: Evaluator, frame: Frame, callees: Value, arguments: Sequence[int], names: Sequence[str]
) -> Value:
    """Keep the functions that fit best. Several remain when the arguments do not decide."""
    symbols, language = evaluator.symbols, frame.unit.language
    if not is_a_choice(evaluator, language, callees):
        return callees
    functions = [atom for atom in callees if atom[TAG] == FUNCTION]
    if not functions:
        return callees
    if language.overloading.private_to_file:
        functions = [atom for atom in functions if _is_accessible(evaluator, frame, atom[NODE])] or functions
    if language.overloading.lists_all_bases:
        # Where a library's base and ours declare one method, ours is the one that leads somewhere.
        functions.sort(key=lambda atom: atom[NODE] < 0)
    # An extension that is called as a static method is given its receiver as an argument.
    static = (
        [atom for atom in functions if _is_static_call(evaluator, atom)] if language.explicit_receiver else []
    )
    fitting = [
        atom
        for atom in functions
        if _takes(symbols[atom[NODE]].parameters, len(arguments) - (atom in static), names)
        or (
            len(arguments) < len(symbols[atom[NODE]].parameters)
            and language.has_defaults_elsewhere(evaluator, symbols[atom[NODE]], len(arguments))
        )
    ]
    others = tuple([atom for atom in callees if atom[TAG] != FUNCTION])
    if len(fitting) == 1 and not (arguments and _has_library_rivals(evaluator, language, fitting[0])):
        return (fitting[0], *others)
    matcher = Matcher(evaluator, language)
    values = [evaluator.value(frame, argument) for argument in arguments] if fitting else []
    if values and not names and not language.extensions_overload:
        # The commonest case: some take exactly these types, which nothing can beat.
        exact = [atom for atom in fitting if _takes_exactly(evaluator, atom, values)]
        if exact:
            return (*_unhidden(evaluator, exact), *others)
    candidates = [
        (matcher.static_candidate if atom in static else matcher.candidate)(atom, values, names)
        for atom in fitting
    ]
    if language.overloading.infers_exactly:
        candidates = [matcher.with_inferred_types(each, values) for each in candidates]
    viable = [each for each in candidates if NEVER not in each.fits]
    if not viable:
        if any(atom[TAG] == CLASS for atom in others):
            return others
        if _has_library_rivals(evaluator, language, functions[0]):
            # The number of arguments is proof that it is the library's. Their types are less sure.
            foreign: Atom = (FOREIGN_MEMBER, 0, symbols[functions[0][NODE]].name)
            return (UNKNOWN_ATOM if fitting else foreign, *others)
        return (*_unhidden(evaluator, fitting or functions), *others)
    if language.extensions_overload:
        doubtful = _perhaps_inaccessible(evaluator, [each.function for each in viable])
        others = (*doubtful, *others)
        viable = _innermost(evaluator, [each for each in viable if each.function not in doubtful])
    if len(viable) > 1 and SPREAD not in names:
        best = [each for each in viable if not any(matcher.beats(rival, each) for rival in viable)]
        viable = best or viable
    return (*_unhidden(evaluator, [each.function for each in viable]), *others)


def _is_accessible(evaluator: Evaluator, frame: Frame, function: int) -> bool:
    return not evaluator.symbols[function].flags & Flag.PRIVATE or file_of(function) == frame.unit.file


def _is_static_call(evaluator: Evaluator, function: Atom) -> bool:
    _, node, receiver = function
    return receiver is not None and receiver[TAG] == CLASS and bool(evaluator.own_member(node, EXTENDED))


def _takes(parameters: Sequence[Parameter], count: int, names: Sequence[str]) -> bool:
    if not names:
        for _, mode, _ in parameters:
            if mode:
                break
        else:
            return len(parameters) == count
    return not misfit(parameters, count, names)


def _takes_exactly(evaluator: Evaluator, function: Atom, values: list[Value]) -> bool:
    return (
        list(evaluator.parameter_types(function[NODE])) == values
        and all(len(value) == 1 and value[0][TAG] in TYPED for value in values)
        and not evaluator.symbols[function[NODE]].parameters[-1][MODE] & Mode.REST
    )


def _perhaps_inaccessible(evaluator: Evaluator, functions: list[Atom]) -> list[Atom]:
    """Another object's members that are not public. Where a caller can't use one, an extension stands in."""
    closed = [
        (tag, node, receiver)
        for tag, node, receiver in (functions if len(functions) > 1 else ())
        if node > 0
        and receiver is not None
        and receiver[TAG] == INSTANCE
        and evaluator.symbols[node].flags & (Flag.EXPORTED | Flag.PROTECTED) != Flag.EXPORTED
        and not evaluator.own_member(node, EXTENDED)
    ]
    is_extended = closed and any(evaluator.own_member(node, EXTENDED) for _, node, _ in functions if node > 0)
    return closed if is_extended else []


def _innermost(evaluator: Evaluator, viable: list[Candidate]) -> list[Candidate]:
    """Of functions on several implicit receivers, an inner one that applies hides the outer ones,
    as a member hides the extensions."""
    kept: list[Candidate] = []
    for each in viable:
        _, node, receiver = each.function
        if not any(
            (inner[DETAIL] not in (None, receiver) or _extends(evaluator, each.function, inner))
            and (UNSURE not in fits or same_signature(evaluator, inner[NODE], node))
            for inner, _, fits, _ in kept
        ):
            kept.append(each)
    return kept


def _extends(evaluator: Evaluator, extension: Atom, member: Atom) -> bool:
    """A stub's signatures are too loose to prove that its member applies."""
    _, node, receiver = member
    if node < 0 or receiver is None or receiver[TAG] == CLASS or evaluator.own_member(node, EXTENDED):
        return False
    return bool(evaluator.own_member(extension[NODE], EXTENDED))


def _has_library_rivals(evaluator: Evaluator, language: Language, function: Atom) -> bool:
    """Whether the receiver may inherit other overloads from a library."""
    _, node, receiver = function
    if receiver is None or node < 0:
        return False
    tag, class_, _ = receiver
    if class_ <= 0:
        return bool(tag == FOREIGN)  # an extension, which the class's own members come before
    if hierarchy.is_open(evaluator, class_):
        return True
    return bool(root_member(evaluator, language, evaluator.symbols[node].name))


def root_member(evaluator: Evaluator, language: Language, name: str) -> Value:
    """A member that every object has."""
    root_type = language.overloading.root_type
    roots = evaluator.library(language, root_type) if root_type else ()
    return evaluator.own_member(roots[0][NODE], name) if roots and roots[0][NODE] else ()


def _unhidden(evaluator: Evaluator, functions: list[Atom]) -> list[Atom]:
    """Drop those that an earlier one overrides."""
    kept = functions[:1]
    for atom in functions[1:]:
        _, node, receiver = atom
        holder = evaluator.world.parent_of(evaluator.symbols[node])
        if receiver is None or not any(
            its_receiver == receiver
            and (evaluator.symbols[earlier].parent or node < 0)  # top-level extensions are equals
            and evaluator.world.parent_of(evaluator.symbols[earlier]) is not holder
            and same_signature(evaluator, earlier, node)
            for _, earlier, its_receiver in kept
        ):
            kept.append(atom)
    return kept


def same_signature(evaluator: Evaluator, method: int, base: int) -> bool:
    """Whether `method` takes the parameters that it would need to override `base`."""
    own_parameters, base_parameters = evaluator.symbols[method].parameters, evaluator.symbols[base].parameters
    if len(own_parameters) != len(base_parameters):
        return False
    if not own_parameters:
        return True
    language, base_language = evaluator.world.unit_of(method).language, evaluator.world.unit_of(base).language
    for own, theirs in zip(evaluator.parameter_types(method), evaluator.parameter_types(base), strict=False):
        if differ(evaluator, own, theirs, language is base_language):
            return False
    return True
