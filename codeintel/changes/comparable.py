"""Reading a file's facts in a form that can be compared with those of another version of it."""

from collections.abc import Collection, Hashable, Iterator
from hashlib import blake2b
from typing import Final

from codeintel.model.facts import (
    NESTED,
    UNKNOWN,
    Definition,
    Expression,
    FileFacts,
    Mode,
    Op,
    Use,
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


def mentions(facts: FileFacts, names: Collection[str], members: Collection[str]) -> set[int]:
    """The expressions that start from one of `names`, or take one of `members` from a name or an import."""
    found: set[int] = set()
    for index, expression in enumerate(facts.expressions):  # operands come before their users
        op, first, second, _ = expression
        if op == Op.NAME:
            is_mention = written_name(first) in names or written_name(first).partition(".")[0] in names
        else:
            is_mention = op == Op.MEMBER and written_name(second) in members and _is_path(facts, first)
            is_mention = is_mention or not found.isdisjoint(nested_in(expression))
        if is_mention:
            found.add(index)
    return found


def uses_of(facts: FileFacts, expressions: Collection[int]) -> Iterator[tuple[int, int]]:
    """(definition, line) for each use of one of the expressions, other than importing it."""
    for owner, index, use, line in in_fours(facts.uses):
        if index in expressions and use != Use.IMPORT:
            yield owner, line


def calls(facts: FileFacts) -> Iterator[tuple[int, str, int, tuple[str, ...]]]:
    """For each call: its line, the name called, the number of arguments, and the names of the last."""
    for _, index, use, line in in_fours(facts.uses):
        if use == Use.CALL:
            _, callee, arguments, names = facts.expressions[index]
            op, first, second, _ = facts.expressions[callee]
            name = (
                facts.definitions[first].name if op == Op.DEFINITION else first if op == Op.NAME else second
            )
            if isinstance(name, str):
                yield line, written_name(name), len(arguments), names


def receivers(facts: FileFacts, name: str) -> set[Hashable]:
    """The digests of what the file takes a member of that name from."""
    members = ((receiver, key) for op, receiver, key, _ in facts.expressions if op == Op.MEMBER)
    return {expression_digest(facts, receiver) for receiver, key in members if written_name(key) == name}


def member_uses(facts: FileFacts, name: str) -> Iterator[tuple[Definition, int, Hashable]]:
    """(user, line, digest of the receiver) for each use of a member of that name."""
    for owner, index, use, line in in_fours(facts.uses):
        _, callee, _, _ = facts.expressions[index]
        subject = callee if use == Use.CALL else index
        op, meanings, _, _ = facts.expressions[subject]
        for each in meanings if op == Op.FIRST else (subject,):
            op, receiver, key, _ = facts.expressions[each]
            if op == Op.MEMBER and written_name(key) == name:
                yield facts.definitions[owner], line, expression_digest(facts, receiver)


def lines_of_strings(facts: FileFacts) -> set[int]:
    """Where a string names a definition."""
    return {line for _, _, use, line in in_fours(facts.uses) if use == Use.MENTION}


def own_member_uses(facts: FileFacts) -> Iterator[tuple[Definition, str, int]]:
    """(user, name, line) for each `self.name` that is read or called."""
    selves = {index for index, (op, _, _, _) in enumerate(facts.expressions) if op == Op.SELF}
    for owner, index, use, line in in_fours(facts.uses):
        _, callee, _, _ = facts.expressions[index]
        op, receiver, name, _ = facts.expressions[callee if use == Use.CALL else index]
        if op == Op.MEMBER and use != Use.STORE and receiver in selves:
            yield facts.definitions[owner], written_name(name), line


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


def early_uses(facts: FileFacts, kinds: Collection[str]) -> dict[str, set[str]]:
    """By key, what each variable, class and the module use as the file loads, before it is defined."""
    definitions = facts.definitions
    first_lines = {
        d.name: d.start_line for d in reversed(definitions[1:]) if not d.parent and d.kind in kinds
    }
    found: dict[str, set[str]] = {}
    for owner, index, _, line in in_fours(facts.uses):
        user = definitions[owner]
        if user.kind in (Kind.FUNCTION, Kind.METHOD) or user.flags & Flag.LOCAL:
            continue
        op, first, _, _ = _start_of(facts, index, (Op.CALL, Op.MEMBER))
        name = (
            written_name(first) if op == Op.NAME else definitions[first].name if op == Op.DEFINITION else ""
        )
        if first_lines.get(name, 0) > line:
            found.setdefault(user.qualname + user.suffix, set()).add(name)
    return found


def runs_code(facts: FileFacts) -> bool:
    """Whether the file's top level does more than import and define."""
    return any(owner == 0 and use == Use.CALL for owner, _, use, _ in in_fours(facts.uses))


def unused(facts: FileFacts, names: Collection[str]) -> set[str]:
    return set(names) - {written_name(first) for op, first, _, _ in facts.expressions if op == Op.NAME}


def _is_path(facts: FileFacts, index: int) -> bool:
    op, _, _, _ = _start_of(facts, index, (Op.MEMBER,))
    return op in (Op.NAME, Op.IMPORT)


def _start_of(facts: FileFacts, index: int, steps: tuple[int, ...]) -> Expression:
    """What a chain of such steps starts from: the `a` of `a.b().c`."""
    op, first, _, _ = expression = facts.expressions[index]
    while op in steps:
        op, first, _, _ = expression = facts.expressions[first]
    return expression
