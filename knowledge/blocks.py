"""Cutting a Markdown file into its bullets, each with the lines that belong to it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final

from codeintel_knowledge.model import DATA_RULES, DERIVED_FROM, PREDICATES, PREFIXES, RULES, Problem

FIELDS: Final = (*PREDICATES, DERIVED_FROM, *RULES, "rationale", "superseded_by", "valid_until")
BULLET: Final = r"(?:[-*+•]|\d{1,3}[.)])"
# Some Markdown formatters put a backslash before an underscore.
_NAMES: Final = {name: name.replace("_", r"(?:[-_ ]|\\_)") for name in FIELDS}
# Prose says "Read only:" and "Filtered by:" too, and `read_only` is many a library's option.
_NAMES.update({name: name.replace("_", r"\\?_") for name in DATA_RULES})
_NAMES["read_only"] += r"(?=[*`: ]+(?:true|false|yes|no) *(?:$|<!--))"
FIELD_NAME: Final = f"(?i:{'|'.join(_NAMES.values())})"
TYPE_TAG: Final = rf"(?i:\[ ?(?:{'|'.join(PREFIXES)}) ?\])"
CONFLICT: Final = r"(?:<{7}|>{7})(?: |$)"

_ITEM: Final = re.compile(rf"{BULLET}\s+(?=\S)")
_TYPED_ITEM: Final = re.compile(rf"{BULLET}\s+{TYPE_TAG}(?!\()")
FIELD: Final = re.compile(rf"{BULLET}\s+[*`]{{0,2}}({FIELD_NAME})[*`]{{0,2}} ?:(?:\*\*(?= ))?\s*(.*)")
_HEADING: Final = re.compile(r"(#{1,6})\s+(.*)")
_FENCE: Final = re.compile(r"(`{3,})[^`]*$|(~{3,})")
_RULE_LINE: Final = re.compile(r"([-*_=])(?: *\1){2,}$")
_METADATA: Final = re.compile(r"<!--\s*[\w-]+ ?:")


@dataclass(frozen=True)
class Line:
    number: int
    text: str  # less the block's own indentation
    fenced: bool = False


@dataclass
class Block:
    """A bullet. Its first line has lost the bullet's mark."""

    indent: int
    headings: list[str]  # outermost first
    lines: list[Line] = field(default_factory=list)
    conflicted: bool = False


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this numbers lines as editors and git do."""
    return re.split(r"\r\n|\r|\n", text)


def fence_after(text: str, fence: str) -> str:
    """The fence that is open after this line, given the one open before it. Empty for none."""
    found = _FENCE.match(text.strip())
    if not fence:
        return (found[1] or found[2]) if found else ""
    return "" if text.strip().startswith(fence) and not text.strip().strip(fence[0]) else fence


def mark_fenced(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, with whether it is fenced code. The fences themselves are."""
    fence = ""
    for line in lines:
        was_fenced, fence = fence, fence_after(line, fence)
        yield line, bool(was_fenced or fence)


def conflict_problems(path: str, lines: list[str]) -> list[Problem]:
    return [
        Problem(path, number, "a merge conflict is not resolved")
        for number, line in enumerate(lines, 1)
        if line.startswith("<<<<<<<") and re.match(CONFLICT, line)
    ]


def split_blocks(path: str, lines: list[str]) -> tuple[list[Block], list[Line], list[Problem]]:
    """The bullets, the text that belongs to none, and the problems."""
    splitter = _Splitter()
    start = _after_front_matter(lines)
    splitter.outside += [Line(number, line) for number, line in enumerate(lines[:start], 1)]
    for number, line in enumerate(lines[start:], start + 1):
        splitter.take(number, line)
    problems = conflict_problems(path, lines)
    if splitter.skip_until or (splitter.fence and splitter.block is None):
        problems.append(Problem(path, splitter.opened, "this is never closed, so it hides all that follows"))
    for block in splitter.blocks:
        while not block.lines[-1].text.strip():
            block.lines.pop()
    return splitter.blocks, splitter.outside, problems


def _after_front_matter(lines: list[str]) -> int:
    if len(lines) > 2 and lines[0].strip() == "---" and re.match(r"[\w-]+:", lines[1]):
        return next((index + 1 for index, line in enumerate(lines) if index and line.strip() == "---"), 0)
    return 0


class _Splitter:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.block: Block | None = None
        self.outside: list[Line] = []
        self.headings: dict[int, str] = {}
        self.fence = ""
        self.skip_until = ""
        self.opened = 0  # the line of the open fence or skipped region
        self.in_conflict = False

    def take(self, number: int, line: str) -> None:
        text = line.strip()
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs(4))
        if re.match(CONFLICT, line):
            self.in_conflict = line[0] == "<"
        elif self.skip_until:
            self.skip_until = "" if self.skip_until in text else self.skip_until
        elif self.fence and not self._leaves_fenced_block(text, indent):
            self.fence = fence_after(text, self.fence)
            self._append(number, text, indent, fenced=True)
        elif not text:
            self._append(number, "", 0)
        else:
            self._take_text(number, text, indent)

    def _leaves_fenced_block(self, text: str, indent: int) -> bool:
        """A fence inside a bullet ends with the bullet."""
        if self.block and text and indent <= self.block.indent:
            self.fence = ""
        return not self.fence

    def _take_text(self, number: int, text: str, indent: int) -> None:
        block = self.block
        inside = block is not None and indent > block.indent + bool(_ITEM.match(text))
        if re.match(r"<!--\s*MEMORY_INDEX_START", text):
            self._skip(number, "" if "MEMORY_INDEX_END" in text else "MEMORY_INDEX_END")
        elif text.startswith("<!--") and "-->" not in text and not (block and _METADATA.match(text)):
            self._skip(number, "-->")
        elif fence := fence_after(text, ""):
            self.fence, self.opened, self.block = fence, number, block if inside else None
            self._append(number, text, indent, fenced=True)
        elif inside and not _TYPED_ITEM.match(text):
            self._append(number, text, indent)
        elif heading := _HEADING.match(text):
            level = len(heading[1])
            self.headings = {n: title for n, title in self.headings.items() if n < level} | {
                level: heading[2]
            }
            self.block = None
        elif _RULE_LINE.match(text):
            self.block = block if self.in_conflict else None
        elif block and FIELD.match(text):
            self._append(number, text, indent)
        elif item := _ITEM.match(text) or re.match(rf"(?={TYPE_TAG} \*\*)", text):
            self.block = Block(indent, list(self.headings.values()))
            self.blocks.append(self.block)
            self._append(number, text[item.end() :], 0)
        elif block and (block.lines[-1].text or _METADATA.match(text)):
            self._append(number, text, indent)
        else:
            self.block = None
            self.outside.append(Line(number, text))

    def _skip(self, number: int, until: str) -> None:
        self.skip_until, self.opened, self.block = until, number, None

    def _append(self, number: int, text: str, indent: int, *, fenced: bool = False) -> None:
        if self.block:
            margin = " " * (indent - self.block.indent - 2) if text else ""
            self.block.lines.append(Line(number, margin + text, fenced))
            self.block.conflicted |= self.in_conflict and bool(text)
