from typing import Annotated, Literal

from codeintel import Project
from codeintel_cli.options import TARGET_HELP, Format, Limit, Target
from codeintel_cli.parameters import Argument, Option
from codeintel_cli.renderers import emit

SCREENFUL = 30  # rows of text, unless --limit says otherwise

SymbolKind = Literal["module", "class", "function", "method", "constant", "field", "type", "macro"]


def callers(project: Project, target: Target, limit: Limit = None, format: Format = "text") -> None:
    """What uses a symbol, with the call sites.

    Example: codeintel callers Store.get
    """
    emit("callers", project.callers(target, limit=_rows(limit, format)), format)


def callees(project: Project, target: Target, limit: Limit = None, format: Format = "text") -> None:
    """What a symbol uses, with the call sites.

    Example: codeintel callees Store.get
    """
    emit("callees", project.callees(target, limit=_rows(limit, format)), format)


def path(
    project: Project,
    source: Annotated[str, Argument(metavar="FROM", help=TARGET_HELP)],
    target: Annotated[str, Argument(metavar="TO", help="Likewise.")],
    format: Format = "text",
) -> None:
    """The shortest chain of calls from one symbol to another.

    Example: codeintel path checkout Store.get
    """
    emit("path", project.path(source, target), format)


def find(
    project: Project,
    text: Annotated[
        str, Argument(metavar="TEXT", help="Part of a name, in any case; * and ? are wildcards.")
    ],
    kind: Annotated[SymbolKind | None, Option("--kind", help="Only symbols of this kind.")] = None,
    limit: Limit = None,
    format: Format = "text",
) -> None:
    """Search symbols and files by name.

    Example: codeintel find store.get
    """
    emit("find", project.find(text, kind=kind, limit=_rows(limit, format)), format)


def _rows(limit: int | None, format: str) -> int | None:
    return limit or (SCREENFUL if format == "text" else None)
