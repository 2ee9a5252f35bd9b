from typing import Annotated, Final, Literal

from codeintel import Project
from codeintel_cli.options import FORMAT, Limit
from codeintel_cli.parameters import Argument
from codeintel_cli.renderers import emit

SCREENFUL: Final = 20


def hotspots(
    project: Project,
    paths: Annotated[
        list[str] | None, Argument(help="Rank only what is in these files and folders.", metavar="[PATH]...")
    ] = None,
    limit: Limit = None,
    format: Annotated[Literal["text", "json", "markdown"], FORMAT] = "text",
) -> None:
    """The riskiest symbols, by dependents, churn, missing tests and pitfalls.

    Example: codeintel hotspots --limit 10
    """
    limit = limit or (SCREENFUL if format != "json" else None)
    emit("hotspots", project.hotspots(*paths or (), limit=limit), format)
