"""Globs. One for paths is written as in .gitignore; one for symbols adds `::` and a glob for the key."""

import re
from collections.abc import Callable, Iterable
from fnmatch import translate
from functools import cache, lru_cache

from codeintel.model import ids

Matcher = Callable[[str], bool]


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def literal_folder(pattern: str) -> str:
    """The deepest folder that holds every match, with its slash. The root is `./`."""
    parts = ids.path_of(pattern).strip("/").split("/")[:-1]
    plain = next((index for index, part in enumerate(parts) if is_glob(part)), len(parts))
    return "/".join(parts[:plain] or ["."]) + "/"


@lru_cache(maxsize=4096)
def paths(*patterns: str) -> Matcher:
    """Matches the files that the patterns name, or that lie in folders that they name.

    Brackets also stand for themselves, as in the route `app/[id]/`. Raises ValueError for a bad pattern.
    """
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    lines: list[str] = []
    for pattern in patterns:
        pattern = re.sub(r"^(!?)\./", r"\1/", pattern)
        lines += dict.fromkeys([pattern, re.sub(r"(?<!\\)\[", r"\\[", pattern)])
    return GitIgnoreSpec.from_lines("**" if line == "/" else line for line in lines).match_file


@lru_cache(maxsize=4096)
def names(*patterns: str) -> Matcher:
    """Matches whole names, in which `*` stands for any text, dots included."""
    match = re.compile("|".join(map(translate, patterns)) or "(?!)").match
    return lambda name: match(name) is not None


def tails(patterns: Iterable[str]) -> Matcher:
    """Matches a dotted name if the patterns match it or any dotted tail of it."""
    return cache(names(*(start + pattern for pattern in patterns for start in ("", "*."))))


def covers(pattern: str, symbol_id: str) -> bool:
    """Whether a path or a symbol's id matches, or lies inside something that does."""
    (path_pattern, key_pattern), (path, key) = ids.split(pattern), ids.split(symbol_id)
    if key_pattern and not (key and names(key_pattern, f"{key_pattern}.*")(key)):
        return False
    return paths(path_pattern)(path)
