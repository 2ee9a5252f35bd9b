"""Matching names against the globs of the conventions and the settings."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

Matcher = Callable[[str], bool]


def _expression(glob: str) -> str:
    """`*` is the one wildcard, so that a route such as `[id].ts` needs no escape."""
    *leading, last = map(re.escape, re.split(r"\*+", glob))
    if not leading:
        return last
    # The earliest match of an inner piece is as good as any, so many stars cause no backtracking.
    return leading[0] + "".join(f"(?>.*?{piece})" for piece in leading[1:]) + f".*{last}"


def any_of(globs: Iterable[str]) -> Matcher:
    pattern = re.compile("|".join(map(_expression, globs)) or "(?!)", re.DOTALL)
    return lambda text: pattern.fullmatch(text) is not None


@lru_cache(maxsize=1024)
def one(glob: str) -> Matcher:
    return any_of([glob])


def dotted(globs: Iterable[str]) -> Matcher:
    """Matches a dotted name if the globs match it or any dotted tail of it."""
    matches = any_of(globs)

    @cache
    def matches_a_tail(name: str) -> bool:
        parts = name.split(".")
        return any(matches(".".join(parts[start:])) for start in range(len(parts)))

    return matches_a_tail


def ids(globs: Iterable[str]) -> Callable[[str], Matcher]:
    """For globs of `path::qualname`: from a path to the matcher of its qualnames."""
    split = [(path, qualname or "*") for path, _, qualname in (glob.partition("::") for glob in globs)]
    anywhere = tuple(qualname for path, qualname in split if path == "*")
    placed = [(any_of(_spellings(path)), qualname) for path, qualname in split if path != "*"]
    is_placed = any_of(spelling for path, _ in split if path != "*" for spelling in _spellings(path))
    for_qualnames = cache(any_of)

    def in_file(path: str) -> Matcher:
        here = [qualname for matches, qualname in placed if matches(path)] if is_placed(path) else []
        return for_qualnames((*anywhere, *here))

    return in_file


def _spellings(path: str) -> list[str]:
    """A leading `**/` may be no folder, and a folder stands for all that it holds."""
    path = path.removeprefix("./").removesuffix("/")
    return [each + end for each in {path, path.removeprefix("**/")} for end in ("", "/*")]
