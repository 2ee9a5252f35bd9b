"""Whether a shell command needs a person."""

from typing import Annotated

from codeintel import Project
from codeintel_cli.console.options import Format, text_of
from codeintel_cli.console.parameters import Argument
from codeintel_cli.formats import emit
from codeintel_cli.views import guard as views


def guard(
    project: Project,
    command: Annotated[str, Argument(metavar="COMMAND", help="A command as one argument, or - for stdin.")],
    format: Format = "text",
) -> int:
    """Say whether a shell command needs a person's consent.

    Exits with 1 if it does, such as when it can't be undone. It never runs the command. It is meant to
    catch accidents, and is not a sandbox.

    Example: codeintel guard "git push origin main"
    """
    verdict = project.guard(text_of(command))
    emit(views.guard, verdict, format)
    return int(not verdict.passed)
