"""A remark on a line of code, before it is spelt for a service."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, Literal, NamedTuple

from codeintel.indexing import git
from codeintel.model.wording import clip
from codeintel_cli.terminal import neutralise

Level = Literal["error", "warning", "notice"]
LEVELS: Final = ("error", "warning", "notice")
_MAX_TITLE: Final = 200
_MAX_LINE: Final = 1000
_MAX_LINES: Final = 30


class Annotation(NamedTuple):
    level: Level
    rule: str
    path: str
    line: int
    title: str
    message: tuple[str, ...]  # its lines
    subject: str  # with the rule and path, what it is known by from one run to the next


def prepared(annotations: Iterable[Annotation], root: Path) -> list[Annotation]:
    """The most important first, with paths from the top of the repository, and harmless text."""
    folder = root.relative_to(git.work_tree(root) or root)
    return [
        each._replace(
            path="/".join([*folder.parts, each.path]),
            line=max(each.line, 1),
            title=_harmless(each.title, _MAX_TITLE),
            message=tuple(_harmless(line, _MAX_LINE) for line in each.message[:_MAX_LINES] if line),
        )
        for each in sorted(annotations, key=lambda each: LEVELS.index(each.level))
    ]


def fingerprints(annotations: Iterable[Annotation]) -> Iterator[str]:
    """Distinct, and the same after lines are added above."""
    seen: Counter[object] = Counter()
    for each in annotations:
        key = each.rule, each.path, each.subject
        seen[key] += 1
        yield hashlib.sha256(ascii((key, seen[key])).encode()).hexdigest()[:32]


def _harmless(text: str, length: int) -> str:
    return neutralise(clip(text, length)).encode(errors="backslashreplace").decode()
