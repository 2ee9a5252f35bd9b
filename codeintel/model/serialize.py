"""Results as JSON. Every interface uses this, so that they all give the same answer."""

import json
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from datetime import date
from pathlib import PurePath
from typing import Any, Final

import orjson

from codeintel.model.deferred import Deferred

SCHEMA: Final = 1
# JSON lets the C1 control characters through, and a terminal would obey them.
_CONTROLS: Final = rb"\xc2([\x80-\x9f])"


def to_json(result: object) -> str:
    """A dataclass or a dict as one JSON object: `schema`, then the fields in their declared order.

    A field whose name starts with an underscore is left out.
    """
    return b"".join(json_pieces(result)).decode()


def json_pieces(result: object) -> Iterator[bytes]:
    """The same in pieces, so that a large result is never in memory whole."""
    yield b'{"schema":%d' % SCHEMA
    for name, value in (result if isinstance(result, dict) else _plain(result)).items():
        yield b",%s:" % _encoded(name)
        if isinstance(value, Deferred):
            yield b"["
            for number, batch in enumerate(value.batches()):
                yield (b"," if number else b"") + _harmless(batch.encode())
            yield b"]"
        else:
            yield _encoded(value)
    yield b"}"


def _encoded(value: object) -> bytes:
    try:
        encoded = orjson.dumps(value, default=_plain, option=orjson.OPT_NON_STR_KEYS)
    except orjson.JSONEncodeError:
        # A file name that is not valid UTF-8, which only the slower encoder can escape.
        return json.dumps(value, default=_plain, separators=(",", ":")).encode()
    return _harmless(encoded)


def _harmless(encoded: bytes) -> bytes:
    if b"\xc2" in encoded:
        encoded = re.sub(_CONTROLS, lambda found: b"\\u%04x" % found[1][0], encoded)
    return encoded


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        held = getattr(value, "__dict__", {})  # where a deferred list is still unmade
        names = (field.name for field in fields(value) if field.name[0] != "_")
        return {name: held[name] if name in held else getattr(value, name) for name in names}
    if isinstance(value, Deferred):
        return value[:]
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"a result can't hold a {type(value).__name__}")
