"""The steps in following an object: what holds it, and where it gets out of sight."""

from typing import Final, NamedTuple


class Held:
    """What a value is to the object that is being followed."""

    ITSELF: Final = 0  # the object or its class
    RESULT: Final = 1  # a function that returns it
    INSIDE: Final = 2  # a container with it inside at any depth, or perhaps the object
    OWNER: Final = 3  # an object with a visible member that holds it


class Holder(NamedTuple):
    node: int  # a class, a variable, a function for its result, or a module for a part of its file:
    held: int
    expression: int = 0  # either this expression
    named: int = 0  # or all those that may name this node
    lines: range | None = None  # if given, the expression holds it only in these: a declared type is shared


class Escape(NamedTuple):
    user: int  # it counts once this node is in use; 0 if the class being in use is enough
    what: str  # happens to the object, such as "is given to dumps"
    path: str
    line: int
    # If given, only a member of this name is taken from the object, which the linker took for one of `meant`.
    member: str = ""
    meant: tuple[int, ...] = ()
