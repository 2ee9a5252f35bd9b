"""How a command declares its parameters, without importing typer.

Write `Annotated[int, Option("--depth", help=...)]`. The arguments are those of `typer.Option`
and `typer.Argument`, which `app.py` turns these into.
"""

from typing import Any


class Parameter:
    def __init__(self, *flags: str, **settings: Any) -> None:
        self.flags = flags
        self.settings = settings


class Argument(Parameter):
    pass


class Option(Parameter):
    pass
