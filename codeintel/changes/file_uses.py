"""Where one file's facts use a name, a member or an expression."""

from collections.abc import Collection, Hashable, Iterator

from codeintel.changes.comparable import expression_digest
from codeintel.model.facts import (
    Definition,
    Expression,
    FileFacts,
    Op,
    Use,
    in_fours,
    nested_in,
    written_name,
)
from codeintel_graphstore.model import Flag, Kind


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


def runs_code(facts: FileFacts) -> bool:
    """Whether the file's top level does more than import and define."""
    return any(owner == 0 and use == Use.CALL for owner, _, use, _ in in_fours(facts.uses))


def unused(facts: FileFacts, names: Collection[str]) -> set[str]:
    return set(names) - {written_name(first) for op, first, _, _ in facts.expressions if op == Op.NAME}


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


def _is_path(facts: FileFacts, index: int) -> bool:
    op, _, _, _ = _start_of(facts, index, (Op.MEMBER,))
    return op in (Op.NAME, Op.IMPORT)


def _start_of(facts: FileFacts, index: int, steps: tuple[int, ...]) -> Expression:
    """What a chain of such steps starts from: the `a` of `a.b().c`."""
    op, first, _, _ = expression = facts.expressions[index]
    while op in steps:
        op, first, _, _ = expression = facts.expressions[first]
    return expression
