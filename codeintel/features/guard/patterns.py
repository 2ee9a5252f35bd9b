"""Patterns of commands, and whether a call fits one. `patterns.txt` explains how they are written."""

import shlex
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.features.guard.calls import Call, is_option, next_operands, program_name, split_at_dashes

_ANY_WORDS: Final = "..."
_DRY_RUN: Final = (
    "--dry-run",
    "--dryrun",
    "--dry_run",
    "--dryRun",
    "--pretend",
    "--what-if",
    "--preview-only",
)
_YES: Final = ("", "true", "1", "yes", "client", "server")


class Pattern(NamedTuple):
    rule: str
    terms: list[str]  # after the program's

    def fits(self, call: Call) -> bool:
        operands = [term for term in self.terms if term[0] not in "-!"]
        return (
            bool(after_operands(operands, call.arguments))
            and all(_has(call, term) for term in self.terms if term[0] == "-")
            and not any(_has(call, term[1:]) for term in self.terms if term[0] == "!")
        )


def built_in(program: str) -> list[Pattern]:
    return _table()[0].get(program, [])


def effect_of(rule: str) -> str:
    return _table()[1][rule]


@cache
def _table() -> tuple[dict[str, list[Pattern]], dict[str, str]]:
    patterns: dict[str, list[Pattern]] = {}
    effects, rule = {}, ""
    for line in Path(__file__).with_name("patterns.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            programs, *terms = line.split()
            for program in programs.split("|"):
                patterns.setdefault(program, []).append(Pattern(rule, terms))
        elif line and not line.startswith("#"):
            rule, _, effect = line.partition(": ")
            effects[rule] = effect
    return patterns, effects


def fits_lesson(pattern: str, call: Call) -> bool:
    """A lesson's author lists no variants, so other words may come between those of the pattern."""
    terms = [term for term in shlex.split(pattern) if term != "--"] or [""]
    while terms[1:] and "=" in terms[0]:
        name, _, wanted = terms.pop(0).partition("=")
        if not any(is_like(value, wanted) for value in call.variables.get(name, ())):
            return False
    if not is_like(call.program, "|".join(map(program_name, terms[0].split("|")))):
        return False
    spaced = [each for term in terms[1:] if term for each in (_ANY_WORDS, term.removeprefix("./"))]
    parts = [word.split("=", 1) if is_option(word) else [word.removeprefix("./")] for word in call.arguments]
    return Pattern("", spaced).fits(
        call._replace(arguments=[word for each in parts for word in each if word != "--"])
    )


def is_dry_run(call: Call) -> bool:
    """Or a request for help."""
    words = split_at_dashes(call.arguments)[0]
    if call.program == "rm":  # BSD's takes an option after a path for another path
        return False
    if "--help" in words or "-help" in words or words[-1:] == ["-h"]:
        return True
    values = [
        word.partition("=")[2] or (following if following in ("false", "none") else "")
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if word.partition("=")[0] in _DRY_RUN
    ]
    return bool(values) and values[-1].lower() in _YES and "--no-dry-run" not in words


def after_operands(terms: Sequence[str], words: Sequence[str]) -> set[int]:
    """Each place where the words may go on, if their first operands fit the terms."""
    places, is_anywhere = {0}, False
    for term in terms:
        if term != _ANY_WORDS:
            places = {at + 1 for at in _candidates(words, places, is_anywhere) if is_like(words[at], term)}
        is_anywhere = term == _ANY_WORDS
    return places


def _candidates(words: Sequence[str], places: set[int], is_anywhere: bool) -> Iterator[int]:
    if is_anywhere:
        return (at for at in range(min(places, default=len(words)), len(words)) if not is_option(words[at]))
    return (at for place in places for at in next_operands(words, place))


def _has(call: Call, term: str) -> bool:
    for choice in term.split("|"):
        option, _, wanted = choice.partition("=")
        if not is_option(choice):
            is_found = any(is_like(word, choice) for word in call.arguments)
        elif wanted:
            is_found = any(is_like(value, wanted) for value in call.values(option))
        else:
            is_found = call.has(option) or any(
                fnmatchcase(word, option) for word in call.arguments if "*" in option
            )
        if is_found:
            return True
    return False


def is_like(word: str, term: str) -> bool:
    word = word.lower()
    return any(
        fnmatchcase(word, choice) if "*" in choice else word == choice for choice in term.lower().split("|")
    )
