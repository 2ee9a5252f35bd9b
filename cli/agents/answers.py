"""Fitting a result into an agent's budget of tokens, and saying what that left out."""

from collections.abc import Callable

from codeintel.model.wording import CHARACTERS_PER_TOKEN
from codeintel_cli.renderers import spell

DEFAULT_BUDGET = 2000
SMALLEST_BUDGET = 100
_TOKENS_A_ROW = 25  # a first guess, which each try corrects
_ROOM_FOR_NOTE = 120  # characters


def fit(report: str, ask: Callable[[int], object], budget: int, format: str, **options: object) -> str:
    """`ask` gives the result with at most so many rows a list; the results themselves say what is cut."""
    room, rows = budget * CHARACTERS_PER_TOKEN, max(budget // _TOKENS_A_ROW, 1)
    while len(text := say(report, ask(rows), format, **options)) > room and rows > 1:
        rows = max(min(rows - 1, rows * room // len(text) * 9 // 10), 1)
    return text if format == "json" else clip(text, budget)


def say(report: str, result: object, format: str, **options: object) -> str:
    text = spell(report, result, format, **options)
    if format == "json":
        return text
    # An agent never sees stderr, and has arguments where a person has flags.
    warnings = "".join(f"Warning: {warning}\n" for warning in getattr(result, "warnings", ()))
    return (text + warnings).replace("--limit N", "A larger `budget`").replace("--format json", "format=json")


def clip(text: str, budget: int) -> str:
    """Whole lines from the start, where a report has its verdict."""
    room = budget * CHARACTERS_PER_TOKEN
    if len(text) <= room:
        return text
    kept = text[: room - _ROOM_FOR_NOTE]
    kept = kept.rpartition("\n")[0] or kept
    needed = len(text) // CHARACTERS_PER_TOKEN + 1
    left_out = text.count("\n", len(kept) + 1) or 1
    return f"{kept}\nNot shown: the last {left_out} of its lines. All of it takes a budget of {needed}.\n"
