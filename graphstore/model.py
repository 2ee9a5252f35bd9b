"""The vocabulary of the graph, as the integers and words that the database stores.

These are plain constants rather than enums because the linker reads them millions of times.
"""

from collections.abc import Collection, Container
from types import ModuleType
from typing import Final, TypeVar, cast

T = TypeVar("T", bound=type)

# A node's id is its file's id followed by a slot, so a file's rows are one range of any table
# keyed by node. Slot 0 is the file's top-level code. A node keeps its id across updates.
SLOT_BITS: Final = 20
SLOT_MASK: Final = (1 << SLOT_BITS) - 1
# A resource, such as a route, is a node of the file that declares it, in these slots.
FIRST_RESOURCE_SLOT: Final = SLOT_MASK // 2 + 1
RESOURCE_SLOTS: Final = FIRST_RESOURCE_SLOT // 2
# Half of those below, so that an update can always give new ones to everything.
MAX_DEFINITIONS: Final = FIRST_RESOURCE_SLOT // 2 - 1


def module_of(file_id: int) -> int:
    """The id of the node that stands for a file's top-level code."""
    return file_id << SLOT_BITS


def file_of(node_id: int) -> int:
    return node_id >> SLOT_BITS


def in_files(nodes: Collection[int], files: Container[int]) -> list[int]:
    """Those of the nodes that are in one of the files."""
    return [node for node in nodes if node >> SLOT_BITS in files]


def is_module(node_id: int) -> bool:
    return not node_id & SLOT_MASK


def is_resource(node_id: int) -> bool:
    return 0 <= (node_id & SLOT_MASK) - FIRST_RESOURCE_SLOT < RESOURCE_SLOTS


def node_range(file_id: int) -> tuple[int, int]:
    """The first and last id that a file's nodes can have, for BETWEEN."""
    first = module_of(file_id)
    return first, first | SLOT_MASK


def constants(group: T) -> T:
    """Make a class of constants a module, whose attributes Python 3.11 reads several times as fast."""
    module = ModuleType(group.__name__)
    vars(module).update(vars(group))
    return cast(T, module)


@constants
class Kind:
    MODULE: Final = "module"
    CLASS: Final = "class"  # also structs, interfaces, traits, enums and mixins
    FUNCTION: Final = "function"
    METHOD: Final = "method"
    CONSTANT: Final = "constant"  # any name bound at a file's top level
    FIELD: Final = "field"  # a name bound in a class body
    TYPE: Final = "type"  # an alias
    MACRO: Final = "macro"
    CALLABLE: Final = (FUNCTION, METHOD, MACRO)
    # A resource's id, name and qualname are all the same: its kind, a colon, and what the code calls it.
    ROUTE: Final = "route"
    TABLE: Final = "table"
    COLUMN: Final = "column"
    ENV: Final = "env"
    SETTING: Final = "setting"
    MESSAGE: Final = "message"
    PACKAGE: Final = "package"  # a dependency; only a private copy of the index has these
    RESOURCES: Final = (ROUTE, TABLE, COLUMN, ENV, SETTING, MESSAGE, PACKAGE)


@constants
class EdgeKind:
    CALLS: Final = 0
    REFERENCES: Final = 1
    IMPORTS: Final = 2
    INHERITS: Final = 3
    OVERRIDES: Final = 4
    # Users see the rest as references.
    WRITES: Final = 5  # sets a field
    # From here on they are made by joining resources, and not by the linker.
    WIRED: Final = 6
    WIRED_WRITES: Final = 7
    LINKS: Final = 8  # names a route without requesting it, so a change spreads no further than to here
    NAMES: Final = ("calls", "references", "imports", "inherits", "overrides", *["references"] * 4)
    WRITING: Final = (WRITES, WIRED_WRITES)


@constants
class Confidence:
    EXACT: Final = 0
    LIKELY: Final = 1
    POSSIBLE: Final = 2
    NAMES: Final = ("exact", "likely", "possible")


@constants
class Flag:
    TEST: Final = 1 << 0  # a test that a runner collects
    FIXTURE: Final = 1 << 1  # set-up or tear-down that a runner calls for its tests
    PRIVATE: Final = 1 << 2  # not meant for use outside its file, class or package
    EXPORTED: Final = 1 << 3  # declared as API by its own file: __all__, export, pub, public
    ENTRY: Final = 1 << 4  # the language itself runs it: main, init
    IMPLICIT: Final = 1 << 5  # the language calls it on any live instance: dunders, destructors
    CONSTRUCTOR: Final = 1 << 6
    STATIC: Final = 1 << 7  # takes no receiver
    CLASS_BOUND: Final = 1 << 8  # takes the class as its receiver
    PROPERTY: Final = 1 << 9  # reading it calls it
    ABSTRACT: Final = 1 << 10
    INTERFACE: Final = 1 << 11
    STRUCTURAL: Final = 1 << 12  # an interface that is satisfied by having its methods
    ASYNC: Final = 1 << 13
    DECORATED: Final = 1 << 14  # wrapped, so its parameters may not be what callers see
    LOCAL: Final = 1 << 15  # defined inside a function
    OVERRIDE: Final = 1 << 16  # says that it overrides something, perhaps a library's method
    AUTOUSE: Final = 1 << 17  # a fixture that applies to every test in its scope
    SETTER: Final = 1 << 18  # assigning to it calls it
    INFERRED: Final = 1 << 19  # has no declared type, so a subclass or an assignment may give it another
    # A field with no declaration of its own, such as `self.x`: its text belongs to the code around it.
    INLINE: Final = 1 << 20
    FOR_TESTS: Final = 1 << 24  # built only for tests, so it counts as in a test file wherever it stands
    MAY_IMPLEMENT: Final = 1 << 25  # may satisfy a library's interface without saying so
    PROTECTED: Final = 1 << 26  # only subclasses can use it
    RESOURCE: Final = 1 << 30  # its kind is one of `Kind.RESOURCES`


@constants
class Mark:
    """Kinds of row in `marks`: what is known of a node besides its edges."""

    DECORATOR: Final = 0  # a decorator or annotation, by its dotted name as far as that is known
    FOREIGN_BASE: Final = 1  # a base class from outside the repository, or "?" for an unknown one
    DYNAMIC: Final = 2  # looks members up by a computed name; the text is a pattern such as "visit_*"
    STRING: Final = 3  # on a module: its strings that could name a symbol, joined by spaces
    EXPORT: Final = 4  # on a module: a name that it declares as its API
    MISSING: Final = 5  # uses or imports a name that the repository's module or class does not have
    MISFIT: Final = 6  # makes a call that does not fit its target's parameters; "qualname: why"
    LOOKUP_PLACE: Final = 7  # where the DYNAMIC lookup on the same line looks, if that is known: a `Place`
    EMBEDDED: Final = (
        8  # on a module: the names in code that it holds as text, such as doctests, joined by spaces
    )
    SIGN: Final = 9  # something that the code does which its language's conventions ask about, in their words
    KEEP: Final = 10  # a `codeintel: keep` comment is on it, or `keep-file` in its file
    GENERATED: Final = 11  # on a module: its header says that a program wrote it
    SELF_NAMED: Final = 12  # its file has its name in a string, but nowhere outside its own definition
    FOREIGN_IMPORT: Final = 13  # imports something that was not found in the repository, by its dotted name
    # On a module: its strings that could be paths, joined by spaces. A folder that it may list ends in `/`.
    PATH: Final = 14
    FORMAT: Final = 15  # on a module: its format strings that could make a name, with `*` for each hole
    WORDS: Final = (
        16  # on a module: a long list for its language's conventions, whose first word says of what
    )
    EXTENSION: Final = 17  # a member that is called without its class being named
    BLOCKS: Final = 18  # on a module: its tests that are callbacks, as `model/blocks.py` encodes them
    OPENED: Final = 19  # on a module: a JVM package or class, ours or not, of which it imports every name
    DOUBT: Final = 30  # on a package: why its edges may not be all of its uses


@constants
class Place:
    """Where a lookup by a computed name looks. With none given, it is on a receiver that the code holds."""

    SELF: Final = "self"  # on the object whose method makes it, and nowhere else
    FILE: Final = "file"  # also among its own file's top-level names
    ANY: Final = "any"  # it calls what it finds, on an object that may be of any class
    RESULT: Final = "result"  # it returns what it finds on such an object, for its callers to call or not


class Trait:
    """What a traversal picks symbols by. Six bits, so that a symbol's traits are one character."""

    IN_TEST_FILE: Final = 1
    TEST: Final = 2
    CLASS: Final = 4
    NESTED_FUNCTION: Final = 8
    OVERRIDER: Final = 16  # an inline field, or a method but no constructor, that overrides one of ours
    MEMBER: Final = 32  # `something.name` could mean it
