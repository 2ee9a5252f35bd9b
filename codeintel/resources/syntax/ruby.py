"""Ruby. A method that is given no arguments is still a call, and a block is the argument named BLOCK."""

from typing import Final

from tree_sitter import Node

from codeintel.languages.words import words
from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import OTHER, SPREAD, Form, How, Part, Shape, Syntax, children
from codeintel.resources.syntax import common

BLOCK: Final = "&"

_SPREADS: Final = "splat_argument hash_splat_argument"
_SCOPES: Final = words("method singleton_method block do_block lambda class module program")
_BIND_ALL: Final = words("""
    method_parameters block_parameters lambda_parameters destructured_parameter left_assignment_list
    destructured_left_assignment rest_assignment exception_variable
""")
_BIND_FIRST: Final = words("""
    assignment operator_assignment for optional_parameter keyword_parameter splat_parameter
    hash_splat_parameter block_parameter
""")
_ITERATORS: Final = words("each each_with_index map flat_map collect")
_string = forms.string("string_content heredoc_content escape_sequence", "interpolation")
_operator = forms.operator({"+": Shape.SUM, "%": Shape.FORMAT, "||": Shape.EITHER, "or": Shape.EITHER})


def _identifier(file: SourceFile, node: Node) -> Form:
    """A bare name is a call, unless a variable of that name is in scope."""
    parent, name = node.parent, file.text(node)
    if parent and node in (parent.child_by_field_name("method"), parent.child_by_field_name("name")):
        return Form(Shape.NAME, node) if parent.type in _BIND_FIRST else OTHER
    if (key := ("locals", name)) not in file.memo:
        file.memo[key] = [
            (leaf.start_byte, next((up for up in file.ancestors(leaf) if up.type in _SCOPES), file.root))
            for leaf in file.occurrences(name)
            if _binds(leaf)
        ]
    is_local = any(start <= node.start_byte < scope.end_byte for start, scope in file.memo[key])
    return Form(Shape.NAME if is_local else Shape.CALL, node)


def _binds(leaf: Node) -> bool:
    parent = leaf.parent
    if not parent or leaf.type != "identifier":
        return False
    return parent.type in _BIND_ALL or (parent.type in _BIND_FIRST and parent.named_child(0) == leaf)


def _key(file: SourceFile, node: Node) -> Form:
    """In `find_by(name:)` it is the value too."""
    return OTHER if node.next_named_sibling else _identifier(file, node)


def _parts(file: SourceFile, node: Node | None) -> list[Part]:
    parts: list[Part] = []
    for each in children(node):
        if each.type == "pair" and (key := each.children[0]).type == "hash_key_symbol":
            parts.append((file.text(key), children(each)[-1]))
        elif each.type == "block_argument":
            parts += [(BLOCK, inside) for inside in children(each)]
        else:
            parts += forms.keyed([each], "pair", _SPREADS)
    return parts


def _call(file: SourceFile, node: Node) -> Form:
    name, receiver, given, block = map(node.child_by_field_name, ("method", "receiver", "arguments", "block"))
    if node.parent and node.parent.type.endswith("assignment") and node.parent.children[0] == node:
        return Form(Shape.MEMBER, name, receiver)
    return Form(Shape.CALL, name, receiver, _parts(file, given) + ([(BLOCK, block)] if block else []))


def _items(file: SourceFile, node: Node) -> Form:
    return Form(Shape.ITEMS, parts=_parts(file, node))


def _index(file: SourceFile, node: Node) -> Form:
    return Form(Shape.INDEX, None, node.children[0], _parts(file, node)[1:])


def _heredoc(file: SourceFile, node: Node) -> Form:
    """Its text starts on the next line, after that of any others that begin on this one."""
    start, word = file.data.find(b"\n", node.end_byte), file.text(node).strip("<~-'\"`")
    while start >= 0:
        inside = file.covering(start, start + 1)
        body = next((up for up in (inside, *file.ancestors(inside)) if up.type == "heredoc_body"), None)
        if not body:
            break
        if file.text(body.children[-1]).strip() == word:
            return _string(file, body)
        start = file.data.find(b"\n", body.end_byte)
    return OTHER


def _function(file: SourceFile, node: Node) -> Form:
    parts: list[Part] = []
    for each in children(node.child_by_field_name("parameters")):
        if each.type != "block_parameter":
            name = file.text(each.child_by_field_name("name") or each)
            parts.append((SPREAD * ("splat" in each.type) + name, each.child_by_field_name("value")))
    body = node.child_by_field_name("body")
    if body and node.type == "lambda":
        body = body.child_by_field_name("body")
    return Form(Shape.FUNCTION, None, body, parts)


def _block(file: SourceFile, node: Node) -> Form:
    return OTHER if node.parent and node.parent.type == "lambda" else _function(file, node)


def _block_parameters(file: SourceFile, node: Node) -> Form:
    """In `names.each do |name|`, the parameter takes each item."""
    call = file.form(node.parent.parent) if node.parent and node.parent.parent else OTHER
    if not call.name or not call.receiver or file.text(call.name) not in _ITERATORS:
        return OTHER
    return Form(Shape.ASSIGNMENT, None, node.named_child(0), [(How.ITERATES, call.receiver)])


def _statements(_: SourceFile, node: Node) -> Form:
    """They give the value of the last."""
    last = [each for each in children(node) if each.type not in ("rescue", "ensure")][-1:]
    return Form(Shape.EITHER, parts=forms.keyed(last)) if last else Form(Shape.NOTHING)


def _binary(file: SourceFile, node: Node) -> Form:
    return (forms.assignment(How.APPENDS) if node.children[1].type == "<<" else _operator)(file, node)


def _operator_assignment(file: SourceFile, node: Node) -> Form:
    return forms.assignment(How.SETS if node.children[1].type == "||=" else How.EXTENDS)(file, node)


def _returned(file: SourceFile, node: Node) -> Form:
    parts = _parts(file, node) if node.parent and node.parent.type == "return" else []
    return Form(Shape.ITEMS if len(parts) > 1 else Shape.EITHER, parts=parts) if parts else OTHER


SYNTAX = Syntax(
    {
        "identifier": _identifier,
        "hash_key_symbol": _key,
        "constant instance_variable class_variable global_variable": forms.name,
        "self": forms.shaped(Shape.SELF),
        "scope_resolution": forms.shaped(Shape.MEMBER, "name", "scope"),
        "call": _call,
        "element_reference": _index,
        "string delimited_symbol bare_string bare_symbol heredoc_body": _string,
        "heredoc_beginning": _heredoc,
        "simple_symbol": lambda file, node: Form(Shape.TEXT, parts=[(None, file.text(node)[1:])]),
        "integer true false": forms.literal,
        "nil return": forms.shaped(Shape.NOTHING),
        "chained_string": common.adjacent_strings,
        "binary": _binary,
        "if unless elsif conditional": forms.shaped(Shape.EITHER, parts="consequence alternative"),
        "if_modifier unless_modifier when in_clause": forms.shaped(Shape.EITHER, parts="body"),
        "case case_match": lambda _, node: Form(
            Shape.EITHER,
            parts=forms.keyed(each for each in children(node) if each.type in ("when", "in_clause", "else")),
        ),
        "body_statement block_body then else begin parenthesized_statements": _statements,
        "argument_list": _returned,
        "array hash string_array symbol_array left_assignment_list right_assignment_list": _items,
        "method singleton_method lambda": _function,
        "block do_block": _block,
        "block_parameters": _block_parameters,
        "assignment": forms.assignment(How.SETS),
        "operator_assignment": _operator_assignment,
    },
    classes="class module singleton_class",
    blocks="body_statement block do_block do then else if_modifier unless_modifier",
    results=lambda _, body: [body],
)
