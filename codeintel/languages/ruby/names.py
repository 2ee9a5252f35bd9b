"""The keys that Ruby's extractor and rules agree on, and the spelling of names."""

import re
from typing import Final

# Members
SINGLETON: Final = "self:"  # before a method of the class itself
EXTENDS: Final = "<extends>"  # the modules whose methods are the class's own
ELEMENT: Final = "<element>"  # what a collection yields

# Names. One without a prefix is a constant's path, such as `A::B` or `::A`.
BASE: Final = "base:"  # a path that is looked up without the ancestry which it helps to decide
BARE_CALL: Final = "call:"  # a method that is called outside any class
OPENINGS: Final = "openings:"  # the other definitions of the class that is the scope

# Provided
CONSTANT: Final = "ruby:"  # before a full name, with dots
LAST_NAME: Final = "ruby~"  # before a constant's name alone
FUNCTION: Final = "ruby#"  # before the name of a top-level method
OTHER_METHOD: Final = "ruby^"  # before the name of a method that is neither that nor an instance's


def camel_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def squeezed(name: str) -> str:
    """The same for a constant and for the file or folder that is named after it."""
    return re.sub(r"[_-]", "", name).lower()


def singular(name: str) -> str:
    """Of a regular English plural."""
    return re.sub(r"(?<=ss|us|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"ies$", "y", name))
