from typing import Annotated, Literal

from codeintel import Project
from codeintel_cli.console.options import FORMAT
from codeintel_cli.console.parameters import Argument, Option
from codeintel_cli.formats import emit, write
from codeintel_cli.views import map as views


def map(
    project: Project,
    paths: Annotated[list[str] | None, Argument(help="Map only these folders.", metavar="[PATH]...")] = None,
    depth: Annotated[
        int | None,
        Option("--depth", min=1, metavar="N", help="Merge the folders more than N below the root."),
    ] = None,
    tests: Annotated[bool, Option("--tests", help="Count test code too.")] = False,
    format: Annotated[Literal["text", "json", "markdown", "dot", "mermaid", "html"], FORMAT] = "text",
) -> None:
    """Show how the folders depend on each other, and any cycles.

    Example: codeintel map --format mermaid
    """
    result = project.map(*paths or (), depth=depth, tests=tests)
    if format == "html":
        from codeintel_cli.pages.map import render

        write(render(result, project=project, paths=paths or []))
    else:
        emit(views.package_map, result, format)
