from codeintel import Project
from codeintel_cli.diff_options import Diff, Staged
from codeintel_cli.options import ReportFormat
from codeintel_cli.renderers import emit


def check(project: Project, diff: Diff = None, staged: Staged = False, format: ReportFormat = "text") -> int:
    """Enforce the lessons' rules and the settings' policy. Exits with 1 if anything breaks them.

    With --diff or --staged, only what that change brings counts.

    Example: codeintel check --diff main
    """
    verdict = project.check(diff, staged=staged)
    emit("check", verdict, format, project_root=project.root)
    return int(not verdict.passed)
