"""What a scan finds about keys. The name of a nested key is dotted."""

from typing import Final, NamedTuple

from codeintel.resources.findings import Finding, UseFinding


class System(NamedTuple):
    """The framework that keeps some keys. A key is only read within its own."""

    name: str
    is_relaxed: bool = False  # it ignores letter case, `-` and `_`, and takes keys from the environment too
    separator: str = "."  # as code writes it, between the parts of a nested key's name


ENVIRONMENT: Final = System("env")
# Users' own wrappers define keys for every reader, and read those of every system.
ANY_SYSTEM: Final = System("")


class Key(Finding, frozen=True):
    """A key that has a value, and not one that only holds others. The value is never kept."""

    system: System
    name: str
    last_line: int = 0  # the keys that its node reads from `line` to here make up its value
    is_symbol: bool = False  # its node is the key, so it needs no other
    is_loaded: bool = False  # the framework reads it too, wherever its file is loaded
    is_variant: bool = False  # it is for one environment, so the key is shown at its general definition
    changed_at: tuple[int, ...] = ()  # more lines, of its file's top level, that make up a symbol's value


class KeyUse(UseFinding, frozen=True):
    system: System
    name: str  # it may hold a HOLE
    has_default: bool = False
    writes: bool = False
    is_guess: bool = False  # it counts only if there is such a key
    is_field: bool = False  # its node holds the value, so the rest of that one's class does not depend on it
    folder: str | None = None  # it counts only if code in this folder takes the whole environment


class WholeEnvironment(UseFinding, frozen=True):
    folder: str
