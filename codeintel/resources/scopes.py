"""Where a name is bound, found by searching for the name rather than by walking the tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.resources.definitions import Defined
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import How, Shape, children
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from tree_sitter import Node

_ADDERS: Final = {
    **dict.fromkeys(("append", "push", "add", "Add", "insert", "unshift"), How.APPENDS),
    **dict.fromkeys(("extend", "addAll", "AddRange", "update"), How.EXTENDS),
}
# Most uses of a name show by what follows that they bind nothing.
_BINDS_NOTHING: Final = re.compile(rb"\(|(?:\.|->)(?!%b)" % "|".join(_ADDERS).encode())
_PATTERN_DEPTH: Final = 3


class Binding(NamedTuple):
    statement: Node
    how: str
    value: Node | None
    keys: tuple[str | int, ...]  # the way into the value, where a pattern takes it apart
    scope: Node
    is_member: bool  # of the method's own object


def scope_of(file: SourceFile, node: Node) -> Node:
    """The function or class round a node, else the root."""
    known: dict[int, Node] = file.memo.setdefault("scopes", {})
    if node.id not in known:
        known[node.id] = next(_scopes_round(file, node), file.root)
    return known[node.id]


def _scopes_round(file: SourceFile, node: Node) -> Iterator[Node]:
    classes, others = file.syntax.classes.split(), file.memo.setdefault("no scopes", set())
    for outer in file.ancestors(node):
        if (kind := outer.type) not in others:
            if kind in classes or (shape := file.form(outer).shape) == Shape.FUNCTION:
                yield outer
            elif shape in (Shape.CALL, Shape.ITEMS):  # which are slow to read
                others.add(kind)


def function_of(defined: Defined) -> Node | None:
    """The node that has a definition's parameters and body."""
    return defined.file.remember(("function", defined.facts.id), lambda: _function_of(defined))


def _function_of(defined: Defined) -> Node | None:
    file, node = defined.file, defined.syntax
    while file.form(node).shape != Shape.FUNCTION:
        inside = [each for each in children(node) if each.start_byte < defined.facts.end_byte]
        if not inside or inside[-1].end_byte < defined.facts.end_byte - 1:
            return None
        node = inside[-1]
    return node


def definition_of(file: SourceFile, function: Node) -> Defined | None:
    """None for a function that has no name."""
    owner = file.owner(function.end_byte - 1)
    return owner if owner.kind in Kind.CALLABLE and function_of(owner) == function else None


def results_of(file: SourceFile, function: Node) -> list[Node]:
    body = file.form(function).receiver
    if not body:
        return []
    returns = (each for each in file.occurrences("return", *body.byte_range) if "return" in each.type)
    found = [value for each in returns if scope_of(file, each) == function for value in children(each)[:1]]
    if file.syntax.results:
        return [*found, *file.syntax.results(file, body)]
    return found if body.type in file.syntax.blocks.split() else [body]


def bindings(file: SourceFile, name: str, scope: Node) -> list[Binding]:
    """All of that name within a scope, at any depth, in source order."""
    if (key := (name, scope.id)) not in file.memo:
        spans = file.spans(name, *scope.byte_range)
        leaves = (file.covering(*span) for span in spans if not _BINDS_NOTHING.match(file.data, span[1]))
        found = (_binding(file, leaf) for leaf in leaves if leaf.end_byte - leaf.start_byte <= len(name) + 2)
        file.memo[key] = [each for each in found if each]
    known: list[Binding] = file.memo[key]
    return known


def _binding(file: SourceFile, leaf: Node) -> Binding | None:
    target = file.named_by(leaf) or leaf
    form = file.form(target)
    is_member = form.shape == Shape.MEMBER
    if is_member and not (form.receiver and file.form(form.receiver).shape == Shape.SELF):
        return None
    keys: tuple[str | int, ...] = ()
    for _, parent in zip(range(_PATTERN_DEPTH), file.ancestors(target), strict=False):
        form = file.form(parent)
        if form.shape == Shape.ASSIGNMENT and form.receiver == target:
            ((how, value),) = form.parts
            assert isinstance(how, str) and not isinstance(value, str)
            return Binding(parent, how, value, keys, scope_of(file, parent), is_member)
        if form.shape == Shape.CALL and form.receiver == target and form.name and form.parts and not keys:
            (_, value), adds = form.parts[-1], _ADDERS.get(file.text(form.name))
            assert not isinstance(value, str)
            return Binding(parent, adds, value, (), scope_of(file, parent), is_member) if adds else None
        if form.shape == Shape.ITEMS and (found := key_in(file, parent, target)) is not None:
            keys, target = (found, *keys), parent
        elif form.shape == Shape.EITHER and any(value == target for _, value in form.parts):
            target = parent
        elif form.shape not in (Shape.OTHER, Shape.MEMBER):
            break
    return None


def key_in(file: SourceFile, pattern: Node, target: Node) -> str | int | None:
    for position, (key, value) in enumerate(file.form(pattern).parts):
        if value == target:
            return position if key is None else key if isinstance(key, str) else file.text(key)
    return None


def in_force(file: SourceFile, found: list[Binding], use: Node) -> tuple[list[Binding], bool]:
    """Those of one scope that can reach a use in it, and whether one of them must have."""
    earlier: list[Binding] = []
    for each in reversed(found):
        end = each.value.end_byte if each.how == How.ITERATES and each.value else each.statement.end_byte
        is_comprehension = each.how == How.ITERATES and use.end_byte <= each.statement.start_byte
        if end <= use.start_byte or (is_comprehension and end == each.statement.end_byte):
            earlier.insert(0, each)
            if each.how not in (How.EXTENDS, How.APPENDS) and always_precedes(file, each, use):
                return earlier, True
    return earlier, False


def always_precedes(file: SourceFile, binding: Binding, use: Node) -> bool:
    blocks = file.syntax.blocks.split()
    block = next((each for each in file.ancestors(binding.statement) if each.type in blocks), file.root)
    return block.start_byte <= use.start_byte and use.end_byte <= block.end_byte
