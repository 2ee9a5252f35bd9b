from typing import Annotated, Literal

from codeintel import Project
from codeintel_cli.options import FORMAT
from codeintel_cli.parameters import Argument, Option
from codeintel_cli.renderers import emit


def map(
    project: Project,
    paths: Annotated[list[str] | None, Argument(help="Map only these folders.", metavar="[PATH]...")] = None,
    depth: Annotated[
        int | None,
        Option("--depth", min=1, metavar="N", help="Merge the folders more than N below the root."),
    ] = None,
    tests: Annotated[bool, Option("--tests", help="Count test code too.")] = False,
    format: Annotated[Literal["text", "json", "dot", "mermaid", "html"], FORMAT] = "text",
) -> None:
    """Packages, their dependencies and cycles.

    Example: codeintel map --format mermaid
    """
    options = {"project": project, "paths": paths or []} if format == "html" else {}
    emit("map", project.map(*paths or (), depth=depth, tests=tests), format, **options)
