"""Building the index, and saying what is in it."""

from typing import Annotated

from codeintel import Project
from codeintel_cli.console.options import Format
from codeintel_cli.console.parameters import Option
from codeintel_cli.formats import emit
from codeintel_cli.views import index as views


def index(
    project: Project,
    full: Annotated[bool, Option("--full", help="Parse every file again, changed or not.")] = False,
    format: Format = "text",
) -> None:
    """Build the index, or bring it up to date. Every query does this too.

    Example: codeintel index
    """
    emit(views.index, project.index(full=full), format)


def status(project: Project, format: Format = "text") -> None:
    """Show what is indexed, and what was skipped and why.

    Example: codeintel status
    """
    emit(views.status, project.status(), format)
