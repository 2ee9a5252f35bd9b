"""Reading the statements of C and C++, and what else declares variables of its own."""

from tree_sitter import Node

from codeintel.languages.c import names, types
from codeintel.languages.c.reader import CReader
from codeintel.languages.reader import Handler
from codeintel.model.facts import UNKNOWN, Use


def _read_lambda_expression(reader: CReader, node: Node) -> int:
    opened = reader.open_scope()
    for child in node.named_children:
        if child.type == "abstract_function_declarator":
            types.read_parameters(reader, child)
        else:
            reader.read(child)
    reader.close_scope(opened)
    return UNKNOWN


def _read_lambda_capture_initializer(reader: CReader, node: Node) -> int:
    reader.declare(reader.text(node.named_children[0]), reader.read_field(node, "right"))
    return UNKNOWN


def _read_catch_clause(reader: CReader, node: Node) -> int:
    opened = reader.open_scope()
    types.read_parameters(reader, node)
    reader.read_field(node, "body")
    reader.close_scope(opened)
    return UNKNOWN


def _read_for_range_loop(reader: CReader, node: Node) -> int:
    opened = reader.open_scope()
    reader.read_field(node, "initializer")
    whole = reader.read_field(node, "right")
    for name in ("begin", "end"):
        reader.use(reader.member(whole, name), Use.IMPLICIT, node)
    item = reader.unwrap(whole, names.ITEM)
    written = node.child_by_field_name("type")
    declarator = types.read_declarator(reader, node.child_by_field_name("declarator"))
    types.declare_variable(
        reader, declarator, item if types.is_auto(written) else types.read_type(reader, written)
    )
    reader.read_field(node, "body")
    reader.close_scope(opened)
    return UNKNOWN


HANDLERS: dict[str, Handler] = {
    "compound_statement for_statement if_statement while_statement switch_statement": CReader.read_scope,
    "break_statement continue_statement goto_statement statement_identifier": lambda reader, _: UNKNOWN,
    "lambda_expression": _read_lambda_expression,
    "lambda_capture_initializer": _read_lambda_capture_initializer,
    "catch_clause": _read_catch_clause,
    "for_range_loop": _read_for_range_loop,
}
