"""One step from an expression to what it stands for: a variable's values, a function's results."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from codeintel.linking.values import INSTANCE
from codeintel.resources import scopes
from codeintel.resources.definitions import Defined
from codeintel.resources.files import VARIABLES, SourceFile
from codeintel.resources.forms import RECEIVER, SPREAD, How, Shape
from codeintel.resources.scopes import Binding
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.resources.expressions import Arguments, Expression, Inquiry

_PASSING: Final = ("useCallback", "debounce", "throttle", "memoize")  # these give the function that they take


def step(expression: Expression) -> list[Expression] | None:
    """None if it stands for itself."""
    shape = expression.shape
    if shape == Shape.NAME:
        found = _local(expression)
        return _defined(expression) if found is None else found
    if shape == Shape.MEMBER:
        return _member(expression)
    if shape == Shape.CALL and expression.name in _PASSING:
        return expression.positional()[:1] or None
    if shape == Shape.CALL:
        return _defined(expression) if expression.file.is_import(expression.node) else _results(expression)
    if shape == Shape.INDEX and expression.receiver and (key := expression.argument(0)):
        keys = key.texts(from_callers=False)
        entries = expression.receiver.entries()
        return [value for name, value in entries if name in keys] or [value for _, value in entries] or None
    if shape in (Shape.EITHER, Shape.ASSIGNMENT):
        return [value for _, value in expression.parts()]
    return [] if shape == Shape.NOTHING else None


def assigned_to(variable: Defined, inquiry: Inquiry) -> list[Expression]:
    from codeintel.resources.expressions import Expression

    file = variable.file
    node, own = file.remember(variable.facts.id, lambda: (variable.syntax, _bindings_of(variable)))
    start = Expression(file, node, inquiry)
    if file.syntax.field_values and variable.parent.kind == Kind.CLASS:
        return list(map(start.at, file.syntax.field_values(file, variable.parent.name, variable.name)))
    inside = variable.facts.start_byte, variable.facts.end_byte
    if not own and variable.kind == Kind.CONSTANT:  # as in `export default value`
        value = start.node.child_by_field_name("value") or start.node.child_by_field_name("right")
        return [start.at(value)] if value and inside[0] <= value.start_byte else []
    return _values(start, own)


def _bindings_of(variable: Defined) -> list[Binding]:
    file = variable.file
    scope = file.root if variable.parent.kind == Kind.MODULE else variable.parent.syntax
    return [
        each
        for each in scopes.bindings(file, variable.name, scope)
        if each.is_member
        or each.scope == file.root
        or (scope != file.root and file.form(each.scope).shape != Shape.FUNCTION)
        or (file.syntax.has_implicit_self and not _is_local(file, variable.name, each.scope))
    ]


def _is_local(file: SourceFile, name: str, function: Node) -> bool:
    declared = (each.how in (How.DECLARES, How.ITERATES) for each in scopes.bindings(file, name, function))
    return any(declared) or any(key == name for key, _ in file.form(function).parts)


def with_arguments(call: Expression, file: SourceFile, function: Node) -> Arguments:
    """What holds inside a function when this call runs it."""
    return {(file.module, function.start_byte): call}


def _local(name: Expression) -> list[Expression] | None:
    file, use = name.file, name.node
    found: list[Expression] = []
    scope = innermost = scopes.scope_of(file, use)
    while True:
        form = file.form(scope)
        is_innermost = scope == innermost
        if form.shape == Shape.FUNCTION or scope == file.root or is_innermost:
            every = [each for each in scopes.bindings(file, name.name, scope) if not each.is_member]
            is_shared = scope == file.root and name.name.startswith("@")  # by a Ruby object's methods
            own = [each for each in every if each.scope == scope or is_shared]
            if any(each.how == How.DECLARES for each in own):  # so a nested function may set this very one
                declaring = {each.scope for each in every if each.how == How.DECLARES}
                found += _values(name, (each for each in every if each.scope not in declaring))
            own, is_certain = scopes.in_force(file, own, use) if is_innermost else (own, False)
            found += _values(name, own, use if is_innermost else None)
            is_bound = any(each.how not in (How.EXTENDS, How.APPENDS) for each in own)
            if not is_certain and form.shape == Shape.FUNCTION and (given := _parameter(name, scope)):
                return [each for each in given if each.shape != Shape.NOTHING] + found
            if is_bound:
                # The linker is what knows where `require` leads.
                return None if any(map(_is_import, found)) else found
        if scope == file.root:
            return None
        scope = scopes.scope_of(file, scope)


def _is_import(value: Expression) -> bool:
    return value.name == "require" or (value.receiver is not None and value.receiver.name == "require")


def _parameter(name: Expression, function: Node) -> list[Expression] | None:
    file, position = name.file, 0
    for key, default in file.form(function).parts:
        keys: tuple[str | int, ...] = ()
        if key is not None and not isinstance(key, str):
            leaves = file.occurrences(name.name, *key.byte_range)
            inside = (scopes.key_in(file, key, leaf) for leaf in leaves)
            keys = tuple(each for each in inside if each is not None)[:1]
        if keys or (isinstance(key, str) and key.lstrip(SPREAD + RECEIVER) == name.name):
            call = name.arguments.get((file.module, function.start_byte))
            if call is None:
                return _parametrised(name, function) or [name.unknown(function)]
            if isinstance(key, str) and key.startswith(SPREAD):
                return [call.rest(position)]
            given = call.receiver if key == RECEIVER + name.name else call.argument(position, name.name)
            if not given and default and not isinstance(default, str):
                given = name.at(default)
            return (_inside(given, keys) if given else None) or [name.nothing()]
        mark = key[:1] if isinstance(key, str) else ""
        position = -1 if position < 0 or mark == SPREAD else position + (mark != RECEIVER)
    return None


def _parametrised(name: Expression, function: Node) -> list[Expression]:
    """The values with which pytest runs a test."""
    file = name.file
    test = file.is_test and b"parametrize" in file.words and scopes.definition_of(file, function)
    for mark in (name.at(each.node) for each in test.decorators("parametrize")) if test else ():
        listed, rows = mark.argument(0, "argnames"), mark.argument(1, "argvalues")
        names = re.findall(r"\w+", listed.source) if listed else []
        if (
            rows
            and name.name in names
            and not mark.argument("indirect")
            and all(each.shape == Shape.ITEMS for each in rows.origins())
        ):
            cases = (
                each.positional() if each.name == "param" else each.items() if names[1:] else [each]
                for each in rows.items()
            )
            return [[*case[names.index(name.name) :], name.unknown()][0] for case in cases]
    return []


def _values(start: Expression, found: Iterable[Binding], use: Node | None = None) -> list[Expression]:
    values: list[Expression] = []
    for each in found:
        if each.value is None:
            continue
        value = start.at(each.value)
        if each.how in (How.EXTENDS, How.APPENDS):
            value.added = each.how
            value.is_certain = use is not None and scopes.always_precedes(start.file, each, use)
            values.append(value)
        else:
            sources = value.items() if each.how == How.ITERATES else [value]
            values += [inner for source in sources for inner in _inside(source, each.keys)] or [
                value.member_named(each.keys[0]) if each.keys else start.unknown()
            ]
    return values


def _inside(value: Expression, keys: tuple[str | int, ...]) -> list[Expression]:
    found = [value]
    for key in keys:
        if isinstance(key, str):
            found = [inner for each in found for inner in each.entry(key)]
        else:
            lists = (origin for each in found for origin in each.origins())
            # What is no list is taken for a result with an error beside it.
            found = [
                i for each in lists for i in (each.items() if each.shape == Shape.ITEMS else [each])[key:][:1]
            ]
    return found


def _member(member: Expression) -> list[Expression] | None:
    file, receiver = member.file, member.receiver
    if receiver is None:
        return None
    if receiver.shape == Shape.SELF:
        scope = scopes.scope_of(file, member.node)
        own = [each for each in scopes.bindings(file, member.name, scope) if each.is_member]
        own, is_certain = scopes.in_force(file, own, member.node)
        if is_certain:
            return _values(member, own, member.node)
    found = _defined(member)
    if found is None:
        return (
            None if receiver.shape == Shape.SELF or member.symbols() else receiver.entry(member.name) or None
        )
    if receiver.shape != Shape.SELF and any(tag == INSTANCE for tag, _, _ in member.meaning.receiver):
        # Another object's field seldom keeps its default, unless that is a piece of a path.
        return [
            each if each.shape != Shape.TEXT or "/" in each.source else member.unknown() for each in found
        ]
    return found


def _defined(name: Expression) -> list[Expression] | None:
    """The values of the variable that the linker takes a name for."""
    variables = [
        each for each in name.known_symbols() if each.kind in VARIABLES or each.facts.flags & Flag.PROPERTY
    ]
    return [value for each in variables for value in assigned_to(each, name.inquiry)] or None


def _results(call: Expression) -> list[Expression] | None:
    found: list[Expression] = []
    for callee in call.known_symbols():
        if callee.kind in Kind.CALLABLE and (function := scopes.function_of(callee)):
            file = callee.file
            inside = call.at(function, file, with_arguments(call, file, function))
            found += map(inside.at, scopes.results_of(file, function))
    return found or None
