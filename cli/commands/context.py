from functools import partial
from typing import Annotated, Literal

from codeintel import Project
from codeintel_cli.console.options import FORMAT, Budget
from codeintel_cli.console.parameters import Argument
from codeintel_cli.formats import emit, render
from codeintel_cli.views import context as views


def context(
    project: Project,
    words: Annotated[
        list[str], Argument(metavar="WORDS...|TARGET", help="What the task is about, or any target.")
    ],
    budget: Budget = None,
    format: Annotated[Literal["text", "json"], FORMAT] = "text",
) -> None:
    """Find the code that a task is about.

    It prints the source, with its callers, tests and lessons. For a file, it prints an outline.

    Example: codeintel context acquire a lock
    """
    write = partial(render, views.context, format=format)
    emit(views.context, project.context(*words, budget=budget, render=write), format)
