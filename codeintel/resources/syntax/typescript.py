"""TypeScript and JavaScript."""

from tree_sitter import Node

from codeintel.languages.typescript.names import WHOLE
from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import SPREAD, Form, How, Part, Shape, Syntax, children

_SHORTHANDS = "shorthand_property_identifier shorthand_property_identifier_pattern"
_FUNCTIONS = """
    function_declaration function_expression generator_function_declaration arrow_function method_definition
"""


def _call(file: SourceFile, node: Node) -> Form:
    given = node.child_by_field_name("arguments")
    nodes = [given] if given and given.type == "template_string" else children(given)
    callee = node.child_by_field_name("constructor" if node.type == "new_expression" else "function")
    return forms.call_of(file, callee, forms.keyed(nodes, spreads="spread_element"))


def _object(_: SourceFile, node: Node) -> Form:
    parts: list[Part] = []
    for child in children(node):
        if child.type == "object_assignment_pattern":
            child = child.children[0]
        if child.type == "method_definition":
            parts.append((child.child_by_field_name("name"), child))
        elif child.type.startswith("shorthand"):
            parts.append((child, child))
        else:
            parts += forms.keyed([child], "pair pair_pattern", "spread_element rest_pattern")
    return Form(Shape.ITEMS, parts=parts)


def _function(file: SourceFile, node: Node) -> Form:
    field = node.child_by_field_name
    parts: list[Part] = []
    for each in [only] if (only := field("parameter")) else children(field("parameters")):
        name = each.child_by_field_name("pattern") or each.child_by_field_name("left") or each
        default = each.child_by_field_name("value") or each.child_by_field_name("right")
        is_pattern = name.type in ("object_pattern", "array_pattern")
        parts.append((name if is_pattern else file.text(name).replace("...", SPREAD), default))
    return Form(Shape.FUNCTION, None, field("body"), parts)


def _element(_: SourceFile, node: Node) -> Form:
    """`<a href="/">` is a call of `a`."""
    attributes = forms.keyed(node.children_by_field_name("attribute"), "jsx_attribute", "jsx_expression")
    return Form(Shape.CALL, node.child_by_field_name("name"), None, attributes)


SYNTAX = Syntax(
    {
        f"identifier {_SHORTHANDS}": forms.name,
        "this": forms.shaped(Shape.SELF),
        "member_expression": forms.shaped(Shape.MEMBER, "property", "object"),
        "call_expression new_expression": _call,
        "jsx_opening_element jsx_self_closing_element": _element,
        "decorator": forms.decorator,
        "subscript_expression": forms.shaped(Shape.INDEX, receiver="object", parts="index"),
        "string template_string": forms.string("string_fragment escape_sequence", "template_substitution"),
        "number true false": forms.literal,
        "null undefined": forms.shaped(Shape.NOTHING),
        "binary_expression": forms.operator({"+": Shape.SUM, "||": Shape.EITHER, "??": Shape.EITHER}),
        "ternary_expression": forms.shaped(Shape.EITHER, parts="consequence alternative"),
        """parenthesized_expression await_expression as_expression satisfies_expression non_null_expression
           computed_property_name jsx_expression""": forms.inner(0),
        "array array_pattern": forms.items(spreads="spread_element rest_pattern"),
        "object object_pattern": _object,
        _FUNCTIONS: _function,
        "variable_declarator public_field_definition enum_assignment": forms.assignment(
            How.DECLARES, "name", "value"
        ),
        "field_definition": forms.assignment(How.DECLARES, "property", "value"),
        "assignment_expression": forms.assignment(How.SETS),
        "augmented_assignment_expression": forms.assignment(How.EXTENDS),
        "for_in_statement": forms.assignment(How.ITERATES),
    },
    classes="class_declaration abstract_class_declaration class enum_declaration",
    blocks="statement_block switch_case if_statement",
    decorators="decorator",
    required=WHOLE,
    decorator_lists="class_declaration export_statement",
)
