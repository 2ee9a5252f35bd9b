"""A lesson's text: undoing line wrapping, and escaping what would be read as structure.

An escape adds one backslash before a sign and reading takes one away, so any text survives the trip.
"""

import re
from collections.abc import Callable, Iterable
from typing import Final

from codeintel_knowledge.blocks import BULLET, TYPE_TAG, fence_after, mark_fenced
from codeintel_knowledge.dates import DATE

# A date in brackets at the end of a line, perhaps with a remark: (2026-05-02, after the outage)
TRAILING_DATE: Final = rf"\( ?({DATE})(?:[,;] ([^()]{{1,100}}))? ?\)\.?$"

_IN_ANY_TEXT: Final = rf"<!--|{TRAILING_DATE}"
_AT_LINE_START: Final = rf"{BULLET}\s+(?:[*`]{{0,2}}\w[\w -]{{0,20}}[*`]{{0,2}} ?:|{TYPE_TAG})"
_OWN_LINE: Final = re.compile(rf"\\*{BULLET}\s|[|>]|#{{1,6}} ")


def one_line(text: str) -> str:
    return " ".join(text.split())


def unwrap(lines: Iterable[str]) -> str:
    """Paragraphs on one line each. List items and fenced code keep their lines."""
    kept: list[list[str]] = []
    joins = False
    for line, is_fenced in mark_fenced(lines):
        text = one_line(line)
        if is_fenced:
            kept.append([line.rstrip()])
        elif text and _OWN_LINE.match(text):
            kept.append([" " * (len(line) - len(line.lstrip())) + text])
        elif text and joins:
            kept[-1].append(text)
        elif text or (kept and kept[-1] != [""]):
            kept.append([text])
        joins = bool(text) and not is_fenced
    return "\n".join(map(" ".join, kept)).strip()


def is_paragraph(line: str) -> bool:
    return not (_OWN_LINE.match(line) or fence_after(line, ""))


def escape_title(title: str) -> str:
    escaped = _escape(title, r"\*|<!--")
    return escaped + " " if escaped.endswith("\\") else escaped


def unescape_title(title: str) -> str:
    return one_line(_unescape(title, r"\*|<!--"))


def escape_line(line: str) -> str:
    return re.sub(rf"^( *)(?=\\*{_AT_LINE_START})", r"\1\\", _escape(line, _IN_ANY_TEXT))


def unescape_line(line: str) -> str:
    if "\\" not in line:
        return line
    return _unescape(re.sub(rf"^( *)\\(?=\\*{_AT_LINE_START})", r"\1", line), _IN_ANY_TEXT)


def map_unfenced(text: str, change: Callable[[str], str]) -> str:
    lines = mark_fenced(text.split("\n"))
    return "\n".join(line if is_fenced else change(line) for line, is_fenced in lines)


def _escape(text: str, sign: str) -> str:
    return re.sub(rf"(?={sign})", r"\\", text)


def _unescape(text: str, sign: str) -> str:
    return re.sub(rf"\\(?={sign})", "", text)
