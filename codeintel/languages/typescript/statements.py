"""Reading blocks and control flow.

A declaration is read in two steps, parted by a `yield`: the first makes its names known to the
whole block, and the second, in its turn among the statements, reads its code.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.typescript.assignments import AssignmentReader
from codeintel.languages.typescript.names import GUARDED
from codeintel.model.facts import UNKNOWN, Op

Steps = Iterator[None]

_TYPE_TEST = re.compile(
    rb"\((?:(?P<left>[\w$]+) instanceof (?P<class>[\w$.]+)"
    rb"|(?P<guard>(?:[\w$]+\.)?is[A-Z]\w*)\((?P<argument>[\w$]+)\))"
    rb"\s*(?:\)|&&)"
)


@cache
def _declarers(reader: type, grammar: Grammar) -> dict[int, Callable[[Any, Node, Node], Steps]]:
    kinds = (kind for kind in range(grammar.node_kind_count) if grammar.node_kind_is_named(kind))
    found = {kind: getattr(reader, f"declare_{grammar.node_kind_for_id(kind)}", None) for kind in kinds}
    return {kind: declarer for kind, declarer in found.items() if declarer}


class StatementReader(AssignmentReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.declarers = _declarers(type(self), grammar)  # type: ignore[arg-type]
        self.signatures: set[int] = set()  # overloaded functions whose implementation is yet to come

    def read_statements(self, statements: list[Node]) -> None:
        declarers, handlers = self.declarers, self.handlers
        started: list[Steps | None] = []
        for node in statements:
            declarer = declarers.get(node.kind_id)
            steps = declarer(self, node, node) if declarer else None
            if steps:
                next(steps, None)
            started.append(steps)
        for node, steps in zip(statements, started, strict=True):
            if steps:
                next(steps, None)
            else:
                handlers[node.kind_id](self, node)

    def statements_in(self, body: Node) -> list[Node]:
        """Of a module or a namespace, with the namespaces that the grammar takes for expressions."""
        return [
            node.children[0] if self._wraps_namespace(node) else node
            for node in body.named_children
            if node.kind_id != self.comment
        ]

    def _wraps_namespace(self, node: Node) -> bool:
        return self.data.startswith(b"namespace ", node.start_byte) and node.type == "expression_statement"

    def on_statement_block(self, node: Node) -> int:
        depth, holder, self.holder = len(self.shadowed), self.holder, None
        self.read_statements(node.named_children)
        self.leave(depth)
        self.holder = holder
        return UNKNOWN

    on_for_statement = on_class_static_block = on_switch_body = on_statement_block

    def on_switch_case(self, node: Node) -> int:
        self.read_statements(node.named_children)
        return UNKNOWN

    on_switch_default = on_switch_case

    def _read_alone(self, node: Node) -> int:
        self.read_statements([node])
        return UNKNOWN

    on_variable_declaration = on_lexical_declaration = on_function_declaration = _read_alone
    on_class_declaration = on_interface_declaration = on_type_alias_declaration = _read_alone
    on_export_statement = on_import_statement = on_internal_module = _read_alone

    def on_if_statement(self, node: Node) -> int:
        condition, *branches = [child for child in node.named_children if child.kind_id != self.comment]
        self.read(condition)
        depth = len(self.shadowed)
        test = _TYPE_TEST.match(self.data, condition.start_byte, condition.end_byte)
        if test and b"||" not in self.data[condition.start_byte : condition.end_byte]:
            self._narrow(test)
        for branch in branches:
            self.read(branch)
            self.leave(depth)
        return UNKNOWN

    def _narrow(self, test: re.Match[bytes]) -> None:
        """In the branch that `x instanceof Class` or `isThing(x)` guards, that is what `x` is."""
        name = (test["left"] or test["argument"]).decode()
        held = self.locals.get(name)
        if held is None or held in self.symbols:
            return
        if test["left"]:
            narrowed = self.instance(self.dotted(test["class"].decode()))
        else:
            verdict = self.call(self.dotted(test["guard"].decode()), (held,))
            narrowed = self.opaque(self.member(verdict, GUARDED))
        self.shadow(self.locals, name, self.expression(Op.FIRST, (narrowed, held)))

    def on_for_in_statement(self, node: Node) -> int:
        depth, field = len(self.shadowed), node.child_by_field_name
        iterable, target, operator = self.read_field(node, "right"), field("left"), field("operator")
        value = self.item_of(iterable) if operator and operator.type == "of" else self.string
        if target is not None:
            self.bind_pattern(target, value, self.bind_local if field("kind") else self.assign)
        self.read_field(node, "body")
        self.leave(depth)
        return UNKNOWN

    def on_catch_clause(self, node: Node) -> int:
        depth, parameter = len(self.shadowed), node.child_by_field_name("parameter")
        if parameter is not None:
            self.bind_pattern(parameter, UNKNOWN, self.bind_local)
        self.read_field(node, "body")
        self.leave(depth)
        return UNKNOWN
