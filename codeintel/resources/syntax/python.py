"""Python."""

import re

from tree_sitter import Node

from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import SPREAD, Form, How, Part, Shape, Syntax, children
from codeintel.resources.syntax import common

_SPREADS = "list_splat dictionary_splat"


def _identifier(file: SourceFile, node: Node) -> Form:
    return Form(Shape.SELF) if file.text(node) in ("self", "cls") else Form(Shape.NAME, node)


def _call(file: SourceFile, node: Node) -> Form:
    given = node.children[-1]
    nodes = children(given) if given.type == "argument_list" else [given]
    return forms.call_of(file, node.children[0], forms.keyed(nodes, "keyword_argument", _SPREADS))


def _function(file: SourceFile, node: Node) -> Form:
    parts: list[Part] = []
    for each in children(node.child_by_field_name("parameters")):
        name = re.split(r"[:=\s]", file.text(each))[0]
        if name not in ("self", "cls", "/"):
            parts.append((name.replace("**", SPREAD), each.child_by_field_name("value")))
    return Form(Shape.FUNCTION, None, node.child_by_field_name("body"), parts)


def _conditional(_: SourceFile, node: Node) -> Form:
    return Form(Shape.EITHER, parts=[(None, each) for each in children(node)[::2]])


def _with_as(_: SourceFile, node: Node) -> Form:
    return Form(Shape.ASSIGNMENT, None, children(node)[-1].named_child(0), [(How.SETS, children(node)[0])])


SYNTAX = Syntax(
    {
        "identifier": _identifier,
        "attribute": forms.shaped(Shape.MEMBER, "attribute", "object"),
        "call": _call,
        "decorator": forms.decorator,
        "subscript": forms.shaped(Shape.INDEX, receiver="value", parts="subscript"),
        "string": forms.string("string_content", "interpolation"),
        "integer true false": forms.literal,
        "none": forms.shaped(Shape.NOTHING),
        "concatenated_string": common.adjacent_strings,
        "binary_operator": forms.operator({"+": Shape.SUM, "%": Shape.FORMAT}),
        "boolean_operator": forms.shaped(Shape.EITHER, parts="left right"),
        "conditional_expression": _conditional,
        "parenthesized_expression await": forms.inner(0),
        "list tuple set dictionary expression_list pattern_list tuple_pattern": forms.items("pair", _SPREADS),
        "list_comprehension generator_expression": forms.shaped(Shape.ITEMS, parts="body"),
        "function_definition lambda": _function,
        "assignment": forms.assignment(How.SETS),
        "augmented_assignment": forms.assignment(How.EXTENDS),
        "named_expression": forms.assignment(How.SETS, "name", "value"),
        "for_statement for_in_clause": forms.assignment(How.ITERATES),
        "as_pattern": _with_as,
    },
    classes="class_definition",
    blocks="block",
    decorators="decorator",
)
