from typing import Annotated, Literal

from codeintel import CodeIntelError, Project
from codeintel.features.impact.report import Size
from codeintel_cli.console.options import (
    FORMAT,
    AsOf,
    Budget,
    Depth,
    Diff,
    Limit,
    Stage,
    Staged,
    Targets,
    With,
)
from codeintel_cli.console.parameters import Option
from codeintel_cli.console.session import add_repositories
from codeintel_cli.console.terminal import warn
from codeintel_cli.formats import emit, render, write
from codeintel_cli.impact_query import ask
from codeintel_cli.views.parts import LONG

Format = Annotated[Literal["text", "json", "markdown", "github", "gitlab", "sarif", "html"], FORMAT]
Actions = Annotated[
    list[str] | None,
    Option(
        "--if",
        metavar="delete|rename|signature",
        help="Show what this change to the target would break. Repeat it to compare.",
    ),
]


def impact(
    project: Project,
    targets: Targets = None,
    diff: Diff = None,
    staged: Staged = False,
    actions: Actions = None,
    others: With = None,
    depth: Depth = None,
    long: Annotated[
        bool, Option("--long", help=f"Show every list, with up to {LONG.rows} rows each.")
    ] = False,
    limit: Limit = None,
    stage: Stage = None,
    budget: Budget = None,
    as_of: AsOf = None,
    format: Format = "text",
) -> None:
    """Show what a change affects, with its tests, lessons and risk.

    Name the code that you mean to change, or give --diff or --staged for edits that you have made.

    Example: codeintel impact Store.get app/locks.py:40-55
    """
    is_diff = diff is not None or staged
    if bool(targets) == is_diff:
        raise CodeIntelError(
            "name a target or use --diff or --staged" + (", but not both" if is_diff else "")
        )
    if actions and is_diff:
        raise CodeIntelError("--if is for a change that is not yet made; name its target in place of a diff")
    if actions and format not in ("text", "json", "markdown", "html"):
        raise CodeIntelError(f"--if has no {format} form; use --format text, json, markdown or html")
    if budget and format == "html":
        raise CodeIntelError("--budget counts tokens of text; to make a page smaller, use --depth or --limit")
    add_repositories(project, others)
    size = Size(limit, limit) if limit else LONG if long and format in ("text", "markdown") else None
    brief = format in ("text", "markdown") and not (size or budget)
    answer = ask(project, targets, diff, staged, actions, brief, depth=depth, stage=stage, as_of=as_of)
    if budget:

        def written(cut: Size | None) -> str:
            return render(*answer.cut_to(_capped(cut, limit), format), format, root=project.root)

        size = _capped(answer.size_within(budget, format, written), limit)
    view, report = answer.cut_to(size, format)
    if format == "html":
        from codeintel_cli.pages import impact as page

        for warning in report.warnings:
            warn(warning)
        write(page.render(answer.report, answer.subject, limit, project=project))
        return
    emit(view, report, format, root=project.root)


def _capped(size: Size | None, limit: int | None) -> Size | None:
    return Size(min(size.rows, limit), min(size.lessons, limit)) if size and limit else size
