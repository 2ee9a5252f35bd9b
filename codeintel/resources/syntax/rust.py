"""Rust. A macro is a call, of whose arguments only plain strings and names can be told."""

from tree_sitter import Node

from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import Form, How, Part, Shape, Syntax, children
from codeintel.resources.syntax import common


def _tokens(tree: Node) -> list[Part]:
    """An argument of several tokens stands as the comma or bracket after it, which is of no shape."""
    parts: list[Part] = []
    tokens: list[Node] = []
    for each in (child for child in tree.children[1:] if not child.is_extra):
        if each.type != "," and each.end_byte < tree.end_byte:
            tokens.append(each)
        elif tokens:
            parts.append((None, tokens[0] if len(tokens) == 1 else each))
            tokens = []
    return parts


def _macro(file: SourceFile, node: Node) -> Form:
    form = forms.call_of(file, node.children[0], _tokens(node.children[-1]))
    shape = {"concat": Shape.SUM, "vec": Shape.ITEMS}.get(file.text(node.children[0]))
    return Form(shape, parts=form.parts) if shape else form


def _identifier(file: SourceFile, node: Node) -> Form:
    """Among a macro's tokens, a name before parentheses is a call."""
    after = node.next_sibling if node.parent and node.parent.type == "token_tree" else None
    after = after.next_sibling if after and after.type == "!" else after
    if not after or after.type != "token_tree":
        return Form(Shape.NAME, node)
    sign = node.prev_sibling
    receiver = sign.prev_sibling if sign and sign.type in ("::", ".") else None
    return Form(Shape.CALL, node, receiver, _tokens(after))


def _function(file: SourceFile, node: Node) -> Form:
    given = (
        each for each in children(node.child_by_field_name("parameters")) if each.type != "self_parameter"
    )
    parts: list[Part] = [(file.text(each.child_by_field_name("pattern") or each), None) for each in given]
    return Form(Shape.FUNCTION, None, node.child_by_field_name("body"), parts)


SYNTAX = Syntax(
    {
        "identifier": _identifier,
        "type_identifier": forms.name,
        "self": forms.shaped(Shape.SELF),
        "field_expression": forms.shaped(Shape.MEMBER, "field", "value"),
        "scoped_identifier": forms.shaped(Shape.MEMBER, "name", "path"),
        "call_expression": common.call,
        "macro_invocation": _macro,
        "index_expression": common.index,
        "string_literal raw_string_literal": forms.string("string_content escape_sequence"),
        "integer_literal boolean_literal": forms.literal,
        "binary_expression": forms.operator({"+": Shape.SUM}),
        "if_expression": forms.shaped(Shape.EITHER, parts="consequence alternative"),
        "parenthesized_expression try_expression await_expression generic_function": forms.inner(0),
        "reference_expression else_clause block": forms.inner(-1),
        "array_expression tuple_expression tuple_pattern": forms.items(),
        "function_item closure_expression": _function,
        "let_declaration": forms.assignment(How.DECLARES, "pattern", "value"),
        "const_item static_item": forms.assignment(How.DECLARES, "name", "value"),
        "assignment_expression": forms.assignment(How.SETS),
        "compound_assignment_expr": forms.assignment(How.EXTENDS),
        "for_expression": forms.assignment(How.ITERATES, "pattern", "value"),
    },
    classes="impl_item trait_item",
    blocks="block match_arm",
    results=lambda _, body: [body],
)
