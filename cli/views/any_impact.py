"""Choosing among the three impact reports, for the command line and for MCP."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast
from codeintel import CodeIntelError, Project
from codeintel.features.impact.report import Impact
from codeintel_cli.console.options import (
from codeintel_cli.console.parameters import Option
from codeintel_cli.console.terminal import warn
from codeintel_cli.formats import View, emit, render, write
from codeintel_cli.views import impact as views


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
