"""The libraries that read environment variables for Python: django-environ, environs and decouple."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.model import globs
from codeintel.resources.keys.findings import KeyUse
from codeintel.resources.keys.rules import READS_VARIABLE
from codeintel.resources.rules import Calls, Description, Reads

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_READERS = "environ.*Env* environs.* decouple.* starlette.config.*"
_READ = READS_VARIABLE.but(name="0 var name option key")
_NO_READS = ("read_env", "prefixed", "seal", "dump", "add_parser", "parser_for")
_USUAL_NAMES = {"db": "DATABASE_URL", "cache": "CACHE_URL", "email": "EMAIL_URL", "search": "SEARCH_URL"}


def _typed(reader: Expression) -> Iterator[KeyUse]:
    """As in `env.bool("DEBUG")`."""
    call = reader.outer()
    if call and call.name not in _NO_READS and any(map(globs.tails(_READERS.split()), call.library())):
        usual = _USUAL_NAMES.get(call.name.removeprefix("dj_").removesuffix("_url"))
        yield from _READ.named(call, [usual]) if usual and not call.argument(0, "var") else _READ(call)


DESCRIPTION = Description(
    (Calls("env ENV config", _READ, of=_READERS), Reads("env ENV", _typed)),
    imports="environ decouple starlette.config",
)
