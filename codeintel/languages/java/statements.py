"""Reading Java's statements, and the local variables that they declare."""

from tree_sitter import Node

from codeintel.languages.java.expressions import ExpressionReader
from codeintel.languages.java.names import VALUE
from codeintel.model.facts import UNKNOWN, Op, Use


class StatementReader(ExpressionReader):
    on_block = on_for_statement = ExpressionReader.read_scope
    on_catch_clause = on_try_with_resources_statement = ExpressionReader.read_scope

    def declare_variable(self, declarator: Node, declared: int) -> int:
        """`declared` is UNKNOWN for `var`."""
        name = declarator.child_by_field_name("name")
        dimensions = declarator.child_by_field_name("dimensions")
        value = declarator.child_by_field_name("value")
        if dimensions is not None:
            declared = self.array(declared, dimensions)
        if value is not None:
            held = self.read_as(value, declared)
            declared = declared or held
        if name is not None:
            self.declare(VALUE + self.data[name.start_byte : name.end_byte].decode(), declared)
        return declared

    def on_local_variable_declaration(self, node: Node) -> int:
        declared = self.read_field(node, "type")
        if self.data[node.start_byte] == ord("@"):
            self.read(node.children[0])
        for declarator in node.children_by_field_name("declarator"):
            self.declare_variable(declarator, declared)
        return UNKNOWN

    def on_resource(self, node: Node) -> int:
        if node.child_by_field_name("name") is None:
            resource = self.read(node.children[0])
        else:
            resource = self.declare_variable(node, self.read_field(node, "type"))
        self.use(self.member(resource, "close"), Use.MENTION, node)
        return UNKNOWN

    def on_catch_formal_parameter(self, node: Node) -> int:
        caught = [self.parts(part) for part in node.named_children if part.type == "catch_type"]
        return self.declare_variable(
            node, self.union([self.read(each) for types in caught for each in types])
        )

    def on_enhanced_for_statement(self, node: Node) -> int:
        opened, name = self.open_scope(), node.child_by_field_name("name")
        declared = self.read_field(node, "type")
        iterate = self.use(self.member(self.read_field(node, "value"), "iterator"), Use.MENTION, node)
        if name is not None:
            element = declared or self.call(self.member(self.call(iterate), "next"))
            dimensions = node.child_by_field_name("dimensions")
            self.declare(VALUE + self.text(name), self.array(element, dimensions) if dimensions else element)
        self.read_field(node, "body")
        self.close_scope(opened)
        return UNKNOWN

    def on_return_statement(self, node: Node) -> int:
        for value in self.parts(node):
            self.returns.append(self.read_as(value, self.result))
        return UNKNOWN

    def on_labeled_statement(self, node: Node) -> int:
        return self.read(node.children[-1])

    def on_switch_expression(self, node: Node) -> int:
        subject, body = self.read_field(node, "condition"), node.child_by_field_name("body")
        opened = self.open_scope()
        results = []
        for case in body.named_children if body else ():
            if case.is_error:
                self.read(case)
                continue
            for part in case.named_children:
                if part.type == "switch_label":
                    self._read_label(part, subject)
                elif part.type == "expression_statement" and case.type == "switch_rule":
                    results.append(self.read(part.children[0]))
                else:
                    self.read(part)
        self.close_scope(opened)
        return results[0] if results else UNKNOWN

    def _read_label(self, label: Node, subject: int) -> None:
        for case in label.named_children:
            key = VALUE + self.text(case)
            if case.kind_id in self.identifiers and key not in self.locals:
                # An enum's constants are written bare.
                meanings = (self.member(subject, key), self.expression(Op.NAME, key, self.class_))
                self.use(self.expression(Op.FIRST, meanings), Use.REFERENCE, case)
            else:
                self.read(case)
