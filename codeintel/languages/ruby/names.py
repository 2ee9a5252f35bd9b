"""The keys that Ruby's extractor and rules agree on, and the spelling of names."""

import re
from collections.abc import Iterable
from typing import Final

from codeintel.languages.words import words

CORE_CLASSES: Final = words("""
    Array BasicObject Class Comparable Date DateTime Dir Enumerable Exception FalseClass File Float Hash
    IO Integer Kernel Logger Module NilClass Numeric Object Pathname Proc Range Regexp Set StandardError
    String Struct Symbol Tempfile Thread Time TrueClass URI
""")

# Members
SINGLETON: Final = "self:"  # before a method of the class itself
EXTENDS: Final = "<extends>"  # the modules whose methods are the class's own
ELEMENT: Final = "<element>"  # what a collection yields

# Names. One without a prefix is a constant's path, such as `A::B` or `::A`.
BASE: Final = "base:"  # a path that is looked up without the ancestry which it helps to decide
HINT: Final = "hint:"  # a class that a convention suggests, if there is one
BARE_CALL: Final = "call:"  # a method that is called outside any class
OPENINGS: Final = "openings:"  # the other definitions of the class that is the scope

# Imports
NAMESPACE: Final = "namespace:"  # finds something if a file is named after that outermost module

# Provided
CONSTANT: Final = "ruby:"  # before a full name, with dots
LAST_NAME: Final = "ruby~"  # before a constant's name alone
FUNCTION: Final = "ruby#"  # before the name of a top-level method
OTHER_METHOD: Final = "ruby^"  # before the name of a method that is neither that nor an instance's

# Signs, for the conventions
FINDS_CONSTANTS: Final = "finds constants"  # by a computed name, or by listing them
MIXES_IN: Final = "mixes in"  # on a file that includes a module outside any class, as in `describe`
RUNS_BLOCKS: Final = "runs blocks"  # with an object of its choice as `self`
RUNS_CODE: Final = "runs code"  # on a class whose body does more than define its members
COMPUTES_ENDING: Final = "computes a name ending in "  # before ? or !


def camel_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def squeezed(name: str) -> str:
    """The same for a constant and for the file or folder that is named after it."""
    return re.sub(r"[_-]", "", name).lower()


def named_in_paths(paths: Iterable[str]) -> set[str]:
    """The constants, squeezed, that the files are named after."""
    return {squeezed(path.rpartition("/")[2].removesuffix(".rb")) for path in paths}


def is_at_home(qualname: str, path: str) -> bool:
    """Whether the file is named after the definition, or after something around it."""
    return not named_in_paths([path]).isdisjoint(map(squeezed, qualname.split(".")))
