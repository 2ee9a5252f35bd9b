"""The `lessons` group: the commands that read. Those that write are in lessons_writing.py."""

from collections.abc import Callable
from typing import Annotated

import typer

from codeintel import CodeIntelError, Project
from codeintel_cli.commands import lessons_writing as writing
from codeintel_cli.commands.lessons_writing import LessonId
from codeintel_cli.console.options import AsOf, Budget, Diff, Format, Limit, ReportFormat, Stage, Staged, rows
from codeintel_cli.console.parameters import Argument, Option
from codeintel_cli.formats import emit
from codeintel_cli.views import lessons as views

lessons = typer.Typer(
    no_args_is_help=True,
    help="""Read and write what the team has learned about its code.

    Example: codeintel lessons for app/locks.py
    """,
)

History = Annotated[
    bool, Option("--all", help="Include forgotten, superseded, expired and proposed lessons.")
]


def lessons_for(
    project: Project,
    targets: Annotated[
        list[str] | None, Argument(metavar="[PATH_OR_TARGET]...", help="Files, folders or symbols.")
    ] = None,
    diff: Diff = None,
    staged: Staged = False,
    stage: Stage = None,
    as_of: AsOf = None,
    format: ReportFormat = "text",
) -> None:
    """Show the lessons on some files or symbols, or on a change.

    Example: codeintel lessons for app/locks.py
    """
    if bool(targets) == (diff is not None or staged):
        raise CodeIntelError("give either files and symbols, or --diff or --staged")
    if targets:
        found = project.lessons_for(*targets, stage=stage, as_of=as_of)
    else:
        found = project.lessons_for_diff(diff, staged=staged, stage=stage, as_of=as_of)
    emit(views.lessons_for, found, format, root=project.root)


def list_lessons(
    project: Project,
    history: History = False,
    type: Annotated[str | None, Option("--type", metavar="TYPE", help="Only lessons of this type.")] = None,
    state: Annotated[
        str | None, Option("--state", metavar="STATE", help="Only active, dormant or archived lessons.")
    ] = None,
    stage: Stage = None,
    found: Annotated[
        bool, Option("--found", help="Add the past fixes, comments and instructions that were found.")
    ] = False,
    limit: Limit = None,
    as_of: AsOf = None,
    format: Format = "text",
) -> None:
    """List the lessons in force, the most important first.

    Example: codeintel lessons list --type pitfall
    """
    listing = project.list_lessons(
        history=history,
        type=type,
        state=state,
        stage=stage,
        limit=rows(limit, format),
        as_of=as_of,
        found=found,
    )
    emit(views.listing, listing, format)


def search(
    project: Project,
    text: Annotated[list[str], Argument(metavar="TEXT", help="Words to look for.")],
    history: History = False,
    limit: Limit = None,
    as_of: AsOf = None,
    format: Format = "text",
) -> None:
    """Search the lessons by their words.

    It also searches archives, decision records, reference material, past fixes and warning comments.

    Example: codeintel lessons search "symlink lock"
    """
    found = project.search_lessons(" ".join(text), history=history, limit=rows(limit, format), as_of=as_of)
    emit(views.listing, found, format)


def brief(
    project: Project, stage: Stage = None, budget: Budget = None, as_of: AsOf = None, format: Format = "text"
) -> None:
    """Show what to know before starting work.

    Principles and corrections come first.

    Example: codeintel lessons brief --stage build --budget 800
    """
    emit(views.brief, project.brief(stage=stage, budget=budget, as_of=as_of), format)


def show(project: Project, lesson_id: LessonId, as_of: AsOf = None, format: Format = "text") -> None:
    """Show one lesson, with its code, relations and history.

    Example: codeintel lessons show PIT-7f3k2m
    """
    emit(views.shown, project.show_lesson(lesson_id, as_of=as_of), format)


def audit(
    project: Project,
    lesson_id: Annotated[str | None, Argument(metavar="[ID]", help="Only this lesson's versions.")] = None,
    limit: Limit = None,
    as_of: AsOf = None,
    format: Format = "text",
) -> None:
    """Show who did what to the lessons, and when.

    Example: codeintel lessons audit --limit 20
    """
    emit(views.audit, project.audit_lessons(lesson_id, limit=rows(limit, format), as_of=as_of), format)


def export(project: Project, as_of: AsOf = None, format: Format = "json") -> None:
    """Print every lesson, relation and event, history included.

    Example: codeintel lessons export > lessons.json
    """
    emit(views.archive, project.export_lessons(as_of=as_of), format)


def review(project: Project, limit: Limit = None, as_of: AsOf = None, format: Format = "text") -> None:
    """List the lessons that need attention, and what to do.

    Their code has changed or is gone, or they conflict, await acceptance or are about to fade.

    Example: codeintel lessons review
    """
    emit(views.review, project.review_lessons(limit=rows(limit, format), as_of=as_of), format)


_COMMANDS: dict[str, Callable[..., None]] = {
    "add": writing.add,
    "for": lessons_for,
    "list": list_lessons,
    "search": search,
    "brief": brief,
    "show": show,
    "audit": audit,
    "export": export,
    "update": writing.update,
    "cite": writing.cite,
    "forget": writing.forget,
    "revive": writing.revive,
    "promote": writing.promote,
    "link": writing.link,
    "review": review,
    "fix": writing.fix,
    "harvest": writing.harvest,
}
for name, command in _COMMANDS.items():
    lessons.command(name)(command)
