"""The plain values in a tool's settings, in JavaScript or JSON. Nothing is run, and no grammar is loaded."""

import re
from collections.abc import Iterator
from typing import Any, Final

_TOKEN: Final = re.compile(
    r"""//[^\n]* | /\*.*?(?:\*/|\Z)
    | ( "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+' | `(?:\\.|[^`\\])*+`
      | /(?:\\.|\[[^\]\n]*+\]|[^/\\\n])++/ | [\w$]+ | \S )""",
    re.DOTALL | re.VERBOSE,
)
_QUOTES: Final = ('"', "'", "`")
_OPENING: Final = ("{", "[", "(")
_CLOSING: Final = ("}", "]", ")")
_MAX_DEPTH: Final = 40


class Computed(str):
    """An expression, as the strings in it joined to a path: `resolve(__dirname, "src", "ui")` is `src/ui`."""


class Pattern(str):
    """The source of a regular expression."""


class Literals:
    def __init__(self, text: str) -> None:
        self._tokens = [token for token in _TOKEN.findall(text) if token]

    def under(self, *keys: str) -> Iterator[Any]:
        """The value of each property or variable of these names, at any depth."""
        tokens = self._tokens
        for at in range(len(tokens) - 2):
            if tokens[at + 1] in (":", "=") and tokens[at].strip("\"'") in keys:
                yield self._value(at + 2, 0)[0]

    def strings(self) -> list[str]:
        return [_unquoted(token) for token in self._tokens if token[0] in _QUOTES]

    def outermost(self) -> Iterator[Any]:
        """The objects that are assigned, exported or passed, and lie in no other."""
        at = 0
        while at < len(self._tokens):
            is_object = self._tokens[at] == "{" and (not at or self._tokens[at - 1] in ("=", "(", "default"))
            value, at = self._value(at, 0) if is_object else (None, at + 1)
            if value:
                yield value

    def _value(self, start: int, depth: int) -> tuple[Any, int]:
        """With the place after it."""
        tokens = self._tokens
        if start < len(tokens) and tokens[start] in ("{", "[") and depth < _MAX_DEPTH:
            return self._collection(start, depth + 1)
        end, open_ = start, 0
        while end < len(tokens) and (open_ or tokens[end] not in (",", ";", *_CLOSING)):
            open_ += (tokens[end] in _OPENING) - (tokens[end] in _CLOSING)
            end += 1
        own = tokens[start:end]
        strings = [_unquoted(each) for each in own if each[0] in _QUOTES]
        if len(own) == 1 and strings and "${" not in strings[0]:
            return strings[0], end
        if own and len(own[0]) > 2 and own[0][0] == "/":
            return Pattern(own[0][1:-1]), end
        return Computed("/".join(re.sub(r"\$\{.*?\}", ".", each) for each in strings)), end

    def _collection(self, start: int, depth: int) -> tuple[Any, int]:
        tokens, at = self._tokens, start + 1
        items: list[tuple[str, Any]] = []
        while at < len(tokens) and tokens[at] not in _CLOSING:
            key = ""  # of a spread, a method or an item of a list
            if tokens[at + 1 : at + 2] == [":"]:
                key, at = _unquoted(tokens[at]), at + 2
            value, end = self._value(at, depth)
            if end > at:
                items.append((key, value))
            at = end + (end < len(tokens) and tokens[end] in (",", ";"))
        return dict(items) if tokens[start] == "{" else [value for _, value in items], at + 1


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] in _QUOTES else token


def searches(pattern: str, text: str) -> re.Match[str] | None:
    """A pattern that Python can't read matches nothing."""
    try:
        return re.search(pattern, text)
    except (re.error, RecursionError, OverflowError):
        return None
