"""PHP's environment variables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.keys.findings import KeyUse
from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description, Reads, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression


def _puts(call: Expression) -> Iterator[KeyUse]:
    return SETS_VARIABLE.named(call, (text.partition("=")[0] for text in texts_at(call, "0")))


DESCRIPTION = Description(
    (
        Calls("env getenv", READS_VARIABLE, receiver="^$", mentions="env("),
        Calls("get getOrFail", READS_VARIABLE, receiver=r"\bEnv$", mentions="Env::"),
        Calls("putenv", _puts, mentions="putenv("),
        Reads("_ENV", READS_VARIABLE.member, mentions="$_ENV"),
    )
)
