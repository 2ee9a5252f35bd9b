"""Members of unknown receivers, where the repository leaves only one class family that fits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.facts import Definition
from codeintel.linking.questions import GUESS, NAMESAKES, PROVIDED
from codeintel.linking.values import FUNCTION, INSTANCE, VARIABLE, Value

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Unit

# A name that more classes than this define is a convention, not a clue.
MAX_NAMESAKES = 80
# How many of the other members that are taken from a receiver are checked.
MAX_CLUES = 4
_TESTS = "tests"


def member_key(language: str, name: str) -> str:
    """The key under which an extractor provides each member of a class, to take part in guesses."""
    return f"{language}.{name}"


def store_key(language: str, name: str) -> str:
    """The key under which a file provides itself if it assigns to that member of some other object."""
    return f"{language}={name}"


def is_replaced(evaluator: Evaluator, unit: Unit, symbol: Definition) -> bool:
    """Whether code elsewhere may give an undeclared member a value of its own."""
    if evaluator.provided(store_key(unit.language.name, symbol.name)):
        return True
    holder = unit.definitions[symbol.parent]
    if not symbol.parent or holder.members is None:
        return False
    found = definers(evaluator, unit, symbol.name)
    if len(found) < 2:
        return False
    listed = evaluator.ask((NAMESAKES, found[0][1], _TESTS))
    return not listed or any(holder.id in ancestors[1:] for _, _, ancestors in listed)


def definers(evaluator: Evaluator, unit: Unit, name: str) -> Value:
    return evaluator.ask((PROVIDED, 0, f"{unit.language.name}.{name}"))


def is_defined(evaluator: Evaluator, unit: Unit, name: str) -> bool:
    """False only if no class has such a member."""
    is_listed = unit.language.common_members is not None and not name.startswith(
        unit.language.unlisted_prefixes
    )
    return not is_listed or bool(definers(evaluator, unit, name))


def namesakes(evaluator: Evaluator, unit: Unit, name: str, with_tests: bool) -> Value:
    """The members of that name, each with the ids of its class and that class's ancestors.

    Questions about a name are put to its first definer's file, so that all files share the work.
    """
    found = definers(evaluator, unit, name)
    return evaluator.ask((NAMESAKES, found[0][1], _TESTS if with_tests else "")) if found else ()


def list_namesakes(evaluator: Evaluator, member: Definition, audience: str) -> Value:
    world = evaluator.world
    found = definers(evaluator, world.unit_of(member.id), member.name)
    kept = [(tag, node) for tag, node, _ in found if audience or not world.is_test(node)]
    if len(kept) > MAX_NAMESAKES:
        return ()
    holders = [world.parent_of(evaluator.symbols[node]).id for _, node in kept]
    return tuple(
        (tag, node, tuple([atom[1] for atom in evaluator.ancestry(holder) if atom[1] > 0]))
        for (tag, node), holder in zip(kept, holders, strict=True)
    )


def guess_member(evaluator: Evaluator, unit: Unit, receiver: int, name: str) -> Value:
    candidates = definers(evaluator, unit, name)
    if not candidates:
        return ()
    common = unit.language.common_members or frozenset()
    whose, audience = candidates[0][1], _TESTS if unit.is_test else ""
    found = () if name in common else evaluator.ask((GUESS, whose, audience))
    if found:
        return found
    others = [
        other for other in unit.members_taken.get(receiver, ()) if other != name and other not in common
    ]
    clues = [other for other in others[: 3 * MAX_CLUES] if definers(evaluator, unit, other)][:MAX_CLUES]
    return evaluator.ask((GUESS, whose, " ".join([audience, *sorted(clues)]))) if clues else ()


def family_with(evaluator: Evaluator, member: Definition, question: str) -> Value:
    """The namesake that all others override, among the classes that also have the clues."""
    audience, *clues = question.split(" ")
    unit = evaluator.world.unit_of(member.id)
    candidates = list(evaluator.ask((NAMESAKES, member.id, audience)))
    for clue in clues if candidates else ():
        if holders := {atom[2][0] for atom in namesakes(evaluator, unit, clue, bool(audience))}:
            candidates = [atom for atom in candidates if not holders.isdisjoint(atom[2])]
    if not candidates:
        return ()
    # If they share a root at all, it is the furthest of any one's ancestors.
    holders = {atom[2][0] for atom in candidates}
    root = [ancestor for ancestor in candidates[0][2] if ancestor in holders][-1]
    if not all(root in atom[2] for atom in candidates):
        return ()
    return tuple(
        (tag, node, (INSTANCE, root, ()) if FUNCTION <= tag <= VARIABLE else ())
        for tag, node, ancestors in candidates
        if ancestors[0] == root
    )


def in_subclasses(evaluator: Evaluator, unit: Unit, class_: int, name: str) -> Value:
    """What the subclasses of a class declare under a name that it lacks."""
    return tuple(
        (tag, node, None if FUNCTION <= tag <= VARIABLE else ())
        for tag, node, ancestors in namesakes(evaluator, unit, name, unit.is_test)
        if class_ in ancestors
    )
