"""What a `Drawing` is made of."""

from typing import NamedTuple


class Box(NamedTuple):
    key: str
    lines: tuple[str, ...]
    is_note: bool = False


class Arrow(NamedTuple):
    source: str
    target: str
    label: str
    is_dashed: bool = False
    is_red: bool = False


class Diagram(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]
