"""Which extension methods a file can call on a receiver."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from codeintel.languages import NAMES, load
from codeintel.languages.csharp import names, namespaces
from codeintel.linking import fitting, members
from codeintel.linking.language import Languages
from codeintel.linking.values import (
    CLASS,
    FOREIGN,
    INSTANCE,
    NAMESPACE,
    RECEIVER,
    UNKNOWN_VALUE,
    Atom,
    Value,
    join,
)
from codeintel.linking.world import library_unit
from codeintel.model.facts import EXTENDED

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Unit

VISIBLE = "extensions "  # a topic of `derive`, followed by a key


def is_extension(evaluator: Evaluator, atom: Atom) -> bool:
    return bool(atom[1] and evaluator.own_member(atom[1], EXTENDED))


def visible(evaluator: Evaluator, unit: Unit, key: str) -> Value:
    """Those of the repository in the namespaces that the file is in or uses, and then LINQ's."""
    holders = evaluator.provided(names.extension_key(key)) if unit.file >= 0 else ()
    if holders:
        opened = evaluator.derived(unit.module, names.OPENED)
        homes = {namespaces.namespace_of(unit, each) for each in unit.definitions if not each.parent}
        in_reach = {outer for home in homes for outer in names.outward(home)}
        in_reach |= {atom[2] for atom in opened if atom[0] == NAMESPACE}
        classes = {
            part[1] for atom in opened if atom[0] == CLASS for part in (atom, *evaluator.parts(atom[1]))
        }
        holders = tuple(
            atom
            for atom in holders
            if atom[1] in classes or evaluator.derived(atom[1], names.HOME)[0][2] in in_reach
        )
    holders += evaluator.library(unit.language, "Extensions_")
    found = join(evaluator.own_member(atom[1], key) for atom in holders if atom[1])
    return tuple([atom for atom in found if is_extension(evaluator, atom)])


def applicable(evaluator: Evaluator, unit: Unit, receiver: Atom, key: str) -> Value:
    is_ours = bool(evaluator.provided(names.extension_key(key)))
    if not is_ours and key not in _library_members(unit.language.name):
        return ()
    candidates = evaluator.derived(unit.module, VISIBLE + key)
    if candidates == UNKNOWN_VALUE:
        return candidates
    if receiver[0] not in (INSTANCE, RECEIVER, FOREIGN, CLASS):
        # Nothing is known of the receiver, so only a name that the platform does not use is a clue.
        is_telling = key not in _library_members(unit.language.name)
        guesses = members.bound(candidates, receiver) if is_telling else ()
        return (*guesses, *UNKNOWN_VALUE) if is_ours and candidates else ()
    if receiver[0] == CLASS:
        receiver = (INSTANCE, *receiver[1:])  # a static member of an `extension` block
    ranked = [
        (fit, atom)
        for atom in candidates
        if (atom[1] > 0 or receiver[0] != FOREIGN)
        and (
            fit := fitting.closeness(
                evaluator, unit.language, evaluator.own_member(atom[1], EXTENDED), (receiver,)
            )
        )
    ]
    closest = [
        atom
        for fit, atom in ranked
        if not any(
            better > fit
            and fitting.is_certain(fit)
            and rival[1] > 0
            and _are_twins(evaluator, rival[1], atom[1])
            for better, rival in ranked
        )
    ]
    return members.bound(tuple(closest), receiver)


def _are_twins(evaluator: Evaluator, one: int, other: int) -> bool:
    return evaluator.parameter_types(one) == evaluator.parameter_types(other)


@cache
def _library_members(language: str) -> frozenset[str]:
    return frozenset(
        key
        for each in library_unit(Languages(NAMES, load), language).definitions
        for key in each.members or ()
    )
