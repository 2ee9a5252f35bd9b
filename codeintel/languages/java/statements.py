"""Reading Java's statements, and the local variables that they declare."""

from tree_sitter import Node

from codeintel.languages.common_syntax import read_last_child
from codeintel.languages.java.names import VALUE
from codeintel.languages.java.patterns import read_record_pattern
from codeintel.languages.java.reader import JavaReader
from codeintel.languages.reader import Handler
from codeintel.languages.scoped import ScopedReader
from codeintel.model.facts import UNKNOWN, Op, Use


def declare_variable(reader: JavaReader, declarator: Node, declared: int) -> int:
    """`declared` is UNKNOWN for `var`."""
    name = declarator.child_by_field_name("name")
    dimensions = declarator.child_by_field_name("dimensions")
    value = declarator.child_by_field_name("value")
    if dimensions is not None:
        declared = reader.array(declared, dimensions)
    if value is not None:
        held = reader.read_as(value, declared)
        declared = declared or held
    if name is not None:
        reader.declare(VALUE + reader.data[name.start_byte : name.end_byte].decode(), declared)
    return declared


def _read_local_variable_declaration(reader: JavaReader, node: Node) -> int:
    declared = reader.read_field(node, "type")
    if reader.data[node.start_byte] == ord("@"):
        reader.read(node.children[0])
    for declarator in node.children_by_field_name("declarator"):
        declare_variable(reader, declarator, declared)
    return UNKNOWN


def _read_resource(reader: JavaReader, node: Node) -> int:
    if node.child_by_field_name("name") is None:
        resource = reader.read(node.children[0])
    else:
        resource = declare_variable(reader, node, reader.read_field(node, "type"))
    reader.use(reader.member(resource, "close"), Use.MENTION, node)
    return UNKNOWN


def _read_catch_formal_parameter(reader: JavaReader, node: Node) -> int:
    listed = [part for part in node.named_children if part.type == "catch_type"]
    caught = [each for part in listed for each in reader.parts(part)]
    return declare_variable(reader, node, reader.union([reader.read(each) for each in caught]))


def _read_enhanced_for_statement(reader: JavaReader, node: Node) -> int:
    opened, name = reader.open_scope(), node.child_by_field_name("name")
    declared = reader.read_field(node, "type")
    iterate = reader.use(reader.member(reader.read_field(node, "value"), "iterator"), Use.MENTION, node)
    if name is not None:
        element = declared or reader.call(reader.member(reader.call(iterate), "next"))
        if dimensions := node.child_by_field_name("dimensions"):
            element = reader.array(element, dimensions)
        reader.declare(VALUE + reader.text(name), element)
    reader.read_field(node, "body")
    reader.close_scope(opened)
    return UNKNOWN


def _read_return_statement(reader: JavaReader, node: Node) -> int:
    for value in reader.parts(node):
        reader.returns.append(reader.read_as(value, reader.result))
    return UNKNOWN


def _read_switch_expression(reader: JavaReader, node: Node) -> int:
    subject, body = reader.read_field(node, "condition"), node.child_by_field_name("body")
    opened = reader.open_scope()
    results = []
    for case in body.named_children if body else ():
        if case.is_error:
            reader.read(case)
            continue
        for part in case.named_children:
            if part.type == "switch_label":
                _read_label(reader, part, subject)
            elif part.type == "expression_statement" and case.type == "switch_rule":
                results.append(reader.read(part.children[0]))
            else:
                reader.read(part)
    reader.close_scope(opened)
    return results[0] if results else UNKNOWN


def _read_label(reader: JavaReader, label: Node, subject: int) -> None:
    for case in label.named_children:
        key = VALUE + reader.text(case)
        if case.kind_id in reader.identifiers and key not in reader.locals:
            # An enum's constants are written bare.
            meanings = (reader.member(subject, key), reader.expression(Op.NAME, key, reader.class_))
            reader.use(reader.expression(Op.FIRST, meanings), Use.REFERENCE, case)
        elif case.type == "method_invocation":
            read_record_pattern(reader, case)
        else:
            reader.read(case)


HANDLERS: dict[str, Handler] = {
    "block for_statement catch_clause try_with_resources_statement": ScopedReader.read_scope,
    "local_variable_declaration": _read_local_variable_declaration,
    "resource": _read_resource,
    "catch_formal_parameter": _read_catch_formal_parameter,
    "enhanced_for_statement": _read_enhanced_for_statement,
    "return_statement": _read_return_statement,
    "labeled_statement": read_last_child,
    "switch_expression": _read_switch_expression,
}
