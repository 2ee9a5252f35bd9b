"""Ruby's lookup of constants: the enclosing scopes, then the ancestors, then the top level."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.languages.lexical import enclosing_classes
from codeintel.languages.ruby.names import CONSTANT, LAST_NAME, squeezed
from codeintel.linking.values import CLASS, EXTERNAL, NODE, TAG, UNKNOWN_VALUE, Atom, Value
from codeintel_graphstore.model import file_of

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Unit
    from codeintel.model.facts import Definition


def find_constant(evaluator: Evaluator, unit: Unit, scope: Definition, path: str, *, inherits: bool) -> Value:
    names = path.removeprefix("::").split("::")
    dotted = ".".join(names)
    if not evaluator.provided(LAST_NAME + names[-1]):
        return ((EXTERNAL, 0, dotted),)
    around = [] if path.startswith("::") else list(enclosing_classes(unit, scope))
    for class_ in around:
        if found := named(evaluator, unit, f"{class_.qualname}.{dotted}"):
            return found
    if inherits and around and (found := _inherited(evaluator, unit, around[0].id, dotted)):
        return found
    if found := named(evaluator, unit, dotted):
        return found
    if len(names) == 1:
        # It may come from a class that this one is mixed into.
        return ((EXTERNAL, 0, dotted),) if path.startswith("::") else UNKNOWN_VALUE
    for tag, holder, _ in find_constant(evaluator, unit, scope, path.rpartition("::")[0], inherits=inherits):
        if tag == CLASS and inherits and (found := _inherited(evaluator, unit, holder, names[-1])):
            return found
    return UNKNOWN_VALUE if evaluator.provided(LAST_NAME + names[-2]) else ((EXTERNAL, 0, dotted),)


def _inherited(evaluator: Evaluator, unit: Unit, class_: int, dotted: str) -> Value:
    for _, ancestor, _ in evaluator.ancestry(class_):
        if ancestor > 0 and (
            found := named(evaluator, unit, f"{evaluator.symbols[ancestor].qualname}.{dotted}")
        ):
            return found
    return ()


def named(evaluator: Evaluator, unit: Unit, full_name: str) -> Value:
    """The constant of that full name. One of its definitions stands for a class that is reopened."""
    found = evaluator.provided(CONSTANT + full_name)
    if not unit.is_test:
        found = tuple([atom for atom in found if not evaluator.world.is_test(atom[NODE])])
    if len(found) <= 1:
        return found
    if any(atom[TAG] != CLASS for atom in found):
        return tuple([atom for atom in found if file_of(atom[NODE]) == unit.file]) or found
    name = squeezed(full_name.rpartition(".")[2])

    def rank(atom: Atom) -> tuple[bool, ...]:
        home = evaluator.world.unit_of(atom[NODE])
        is_named_after = squeezed(home.path.rpartition("/")[2]) == f"{name}.rb"
        return not home.is_test, home.is_test and home.file == unit.file, is_named_after

    return (max(found, key=rank),)


def other_openings(evaluator: Evaluator, unit: Unit, class_: Definition) -> Value:
    """Whoever uses a class uses all of its definitions, by way of the one that stands for them."""
    main = named(evaluator, unit, class_.qualname)
    if main[0][NODE] != class_.id:
        return main
    return evaluator.parts(class_.id)
