"""`--diff [REV]` and `--staged`, for every command that can start from a change."""

from typing import Annotated, Final

from codeintel_cli.parameters import Option

FLAG: Final = "--diff"

Diff = Annotated[
    str | None,
    Option(
        FLAG,
        metavar="[REV]",
        help="The working tree, untracked files included, against HEAD or the merge base of REV and HEAD.",
    ),
]
Staged = Annotated[bool, Option("--staged", help="What is staged for the next commit.")]


def with_default_revision(words: list[str]) -> list[str]:
    """Give a bare `--diff` its value, as typer has no options whose value is optional."""
    end = words.index("--") if "--" in words else len(words)
    filled = []
    for at, word in enumerate(words):
        filled.append(word)
        if word == FLAG and at < end and (at + 1 == end or words[at + 1].startswith("-")):
            filled.append("HEAD")
    return filled
