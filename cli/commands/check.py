"""The gate, and signing off what it stops."""

from typing import Annotated

from codeintel import Project
from codeintel_cli.console.options import Diff, Format, ReportFormat, Staged, With
from codeintel_cli.console.parameters import Option
from codeintel_cli.console.pre_commit import chosen_change
from codeintel_cli.console.session import add_repositories
from codeintel_cli.formats import emit
from codeintel_cli.views import check as views


def check(
    project: Project,
    diff: Diff = None,
    staged: Staged = False,
    pre_commit: Annotated[
        bool,
        Option("--pre-commit", help="For the pre-commit hook: check what pre-commit was asked to check."),
    ] = False,
    others: With = None,
    format: ReportFormat = "text",
) -> int:
    """Enforce the rules in your lessons and settings.

    Exits with 1 if a rule is broken. With --diff or --staged, it reports only what that change breaks.

    Example: codeintel check --diff main
    """
    if pre_commit and diff is None and not staged:
        diff, staged = chosen_change(project.root)
    add_repositories(project, others)
    verdict = project.check(diff, staged=staged)
    emit(views.check, verdict, format, root=project.root)
    return int(not verdict.passed)


def approve(
    project: Project,
    reason: Annotated[str, Option("--reason", metavar="TEXT", help="Why the change is acceptable.")],
    diff: Diff = None,
    staged: Staged = False,
    waive: Annotated[
        bool,
        Option(
            "--waive",
            help="Also accept broken callers, dead code, failed reviews and inferred breaches of a rule.",
        ),
    ] = False,
    actor: Annotated[
        str | None, Option("--actor", metavar="human:NAME", help="Who approves, if not git's user.name.")
    ] = None,
    others: With = None,
    format: Format = "text",
) -> None:
    """Approve a change that `check` would stop.

    It writes a record under .lessons/, to commit with the change. Editing the approved code again voids it.

    Example: codeintel approve --diff main --reason "Reviewed the new rounding"
    """
    add_repositories(project, others)
    emit(views.approve, project.approve(reason, diff, staged=staged, waive=waive, actor=actor), format)
