"""The places where code sets or deletes a member of something, however that is written."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Final

from codeintel.languages.traits import Traits, traits_of

if TYPE_CHECKING:
    from codeintel.indexing.outline import Outlined

# As receivers: `globals()["name"] = ...` and `sys.modules["name"] = ...`.
GLOBALS: Final = "globals"
MODULES: Final = "modules"

_PUNCTUATION: Final = (b".", b",", b"[", b"]", b"{")


def assignments(outlined: "Outlined | None") -> Iterator[tuple[str, str, tuple[bytes, ...]]]:
    """The receiver, name and code of each `a.b = ...`, `a["b"] = ...` and `setattr(a, "b", ...)`."""
    if outlined is None:
        return
    traits = traits_of(outlined.file.language.name)
    for kind, tokens in _nodes(outlined.own_tokens):
        if kind in (b"assignment", b"assignment_expression") and b"=" in tokens:
            pairs = [
                pair
                for target in _targets(traits, tokens[: tokens.index(b"=")])
                for pair in _pairs(traits, target)[-1:]
            ]
        elif kind == b"delete_statement":
            pairs = [pair for target in _targets(traits, tokens[1:]) for pair in _pairs(traits, target)[-1:]]
        elif kind in (b"call", b"call_expression"):
            pairs = _set_by(traits, tokens)
        else:
            continue
        yield from ((receiver, name, tuple(tokens)) for receiver, name in pairs)


def _targets(traits: Traits, tokens: list[bytes]) -> Iterator[list[bytes]]:
    """The outermost members among them. An item of a plain container is none."""
    for kind, inside in _nodes(tokens, outermost=True):
        if kind in (b"attribute", b"member_expression", b"call"):
            yield inside
        elif kind.startswith(b"subscript"):
            yield from [inside] if set(traits.namespaces).intersection(inside) else []
        elif kind != b"type":
            yield from _targets(traits, inside)


def _set_by(traits: Traits, call: list[bytes]) -> list[tuple[str, str]]:
    callee = set(takewhile(lambda token: not token.endswith((b"arguments", b"argument_list")), call))
    if callee.intersection(traits.member_mergers) or (
        b"update" in call and callee.intersection(traits.namespaces)
    ):
        return _pairs(traits, call)
    strings = [at for at, token in enumerate(call) if token.startswith(b'"')]
    return (
        _pairs(traits, call[: strings[0] + 1])[-1:]
        if strings and callee.intersection(traits.member_setters)
        else []
    )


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


def _pairs(traits: Traits, tokens: list[bytes]) -> list[tuple[str, str]]:
    """Of neighbouring names, with those in a string such as "billing.charge"."""
    from codeintel.languages.tokens import is_shape

    passed_over = _PUNCTUATION + traits.member_fillers
    kept = (token for token in tokens if not is_shape(token) and token not in passed_over)
    return list(pairwise(b".".join(kept).replace(b'"', b"").decode(errors="replace").split(".")))
