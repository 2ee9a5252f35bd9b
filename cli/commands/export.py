from typing import Annotated, Literal

from codeintel import Project

from ..options import FORMAT
from ..parameters import Option
from ..renderers import emit


def export(
    project: Project,
    possible: Annotated[
        bool, Option("--possible", help="Add an edge from each unresolved use to each of its namesakes.")
    ] = False,
    format: Annotated[Literal["json", "text"], FORMAT] = "json",
) -> None:
    """Write the whole graph to stdout.

    Example: codeintel export --format json > graph.json
    """
    emit("export", project.export(possible=possible), format)
