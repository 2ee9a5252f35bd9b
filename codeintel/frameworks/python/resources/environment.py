"""Environment variables in Python."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.keys.findings import KeyUse
from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description, Reads

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_READ = READS_VARIABLE.but(name="0 key var name")


def _environ(holder: Expression) -> Iterator[KeyUse]:
    """The map itself. Its members are methods, and no variables."""
    taken = holder.outer()
    if not taken or not taken.name:
        yield from READS_VARIABLE.member(holder)
    elif taken.name in ("get", "pop", "setdefault", "update"):
        yield from _READ.but(writes=taken.name != "get")(taken)


def _patched(call: Expression) -> Iterator[KeyUse]:
    if (patched := call.argument(0)) and "environ" in patched.source:
        yield from SETS_VARIABLE.but(name="1 values")(call)
        yield from SETS_VARIABLE.named(call, (key for key, _ in call.parts() if key and key.isupper()))


DESCRIPTION = Description(
    (
        Reads("environ", _environ, of="os.environ", receiver="^os$"),
        Calls("getenv", _READ, of="os.getenv"),
        Calls(
            "putenv unsetenv setenv delenv", SETS_VARIABLE, of="os.*", receiver="patch|^mp?$", mentions="env("
        ),
        Calls("dict", _patched, receiver=r"\bpatch$", mentions="patch.dict"),
    )
)
