"""Go."""

from collections.abc import Iterator

from tree_sitter import Node

from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import OTHER, SPREAD, Form, How, Part, Shape, Syntax, children
from codeintel.resources.syntax import common


def _call(file: SourceFile, node: Node) -> Form:
    callee = node.children[0]
    given = forms.keyed(children(node.child_by_field_name("arguments")), spreads="variadic_argument")
    if given and callee.text == b"append":
        return Form(Shape.ITEMS, parts=[(SPREAD, given[0][1]), *given[1:]])
    is_generic = callee.type == "index_expression"
    return forms.call_of(file, callee.children[0] if is_generic else callee, given)


def _composite(_: SourceFile, node: Node) -> Form:
    """It has the name of its type, where that has one."""
    kind, body = node.children[0], node.children[-1]
    name = kind if kind.type == "type_identifier" else kind.child_by_field_name("name")
    return Form(Shape.ITEMS, name, None, forms.keyed(children(body), "keyed_element"))


def _element(file: SourceFile, node: Node) -> Form:
    """A field's name, as a key, stands for nothing else."""
    inside, following = children(node)[0], node.next_sibling
    is_field = inside.type == "identifier" and following is not None and following.type == ":"
    return OTHER if is_field else Form(Shape.EITHER, parts=[(None, inside)])


def _list(_: SourceFile, node: Node) -> Form:
    parts = forms.keyed(children(node))
    if node.next_sibling and node.parent and node.parent.type == "range_clause":
        return OTHER
    return Form(Shape.ITEMS if len(parts) > 1 else Shape.EITHER, parts=parts)


def _range(_: SourceFile, node: Node) -> Form:
    """Of `for key, value`, the value."""
    value = next(iter(children(node.child_by_field_name("left"))[1:]), None)
    return Form(Shape.ASSIGNMENT, None, value, [(How.ITERATES, node.child_by_field_name("right"))])


def _declaration(_: SourceFile, node: Node) -> Form:
    """Of several names, only the first is followed."""
    value = next(iter(children(node.child_by_field_name("value"))), None)
    return Form(Shape.ASSIGNMENT, None, node.child_by_field_name("name"), [(How.DECLARES, value)])


def _unary(_: SourceFile, node: Node) -> Form:
    is_pointer = node.children[0].type in ("&", "*")
    return Form(Shape.EITHER, parts=[(None, node.children[-1])]) if is_pointer else OTHER


def _function(file: SourceFile, node: Node) -> Form:
    parts: list[Part] = [
        (SPREAD * each.type.startswith("variadic") + file.text(name), None)
        for each in children(node.child_by_field_name("parameters"))
        for name in each.children_by_field_name("name") or [each]
    ]
    return Form(Shape.FUNCTION, None, node.child_by_field_name("body"), parts)


def _field_values(file: SourceFile, type_: str, field: str) -> Iterator[Node]:
    """Not literals, which are mostly defaults that code elsewhere replaces."""
    for leaf in file.occurrences(field):
        use = file.expression_named(leaf)
        holder = next(use.around(), use)
        if holder.shape == Shape.ITEMS and holder.name == type_:
            values = holder.entry(field)
        else:
            is_set = holder.shape == Shape.ASSIGNMENT and holder.node.start_byte == use.node.start_byte
            is_own = is_set and any(each.name == type_ for each in use.receiver_types())
            values = [value for _, value in holder.parts()] if is_own else []
        yield from (each.node for each in values if each.plain().shape in (Shape.CALL, Shape.NAME))


SYNTAX = Syntax(
    {
        "identifier": forms.name,
        "selector_expression": forms.shaped(Shape.MEMBER, "field", "operand"),
        "call_expression": _call,
        "index_expression": forms.shaped(Shape.INDEX, receiver="operand", parts="index"),
        "interpreted_string_literal": forms.string("interpreted_string_literal_content escape_sequence"),
        "raw_string_literal": forms.string("raw_string_literal_content"),
        "int_literal true false": forms.literal,
        "nil": forms.shaped(Shape.NOTHING),
        "binary_expression": forms.operator({"+": Shape.SUM}),
        "unary_expression": _unary,
        "parenthesized_expression": forms.inner(0),
        "type_conversion_expression type_assertion_expression": forms.shaped(Shape.EITHER, parts="operand"),
        "composite_literal": _composite,
        "literal_value": forms.items("keyed_element"),
        "literal_element": _element,
        "expression_list": _list,
        "function_declaration method_declaration func_literal": _function,
        "short_var_declaration": forms.assignment(How.DECLARES),
        "const_spec var_spec": _declaration,
        "assignment_statement": common.assignment,
        "range_clause": _range,
    },
    blocks="block if_statement for_statement expression_case type_case default_case communication_case",
    field_values=_field_values,
)
