"""Setting up the agents and the CI."""

import sys
from typing import Annotated, Literal

from codeintel import Project
from codeintel.features.setup.results import Setup
from codeintel_cli.console.options import FORMAT
from codeintel_cli.console.parameters import Argument, Option
from codeintel_cli.formats import emit
from codeintel_cli.views import setup as views

_TOOLS = "Only these: claude, codex, cursor, gemini, copilot, agents-md, github, gitlab, pre-commit."
_SOURCE = "The git repository and commit that CI gets codeintel from. By default, where this copy came from."


def init(
    project: Project,
    tools: Annotated[list[str] | None, Argument(metavar="[TOOL]...", help=_TOOLS)] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would be written.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Write without asking first.")] = False,
    source: Annotated[str | None, Option("--source", metavar="URL@COMMIT", help=_SOURCE)] = None,
    format: Annotated[Literal["text", "json"], FORMAT] = "text",
) -> int:
    """Add codeintel to this repository's coding agents and CI.

    It shows what it will write, and keeps what is there. Exits with 2 if it had to leave a file alone.

    Example: codeintel init claude github --dry-run
    """

    def confirm(plan: Setup) -> bool:
        if format == "text":
            emit(views.plan, plan, format)
        if dry_run or yes or not (plan.changed and sys.stdin.isatty() and sys.stdout.isatty()):
            return not dry_run
        print("Write these changes? [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    setup = project.init(*tools or (), source=source, confirm=confirm)
    emit(views.outcome, setup, format)
    return 2 if setup.skipped else 0
