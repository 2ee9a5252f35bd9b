import os
from functools import partial
from shlex import join
from typing import Annotated, Literal

from codeintel import Project
from codeintel_cli.console.options import FORMAT, Diff, Limit, Staged, Targets, With
from codeintel_cli.console.parameters import Option
from codeintel_cli.console.session import add_repositories
from codeintel_cli.formats import emit, write
from codeintel_cli.views import selection as views


def tests(
    project: Project,
    targets: Targets = None,
    diff: Diff = None,
    staged: Staged = False,
    top: Annotated[
        int | None, Option("--top", metavar="N", min=1, help="Keep only the first N, as a quick check.")
    ] = None,
    direct: Annotated[
        bool, Option("--direct", help="Keep only the tests with a chain of calls to the code.")
    ] = False,
    coverage: Annotated[
        str | None,
        Option("--coverage", metavar="FILE", help="Use a coverage.py file with per-test contexts."),
    ] = None,
    runner: Annotated[
        str | None,
        Option("--runner", metavar="NAME", help="Keep this runner's tests, and use its arguments."),
    ] = None,
    others: With = None,
    limit: Limit = None,
    format: Annotated[Literal["text", "json", "markdown", "args", "shell"], FORMAT] = "text",
) -> None:
    """List the tests to run for a change, likeliest to fail first.

    `--format args` prints only the runner's arguments: pytest $(codeintel tests --diff --format args)

    `--format shell` prints a script that runs them, even if they need several runners.

    Example: codeintel tests Store.get
    """
    if coverage and os.path.exists(coverage):
        coverage = os.path.abspath(coverage)
    add_repositories(project, others)
    selection = project.tests(
        *targets or (),
        diff=diff,
        staged=staged,
        direct=direct,
        coverage=coverage,
        runner=runner,
        limit=limit,
        top=top,
    )
    if format == "args":
        from codeintel_cli.formats import arguments

        write(arguments.render(selection, project.root))
    elif format == "shell":
        from codeintel_cli.formats import shell

        write(shell.render(selection, str(project.root), elsewhere=bool(others)))
    else:
        words = [*(targets or ()), *["--staged"] * staged, *["--direct"] * direct]
        for option, value in {
            "--diff": diff,
            "--top": top,
            "--coverage": coverage,
            "--runner": runner,
        }.items():
            words += [option, str(value)] * bool(value)
        emit(partial(views.tests, direct=direct, subject=join(words)), selection, format, brief=not limit)
