"""Write docs/reference.md from the help of every command."""

import contextlib
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from codeintel_cli.launch import run

PAGE = Path(__file__).resolve().parents[1] / "docs/reference.md"

INTRODUCTION = """\
# Command reference

<!-- Written by scripts/write_reference.py. To change this page, change the help and run that script. -->

This is what `--help` prints for each command. For worked examples, start with [the tutorial](tutorial.md).
"""


def help_of(*words: str) -> str:
    with mock.patch.dict(os.environ, COLUMNS="100"), contextlib.redirect_stdout(io.StringIO()) as printed:
        run([*words, "--help"])
    return printed.getvalue()


def sections(*words: str) -> Iterator[str]:
    """The section of a command, and then those of the commands that its help lists."""
    printed = help_of(*words)
    heading = f"{'#' * (len(words) + 1)} {' '.join(words)}\n\n" if words else ""
    yield f"{heading}```text\n{printed}```\n"
    for name in re.findall(r"(?m)^  (\S+)", printed.partition("\nCommands:\n")[2]):
        yield from sections(*words, name)


def text() -> str:
    return "\n".join([INTRODUCTION, *sections()])


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
