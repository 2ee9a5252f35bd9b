"""Choosing among namesakes by the number and types of a call's arguments.

A candidate is dropped only on evidence: an argument that cannot fit it, or a rival that is known
to be better. Where types are unknown several remain, so that none is wrongly taken for unused.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from codeintel.facts import EXTENDED, SPREAD, Mode, Parameter
from codeintel.linking import generics, hierarchy
from codeintel.linking.signatures import misfit, pair_up
from codeintel.linking.values import (
    CLASS,
    FOREIGN,
    FOREIGN_MEMBER,
    FUNCTION,
    GENERIC,
    INSTANCE,
    RECEIVER,
    UNKNOWN_ATOM,
    UNKNOWN_VALUE,
    Atom,
    Value,
)
from graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.languages.language import Language
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.frame import Frame

# How well an argument suits a parameter. Above _UNSURE it certainly does; an ancestor or a
# conversion scores less the further away it is.
_SAME, _CONVERTED, _ANYTHING, _UNSURE, _NEVER = 200, 100, 20, 10, 0
_VARIADIC = 1000
_TYPED = (INSTANCE, CLASS, RECEIVER, FOREIGN)


class _Candidate(NamedTuple):
    function: Atom
    declared: list[Value]  # for each argument, the type of its parameter
    fits: list[int]
    slack: int  # how many defaults it needs, or _VARIADIC; other things being equal, less wins


def is_a_choice(evaluator: Evaluator, language: Language, callees: Value) -> bool:
    """Whether what a call of these runs can depend on its arguments."""
    if len(callees) != 1:
        return bool(callees)
    return callees[0][0] == FUNCTION and _has_unseen_rivals(evaluator, language, callees[0])


def choose(
    evaluator: Evaluator, frame: Frame, callees: Value, arguments: Sequence[int], names: Sequence[str]
) -> Value:
    """Keep the functions that fit best. Several remain when the arguments do not decide."""
    symbols, language = evaluator.symbols, frame.unit.language
    if not is_a_choice(evaluator, language, callees):
        return callees
    functions = [atom for atom in callees if atom[0] == FUNCTION]
    if not functions:
        return callees
    # An extension that is called as a static method is given its receiver as an argument.
    static = (
        [atom for atom in functions if _is_static_call(evaluator, atom)] if language.explicit_receiver else []
    )
    fitting = [
        atom
        for atom in functions
        if _takes(symbols[atom[1]].parameters, len(arguments) - (atom in static), names)
        or (
            len(arguments) < len(symbols[atom[1]].parameters)
            and language.has_defaults_elsewhere(evaluator, symbols[atom[1]], len(arguments))
        )
    ]
    others = tuple([atom for atom in callees if atom[0] != FUNCTION])
    if len(fitting) == 1 and not (arguments and _has_unseen_rivals(evaluator, language, fitting[0])):
        return (fitting[0], *others)
    matcher = _Matcher(evaluator, language)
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
    viable = [each for each in candidates if _NEVER not in each.fits]
    if not viable:
        if any(atom[0] == CLASS for atom in others):
            return others
        if _has_unseen_rivals(evaluator, language, functions[0]):
            # The number of arguments is proof that it is the library's. Their types are less sure.
            return (UNKNOWN_ATOM if fitting else (FOREIGN_MEMBER, 0, symbols[functions[0][1]].name), *others)
        return (*_unhidden(evaluator, fitting or functions), *others)
    if language.extensions_overload:
        viable = _innermost(evaluator, viable)
    if len(viable) > 1 and SPREAD not in names:
        best = [each for each in viable if not any(matcher.beats(rival, each) for rival in viable)]
        viable = best or viable
    return (*_unhidden(evaluator, [each.function for each in viable]), *others)


def _is_static_call(evaluator: Evaluator, function: Atom) -> bool:
    is_on_class = function[2] is not None and function[2][0] == CLASS
    return is_on_class and bool(evaluator.own_member(function[1], EXTENDED))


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
        list(evaluator.parameter_types(function[1])) == values
        and all(len(value) == 1 and value[0][0] in _TYPED for value in values)
        and not evaluator.symbols[function[1]].parameters[-1][1] & Mode.REST
    )


def _innermost(evaluator: Evaluator, viable: list[_Candidate]) -> list[_Candidate]:
    """Of functions on several implicit receivers, an inner one that applies hides the outer ones,
    as a member hides the extensions."""
    kept: list[_Candidate] = []
    for each in viable:
        if not any(
            (
                inner.function[2] not in (None, each.function[2])
                or _extends(evaluator, each.function, inner.function)
            )
            and (_UNSURE not in inner.fits or same_signature(evaluator, inner.function[1], each.function[1]))
            for inner in kept
        ):
            kept.append(each)
    return kept


def _extends(evaluator: Evaluator, extension: Atom, member: Atom) -> bool:
    """A stub's signatures are too loose to prove that its member applies."""
    if (
        member[1] < 0
        or member[2] is None
        or member[2][0] == CLASS
        or evaluator.own_member(member[1], EXTENDED)
    ):
        return False
    return bool(evaluator.own_member(extension[1], EXTENDED))


def _has_unseen_rivals(evaluator: Evaluator, language: Language, function: Atom) -> bool:
    """Whether the receiver may inherit other overloads from a library."""
    receiver: Atom | None = function[2]
    if receiver is None or function[1] < 0:
        return False
    if receiver[1] <= 0:
        return receiver[0] == FOREIGN  # an extension, which the class's own members come before
    if hierarchy.is_open(evaluator, receiver[1]):
        return True
    return bool(root_member(evaluator, language, evaluator.symbols[function[1]].name))


def root_member(evaluator: Evaluator, language: Language, name: str) -> Value:
    """A member that every object has."""
    roots = (
        evaluator.library(language, language.overloading.root_type) if language.overloading.root_type else ()
    )
    return evaluator.own_member(roots[0][1], name) if roots and roots[0][1] else ()


def _unhidden(evaluator: Evaluator, functions: list[Atom]) -> list[Atom]:
    """Drop those that an earlier one overrides."""
    kept = functions[:1]
    for atom in functions[1:]:
        holder = evaluator.world.parent_of(evaluator.symbols[atom[1]])
        if not any(
            earlier[2] is not None
            and earlier[2] == atom[2]
            and (evaluator.symbols[earlier[1]].parent or atom[1] < 0)  # top-level extensions are equals
            and evaluator.world.parent_of(evaluator.symbols[earlier[1]]) is not holder
            and same_signature(evaluator, earlier[1], atom[1])
            for earlier in kept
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
        if _differ(evaluator, own, theirs, language is base_language):
            return False
    return True


def _differ(evaluator: Evaluator, one: Value, other: Value, in_one_language: bool) -> bool:
    if not (one and other and one[0][0] in (INSTANCE, FOREIGN) and other[0][0] in (INSTANCE, FOREIGN)):
        return False
    if _type(evaluator, one[0]) != _type(evaluator, other[0]):
        # Two languages may spell one type differently.
        return in_one_language or one[0][1] > 0 or other[0][1] > 0
    if not in_one_language or FOREIGN in (one[0][0], other[0][0]):
        return False
    return any(_differ(evaluator, *pair, True) for pair in zip(one[0][2], other[0][2], strict=False))


def _type(evaluator: Evaluator, atom: Atom) -> int | str:
    """Library classes go by name, so that they match between languages and with undescribed ones."""
    if atom[1] > 0:
        return atom[1]
    return evaluator.symbols[atom[1]].name if atom[1] else str(atom[2]).rpartition(".")[2]


def closeness(evaluator: Evaluator, language: Language, declared: Value, actual: Value) -> int:
    """How well a value suits a declared type: more is better, and 0 is not at all."""
    return _Matcher(evaluator, language).fit(actual, declared)


def is_certain(fit: int) -> bool:
    """Whether a `closeness` rests on known types."""
    return fit > _UNSURE


def accepts(evaluator: Evaluator, language: Language, declared: Value, actual: Value) -> bool:
    """Whether the value may be of the declared type, as an extension's receiver must."""
    return closeness(evaluator, language, declared, actual) != _NEVER


class _Matcher:
    def __init__(self, evaluator: Evaluator, language: Language) -> None:
        self.evaluator = evaluator
        self.language = language

    def candidate(self, function: Atom, values: list[Value], names: Sequence[str]) -> _Candidate:
        parameters = self.evaluator.symbols[function[1]].parameters
        types = self.evaluator.parameter_types(function[1]) if values else ()
        declared, fits = [UNKNOWN_VALUE] * len(values), [_UNSURE] * len(values)
        if len(types) == len(values) and not names and not any(mode for _, mode, _ in parameters):
            return _Candidate(function, list(types), list(map(self.fit, values, types)), 0)
        is_variadic = any(mode & Mode.REST for _, mode, _ in parameters)
        for position, at in pair_up(parameters, range(len(values)), names) if types else ():
            declared[at] = types[position]
            fits[at] = self.fit(values[at], types[position])
            if parameters[position][1] & Mode.REST and position == at == len(values) - 1:
                # An array may stand for all of the remaining arguments.
                for array in values[at]:
                    if array[0] == INSTANCE and array[2] and (fit := self.fit(array[2][0], types[position])):
                        if _type(self.evaluator, array) in self.language.overloading.final_types:
                            declared[at], is_variadic = values[at], False
                        fits[at] = max(fits[at], fit)
        slack = _VARIADIC if is_variadic else len(parameters) - len(values)
        return _Candidate(function, declared, fits, slack)

    def static_candidate(self, function: Atom, values: list[Value], names: Sequence[str]) -> _Candidate:
        rest, extended = (
            self.candidate(function, values[1:], names),
            self.evaluator.own_member(function[1], EXTENDED),
        )
        fits = [self.fit(value, extended) for value in values[:1]] or [_NEVER]
        return rest._replace(declared=[extended, *rest.declared], fits=fits + rest.fits)

    def with_inferred_types(self, candidate: _Candidate, values: list[Value]) -> _Candidate:
        """Take each type parameter for the widest of its arguments. A tie goes to a plain rival."""
        fits = list(candidate.fits)
        for name in self.evaluator.symbols[candidate.function[1]].type_parameters:
            places = [
                at
                for at, d in enumerate(candidate.declared)
                if d and d[0][0] == GENERIC and d[0][2][0] == name
            ]
            options = [
                [self.fit(values[at], values[wide]) for at in places] for wide in places if values[wide]
            ]
            for at, fit in zip(places, max(options, key=min, default=()), strict=False):
                if is_certain(fits[at]):
                    fits[at] = fit - 1 if is_certain(fit) else fit
            inferred = next((values[at] for at in places if values[at] and is_certain(fits[at])), ())
            for at in places:
                if inferred and not values[at]:
                    fits[at] = self._null_suits(inferred, _ANYTHING - 1, _CONVERTED)
        for at, declared in enumerate(candidate.declared):
            if not values[at] and declared and declared[0][0] == INSTANCE:
                fits[at] = self._null_suits(declared, _ANYTHING, _UNSURE)
        return candidate._replace(fits=fits)

    def _null_suits(self, declared: Value, as_root: int, otherwise: int) -> int:
        if _type(self.evaluator, declared[0]) == self.language.overloading.root_type:
            return as_root
        return self.fit((), declared) and otherwise

    def beats(self, one: _Candidate, other: _Candidate) -> bool:
        """Whether `one` applies whenever `other` does, and is then preferred."""
        is_better = one.slack < other.slack
        for mine, theirs, fit, their_fit in zip(
            one.declared, other.declared, one.fits, other.fits, strict=True
        ):
            if mine == theirs:
                continue
            if fit == _UNSURE or (fit == _ANYTHING and their_fit == _UNSURE):
                return False
            # Fixed arity is tried first, however distant its types.
            if one.slack < other.slack == _VARIADIC:
                continue
            if fit < their_fit or (other.slack < one.slack == _VARIADIC and their_fit > _UNSURE):
                return False
            is_better = is_better or fit > their_fit
        return is_better

    def fit(self, actual: Value, declared: Value) -> int:
        if len(actual) == len(declared) == 1:
            fit = self._suits(actual[0], declared[0])
            if not fit and self.language.converts(self.evaluator, actual[0], declared[0]):
                return _CONVERTED // 2
            return fit
        if not actual:
            is_refused = (
                declared and _type(self.evaluator, declared[0]) in self.language.overloading.non_null_types
            )
            return _NEVER if is_refused else _UNSURE
        fits = [max((self._suits(a, d) for d in declared), default=_UNSURE) for a in actual]
        # An argument with alternatives is ruled out only if they all are.
        return max(min(fits), _UNSURE) if any(fits) else _NEVER

    def _suits(self, actual: Atom, declared: Atom) -> int:
        fit = self._suits_as_it_is(actual, declared)
        return (
            _UNSURE if fit == _NEVER and self.language.may_convert(self.evaluator, actual, declared) else fit
        )

    def _suits_as_it_is(self, actual: Atom, declared: Atom) -> int:
        evaluator, language = self.evaluator, self.language
        if declared[0] == GENERIC:
            bound = declared[2][1]
            fit = min([self._suits(actual, each) for each in bound], default=_ANYTHING)
            if actual[0] not in _TYPED and actual[0] != GENERIC:
                return _UNSURE
            return _SAME if actual == declared else fit - (fit > _ANYTHING)
        if declared[0] not in _TYPED:
            return _UNSURE
        wanted_name = evaluator.symbols[declared[1]].name if declared[1] else _type(evaluator, declared)
        is_root = (
            declared[1] != 0
            and wanted_name == evaluator.world.unit_of(declared[1]).language.overloading.root_type
        )
        if actual[0] == GENERIC:
            fit = max([self._suits(bound, declared) for bound in actual[2][1]], default=_UNSURE)
            return max(fit, _ANYTHING) if is_root else fit
        if actual[0] not in _TYPED:
            return _UNSURE
        own, wanted = _type(evaluator, actual), _type(evaluator, declared)
        if own == wanted:
            return self._with_elements(_SAME, actual, declared)
        if is_root:
            return _ANYTHING
        if own == language.function_type:
            return self._function_suits(actual, declared)
        name = evaluator.symbols[actual[1]].name if actual[1] else str(own)
        converted = language.overloading.conversions.get(name, ())
        if wanted_name in converted:
            return _CONVERTED - converted.index(str(wanted_name))
        if actual[0] == FOREIGN:
            return _NEVER if declared[1] > 0 or wanted in language.overloading.final_types else _UNSURE
        is_open = False
        for distance, ancestor in enumerate(evaluator.ancestry(actual[1])):
            if _type(evaluator, ancestor) == wanted:
                fit = _SAME - 2 * min(distance, 40)
                if language.overloading.infers_exactly and actual[0] == ancestor[0] == INSTANCE:
                    arguments = generics.seen_as(evaluator, actual, ancestor[1])
                    return self._with_elements(fit, (INSTANCE, ancestor[1], arguments), declared)
                return fit
            is_open = is_open or ancestor[1] <= 0
        # A class that is passed as a value may stand for its companion.
        if wanted == language.function_type or actual[0] == CLASS:
            return _UNSURE
        if not is_open or declared[1] > 0 or wanted in language.overloading.final_types:
            return _NEVER
        # A stub describes how its own classes are related, but not all that they implement.
        return (
            _NEVER
            if actual[1] < 0 and (declared[1] < 0 or own in language.overloading.final_types)
            else _UNSURE
        )

    def _with_elements(self, fit: int, actual: Atom, declared: Atom) -> int:
        """Tell containers of one kind apart, such as arrays of different things."""
        if actual[0] != INSTANCE or declared[0] != INSTANCE or not actual[2] or not declared[2]:
            return fit
        name = _type(self.evaluator, actual)
        if name == self.language.function_type:
            return fit
        elements = actual[2][0], declared[2][0]
        if (
            self.language.overloading.infers_exactly
            and _differ(self.evaluator, *elements, True)
            and all(
                _type(self.evaluator, each[0]) in self.language.overloading.final_types for each in elements
            )
        ):
            return _NEVER  # conversions do not reach inside a container
        inner = self.fit(*elements)
        if name in self.language.overloading.final_types and (
            inner == _NEVER or _ANYTHING < inner <= _CONVERTED
        ):
            return _NEVER
        if inner == _NEVER and self.language.overloading.infers_exactly:
            # What takes a base class may pass for what takes its subclass.
            return min(self.fit(declared[2][0], actual[2][0]), _UNSURE)
        return fit - (inner < _SAME)

    def _function_suits(self, function: Atom, declared: Atom) -> int:
        """A lambda is an instance of `function_type`, and suits the interfaces that it could implement."""
        if declared[0] == FOREIGN:
            return _UNSURE
        if not self.evaluator.symbols[declared[1]].flags & Flag.INTERFACE:
            return _NEVER
        return _UNSURE if self.evaluator.lookup(declared[1], self.language.call_member) else _NEVER
