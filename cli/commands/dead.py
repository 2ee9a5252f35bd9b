from functools import partial
from typing import Annotated

from codeintel import Project
from codeintel_cli.console.options import Limit, ReportFormat, With
from codeintel_cli.console.parameters import Argument, Option
from codeintel_cli.console.session import add_repositories
from codeintel_cli.formats import emit
from codeintel_cli.views import dead as views


def dead(
    project: Project,
    paths: Annotated[
        list[str] | None, Argument(help="Report only on these files and folders.", metavar="[PATH]...")
    ] = None,
    check: Annotated[bool, Option("--check", help="Exit with 1 if there is dead code.")] = False,
    baseline: Annotated[
        str | None,
        Option(
            "--baseline", metavar="FILE", help="Leave out the dead code listed in FILE, a path from the root."
        ),
    ] = None,
    update_baseline: Annotated[
        bool, Option("--update-baseline", help="Write all of today's dead code to the baseline.")
    ] = False,
    uncertain: Annotated[
        bool, Option("--uncertain", help="List all the uncertain code, with the reasons.")
    ] = False,
    others: With = None,
    limit: Limit = None,
    format: ReportFormat = "text",
) -> int:
    """List the unused code that is safe to delete.

    Code that only seems unused is listed apart, as uncertain.

    Example: codeintel dead --check
    """
    add_repositories(project, others)
    if update_baseline:
        project.update_dead_baseline(baseline)
    result = project.dead(*paths or (), baseline=baseline, limit=limit)
    emit(partial(views.dead, uncertain=uncertain), result, format, brief=not limit, root=project.root)
    return int(check and bool(result.dead))
