"""Values from a parsed project file, in which anything may be missing or of the wrong type."""

from collections.abc import Iterator
from typing import Any


def table(value: object, *keys: str) -> dict[str, Any]:
    """The table under these nested keys; empty if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings_in(value: object) -> Iterator[str]:
    """At any depth of lists and tables, less the keys."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)
