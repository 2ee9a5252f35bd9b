"""Kotlin."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from tree_sitter import Node, Point

from codeintel.languages.kotlin.repair import parse_tolerantly
from codeintel.languages.kotlin.rules import GRAMMAR
from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import SPREAD, Form, How, Part, Shape, Syntax, children
from codeintel.resources.syntax import common

_COLLECTIONS = re.compile(r"(array|(mutableL|l)ist|(mutableS|s)et|(mutableM|m)ap)Of")
_WORD = re.compile(rb"[A-Za-z_]\w*")


class _Word(NamedTuple):
    """Stands in for the name in `"$name"`, which the grammar gives no node."""

    start_byte: int
    end_byte: int
    start_point: Point


def _identifier(file: SourceFile, node: Node) -> Form:
    text = file.text(node)
    if text in ("true", "false"):
        return forms.literal(file, node)
    return Form(Shape.NOTHING) if text == "null" else Form(Shape.NAME, node)


def _navigation(file: SourceFile, node: Node) -> Form:
    """`A::class` and `A::class.java` stand for `A`."""
    receiver, name = node.children[0], node.children[-1]
    if file.text(name) == "class" or file.data.endswith(b"::class.java", 0, node.end_byte):
        return Form(Shape.EITHER, parts=[(None, receiver)])
    return Form(Shape.MEMBER, name, receiver)


def _type(_: SourceFile, node: Node) -> Form:
    """A name whose parts are its type arguments."""
    names = [each for each in children(node) if each.type == "identifier"]
    given = children(node.children[-1]) if node.children[-1].type == "type_arguments" else []
    return Form(Shape.NAME, names[-1] if names else None, parts=forms.keyed(given, "type_projection"))


def _call(file: SourceFile, node: Node) -> Form:
    """The grammar takes `f(a) { b }` for a call of `f(a)`."""
    callee, last = node.children[0], node.children[-1]
    if (after := node.next_named_sibling) and after.type == "annotated_lambda":
        return Form(Shape.EITHER, parts=[(None, callee)])
    listed = callee.children[-1] if last.type == "annotated_lambda" and callee.type == node.type else last
    parts: list[Part] = []
    for key, value in forms.keyed(
        children(listed) if listed.type == "value_arguments" else (), "value_argument"
    ):
        is_spread = isinstance(value, Node) and value.type == "spread_expression"
        parts.append((SPREAD if is_spread else key, value))
    if last.type == "annotated_lambda":
        parts.append((None, last.children[-1]))
    if callee.type == "identifier" and _COLLECTIONS.fullmatch(file.text(callee)):
        values = [value for _, value in parts if isinstance(value, Node)]
        return Form(Shape.ITEMS, parts=forms.keyed(values, "infix_expression", "spread_expression"))
    return forms.call_of(file, callee, parts)


def _annotation(file: SourceFile, node: Node) -> Form:
    if not node.is_named:  # the keyword of `annotation class`
        return forms.OTHER
    named = node.children[-1]
    if named.type == "constructor_invocation":
        return Form(Shape.EITHER, parts=[(None, named)])
    return forms.call_of(file, named, ())


def _dollar(file: SourceFile, node: Node) -> Form:
    word = _WORD.match(file.data, node.end_byte) if file.text(node) == "$" else None
    return Form(Shape.NAME, cast(Node, _Word(*word.span(), node.start_point))) if word else forms.OTHER


def _string(file: SourceFile, node: Node) -> Form:
    parts: list[Part] = []
    start = node.start_byte
    for each in node.named_children:
        if each.type == "interpolation":
            parts.append((None, next(iter(children(each)), each)))
        elif name := file.form(each).name:
            parts.append((None, each))
            start = name.end_byte
        else:
            text = file.data[max(start, each.start_byte) : each.end_byte].decode(errors="replace")
            is_escape = each.type == "escape_sequence"
            parts.append((None, forms.unescaped(text).replace("\\$", "$") if is_escape else text))
    return Form(Shape.TEXT, parts=parts)


def _function(file: SourceFile, node: Node) -> Form:
    inside = {each.type: each for each in children(node)}
    parts: list[Part] = []
    is_rest = False
    for each in children(inside.get("function_value_parameters") or inside.get("lambda_parameters")):
        if each.type in ("parameter", "variable_declaration"):
            parts.append((SPREAD * is_rest + file.text(each.children[0]), None))
        elif parts and each.type != "parameter_modifiers":
            parts[-1] = (parts[-1][0], each)
        is_rest = each.type == "parameter_modifiers" and "vararg" in file.text(each)
    if node.type == "lambda_literal":
        return Form(Shape.FUNCTION, None, node, parts or [("it", None)])
    body = inside.get("function_body")
    return Form(Shape.FUNCTION, None, body.children[-1] if body else inside.get("block"), parts)


def _results(_: SourceFile, body: Node) -> Iterator[Node]:
    if body.type == "lambda_literal":
        yield from children(body)[-1:]
    elif body.type != "block":
        yield body


def _after(node: Node, sign: str) -> Node | None:
    return next((each.next_named_sibling for each in node.children if each.type == sign), None)


def _property(file: SourceFile, node: Node) -> Form:
    inside = {each.type: each for each in children(node)}
    name = inside.get("variable_declaration") or inside.get("identifier")
    getter = file.form(inside["getter"]).receiver if "getter" in inside else None
    return Form(Shape.ASSIGNMENT, None, name, [(How.DECLARES, _after(node, "=") or getter)])


def _loop(_: SourceFile, node: Node) -> Form:
    return Form(Shape.ASSIGNMENT, None, _after(node, "("), [(How.ITERATES, _after(node, "in"))])


def _when(_: SourceFile, node: Node) -> Form:
    entries = (each for each in children(node) if each.type == "when_entry")
    return Form(Shape.EITHER, parts=[(None, _after(each, "->")) for each in entries])


def _variable(_: SourceFile, node: Node) -> Form:
    return Form(Shape.NAME, node.children[0])


SYNTAX = Syntax(
    {
        "identifier": _identifier,
        "variable_declaration": _variable,
        "this_expression super_expression": forms.shaped(Shape.SELF),
        "navigation_expression callable_reference": _navigation,
        "user_type": _type,
        "call_expression constructor_invocation": _call,
        "annotation": _annotation,
        "index_expression": common.index,
        "string_literal multiline_string_literal": _string,
        "string_content": _dollar,
        "character_literal": forms.character,
        "number_literal": forms.literal,
        "binary_expression": forms.operator({"+": Shape.SUM, "?:": Shape.EITHER}),
        "if_expression": lambda _, node: Form(Shape.EITHER, parts=forms.keyed(children(node)[1:])),
        "when_expression": _when,
        "parenthesized_expression as_expression spread_expression nullable_type": forms.inner(0),
        "type_projection": forms.inner(-1),
        "unary_expression": forms.shaped(Shape.EITHER, parts="argument"),
        "block": forms.inner(-1),
        "collection_literal": forms.items(),
        "function_declaration secondary_constructor anonymous_function getter lambda_literal": _function,
        "property_declaration class_parameter": _property,
        "assignment": common.assignment,
        "for_statement": _loop,
    },
    classes="class_declaration object_declaration companion_object object_literal",
    blocks="block if_expression when_entry",
    decorators="annotation",
    decorator_lists="modifiers",
    results=_results,
    parse=lambda _, data: parse_tolerantly(GRAMMAR, data, keeps_annotations=True).tree.root_node,
    has_implicit_self=True,
)
