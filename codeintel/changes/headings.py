"""The users of a definition that must now be used in another way, for a reason other than its parameters."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, dropwhile, takewhile
from typing import Final

from codeintel.analysis.neighbours import uses_of
from codeintel.changes import comparable
from codeintel.changes.members import properties
from codeintel.changes.results import AtRisk
from codeintel.changes.sides import Sides
from codeintel.indexing.outline import Outlined
from codeintel.languages.tokens import CLOSE, is_shape
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Symbol

_ON_THE_CLASS: Final = Flag.STATIC | Flag.CLASS_BOUND
_NO_STATIC_ON_INSTANCE: Final = ("typescript", "csharp")
_CALLABLE: Final = (Kind.FUNCTION, Kind.METHOD, Kind.CLASS)
# Python's decorators, and their options, that decide what a call takes or returns.
_RESHAPING: Final = {b"contextmanager", b"asynccontextmanager", b"dataclass", b"kw_only", b"frozen"}
_EMPTY_BASES: Final = ("object", "ABC", "Generic", "Protocol")

# How it changed, and whether a use may fail, from its user, its kind and its line's text.
_Restriction = tuple[str, Callable[[Symbol, int, str], bool]]


def restricted_uses(sides: Sides, read: Callable[[str], str]) -> Iterator[AtRisk]:
    graph = sides.after.graph
    edited = {change.id for change in sides.changes.symbols if change.edited}
    for change, symbol in sides.changed():
        if change.id not in sides.versions or symbol.kind == Kind.MODULE:
            continue
        for how, may_fail in _restrictions(*sides.versions[change.id], symbol, read):
            edges = uses_of(graph, [symbol])
            users = graph.symbols({edge.source for edge in edges})
            for edge in edges:
                user = users[edge.source]
                text = "".join(read(user.path).split("\n")[edge.line - 1 : edge.line])
                if user.id not in edited and may_fail(user, edge.kind, text):
                    reason = f"uses `{symbol.qualname}`, which {how}"
                    yield AtRisk(user.id, user.path, edge.line, reason, change.old_id or change.id)


def _restrictions(
    old: Outlined, new: Outlined, symbol: Symbol, read: Callable[[str], str]
) -> Iterator[_Restriction]:
    before, after = old.definition.flags, new.definition.flags
    gained = after & ~before
    if gained & Flag.PRIVATE and old.name == new.name:
        yield "is now private", lambda user, _, __: not _shares_privacy(user, symbol)
    if gained & Flag.ABSTRACT and new.kind == Kind.CLASS:
        yield "is now abstract", _is_call
    if old.kind in _CALLABLE and new.kind not in _CALLABLE:
        yield f"is no longer a {old.kind}", lambda _, __, text: f"{new.name}(" in text
    if old.kind == new.kind == Kind.METHOD and "." in new.qualname:
        holder, name = map(re.escape, new.qualname.split(".")[-2:])
        on_class = re.compile(rf"\b({holder}|cls)(\.|::){name}\b").search
        if before & _ON_THE_CLASS and not after & _ON_THE_CLASS:
            yield "now needs an instance", lambda _, __, text: bool(on_class(text))
        elif gained & Flag.STATIC and symbol.language in _NO_STATIC_ON_INSTANCE:
            yield "is now static", lambda _, __, text: f".{new.name}" in text and not on_class(text)
    was, now = _reshaping(old), _reshaping(new)
    if was - now or (now - was and (was or new.kind != Kind.CLASS)):
        yield "is decorated differently", _is_call
    if old.kind == new.kind == Kind.CLASS and _has_base(old) and not _has_base(new):
        yield "no longer has a base class", lambda *_: True
    for needed in sorted(_required(new) - _required(old)):
        yield f"now requires `{needed}`", _lacks(needed, read)


def _is_call(_: Symbol, kind: int, __: str) -> bool:
    return kind == EdgeKind.CALLS


def _lacks(name: str, read: Callable[[str], str]) -> Callable[[Symbol, int, str], bool]:
    return lambda user, _, __: not re.search(rf"\b{re.escape(name)}\b", read(user.path))


def _shares_privacy(user: Symbol, private: Symbol) -> bool:
    outermost, is_member, _ = private.qualname.partition(".")
    return user.qualname.partition(".")[0] == outermost if is_member else user.path == private.path


def _reshaping(outlined: Outlined) -> set[bytes]:
    heading = takewhile(lambda token: token not in (b"def", b"class"), outlined.own_tokens)
    return _RESHAPING.intersection(heading) if b"@" in outlined.own_tokens[:3] else set()


def _has_base(class_: Outlined) -> bool:
    """In Python, where nothing checks that a class can still be raised, iterated over or compared."""
    bases = comparable.bases(class_.file.facts, class_.definition).strip("()").split(", ")
    names = {base.rpartition(".")[2] for base in bases} - {"", *_EMPTY_BASES}
    return class_.file.language.name == "python" and bool(names)


def _required(outlined: Outlined) -> set[str]:
    """The properties that a value of a type, or a function's arguments, must have."""
    tokens = outlined.own_tokens
    if outlined.kind in (Kind.FUNCTION, Kind.METHOD):
        tokens = _parameter_tokens(tokens)
    elif outlined.kind != Kind.TYPE:
        return set()
    return {name for name, is_required in properties(tokens) if is_required}


def _parameter_tokens(tokens: list[bytes]) -> list[bytes]:
    rest = list(dropwhile(lambda token: not token.endswith(b"formal_parameters"), tokens))
    depths = accumulate(-1 if token == CLOSE else is_shape(token) for token in rest)
    return rest[: len(list(takewhile(bool, depths)))]
