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
    "An id, a name or dotted tail (Store.get), a file, a folder, path:LINE or path:FROM-TO; "
    'or a resource, such as "route:GET /items/{id}" or column:orders.total.'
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
Depth = Annotated[int | None, Option("--depth", min=1, metavar="N", help="Follow at most N steps.")]
Limit = Annotated[int | None, Option("--limit", min=1, metavar="N", help="Show at most N rows of each list.")]
Stage = Annotated[
    str | None,
    Option("--stage", metavar="STAGE", help="Choose lessons for this stage, such as plan or review."),
]
Budget = Annotated[
    int | None, Option("--budget", min=1, metavar="TOKENS", help="Fit the answer in about this many tokens.")
]
AsOf = Annotated[
    date | None, Option("--as-of", parser=parse_date, metavar="DATE", help="Judge lessons' age on this day.")
]

# Accepted before the command and after it.
Directory = Annotated[str | None, Option("-C", metavar="DIR", help="Start in DIR.")]
NoRefresh = Annotated[
    bool, Option("--no-refresh", help="Answer from the index as it is, without updating it.")
]

Diff = Annotated[
    str | None,
    Option(
        "--diff",
        metavar="[REV]",
        help="The working tree, untracked files included, against HEAD or the merge base of REV and HEAD.",
    ),
]
With = Annotated[
    list[str] | None,
    Option("--with", metavar="DIR", help="Search this repository too, which uses this one. Repeatable."),
]
Staged = Annotated[bool, Option("--staged", help="What is staged for the next commit.")]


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
