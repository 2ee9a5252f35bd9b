from typing import Annotated

from codeintel import Project
from codeintel_cli.diff_options import Diff, Staged
from codeintel_cli.options import Format
from codeintel_cli.parameters import Option
from codeintel_cli.renderers import emit


def approve(
    project: Project,
    reason: Annotated[str, Option("--reason", metavar="TEXT", help="Why the change is acceptable.")],
    diff: Diff = None,
    staged: Staged = False,
    waive: Annotated[
        bool, Option("--waive", help="Also accept broken callers, dead code and likely uses.")
    ] = False,
    actor: Annotated[
        str | None, Option("--actor", metavar="human:NAME", help="Who approves, if not git's user.name.")
    ] = None,
    format: Format = "text",
) -> None:
    """Sign off a guarded change, in a record to commit with it. A further edit voids it.

    Example: codeintel approve --diff main --reason "Reviewed the new rounding"
    """
    emit("approve", project.approve(reason, diff, staged=staged, waive=waive, actor=actor), format)
