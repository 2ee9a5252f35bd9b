"""What the formats for CI services share."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from codeintel.indexing import git
from codeintel.model.wording import clip
from codeintel_cli.console.terminal import neutralise
from codeintel_cli.views.document import Annotation

LEVELS: Final = ("error", "warning", "notice")
_MAX_TITLE: Final = 200
_MAX_LINE: Final = 1000
_MAX_LINES: Final = 30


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
