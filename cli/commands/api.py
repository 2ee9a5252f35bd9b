from dataclasses import replace
from functools import partial

from codeintel import Project
from codeintel_cli.console.options import Diff, Limit, ReportFormat, Staged
from codeintel_cli.formats import emit
from codeintel_cli.views import api_report as views


def api(
    project: Project,
    diff: Diff = None,
    staged: Staged = False,
    limit: Limit = None,
    format: ReportFormat = "text",
) -> None:
    """List a diff's changes to a library's public API.

    Those that break the library's users come first.

    Example: codeintel api --diff v1.2.0 --format markdown
    """
    report = project.api(diff, staged=staged)
    if format == "json":
        report = replace(report, api=report.api[:limit])
    emit(partial(views.api, limit=limit), report, format, root=project.root)
