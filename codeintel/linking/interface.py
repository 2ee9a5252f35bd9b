"""Whether an edit left alone everything that other files can ask about."""

from codeintel.linking.world import Unit
from codeintel.model.facts import NESTED, OP, Definition, Op


def same_interface(old: Unit, new: Unit) -> bool:
    """True if the same definitions hold, return, inherit and bind the same expressions."""
    if _outline(old) != _outline(new):
        return False
    roots = zip(
        *([index for d in unit.definitions for index in _roots(d)] for unit in (old, new)), strict=True
    )
    waiting = list(roots)
    compared: set[tuple[int, int]] = set()
    while waiting:
        pair = waiting.pop()
        if pair in compared:
            continue
        compared.add(pair)
        one, other = old.expressions[pair[0]], new.expressions[pair[1]]
        nested = NESTED[one[OP]]
        if any(one[at] != other[at] for at in range(4) if at not in nested):
            return False
        # A guess about a receiver goes by all the members that the file takes from it.
        if one[OP] == Op.MEMBER and old.members_taken.get(one[1]) != new.members_taken.get(other[1]):
            return False
        for at in nested:
            ones, others = ([e[at]] if isinstance(e[at], int) else e[at] for e in (one, other))
            if len(ones) != len(others):
                return False
            waiting += zip(ones, others, strict=True)
    return True


def _outline(unit: Unit) -> object:
    """An id stands for a definition's name, kind, flags and parameters."""
    shapes = [(d.id, len(d.bases), list(d.members or ())) for d in unit.definitions]
    # Imports that bind no member, but that steer what every name in the file means.
    imports = [e for e in unit.expressions if e[OP] == Op.IMPORT and e[2]]
    return shapes, imports, unit.facts.provides, bool(unit.facts.problem)


def _roots(d: Definition) -> list[int]:
    return [d.value, d.wrapped, *d.bases, *(d.members or {}).values(), *(p[2] for p in d.parameters)]
