from codeintel.features.tests.report import Selection
from codeintel_cli.renderers.ci.markdown import bullets, code, document, text
from codeintel_cli.renderers.impact_markdown import sites
from codeintel_cli.renderers.rows import short
from codeintel_cli.renderers.tests_text import command_line, verdict
from codeintel_cli.terminal import plain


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
