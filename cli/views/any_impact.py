"""Choosing among the three impact reports, for the command line and for MCP."""

from collections.abc import Callable, Sequence
from shlex import join
from typing import TYPE_CHECKING, Any, Final, NamedTuple, cast

from codeintel import Project
from codeintel.features.impact.report import Impact, Size
from codeintel.model.trimming import fits
from codeintel_cli.views import impact as views
from codeintel_cli.views.document import Document, Layout, View

if TYPE_CHECKING:
    from codeintel.features.impact.change_reports import Action

_LAID_OUT: Final = ("text", "markdown")


class Answer(NamedTuple):
    report: Impact  # whole
    view: Callable[[Any, Layout, views.Asked], Document]
    subject: str

    def cut_to(self, size: Size | None, format: str) -> tuple[View[Impact], Impact]:
        """With no size, text and Markdown are the short report, and the other formats are whole.

        Text and Markdown choose their rows from the whole report, so that no size changes a total.
        """
        is_cut = size and format not in _LAID_OUT
        asked = views.Asked(self.subject, size)
        report = self.report.limited(*size) if size and is_cut else self.report
        return lambda result, layout: self.view(result, layout, asked), report

    def size_within(self, tokens: int, format: str, write: Callable[[Size | None], str]) -> Size | None:
        """The short report stands in for a long one that has room for no row at all."""
        size = self.report.size_within(tokens, write)
        is_bare = not size.rows and format in _LAID_OUT
        return None if is_bare and fits(write(None), tokens) else size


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
