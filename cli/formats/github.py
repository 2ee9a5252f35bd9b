"""GitHub Actions' workflow commands."""

from typing import Final

from codeintel.model.wording import count
from codeintel_cli.console.terminal import neutralise
from codeintel_cli.formats.annotation import LEVELS
from codeintel_cli.views.document import Annotation

MAX_OF_A_LEVEL: Final = 10  # GitHub drops the rest of a step's
_IN_MESSAGE: Final = {ord(each): f"%{ord(each):02X}" for each in "%\r\n"}
_IN_PROPERTY: Final = {ord(each): f"%{ord(each):02X}" for each in "%\r\n:,"}


def render(annotations: list[Annotation]) -> str:
    shown = [a for level in LEVELS for a in [a for a in annotations if a.level == level][:MAX_OF_A_LEVEL]]
    lines = list(map(_command, shown))
    if cut := len(annotations) - len(shown):
        lines.append(f"Not shown: {count(cut, 'annotation')}, past GitHub's limit. Use --format markdown.")
    return "\n".join(lines)


def _command(each: Annotation) -> str:
    path, title = (text.translate(_IN_PROPERTY) for text in (each.path, each.title))
    message = "\n".join(each.message).translate(_IN_MESSAGE)
    return neutralise(f"::{each.level} file={path},line={each.line},title={title}::{message}")
