"""The names on which Go's reader, library stub, rules and frameworks agree."""

from typing import Final

# Members of the stub's types, and of the types that are defined as those.
ELEMENT: Final = "_element"
KEY: Final = "_key"
UNDERLYING: Final = "<underlying>"

# What a file records with `add_import`, besides its dot imports.
BUILD: Final = "<build>"  # its build constraint
MISNAMED: Final = "<misnamed>"  # imports whose package is not named as the path suggests

# Members of a package that are files.
INITIALISERS: Final = "<init>"  # those that act when it is imported
DECLARES: Final = "package "  # and a name: those that give it a name other than their folder's

KEY_OF_LITERAL: Final = "key:"  # and a name, which is a constant or variable unless it is a field

# Meanings in the idioms.
NOT_BUILT: Final = "not built"  # of a build tag that only a tool sets; also the sign on a file that has one
SET_UP: Final = "set-up"  # of a method that is called around a suite's tests

PRIMITIVES: Final = frozenset(
    {"bool", "byte", "complex64", "complex128", "error", "float32", "float64", "rune", "string", "uintptr"}
    | {f"{sign}int{bits}" for sign in ("", "u") for bits in ("", 8, 16, 32, 64)}
)


def package_key(folder: str, package: str = "") -> str:
    """A folder has one package that can be imported, and may have a program and outside tests too."""
    return f"go {folder} {package}" if package == "main" or package.endswith("_test") else f"go {folder}"
