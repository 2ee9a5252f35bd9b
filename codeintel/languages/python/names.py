"""The names on which Python's reader, rules, conventions and frameworks agree."""

from typing import Final

from codeintel.languages import conventions

# Members, which no identifier can clash with.
STARS: Final = "<stars>"  # on a module: the modules that it star-imports, in order
FROM_STARS: Final = "star:"  # prefixes a name that is to be taken from those modules only
CLOSED_ALL: Final = "<all>"  # on a module whose `__all__` is fully known
EXPORT: Final = "export:"  # prefixes each name in `__all__`
FIXTURE: Final = "fixture:"  # prefixes a fixture's name, as a member and as a name to resolve
AUTOUSE: Final = FIXTURE + "<autouse>"
AWAITED: Final = "__awaited__"
ON_PATH: Final = "sys.path:"  # prefixes a folder that a module adds there; alone, a member of such a module


def is_conftest(path: str) -> bool:
    return f"/{path}".endswith("/conftest.py")


class Sign:
    """The texts of `Mark.SIGN`."""

    STAR_IMPORT: Final = "star import"
    OPEN_ALL: Final = "open __all__"  # on a module whose `__all__` may hold more than was read
    IN_BLOCK: Final = "in block"  # on a constant that is set inside an `if`, a `try` or the like
    REASSIGNED: Final = "reassigned"  # on a constant
    METACLASS: Final = "metaclass"  # on a class with one that could register it
    MADE_BY: Final = "made by "  # on such a class, before the name of its metaclass
    ASSIGNS: Final = "assigns "  # on a class, before the names of the attributes that its methods set
    CALLS_SUPER: Final = "calls super"  # on a method that calls its namesake in a base
    SETTINGS: Final = "settings"  # on a settings file that binds a name which the idioms give this meaning
    ONLY_WRAPS: Final = "only wraps"  # on a function that, as a decorator, keeps hold of nothing

    # Left wherever a name is used that has this as its meaning, in Python itself or in the idioms.
    LOADS_BY_NAME: Final = "loads by name"
    LISTS_NAMES: Final = conventions.LISTS_NAMES
    LISTS_SUBCLASSES: Final = "lists subclasses"
    # On a module that calls it with nothing, which makes a command of all in the file. The name follows.
    EXPOSES_FILE: Final = "exposes file "


class Meaning:
    """What else the idioms can take a name for."""

    PROPERTY: Final = "property"  # a decorator
    CLASS_PROPERTY: Final = "class property"  # a decorator
    TRANSPARENT: Final = "transparent type"  # a generic type that stands for its first argument
    RUN_BY_CONSTRUCTION: Final = "run by construction"  # a method
    RETURNS_SELF: Final = "returns self"  # a library's `Class.method` that gives an instance of the subclass
    LIBRARY_OBJECT: Final = "library object"  # a library's `Class.attribute` that holds nothing of ours
    SET_UP: Final = "set-up"  # a method that the runner calls around tests
