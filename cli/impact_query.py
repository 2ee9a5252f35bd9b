"""Choosing among the three impact reports, for the command line and for MCP."""

from collections.abc import Sequence
from shlex import join
from typing import TYPE_CHECKING, Any, cast

from codeintel import Project
from codeintel_cli.views import impact as views
from codeintel_cli.views.any_impact import Answer

if TYPE_CHECKING:
    from codeintel.features.impact.change_reports import Action


def ask(
    project: Project,
    targets: list[str] | None,
    diff: str | None,
    staged: bool,
    actions: Sequence[str] | None,
    brief: bool = False,
    **options: Any,
) -> Answer:
    """The report on the targets, or with none on the diff. With `brief`, only its short form is wanted."""
    if not targets:
        from codeintel_cli.views.diff import diff as view

        words = ["--staged"] * staged + ["--diff", diff or "HEAD"] * (diff is not None or not staged)
        subject = join(words).removesuffix(" HEAD")
        return Answer(project.impact_of_diff(diff, staged=staged, **options), view, subject)
    if actions:
        from codeintel_cli.views.whatif import what_if

        report = project.what_if(*targets, actions=cast("list[Action]", actions), **options)
        return Answer(report, what_if, join(targets))
    return Answer(project.impact(*targets, brief=brief, **options), views.impact, join(targets))
