"""What a scan finds about keys. The name of a nested key is dotted."""

from typing import Final

from codeintel.resources.findings import Finding, UseFinding

# A key's *system* is the framework that keeps it, and a key is only read within its own.
ENVIRONMENT: Final = "env"
SPRING: Final = "spring"
DOTNET: Final = "dotnet"
RELAXED: Final = (SPRING, DOTNET)  # these ignore letter case, `-` and `_`
ANY_SYSTEM: Final = ""  # users' own wrappers define keys for every reader, and read those of every system


class Key(Finding, frozen=True):
    """A key that has a value, and not one that only holds others. The value is never kept."""

    system: str
    name: str
    last_line: int = 0  # the keys that its node reads from `line` to here make up its value
    is_symbol: bool = False  # its node is the key, so it needs no other
    is_loaded: bool = False  # the framework reads it too, wherever its file is loaded
    is_variant: bool = False  # it is for one environment, so the key is shown at its general definition
    changed_at: tuple[int, ...] = ()  # more lines, of its file's top level, that make up a symbol's value


class KeyUse(UseFinding, frozen=True):
    system: str
    name: str  # it may hold a HOLE
    has_default: bool = False
    writes: bool = False
    is_guess: bool = False  # it counts only if there is such a key
    is_field: bool = False  # its node holds the value, so the rest of that one's class does not depend on it
    folder: str | None = None  # it counts only if code in this folder takes the whole environment


class WholeEnvironment(UseFinding, frozen=True):
    folder: str
