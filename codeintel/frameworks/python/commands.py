"""Command-line libraries: Click, Typer and Fire."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.python.names import Sign

FRAMEWORK = Framework(
    "a command line",
    entry_points=(EntryPoint(decorators="command group callback result_callback"),),
    meanings={"Fire": Sign.EXPOSES_FILE},
)
