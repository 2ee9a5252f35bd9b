"""Small pieces of English that messages share."""

from collections.abc import Sequence
from typing import Final

CHARACTERS_PER_TOKEN: Final = 4  # the usual rule of thumb


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 file`, `1,200 files`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def some(names: Sequence[str], shown: int = 3) -> str:
    """`a, b, c and 2 more`."""
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")
