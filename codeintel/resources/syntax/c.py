"""C and C++."""

from tree_sitter import Node

from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import OTHER, Form, How, Part, Shape, Syntax, children
from codeintel.resources.syntax import common


def _declared(node: Node) -> Node:
    """The name in a declarator such as `*name[]`."""
    while inside := node.child_by_field_name("declarator") or (
        node.named_child(0) if node.type == "reference_declarator" else None
    ):
        node = inside
    return node


def _function(file: SourceFile, node: Node) -> Form:
    declarator: Node | None = node
    while declarator and not declarator.child_by_field_name("parameters"):
        declarator = declarator.child_by_field_name("declarator")
    given = children(declarator.child_by_field_name("parameters")) if declarator else []
    parts: list[Part] = [
        (file.text(_declared(each)), each.child_by_field_name("default_value")) for each in given
    ]
    return Form(Shape.FUNCTION, None, node.child_by_field_name("body"), parts)


def _declarator(_: SourceFile, node: Node) -> Form:
    return Form(Shape.ASSIGNMENT, None, _declared(node), [(How.DECLARES, node.child_by_field_name("value"))])


def _macro_body(file: SourceFile, node: Node) -> Form:
    """The grammar leaves it unparsed, so only a plain string is known."""
    before, *quoted = file.text(node).split('"')
    is_string = len(quoted) == 2 and not before.strip() and quoted[1].strip()[:1] in ("", "/")
    return Form(Shape.TEXT, parts=[(None, quoted[0])]) if is_string else OTHER


SYNTAX = Syntax(
    {
        "identifier namespace_identifier": forms.name,
        "this": forms.shaped(Shape.SELF),
        "field_expression": forms.shaped(Shape.MEMBER, "field", "argument"),
        "qualified_identifier": forms.shaped(Shape.MEMBER, "name", "scope"),
        "call_expression": common.call,
        "string_literal": forms.string("string_content escape_sequence"),
        "raw_string_literal": forms.string("raw_string_content"),
        "preproc_arg": _macro_body,
        "number_literal true false": forms.literal,
        "null": forms.shaped(Shape.NOTHING),
        "concatenated_string": common.adjacent_strings,
        "binary_expression": forms.operator({"+": Shape.SUM}),
        "conditional_expression": forms.shaped(Shape.EITHER, parts="consequence alternative"),
        "parenthesized_expression cast_expression": forms.inner(-1),
        "initializer_list": forms.items(),
        "function_definition lambda_expression": _function,
        "init_declarator": _declarator,
        "preproc_def": forms.assignment(How.DECLARES, "name", "value"),
        "assignment_expression": common.assignment,
    },
    classes="class_specifier struct_specifier",
    blocks="compound_statement if_statement case_statement",
    has_implicit_self=True,
)
