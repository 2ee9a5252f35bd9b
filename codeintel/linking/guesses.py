"""Members of unknown receivers, where the repository leaves only one class family that fits."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from codeintel.facts import NOTHING, Op
from codeintel.linking import hierarchy
from codeintel.linking.values import FUNCTION, INSTANCE, VARIABLE, Atom, Value

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Unit

# A name that more classes than this define is a convention, not a clue.
MAX_DEFINERS = 40

_members_taken: WeakKeyDictionary[Unit, dict[int, list[str]]] = WeakKeyDictionary()


def member_key(language: str, name: str, is_test: bool) -> str:
    """The key under which an extractor provides each member of a class, to take part in guesses."""
    return f"{language}{'?' if is_test else '.'}{name}"


def definers(evaluator: Evaluator, unit: Unit, name: str) -> list[tuple[Atom, int]]:
    """The members of that name that `unit` could mean, each with its class."""
    found = evaluator.provided(member_key(unit.language.name, name, False))
    if unit.is_test:
        found += evaluator.provided(member_key(unit.language.name, name, True))
    return [(atom, evaluator.world.parent_of(evaluator.symbols[atom[1]]).id) for atom in found]


def guess_member(evaluator: Evaluator, unit: Unit, receiver: int, name: str) -> Value:
    candidates = definers(evaluator, unit, name)
    if not candidates or len(candidates) > MAX_DEFINERS:
        return ()
    common = unit.language.common_members or frozenset()
    others = [other for other in _taken_from(unit, receiver) if other != name]
    if name in common and all(other in common for other in others):
        return ()
    if len(candidates) > 1 or name in common:
        clues = [other for other in others if definers(evaluator, unit, other)]
        if name in common and all(clue in common for clue in clues):
            return ()
        fitting = [c for c in candidates if all(evaluator.lookup(c[1], clue) for clue in clues)]
        candidates = fitting or ([] if name in common else candidates)
    holders = {holder for _, holder in candidates}
    roots = [
        (atom, holder)
        for atom, holder in candidates
        if not any(a[1] in holders for a in evaluator.ancestry(holder)[1:])
    ]
    if len({holder for _, holder in roots}) != 1 or not all(
        hierarchy.is_subclass(evaluator, holder, roots[0][1]) for holder in holders
    ):
        return ()
    return tuple(
        (atom[0], atom[1], (INSTANCE, holder, ())) if FUNCTION <= atom[0] <= VARIABLE else atom
        for atom, holder in roots
    )


def _taken_from(unit: Unit, receiver: int) -> list[str]:
    """All the members that the file takes from one expression."""
    taken = _members_taken.get(unit)
    if taken is None:
        taken = _members_taken[unit] = defaultdict(list)
        for expression in unit.expressions:
            if expression[0] == Op.MEMBER and expression[1] > NOTHING and expression[2][:2] != "__":
                taken[expression[1]].append(expression[2])
    return taken.get(receiver, [])
