"""The parameters that several commands share."""

import sys
from datetime import date
from typing import Annotated, Literal

from codeintel.model.errors import CodeIntelError
from codeintel_cli.console.parameters import Argument, Option


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise CodeIntelError(f"`{text}` is not a date; write it as YYYY-MM-DD") from None


TARGET_HELP = (
    "The code to ask about: a name (get, Store.get), an id (store.py::Store.get), a file, a folder, "
    'some lines (store.py:17-24), or a resource ("route:GET /items/{id}", column:orders.total).'
)
SymbolKind = Literal[
    "module", "class", "function", "method", "constant", "field", "type", "macro",
    "route", "table", "column", "env", "setting", "message", "package",
]  # fmt: skip
# For a command with more formats: Annotated[Literal["text", "json", "sarif"], FORMAT].
FORMAT = Option("--format", help="How to print the result.")

Format = Annotated[Literal["text", "json", "markdown"], FORMAT]
ReportFormat = Annotated[Literal["text", "json", "markdown", "github", "gitlab", "sarif"], FORMAT]
Targets = Annotated[list[str] | None, Argument(help=TARGET_HELP, metavar="[TARGET]...")]
Target = Annotated[str, Argument(help=TARGET_HELP, metavar="TARGET")]
Depth = Annotated[
    int | None,
    Option(
        "--depth", min=1, metavar="N", help="List only the code within N steps. A direct use is one step."
    ),
]
Limit = Annotated[int | None, Option("--limit", min=1, metavar="N", help="Show at most N rows of each list.")]
Stage = Annotated[
    str | None,
    Option(
        "--stage",
        metavar="STAGE",
        help="Choose the lessons for a stage of work, such as plan, build or review.",
    ),
]
Budget = Annotated[
    int | None,
    Option(
        "--budget",
        min=1,
        metavar="TOKENS",
        help="Fit the answer in about this many tokens, at four characters a token.",
    ),
]
AsOf = Annotated[
    date | None,
    Option(
        "--as-of",
        parser=parse_date,
        metavar="DATE",
        help="Show the lessons as they stood on this day, written as YYYY-MM-DD.",
    ),
]

# Accepted before the command and after it.
Directory = Annotated[str | None, Option("-C", metavar="DIR", help="Run as if started in this folder.")]
NoRefresh = Annotated[
    bool, Option("--no-refresh", help="Answer from the index as it is, without updating it.")
]

Diff = Annotated[
    str | None,
    Option(
        "--diff",
        metavar="[REV]",
        help="Look at your uncommitted edits, new files included. With a branch, tag or commit, "
        "also look at your commits since you left it.",
    ),
]
With = Annotated[
    list[str] | None,
    Option(
        "--with", metavar="DIR", help="Also search the repository in DIR for uses of this one. Repeatable."
    ),
]
Staged = Annotated[
    bool, Option("--staged", help="Look only at the edits that are staged for the next commit.")
]


def rows(limit: int | None, format: str, screenful: int = 30) -> int | None:
    """How many rows to ask for: JSON has them all, unless --limit says otherwise."""
    return limit or (None if format == "json" else screenful)


def with_default_revision(words: list[str]) -> list[str]:
    """Give a bare `--diff` its value, as typer has no options whose value is optional."""
    end = words.index("--") if "--" in words else len(words)
    filled = []
    for at, word in enumerate(words):
        filled.append(word)
        if word == "--diff" and at < end and (at + 1 == end or words[at + 1].startswith("-")):
            filled.append("HEAD")
    return filled


def text_of(argument: str) -> str:
    """A `-` stands for standard input."""
    return sys.stdin.buffer.read().decode(errors="replace") if argument == "-" else argument
