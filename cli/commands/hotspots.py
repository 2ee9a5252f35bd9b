from typing import Annotated, Final

from codeintel import Project
from codeintel_cli.console.options import Format, Limit, rows
from codeintel_cli.console.parameters import Argument
from codeintel_cli.formats import emit
from codeintel_cli.views import hotspots as views

SCREENFUL: Final = 20


def hotspots(
    project: Project,
    paths: Annotated[
        list[str] | None, Argument(help="Rank only what is in these files and folders.", metavar="[PATH]...")
    ] = None,
    limit: Limit = None,
    format: Format = "text",
) -> None:
    """Rank the code where a change is most likely to hurt.

    A symbol ranks high if much depends on it, its file often changes, no test is near it, or it has pitfalls.

    Example: codeintel hotspots --limit 10
    """
    emit(views.hotspots, project.hotspots(*paths or (), limit=rows(limit, format, SCREENFUL)), format)
