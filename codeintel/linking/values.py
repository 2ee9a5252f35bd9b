"""What an expression can evaluate to.

A value is a tuple of alternatives, called atoms. An atom is (tag, node id, detail): plain data,
so that values can be compared between two versions of the repository, and stored.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Final

Atom = tuple[int, int, Any]
Value = tuple[Atom, ...]

# The parts of an atom, for where one is read without unpacking it.
TAG: Final = 0
NODE: Final = 1
DETAIL: Final = 2

UNKNOWN: Final = 0
PENDING: Final = 1  # depends on what other files pass or mix in, which the second pass knows
OPEN: Final = 2  # whatever callers pass to that function; detail: the parameter's position
MODULE: Final = 3
NAMESPACE: Final = 4  # spans files; detail: the language's key for it
FUNCTION: Final = 5  # detail: the receiver it was taken from, or None
VARIABLE: Final = 6  # named but not yet read; also a property. Detail: as for FUNCTION
SUPER: Final = 7
# The rest come in pairs: a value of some type, then (tag | 1) that type itself.
INSTANCE: Final = 8  # detail: one value for each type argument
CLASS: Final = 9
RECEIVER: Final = 10  # `self`: replaced by the real receiver when a method's result is used
RECEIVER_CLASS: Final = 11
GENERIC: Final = 12  # detail: (name, bound)
GENERIC_CLASS: Final = 13
FOREIGN: Final = 14  # from outside the repository; detail: dotted name
EXTERNAL: Final = 15
FOREIGN_MEMBER: Final = 16  # not ours itself, but may hold or return something that is

UNKNOWN_ATOM: Final[Atom] = (UNKNOWN, 0, None)
PENDING_ATOM: Final[Atom] = (PENDING, 0, None)
UNKNOWN_VALUE: Final[Value] = (UNKNOWN_ATOM,)
PENDING_VALUE: Final[Value] = (PENDING_ATOM,)

# A value with more alternatives than this is as good as unknown.
MAX_WIDTH: Final = 24
# A name with more meanings counts as unknown, since every use of it would need an edge to each.
MAX_MEANINGS: Final = 512


def distinct(atoms: Sequence[Atom]) -> Value:
    count = len(atoms)
    if count < 2 or (count == 2 and atoms[0] != atoms[1]):
        return tuple(atoms)
    return tuple(dict.fromkeys(atoms))


def join(values: Iterable[Value]) -> Value:
    atoms: list[Atom] = []
    for value in values:
        atoms += value
    return distinct(atoms)


def our_nodes(value: Value) -> list[int]:
    """Those of its nodes that the repository defines. A library's are negative."""
    return [node for _, node, _ in value if node > 0]


def narrow(value: Value) -> Value:
    if len(value) <= MAX_WIDTH:
        return value
    return PENDING_VALUE if PENDING_ATOM in value else UNKNOWN_VALUE


def instances_of(types: Value, arguments: tuple[Value, ...] = ()) -> Value:
    atoms: list[Atom] = []
    for tag, node, detail in types:
        if tag == CLASS:
            atoms.append((INSTANCE, node, arguments or detail))
        elif INSTANCE < tag < FOREIGN_MEMBER and tag & 1:
            atoms.append((tag ^ 1, node, detail))
        elif tag == FOREIGN_MEMBER:
            atoms.append((FOREIGN, 0, detail))
        else:
            atoms.append(PENDING_ATOM if tag == PENDING else UNKNOWN_ATOM)
    return distinct(atoms) or UNKNOWN_VALUE


def types_of(value: Value) -> Value:
    return distinct(
        [
            (tag | 1, node, detail)
            if INSTANCE <= tag < FOREIGN_MEMBER and not tag & 1
            else (PENDING_ATOM if tag == PENDING else UNKNOWN_ATOM)
            for tag, node, detail in value
        ]
    )


def freeze(stored: Any) -> Any:
    """Restore the tuples of a value that came back from storage as lists."""
    return tuple([freeze(item) for item in stored]) if type(stored) is list else stored
