"""The keys that PHP's extractor and rules agree on.

A full name is written with colons, as in `class:App:Mail:Sender`, so that its last part is its name.
"""

from typing import Final

# Members. A method goes by its bare name.
PROPERTY: Final = "$:"
CLASS_CONSTANT: Final = "const:"
ANY_CASE: Final = "lower:"  # before a method's name in lower case
VIA_BUILDER: Final = "via:"  # before a method that is called on what a static call gave
ELEMENT: Final = "current"  # the method that gives what a `foreach` yields
ITEM: Final = "offsetGet"  # the method that gives `$items[$key]`

# Names
CLASS: Final = "class:"
DOCUMENTED: Final = "doc:"  # a class in a comment, which may as well be an alias or a slip
FUNCTION: Final = "function:"
CONSTANT: Final = "const:"
OR_GLOBAL: Final = "?"  # before a function or constant that is the global one if its namespace has none
SUBCLASS_OF: Final = "subclass:"  # provided by whatever derives from that class

# Meanings, for `Idioms`
ADDS_HOOK: Final = "adds a hook"  # a function that takes a hook's name, then callbacks

# Signs, for the conventions. Each is on a module, before the names that it is about.
CALLS: Final = "calls:"  # methods, as their calls spell them
DOCUMENTS: Final = "documents:"  # the words of the types in comments
CHECKS: Final = "checks:"  # the functions, classes and constants whose existence it tests
TRAITS: Final = "traits:"  # the last names of those that a class uses
MAKES_BY_NAME: Final = "makes-by-name:"  # objects, of classes whose names it computes


def provided_key(name: str) -> str:
    """PHP ignores the case of a class's or function's name."""
    return f"php:{name if name.startswith(CONSTANT) else name.lower()}"
