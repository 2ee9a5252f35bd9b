"""What an extractor says about one file, in terms that every language shares.

Local variables never appear: the extractor replaces each by the expression that it holds, so
`s = Store(); s.get()` is CALL(MEMBER(CALL(NAME "Store"), "get")). Expressions are interned in
one table a file and refer to each other by index.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final

import msgspec

from codeintel_graphstore.model import Flag, constants

if TYPE_CHECKING:
    Operand = Any
else:
    Operand = int | bool | str | tuple | None  # spelled out, so that sequences are decoded as tuples
Expression = tuple[int, Operand, Operand, Operand]
# Where an expression holds its operation. Its operands are named by unpacking it.
OP: Final = 0


@constants
class Op:
    """The operations of an expression, with their operands. `e` is an index into the table.

    Approvals hold digests of these numbers, so none may change. A new one also goes in `NESTED`.
    """

    UNKNOWN: Final = 0
    NOTHING: Final = 1  # null, or no value at all
    NAME: Final = 2  # name, scope: a name that is not local, as seen from that definition
    MEMBER: Final = 3  # e, name, and true if a variable of that name hides the functions
    CALL: Final = 4  # e, arguments, names of the last arguments (SPREAD if their number is unknown)
    DEFINITION: Final = 5  # index of a definition in this file
    IMPORT: Final = 6  # specifier, for Language.find_module
    SELF: Final = 7  # class: the receiver of one of its methods
    SUPER: Final = 8  # class, and optionally an expression for another class to start after
    PARAMETER: Final = 9  # function, position: an undeclared type, inferred from the callers
    INSTANCE: Final = 10  # e, type arguments: a value of the type e
    TYPE_OF: Final = 11  # e: the inverse of INSTANCE
    LIBRARY: Final = 12  # name in the language's library stub
    UNION: Final = 13  # expressions
    GENERIC: Final = 14  # name, bound: a value of a type parameter's type
    COMPONENT: Final = 15  # e, position, what it is if e is no tuple
    UNWRAP: Final = 16  # e, name: that member of a library wrapper such as a promise, else e itself
    # callee, earlier arguments, (position, argument count, *names as in CALL): a lambda's parameter.
    # With a count of 0 the lambda is no argument, and the "callee" is a value of its declared type.
    # With a position of None, a value of the type that is expected of that argument itself.
    CALLBACK: Final = 17
    # expressions: the first of them of which something is known. With a true second operand, all
    # such, in order: the overloads of nested scopes. With a true third, only definitions count.
    FIRST: Final = 18
    SPECIALISED: Final = 19  # a CALL, and the type arguments that it spells out


# For each operation, the positions of the operands that are an expression or a tuple of them.
NESTED: Final[dict[int, tuple[int, ...]]] = {
    **dict.fromkeys((Op.UNKNOWN, Op.NOTHING, Op.NAME, Op.DEFINITION, Op.IMPORT), ()),
    **dict.fromkeys((Op.SELF, Op.PARAMETER, Op.LIBRARY), ()),
    **dict.fromkeys((Op.MEMBER, Op.TYPE_OF, Op.UNWRAP, Op.UNION, Op.FIRST), (1,)),
    **dict.fromkeys((Op.CALL, Op.SPECIALISED, Op.INSTANCE, Op.CALLBACK), (1, 2)),
    **dict.fromkeys((Op.SUPER, Op.GENERIC), (2,)),
    Op.COMPONENT: (1, 3),
}


def nested_in(expression: Expression) -> Iterator[int]:
    """The expressions that this one is made from, in order."""
    for position in NESTED[expression[OP]]:
        operand = expression[position]
        yield from (operand,) if isinstance(operand, int) else operand


# Every table starts with these two.
UNKNOWN: Final = 0
NOTHING: Final = 1

SPREAD: Final = "*"
ANY_EVEN_PRIVATE: Final = "?*"  # as the pattern of a lookup: `*` leaves the private names out
EXTENDED: Final = "<extended>"  # a member of an extension function: a value of its receiver's type
TRAILING: Final = "{}"  # as the name of the last argument: it is for the last parameter


def written_name(key: str) -> str:
    """A name without the prefix, such as "type:", that keeps it apart from other kinds of namesake."""
    return key.rpartition(":")[2]


@constants
class Use:
    """How an expression is used at one site."""

    CALL: Final = 0  # the expression is a CALL
    REFERENCE: Final = 1
    RECEIVER: Final = 2  # read only to take a member from it
    STORE: Final = 3
    IMPLICIT: Final = 4  # a member that the language calls unasked, such as __enter__
    IMPORT: Final = 5
    DECORATE: Final = 6
    MENTION: Final = 7  # a guess, such as a dotted string: dropped if it names nothing
    BASE: Final = 8  # needs no edge beside `inherits`
    INITIALISE: Final = 9  # a constructor's keyword or a literal's key: dropped if it names no field


@constants
class Move:
    """Where a value goes, if neither an expression nor a definition says so. Linking reads none of this."""

    LOST: Final = 0  # somewhere that facts can't describe: it is thrown, spread or made a JSX prop
    HELD: Final = 1  # to the definition of that index: a variable, or a function that returns it
    STORED: Final = 2  # to the member that the target names
    ADDED: Final = 3  # into the target, as an element
    RETYPED: Final = 4  # it goes on as the target, which is a value of a declared type


@constants
class Hidden:
    """Kinds of definition that take part in linking but own no code."""

    # A variable that is assigned but not declared, such as self.x. With `Flag.INLINE`, the graph has it
    # as a field; no other hidden definition is a node.
    ATTRIBUTE: Final = "attribute"
    PART: Final = "part"  # adds members and bases to the class that it `shares` a key with
    KINDS: Final = (ATTRIBUTE, PART)


@constants
class Mode:
    """Bits that say how a parameter is passed."""

    OPTIONAL: Final = 1
    REST: Final = 2
    KEYWORD_ONLY: Final = 4
    KEYWORD_REST: Final = 8
    POSITIONAL_ONLY: Final = 16
    INFERRED: Final = 32  # has no declared type, so what callers pass is recorded


Parameter = tuple[str, int, int]  # name, mode, expression of a value of its declared type


class Definition(msgspec.Struct, array_like=True, gc=False):
    name: str
    qualname: str
    kind: str
    parent: int  # index; the module is definition 0 and its own parent
    line: int
    start_line: int
    end_line: int
    start_byte: int
    end_byte: int
    flags: int = 0
    # What a variable holds or a function returns. For a PART, the type that it extends, if the
    # key alone does not settle that.
    value: int = UNKNOWN
    parameters: tuple[Parameter, ...] = ()  # without the receiver
    members: dict[str, int] | None = None  # of a module or class: name to expression
    bases: tuple[int, ...] = ()  # each an INSTANCE of a base
    type_parameters: tuple[str, ...] = ()
    wrapped: int = UNKNOWN  # what a function's decorators turn it into
    shares: str = ""  # classes and parts with the same key are one class
    suffix: str = ""
    id: int = 0  # the slot while stored, the node id once loaded


def is_node(definition: Definition) -> bool:
    return definition.kind not in Hidden.KINDS or definition.flags & Flag.INLINE != 0


class FileFacts(msgspec.Struct, array_like=True, gc=False):
    definitions: list[Definition]
    expressions: list[Expression]
    packed_uses: msgspec.Raw  # most files are loaded only for their definitions
    marks: list[tuple[int, int, str, int]]  # definition, Mark, text, line
    provides: list[tuple[int, str]]  # definition, and a key under which other files can find it
    problem: str | None = None
    packed_moves: msgspec.Raw = msgspec.Raw(b"\x90")  # an empty list

    @property
    def moves(self) -> list[int]:
        """Flat, four to a move: expression, Move, target, line."""
        return msgspec.msgpack.decode(self.packed_moves, type=list[int])

    @property
    def uses(self) -> list[int]:
        """Flat, four to a use: owning definition, expression, Use, line."""
        return msgspec.msgpack.decode(self.packed_uses, type=list[int])


def in_fours(flat: list[int]) -> Iterator[tuple[int, int, int, int]]:
    """Each use or move of a flat list."""
    numbers = iter(flat)
    return zip(numbers, numbers, numbers, numbers, strict=True)


def pack_uses(uses: list[int]) -> msgspec.Raw:
    return msgspec.Raw(msgspec.msgpack.encode(uses))


encode_facts = msgspec.msgpack.Encoder().encode
decode_facts = msgspec.msgpack.Decoder(FileFacts).decode
