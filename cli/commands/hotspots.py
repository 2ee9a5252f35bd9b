from typing import Annotated, Final

from codeintel import Project

from ..options import Format, Limit
from ..parameters import Argument
from ..renderers import emit

SCREENFUL: Final = 20


def hotspots(
    project: Project,
    paths: Annotated[
        list[str] | None, Argument(help="Rank only what is in these files and folders.", metavar="[PATH]...")
    ] = None,
    limit: Limit = None,
    format: Format = "text",
) -> None:
    """The riskiest symbols, by dependents, churn, missing tests and pitfalls.

    Example: codeintel hotspots --limit 10
    """
    limit = limit or (SCREENFUL if format == "text" else None)
    emit("hotspots", project.hotspots(*paths or (), limit=limit), format)
