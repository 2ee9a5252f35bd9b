"""Reading a file's facts in a form that can be compared with those of another version of it."""

from collections.abc import Hashable
from hashlib import blake2b
from typing import Final

from codeintel.model.facts import (
    NESTED,
    UNKNOWN,
    Definition,
    FileFacts,
    Mode,
    Op,
    in_fours,
    nested_in,
    written_name,
)
from codeintel.model.interpreter import deep_recursion
from codeintel_graphstore.model import Flag, Kind

# SUPER's digest leaves out the class to start after: stored approvals were made without it.
_OF_A_DEFINITION: Final = (Op.DEFINITION, Op.SELF, Op.SUPER, Op.PARAMETER)
_CALLING_STYLES: Final = {
    Flag.ASYNC: "async",
    Flag.STATIC: "static",
    Flag.CLASS_BOUND: "classmethod",
    Flag.PROPERTY: "property",
    Flag.ABSTRACT: "abstract",
}


def expression_digest(facts: FileFacts, index: int) -> Hashable:
    """The same for equal expressions, whatever each version's numbering."""
    known: dict[int, Hashable] = {}

    def of(index: int) -> Hashable:
        if index not in known:
            op, first, second, _ = expression = facts.expressions[index]
            if op in _OF_A_DEFINITION:
                parts: tuple[Hashable, ...] = (facts.definitions[first].qualname,)
            elif op == Op.MEMBER:
                parts = (of(first), second)
            elif NESTED[op]:
                parts = tuple(map(of, nested_in(expression)))
            else:
                parts = (first,)
            # A digest, because shared parts would make the whole exponentially large. Approvals
            # hold it, so it must be the same in every process.
            known[index] = blake2b(ascii((op, parts)).encode(), digest_size=16).digest()
        return known[index]

    with deep_recursion():
        return of(index)


def imported_names(facts: FileFacts) -> dict[str, set[Hashable]]:
    """What each top-level name means, other than those that are just their own definition."""
    members = facts.definitions[0].members or {}
    aliases = {name: index for name, index in members.items() if index != UNKNOWN and _is_alias(facts, index)}
    digests: dict[str, set[Hashable]] = {}
    for key, index in aliases.items():
        digests.setdefault(written_name(key), set()).add(expression_digest(facts, index))
    for op, dotted, name, _ in facts.expressions:
        if op == Op.IMPORT and isinstance(name, str):  # where imports are no members, as in Java
            digests.setdefault(name, set()).add(dotted)
    return digests


def is_name(member: str) -> bool:
    """A language keeps its wildcard imports among a module's members, under keys that no code could use."""
    return member.replace("$", "_").isidentifier()


def has_wildcard(facts: FileFacts) -> bool:
    members = facts.definitions[0].members or {}
    return any(
        index != UNKNOWN and not is_name(written_name(key)) and _is_alias(facts, index)
        for key, index in members.items()
    )


def bases(facts: FileFacts, class_: Definition) -> str:
    """As text: `(Base, mixins.Cached)`."""

    def render(index: int) -> str:
        op, first, second, _ = facts.expressions[index]
        if op == Op.MEMBER:
            return f"{render(first)}.{second}"
        if op in (Op.INSTANCE, Op.CALL, Op.TYPE_OF):
            return render(first)
        if op == Op.DEFINITION:
            return facts.definitions[first].name
        return written_name(first) if isinstance(first, str) else "…"

    return f"({', '.join(map(render, class_.bases))})"


def full_names(facts: FileFacts, class_: Definition) -> set[str]:
    """The keys under which other files find a class, which hold its package or namespace."""
    keys = (key for index, key in facts.provides if facts.definitions[index] is class_)
    return {key for key in keys if key.partition("`")[0].endswith(class_.name)}


def _is_alias(facts: FileFacts, index: int) -> bool:
    op, first, _, _ = facts.expressions[index]
    return any(_is_alias(facts, each) for each in first) if op == Op.UNION else op != Op.DEFINITION


def signature(definition: Definition) -> str:
    """How it is called, as text: `async (key, default=…, *, fresh)`."""
    parts, is_starred = [], False
    for position, (name, mode, _) in enumerate(definition.parameters):
        if mode & Mode.KEYWORD_ONLY and not is_starred:
            parts.append("*")
        is_starred |= bool(mode & (Mode.KEYWORD_ONLY | Mode.REST))
        stars = "**" if mode & Mode.KEYWORD_REST else "*" if mode & Mode.REST else ""
        parts.append(f"{stars}{name}{'=…' if mode & Mode.OPTIONAL else ''}")
        following = definition.parameters[position + 1 : position + 2]
        if mode & Mode.POSITIONAL_ONLY and not (following and following[0][1] & Mode.POSITIONAL_ONLY):
            parts.append("/")
    flags = definition.flags & ~Flag.STATIC if definition.kind == Kind.FUNCTION else definition.flags
    styles = [word for flag, word in _CALLING_STYLES.items() if flags & flag]
    return " ".join([*styles, f"({', '.join(parts)})"])


def parameter_types(facts: FileFacts, definition: Definition) -> list[Hashable]:
    return [expression_digest(facts, declared) for _, _, declared in definition.parameters]


def predecessors(facts: FileFacts) -> dict[str, str]:
    """The constant that each one is counted on from, as with `iota` and in an enum, by its key."""
    found = {}
    for owner, index, _, _ in in_fours(facts.uses):
        op, used, _, _ = facts.expressions[index]
        if op == Op.DEFINITION and used < owner:
            own, other = facts.definitions[owner], facts.definitions[used]
            if own.parent == other.parent and own.kind == other.kind in (Kind.CONSTANT, Kind.FIELD):
                found[own.qualname + own.suffix] = other.name
    return found
