from typing import Annotated, Literal

from codeintel import Project
from codeintel_cli.console.options import FORMAT
from codeintel_cli.console.parameters import Argument, Option
from codeintel_cli.formats import emit, write
from codeintel_cli.views import export as views


def export(
    project: Project,
    targets: Annotated[
        list[str] | None, Argument(help="Export only what is around these.", metavar="[TARGET]...")
    ] = None,
    depth: Annotated[int, Option("--depth", min=1, metavar="N", help="Go N steps from the targets.")] = 1,
    lessons: Annotated[bool, Option("--lessons", help="Add the lessons and their edges.")] = False,
    possible: Annotated[
        bool,
        Option("--possible", help="Where an object's type is unknown, link to every member of that name."),
    ] = False,
    format: Annotated[Literal["json", "text", "graphml", "dot", "mermaid"], FORMAT] = "json",
) -> None:
    """Print the graph, whole or around some targets.

    Example: codeintel export --lessons --format graphml > graph.graphml
    """
    graph = project.export(*targets or (), depth=depth, possible=possible, lessons=lessons)
    if format == "graphml":
        from codeintel_cli.formats import graphml

        write(graphml.render(graph))
    else:
        emit(views.export, graph, format)
