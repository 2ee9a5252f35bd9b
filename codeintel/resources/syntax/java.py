"""Java."""

from msgspec.structs import replace
from tree_sitter import Node

from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import SPREAD, Form, How, Part, Shape, Syntax, children
from codeintel.resources.syntax import common

_LISTS = ("List.of", "Set.of", "Stream.of", "Arrays.asList", "Collections.singletonList")


def _invocation(file: SourceFile, node: Node) -> Form:
    name, receiver, given = map(node.child_by_field_name, ("name", "object", "arguments"))
    is_short = name and receiver and receiver.type == "identifier"
    written = file.data[node.start_byte : name.end_byte].decode(errors="replace") if name and is_short else ""
    values = children(given)
    if written == "Map.of":
        return Form(Shape.ITEMS, parts=list(zip(values[::2], values[1::2], strict=False)))
    if written in _LISTS:
        return Form(Shape.ITEMS, parts=forms.keyed(values))
    return Form(Shape.CALL, name, receiver, forms.keyed(values))


def _creation(file: SourceFile, node: Node) -> Form:
    """Of an object or an annotation."""
    field = node.child_by_field_name
    arguments = forms.keyed(children(field("arguments")), "element_value_pair")
    return forms.call_of(file, field("type") or field("name"), arguments)


def _qualified(_: SourceFile, node: Node) -> Form:
    return Form(Shape.MEMBER, node.children[-1], node.children[0])


def _generic(file: SourceFile, node: Node) -> Form:
    """A name whose parts are its type arguments."""
    return replace(file.form(node.children[0]), parts=forms.keyed(children(node.children[-1])))


def _function(file: SourceFile, node: Node) -> Form:
    given = node.child_by_field_name("parameters")
    parts: list[Part] = []
    for each in [given] if given and given.type == "identifier" else children(given):
        if each.type == "spread_parameter":
            parts.append((SPREAD + file.text(each.children[-1]), None))
        else:
            parts.append((file.text(each.child_by_field_name("name") or each), None))
    return Form(Shape.FUNCTION, None, node.child_by_field_name("body"), parts)


def _switch(_: SourceFile, node: Node) -> Form:
    rules = children(node.child_by_field_name("body"))
    return Form(Shape.EITHER, parts=[(None, last) for each in rules for last in children(each)[-1:]])


SYNTAX = Syntax(
    {
        "identifier type_identifier": forms.name,
        "this super": forms.shaped(Shape.SELF),
        "field_access method_reference scoped_identifier scoped_type_identifier": _qualified,
        "generic_type": _generic,
        "method_invocation": _invocation,
        "object_creation_expression annotation marker_annotation": _creation,
        "array_access": forms.shaped(Shape.INDEX, receiver="array", parts="index"),
        "string_literal": forms.string("string_fragment multiline_string_fragment escape_sequence"),
        "character_literal": forms.character,
        "decimal_integer_literal true false": forms.literal,
        "null_literal": forms.shaped(Shape.NOTHING),
        "binary_expression": forms.operator({"+": Shape.SUM}),
        "ternary_expression": forms.shaped(Shape.EITHER, parts="consequence alternative"),
        "switch_expression": _switch,
        "parenthesized_expression class_literal expression_statement": forms.inner(0),
        "cast_expression array_creation_expression": forms.inner(-1),
        "array_initializer element_value_array_initializer": forms.items(),
        "method_declaration constructor_declaration lambda_expression": _function,
        "variable_declarator resource": forms.assignment(How.DECLARES, "name", "value"),
        "assignment_expression": common.assignment,
        "enhanced_for_statement": forms.assignment(How.ITERATES, "name", "value"),
    },
    classes="class_body interface_body enum_body annotation_type_body",
    blocks="block constructor_body switch_block_statement_group if_statement",
    decorators="annotation marker_annotation",
    decorator_lists="modifiers",
    has_implicit_self=True,
)
