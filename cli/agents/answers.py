"""Fitting a result into an agent's budget of tokens, and saying what that left out."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from codeintel.model.trimming import fits, largest_within, shortened
from codeintel.model.wording import CHARACTERS_PER_TOKEN
from codeintel_cli.formats import render
from codeintel_cli.views.document import Result, View

if TYPE_CHECKING:  # the hook has no need of these
    from codeintel.features.impact.report import Size
    from codeintel_cli.views.any_impact import Answer

DEFAULT_BUDGET = 2000
SMALLEST_BUDGET = 100
_ROOM_FOR_NOTE = 120  # characters
# An agent has tools and arguments where a person has commands and flags.
_FOR_AGENTS = {
    r"^( *Not shown: [^.]*\. )[^.]*--[^.]*\.": r"\1Use a larger `budget`.",
    r"--diff alone looks": "diff=HEAD looks",
    r"run the command with `--diff ([^`\s\"\\]+)`": r"call this with diff=\1",
    r"leave out --direct": "leave out `direct`",
    r"codeintel lessons update (\S+) --body TEXT; codeintel lessons forget (\S+) --reason duplicate": (
        r"call `update_lesson` with id=\1, and ask a person to forget \2"
    ),
}
# Source is never reworded. It follows a bar, or in `context` a line's number.
_SOURCE = r"(  \| .*|^ *\d+(?:-\d+)? .*|\n)"
_PADDING = r"^(  \S+:\d+  ) +"
_TESTS_COMMAND = r"(?m)codeintel tests .* --format shell \| sh$"


def fit(view: View[Result], result: Result, budget: int | None, format: str, *lists: str) -> str:
    """The result with as many rows of the named lists as fit, and at least one."""
    budget = budget or DEFAULT_BUDGET

    def cut(rows: int) -> Result:
        return shortened(result, dict.fromkeys(lists, rows))

    write = partial(say, view, format=format, brief=False)
    longest = max(len(getattr(result, name)) for name in lists)
    text = write(largest_within(budget, cut, range(1, longest + 2), write))
    return text if format == "json" else clip(text, budget)


def fit_impact(ask: "Callable[[bool], Answer]", budget: int | None, format: str) -> str:
    """By default the short report. A budget is filled with the long one. `ask` is told if brief will do."""

    def write(answer: "Answer", size: "Size | None") -> str:
        text = say(*answer.cut_to(size, format), format)
        return text if format == "json" else re.sub(_TESTS_COMMAND, "Call `tests` for the commands.", text)

    if format == "text" and not budget and fits(text := write(ask(True), None), DEFAULT_BUDGET):
        return text
    answer, budget = ask(False), budget or DEFAULT_BUDGET
    text = write(answer, answer.size_within(budget, format, partial(write, answer)))
    return text if format == "json" else clip(text, budget)


def whole(view: View[Result], result: Result, budget: int | None, format: str) -> str:
    """For a result with no rows to drop. JSON can't be clipped, so text stands in for what is too long."""
    text, budget = say(view, result, format), budget or DEFAULT_BUDGET
    return text if fits(text, budget) else clip(say(view, result), budget)


def say(view: View[Result], result: Result, format: str = "text", brief: bool = True) -> str:
    text = render(view, result, format, brief)
    if format == "json":
        return text
    # An agent never sees stderr.
    text += "".join(f"Warning: {warning}\n" for warning in getattr(result, "warnings", ()))
    pieces = re.split(_SOURCE, text, flags=re.MULTILINE)
    pieces[::2] = map(_reworded, pieces[::2])
    return "".join(pieces)


def _reworded(words: str) -> str:
    for pattern, replacement in _FOR_AGENTS.items() if "--" in words else ():
        words = re.sub(pattern, replacement, words)
    return re.sub(_PADDING, r"\1", words)


def clip(text: str, budget: int) -> str:
    """Whole lines from the start, where a report has its verdict."""
    if fits(text, budget):
        return text
    kept = text[: budget * CHARACTERS_PER_TOKEN - _ROOM_FOR_NOTE]
    kept = kept.rpartition("\n")[0] or kept
    needed = len(text) // CHARACTERS_PER_TOKEN + 1
    left_out = text.count("\n", len(kept) + 1) or 1
    return f"{kept}\nNot shown: the last {left_out} of its lines. All of it takes a budget of {needed}.\n"
