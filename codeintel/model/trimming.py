"""Cutting down a result that is already worked out. Its `omitted` counts what goes."""

from collections.abc import Callable, Mapping, Sized
from typing import TypeVar

from codeintel.model.wording import CHARACTERS_PER_TOKEN

Result = TypeVar("Result")


def shortened(result: Result, rows: Mapping[str, int]) -> Result:
    """At most so many rows in each of the named lists."""
    return with_lists(result, {name: vars(result)[name][:most] for name, most in rows.items()})


def with_lists(result: Result, lists: Mapping[str, Sized]) -> Result:
    """A copy that has these shorter lists. Unlike `replace`, it leaves the long lists unmade."""
    fields = vars(result)
    cut = {name: number for name, kept in lists.items() if (number := len(fields[name]) - len(kept))}
    before = fields["omitted"]  # a count for each list, or one count if only one list is ever cut
    if isinstance(before, dict):
        omitted = before | {name: before.get(name, 0) + number for name, number in cut.items()}
    else:
        omitted = before + sum(cut.values())
    return type(result)(**{**fields, **lists, "omitted": omitted})


def fits(text: str, tokens: int) -> bool:
    return len(text) <= tokens * CHARACTERS_PER_TOKEN


def largest_within(
    tokens: int, cut: Callable[[int], Result], sizes: range, render: Callable[[Result], str]
) -> Result:
    """The largest `cut` that `render` writes in so many tokens, or else the smallest."""
    from bisect import bisect_left

    def is_too_long(size: int) -> bool:
        return not fits(render(cut(size)), tokens)

    return cut(sizes[max(bisect_left(sizes, True, key=is_too_long) - 1, 0)])
