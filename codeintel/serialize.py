"""Results as JSON. Every interface uses this, so that they all give the same answer."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from pathlib import PurePath
from typing import Any, Final

SCHEMA: Final = 1
# `field(metadata=NOT_IN_JSON)` keeps a field for Python callers and renderers only.
NOT_IN_JSON: Final = {"json": False}


def to_json(result: object) -> str:
    """A dataclass or a dict as one JSON object: `schema`, then the fields in their declared order."""
    body = result if isinstance(result, dict) else _plain(result)
    # ASCII output is also what keeps terminal escapes in names harmless.
    return json.dumps({"schema": SCHEMA, **body}, default=_plain, separators=(",", ":"), check_circular=False)


def _plain(value: Any) -> Any:
    return _converter(value.__class__)(value)


@cache
def _converter(cls: type) -> Callable[[Any], Any]:
    if is_dataclass(cls):
        names = [field.name for field in fields(cls) if field.metadata.get("json", True)]
        if len(names) == len(fields(cls)) and cls.__dictoffset__:
            return vars  # several times faster, which shows in a graph of 200,000 edges
        return lambda value: {name: getattr(value, name) for name in names}
    if issubclass(cls, Enum):
        return lambda value: value.value
    if issubclass(cls, PurePath):
        return PurePath.as_posix
    if issubclass(cls, set | frozenset):
        return sorted
    if hasattr(cls, "isoformat"):
        return lambda value: value.isoformat()
    raise TypeError(f"a result can't hold a {cls.__name__}")
