"""Choosing among the three impact reports, for the command line and for MCP."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from codeintel import Project
from codeintel.features.impact.report import Impact
from codeintel_cli.views import impact as views
from codeintel_cli.views.document import View

if TYPE_CHECKING:
    from codeintel.features.impact.change_reports import Action


def ask(
    project: Project,
    targets: list[str] | None,
    diff: str | None,
    staged: bool,
    actions: Sequence[str] | None,
    **options: Any,
) -> tuple[View[Any], Impact]:
    """The report on the targets, or with none on the diff, and its view."""
    if not targets:
        from codeintel_cli.views.diff import diff as view

        return view, project.impact_of_diff(diff, staged=staged, **options)
    if actions:
        from codeintel_cli.views.whatif import what_if

        return what_if, project.what_if(*targets, actions=cast("list[Action]", actions), **options)
    return views.impact, project.impact(*targets, **options)
