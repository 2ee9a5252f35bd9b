"""Routes' paths in one spelling, and finding the routes that a path fits. Queries use this too."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final, Generic, NamedTuple, TypeVar

from codeintel.model.settings import HTTP_METHODS

ANY: Final = "ANY"
METHODS: Final = HTTP_METHODS
_HOLE: Final = "\0"  # as in `resources.findings`, which is slow for a query to import
_MAX_SEGMENTS: Final = 100
_LONGEST_SEGMENT: Final = 200
# Each of these multiplies the ways in which a path may fit: in one segment, or of varying length in one path.
_MAX_PARAMETERS: Final = 3

# A parameter, as each framework writes it.
_PARAMETER: Final = re.compile(
    r"""(?x) <(?:(?P<converter>\w+)(?:\([^)]*\))?:)?(?P<angled>\w+)>
    | \{(?P<stars>\**)(?P<braced>\w+)(?P<dots>\.\.\.)?(?::(?P<constraint>(?:[^{}]|\{[^{}]*\})*?))?
        (?P<optional>\?|=[^{}]*)?\}
    | \[(?P<twice>\[)?(?P<ellipsis>\.\.\.)?(?P<bracketed>\w+)\]\]?
    | (?<![\w)]):(?P<colon>[A-Za-z_]\w*)(?:\([^)]*\))?(?P<modifier>[?*+])?
    | \*+(?P<starred>\w*)
    | \0"""
)
_CONSTRAINTS: Final = {
    **dict.fromkeys(("int", "long"), r"-?\d+"),
    **dict.fromkeys(("uuid", "guid"), r"[\da-fA-F-]{32,36}"),
}

T = TypeVar("T")


class Segment(NamedTuple):
    text: str  # as it is shown, with `{name}` for a parameter
    pattern: str | None = None  # None if it is plain text
    is_rest: bool = False  # it takes any number of segments
    is_optional: bool = False


@lru_cache(maxsize=1 << 14)
def segments_of(path: str) -> tuple[Segment, ...]:
    """A trailing slash leaves an empty last one."""
    found, current = [], Segment("", "")
    start, is_plain = 0, True
    path = path.lstrip("/").replace("{$}", "")
    for mark in re.finditer(f"{_PARAMETER.pattern}|(?P<slash>/+|\\Z)", path):
        text, start = path[start : mark.start()], mark.end()
        current = current._replace(text=current.text + text, pattern=f"{current.pattern}{re.escape(text)}")
        if mark["slash"] is not None:
            found.append(Segment(current.text) if is_plain else current)
            current, is_plain = Segment("", ""), True
            continue
        name = next(filter(None, mark.group("angled", "braced", "bracketed", "colon", "starred")), "")
        kind = mark["converter"] or (mark["constraint"] or "").partition(":")[0]
        is_rest = kind in ("path", ".*", ".+") or mark[0][0] == "*" or mark["modifier"] in ("*", "+")
        is_rest |= any(mark.group("stars", "dots", "ellipsis"))
        is_optional = bool(mark["optional"] or mark["twice"] or mark["modifier"] == "?")
        if mark[0] == _HOLE and not current.text and not found:  # a computed prefix may be anything, or empty
            is_rest = is_optional = True
        shown = f"{current.text}{{{name}{'...' * is_rest}}}"
        current = Segment(shown, f"{current.pattern}{_CONSTRAINTS.get(kind, '.+')}", is_rest, is_optional)
        is_plain = False
    varying = [at for at, each in enumerate(found) if each.is_rest or each.is_optional]
    if len(varying) > _MAX_PARAMETERS:
        found[varying[0] :] = [Segment("/".join(each.text for each in found[varying[0] :]), ".+", True, True)]
    found = [
        each._replace(pattern=".+") if each.pattern and each.text.count("{") > _MAX_PARAMETERS else each
        for each in found
    ]
    return tuple(found[:_MAX_SEGMENTS])


def shown(path: str) -> str:
    return "/" + "/".join(each.text for each in segments_of(path))


def joined(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if path else prefix


def from_regex(regex: str) -> list[str]:
    """The paths that a regular expression allows. Each group is taken for one parameter."""
    regex = regex.removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    inside = r"(?:[^()]|\([^()]*\))*"
    if optional := re.search(rf"\(\?:({inside})\)\?", regex) if regex.count(")?") < 4 else None:
        before, after = regex[: optional.start()], regex[optional.end() :]
        return from_regex(before + optional[1] + after) + from_regex(before + after)

    def parameter(found: re.Match[str]) -> str:
        takes_slashes = re.search(r"(?<!\\)\.[*+]|\[(?!\^)[^]]*/", found[0])
        return f"{{{found[1] or 'value'}{'...' if takes_slashes else ''}}}"

    piece = (
        rf"\((?:\?P?<(\w+)>)?{inside}\)[?*+]?|(?:\[[^]]*\]|\\[dwS]|(?<!\\)\.(?=[*+]))(?:[*+?]|\{{[\d,]+\}})?"
    )
    return [re.sub(r"\\|(?<=/)\?", "", re.sub(piece, parameter, regex))]


class Match(NamedTuple, Generic[T]):
    looseness: tuple[int, ...]  # for each segment; the least is the most specific
    value: T


LITERAL, CONSTRAINED, PARAMETER, REST, GUESSED = range(5)


class Tree(Generic[T]):
    """Routes by their segments."""

    def __init__(self) -> None:
        self._values: list[T] = []
        self._plain: dict[str, Tree[T]] = {}
        self._others: dict[tuple[str, bool], Tree[T]] = {}

    def add(self, segments: Sequence[Segment], value: T) -> None:
        """Letter case is left to the caller, who folds both sides or neither."""
        if not segments or (len(segments) == 1 and not segments[0].text):
            self._values.append(value)
            return
        first = segments[0]
        if first.pattern is None:
            self._plain.setdefault(first.text, Tree()).add(segments[1:], value)
        else:
            self._others.setdefault((first.pattern, first.is_rest), Tree()).add(segments[1:], value)
        if first.is_optional or (first.is_rest and len(segments) == 1):
            self.add(segments[1:], value)

    def matches(self, parts: Sequence[str], so_far: tuple[int, ...] = ()) -> Iterator[Match[T]]:
        """`parts` are a request's segments, with a hole for whatever is computed in each."""
        if not parts:
            yield from (Match(so_far, value) for value in self._values)
            return
        first, rest = parts[0], parts[1:]
        is_computed = _HOLE in first
        wanted = ".*".join(map(re.escape, re.split(f"{_HOLE}+", first)[:8])) if is_computed else ""
        for text in (each for each in self._plain if re.fullmatch(wanted, each)) if wanted else (first,):
            if text in self._plain:
                looseness = GUESSED if first == _HOLE else LITERAL
                yield from self._plain[text].matches(rest, (*so_far, looseness))
        for (pattern, is_rest), tree in self._others.items():
            if is_rest:
                for taken in range(1, len(parts) + 1):
                    yield from tree.matches(parts[taken:], (*so_far, *[REST] * taken))
            elif re.fullmatch(pattern, first) or (is_computed and _may_fit(pattern, first)):
                yield from tree.matches(
                    rest, (*so_far, PARAMETER if pattern == ".+" or first == _HOLE else CONSTRAINED)
                )

    def subtrees(self, depth: int) -> Iterator["Tree[T]"]:
        """Those within so many segments that have a plain segment to go on with."""
        for tree in (*self._plain.values(), *self._others.values()) if depth else ():
            if tree._plain:
                yield tree
            yield from tree.subtrees(depth - 1)


def _may_fit(pattern: str, computed: str) -> bool:
    return computed == _HOLE or any(
        re.fullmatch(pattern, computed.replace(_HOLE, each)) for each in ("1", "0" * 32)
    )


def parts_of(path: str) -> list[str]:
    """A request's segments. It may name its parameters, as generated clients do."""
    named = re.sub(r"\{[\w.]*\}|(?<=/):[A-Za-z_]\w*|<[\w:]+>|(?<=/)\[\w+\]|(?<=/)\*+", _HOLE, path)
    return [part[:_LONGEST_SEGMENT] for part in named.split("/") if part][:_MAX_SEGMENTS]


def most_specific(matches: Sequence[Match[T]]) -> list[Match[T]]:
    """A computed segment is taken for a parameter's value where any route allows that."""
    sure = [each for each in matches if GUESSED not in each.looseness and REST not in each.looseness]
    least = min((each.looseness for each in sure), default=None)
    if least is None:
        matches = [each for each in matches if GUESSED not in each.looseness or LITERAL in each.looseness]
        guessed = any(GUESSED in each.looseness for each in matches)
        least = min((each.looseness for each in matches), default=None)
        return [each for each in matches if guessed or each.looseness == least]
    return [each for each in sure if each.looseness == least]
