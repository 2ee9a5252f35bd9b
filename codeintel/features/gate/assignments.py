"""The places where code sets or deletes a member of something, however that is written."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from codeintel.indexing.outline import Outlined

# As receivers: `globals()["name"] = ...` and `sys.modules["name"] = ...`.
GLOBALS: Final = "globals"
MODULES: Final = "modules"

_SETTERS: Final = {b"setattr", b"delattr", b"patch", b"defineProperty"}  # these take the name as a string
_MERGERS: Final = {b"assign", b"defineProperties"}  # and these an object of new members
_NAMESPACES: Final = {b"__dict__", b"vars", b"globals", b"modules", b"prototype"}  # their items are members
# These stand between a receiver and its member, or after the member, and change neither.
_PASSED_OVER: Final = {
    *(b".", b",", b"[", b"]", b"{", b"as", b"any"),
    *(b"prototype", b"__dict__", b"update", b"__code__", b"__defaults__"),
}


def assignments(outlined: "Outlined | None") -> Iterator[tuple[str, str, tuple[bytes, ...]]]:
    """The receiver, name and code of each `a.b = ...`, `a["b"] = ...` and `setattr(a, "b", ...)`."""
    for kind, tokens in _nodes(outlined.own_tokens if outlined else []):
        if kind in (b"assignment", b"assignment_expression") and b"=" in tokens:
            pairs = [
                pair for target in _targets(tokens[: tokens.index(b"=")]) for pair in _pairs(target)[-1:]
            ]
        elif kind == b"delete_statement":
            pairs = [pair for target in _targets(tokens[1:]) for pair in _pairs(target)[-1:]]
        elif kind in (b"call", b"call_expression"):
            pairs = _set_by(tokens)
        else:
            continue
        yield from ((receiver, name, tuple(tokens)) for receiver, name in pairs)


def _targets(tokens: list[bytes]) -> Iterator[list[bytes]]:
    """The outermost members among them. An item of a plain container is none."""
    for kind, inside in _nodes(tokens, outermost=True):
        if kind in (b"attribute", b"member_expression", b"call"):
            yield inside
        elif kind.startswith(b"subscript"):
            yield from [inside] if _NAMESPACES.intersection(inside) else []
        elif kind != b"type":
            yield from _targets(inside)


def _set_by(call: list[bytes]) -> list[tuple[str, str]]:
    callee = set(takewhile(lambda token: not token.endswith((b"arguments", b"argument_list")), call))
    if callee & _MERGERS or (b"update" in call and callee & _NAMESPACES):
        return _pairs(call)
    strings = [at for at, token in enumerate(call) if token.startswith(b'"')]
    return _pairs(call[: strings[0] + 1])[-1:] if strings and callee & _SETTERS else []


def _nodes(tokens: list[bytes], outermost: bool = False) -> Iterator[tuple[bytes, list[bytes]]]:
    """The type of each node, and the tokens inside it."""
    from codeintel.languages.tokens import CLOSE, is_shape

    starts: list[int] = []
    for at, token in enumerate(tokens):
        if token == CLOSE and starts:
            start = starts.pop()
            if not (outermost and starts):
                yield tokens[start][1:], tokens[start + 1 : at]
        elif is_shape(token):
            starts.append(at)


def _pairs(tokens: list[bytes]) -> list[tuple[str, str]]:
    """Of neighbouring names, with those in a string such as "billing.charge"."""
    from codeintel.languages.tokens import is_shape

    kept = (token for token in tokens if not is_shape(token) and token not in _PASSED_OVER)
    return list(pairwise(b".".join(kept).replace(b'"', b"").decode(errors="replace").split(".")))
