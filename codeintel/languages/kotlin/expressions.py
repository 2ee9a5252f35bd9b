"""Reading Kotlin's literals, operators and control flow, all of which are expressions."""

import re

from tree_sitter import Node

from codeintel.languages.java.names import VALUE
from codeintel.languages.kotlin.calls import CallReader
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_UNARY = {"+": "unaryPlus", "-": "unaryMinus", "++": "inc", "--": "dec"}
_COMPARISONS = ("<", ">", "<=", ">=")
_TEMPLATE_NAME = re.compile(r"(?<!\\)\$([^\W\d]\w*)")


class ExpressionReader(CallReader):
    # Literals

    def on_string_literal(self, node: Node) -> int:
        start, end = node.byte_range
        if self.data.find(b"$", start, end) < 0:
            self.note_string(start + 1, end - 1)
            return self.string
        for name in _TEMPLATE_NAME.findall(self.text(node)):
            if VALUE + name not in self.locals and name != "this":
                self.use(self.non_local(VALUE + name), Use.REFERENCE, node)
        for child in node.named_children:
            if child.type == "interpolation":
                self.read_children(child)
        return self.string

    on_multiline_string_literal = on_string_literal

    def on_number_literal(self, node: Node) -> int:
        return self.library_instance("Long" if self.data[node.end_byte - 1] == ord("L") else "Int")

    def on_float_literal(self, node: Node) -> int:
        return self.library_instance("Float" if self.data[node.end_byte - 1] in b"fF" else "Double")

    def on_character_literal(self, node: Node) -> int:
        return self.library_instance("Char")

    def on_line_comment(self, node: Node) -> int:
        return NOTHING

    on_block_comment = on_label = on_line_comment

    # Operators

    def on_parenthesized_expression(self, node: Node) -> int:
        return [UNKNOWN, *map(self.read, self.parts(node))][-1]

    on_annotated_expression = on_spread_expression = on_function_body = on_parenthesized_expression

    def on_labeled_expression(self, node: Node) -> int:
        is_jump = self.data.startswith((b"break@", b"continue@"), node.start_byte)
        return NOTHING if is_jump else self.on_parenthesized_expression(node)

    def on_unary_expression(self, node: Node) -> int:
        # The grammar reads `!a.b()` as `(!a).b()`, so the operand must show through.
        operand, symbol = self.read_field(node, "argument"), node.child_by_field_name("operator")
        if symbol is not None and symbol.type in _UNARY:
            self.operator(operand, _UNARY[symbol.type], node)
        return operand

    def on_binary_expression(self, node: Node) -> int:
        steps = []
        while node.type == "binary_expression":
            steps.append((node.child_by_field_name("operator") or node, node.children[-1]))
            node = node.children[0]
        found = self.read(node)
        for operator, operand in reversed(steps):
            symbol, right = operator.type, self.read(operand)
            if symbol == "?:":
                found = self.expression(Op.FIRST, (found, right)) if right > NOTHING else found
            elif symbol not in _ARITHMETIC:
                if symbol in _COMPARISONS:
                    self.operator(found, "compareTo", operator)
                found = self.literals["true"]
            elif found != self.string:
                found = self.operator(found, _ARITHMETIC[symbol], operator, right)
        return found

    def on_range_expression(self, node: Node) -> int:
        first, *rest = map(self.read, self.parts(node))
        return self.operator(first, "rangeTo", node, *rest)

    def on_in_expression(self, node: Node) -> int:
        *items, container = map(self.read, self.parts(node))
        self.operator(container, "contains", node, *items)
        return self.literals["true"]

    on_range_test = on_in_expression

    def on_index_expression(self, node: Node, method: str = "get") -> int:
        container, *keys = map(self.read, self.parts(node))
        return self.operator(container, method, node, *keys)

    def on_as_expression(self, node: Node) -> int:
        subject = node.children[0]
        value, type_ = self.read(subject), self.read(node.children[-1])
        if node.children[1].type == "as":
            self.narrow(subject, value, type_)
        return type_

    def on_is_expression(self, node: Node) -> int:
        subject = node.children[0]
        self.narrow(subject, self.read(subject), self.read(node.children[-1]))
        return self.literals["true"]

    def on_assignment(self, node: Node) -> int:
        left, operator = node.children[0], node.child_by_field_name("operator")
        if left.kind_id in self.identifiers:
            target = self.on_identifier(left, Use.STORE)
            if VALUE + self.name(left) not in self.locals:
                self.set_property(self.this(), self.name(left), left)
        elif left.kind_id in self.navigations:
            target = self.on_navigation_expression(left, Use.STORE)
        elif left.type == "index_expression":
            target = self.on_index_expression(left, "set")
        else:
            target = self.read(left)
        self.read_as(node.children[-1], target)
        if operator is not None and (method := _ARITHMETIC.get(operator.type[0])):
            self.operator(target, method, operator)
            self.operator(target, method + "Assign", operator)
        return NOTHING

    # Control flow

    def _branch(self, nodes: list[Node]) -> int:
        """Read nodes in a scope of their own; returns the last one's value."""
        opened, receivers, value = self.open_scope(), self.receivers, NOTHING
        for node in nodes:
            value = self.read(node)
        self.receivers = receivers
        self.close_scope(opened)
        return value

    def on_block(self, node: Node) -> int:
        return self._branch(self.parts(node))

    def on_do_while_statement(self, node: Node) -> int:
        # Its condition sees the variables of its body.
        inner = [self.parts(part) if part.type == "block" else [part] for part in self.parts(node)]
        self._branch([each for nodes in inner for each in nodes])
        return NOTHING

    def on_if_expression(self, node: Node) -> int:
        parts = self.parts(node)
        if parts and re.search(rb"!is\b|!\(", self.data[parts[0].start_byte : parts[0].end_byte]):
            self.read(parts.pop(0))  # what it rules out is known after it
            return self.union([self._branch([part]) for part in parts])
        return self.union((self._branch(parts[:2]), self._branch(parts[2:])))

    def on_when_expression(self, node: Node) -> int:
        opened, subject, value, results = self.open_scope(), None, UNKNOWN, []
        for part in self.parts(node):
            inner = self.parts(part)
            if part.type == "when_subject" and inner:
                subject, value = inner[-1], self.read(inner[-1])
                if variable := self.child_of_type(part, "variable_declaration"):
                    self.declare_variables(variable, value)
                    subject = self.child_of_type(variable, "identifier")
            elif part.type == "when_entry":
                results.append(self._read_entry(inner, subject, value))
            else:
                self.read(part)
        self.close_scope(opened)
        return self.union(results, limit=4)

    def _read_entry(self, parts: list[Node], subject: Node | None, value: int) -> int:
        opened, receivers = self.open_scope(), self.receivers
        if subject is not None and len(parts) == 2 and parts[0].type == "type_test":
            self.narrow(subject, value, self.declared_type(parts.pop(0)))
        result = self._branch(parts)
        self.receivers = receivers
        self.close_scope(opened)
        return result

    def on_try_expression(self, node: Node) -> int:
        return self.union([self.read(part) for part in self.parts(node)][:1])

    def on_catch_block(self, node: Node) -> int:
        opened, name = self.open_scope(), self.child_of_type(node, "identifier")
        if name is not None:
            self.declare(VALUE + self.name(name), self.declared_type(node))
        self.read(node.children[-1])
        self.close_scope(opened)
        return NOTHING

    def on_for_statement(self, node: Node) -> int:
        parts = [part for part in self.parts(node) if part.type not in ("label", "annotation")]
        if len(parts) < 2:
            return self.read_children(node)
        opened = self.open_scope()
        iterator = self.operator(self.read(parts[1]), "iterator", node)
        self.operator(iterator, "hasNext", node)
        self.declare_variables(parts[0], self.operator(iterator, "next", node))
        self._branch(parts[2:])
        self.close_scope(opened)
        return NOTHING

    def on_return_expression(self, node: Node) -> int:
        label = node.child_by_field_name("label")
        for value in self.parts(node)[label is not None :]:
            self.read_as(value, UNKNOWN if label else self.result)
        return NOTHING

    def on_throw_expression(self, node: Node) -> int:
        self.read_children(node)
        return NOTHING

    def declare_variables(self, node: Node, value: int) -> None:
        if node.type == "multi_variable_declaration":
            for position, part in enumerate(self.parts(node), 1):
                self.declare_variables(part, self.operator(value, f"component{position}", part))
        elif name := self.child_of_type(node, "identifier"):
            self.declare(VALUE + self.name(name), self.declared_type(node) or value)
