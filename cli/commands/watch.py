import contextlib
import signal
import sys
from functools import partial
from typing import Annotated

from codeintel import Project
from codeintel_cli.console.options import Format
from codeintel_cli.console.parameters import Option
from codeintel_cli.formats import emit
from codeintel_cli.views import watch as views


def watch(
    project: Project,
    impact: Annotated[
        bool, Option("--impact", help="After each save, show what it affects and its lessons.")
    ] = False,
    format: Format = "text",
) -> None:
    """Keep the index current as files change, until Ctrl-C.

    With --format json, it prints one object on each line.

    Example: codeintel watch --impact
    """
    for ending in (signal.SIGINT, signal.SIGTERM):  # a shell's background job starts with SIGINT ignored
        signal.signal(ending, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.closing(project.watch(impact=impact)) as events:
        for number, event in enumerate(events):
            emit(partial(views.watch, is_first=not number), event, format)
            sys.stdout.flush()
