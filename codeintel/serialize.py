"""Results as JSON. Every interface uses this, so that they all give the same answer."""

import json
import re
from dataclasses import fields, is_dataclass
from datetime import date
from pathlib import PurePath
from typing import Any, Final

import orjson

SCHEMA: Final = 1
# JSON lets the C1 control characters through, and a terminal would obey them.
_CONTROLS: Final = rb"\xc2([\x80-\x9f])"


def to_json(result: object) -> str:
    """A dataclass or a dict as one JSON object: `schema`, then the fields in their declared order.

    A field whose name starts with an underscore is left out.
    """
    return to_json_bytes(result).decode()


def to_json_bytes(result: object) -> bytes:
    body = {"schema": SCHEMA, **(result if isinstance(result, dict) else _plain(result))}
    try:
        encoded = orjson.dumps(body, default=_plain, option=orjson.OPT_NON_STR_KEYS)
    except orjson.JSONEncodeError:
        # A file name that is not valid UTF-8, which only the slower encoder can escape.
        return json.dumps(body, default=_plain, separators=(",", ":")).encode()
    if b"\xc2" in encoded:
        encoded = re.sub(_CONTROLS, lambda found: b"\\u%04x" % found[1][0], encoded)
    return encoded


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value) if field.name[0] != "_"}
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"a result can't hold a {type(value).__name__}")
