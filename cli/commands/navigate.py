from typing import Annotated

from codeintel import Project
from codeintel_cli.console.options import TARGET_HELP, Format, Limit, SymbolKind, Target, rows
from codeintel_cli.console.parameters import Argument, Option
from codeintel_cli.formats import emit
from codeintel_cli.views import navigate as views


def callers(project: Project, target: Target, limit: Limit = None, format: Format = "text") -> None:
    """List the places that use a symbol.

    Example: codeintel callers Store.get
    """
    emit(views.callers, project.callers(target, limit=rows(limit, format)), format)


def callees(project: Project, target: Target, limit: Limit = None, format: Format = "text") -> None:
    """List what a symbol uses.

    Example: codeintel callees Store.get
    """
    emit(views.callees, project.callees(target, limit=rows(limit, format)), format)


def path(
    project: Project,
    source: Annotated[str, Argument(metavar="FROM", help=TARGET_HELP)],
    target: Annotated[str, Argument(metavar="TO", help="The target to reach, written in the same way.")],
    format: Format = "text",
) -> None:
    """Show the shortest chain of calls from one symbol to another.

    Example: codeintel path checkout Store.get
    """
    emit(views.path, project.path(source, target), format)


def find(
    project: Project,
    text: Annotated[
        str, Argument(metavar="[TEXT]", help="Part of a name, in any case; * and ? are wildcards.")
    ] = "",
    kind: Annotated[
        SymbolKind | None, Option("--kind", help="Only those of this kind; with no TEXT, all of them.")
    ] = None,
    limit: Limit = None,
    format: Format = "text",
) -> None:
    """Search for symbols, files, routes and tables by name.

    Example: codeintel find store.get
    """
    emit(views.find, project.find(text, kind=kind, limit=rows(limit, format)), format)
