"""Any of the three impact reports with its view, and how to cut it to size."""

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from codeintel.features.impact.report import Impact, Size
from codeintel.model.trimming import fits
from codeintel_cli.views import impact as views
from codeintel_cli.views.document import Document, Layout, View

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
