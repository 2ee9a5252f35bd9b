import re
from typing import Annotated, Literal

from codeintel import CodeIntelError, Project
from codeintel.features.review.budget import DEFAULT_BUDGET
from codeintel.features.review.results import ReviewBrief
from codeintel_cli.console.options import Budget, Diff, Format, Staged, With
from codeintel_cli.console.parameters import Option
from codeintel_cli.console.session import add_repositories
from codeintel_cli.console.terminal import warn
from codeintel_cli.formats import emit, render, write
from codeintel_cli.views import review as views


def review(
    project: Project,
    diff: Diff = None,
    staged: Staged = False,
    budget: Budget = None,
    verdict: Annotated[
        Literal["pass", "fail"] | None,
        Option("--verdict", help="Record this verdict, and print no brief."),
    ] = None,
    reason: Annotated[
        str | None, Option("--reason", metavar="TEXT", help="What you tried, or what broke.")
    ] = None,
    change: Annotated[
        str | None,
        Option(
            "--change",
            metavar="ID",
            help="The id in the brief. Refuse the verdict if the code has changed since.",
        ),
    ] = None,
    actor: Annotated[
        str | None, Option("--actor", metavar="KIND:NAME", help="Who reviews, if not git's user.name.")
    ] = None,
    others: With = None,
    format: Format = "text",
) -> None:
    """Brief a reviewer on a change, or record their verdict.

    The brief asks the reviewer to try to break the change. Give --verdict to record what they decided.

    Example: codeintel review --diff main --budget 4000
    """
    if verdict:
        recorded = project.record_review(
            verdict, reason or "", diff, staged=staged, change=change, actor=actor
        )
        emit(views.recorded, recorded, format)
        return
    if (reason, change, actor) != (None, None, None):
        raise CodeIntelError("--reason, --change and --actor go with --verdict pass or --verdict fail")

    def written(brief: ReviewBrief) -> str:
        return (
            _fenced(render(views.brief, brief, "text"))
            if format == "markdown"
            else render(views.brief, brief, format)
        )

    add_repositories(project, others)
    budget = budget or (None if format == "json" else DEFAULT_BUDGET)
    brief = project.review(diff, staged=staged, budget=budget, render=written)
    if format != "markdown":
        emit(views.brief, brief, format)
        return
    for warning in brief.warnings:
        warn(warning)
    write(written(brief))


def _fenced(text: str) -> str:
    """Most of a brief is code, so its page is one block, with a longer fence than any inside it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}{fence}\n"
