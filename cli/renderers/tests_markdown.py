from codeintel.selection.report import Selection

from ..terminal import plain
from .ci.markdown import bullets, code, document, text
from .impact_markdown import sites
from .rows import short
from .tests_text import command_line, verdict


def render(selection: Selection, screenful: bool = True, direct: bool = False) -> str:
    rows = [(f"{t.path}:{t.line}", short(t.id), f"{t.evidence}: {t.reason}") for t in selection.tests]
    commands = [command for command in selection.commands if command.tests]
    return document(
        [
            f"## {text(plain(verdict(selection, direct)))}",
            bullets(code(plain(command_line(command, len(commands) > 1))) for command in commands),
            sites("Nearest first", "Why", rows, len(rows) + selection.omitted),
            bullets(map(text, selection.notes)),
        ]
    )
