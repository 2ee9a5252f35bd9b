"""C#."""

from msgspec.structs import replace
from tree_sitter import Node

from codeintel.resources import forms, scopes
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import RECEIVER, SPREAD, Form, How, Part, Shape, Syntax, children

_FUNCTIONS = """
    method_declaration constructor_declaration local_function_statement lambda_expression
    anonymous_method_expression accessor_declaration
"""
_STRINGS = "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression"
# Each stands for its last child.
_WRAPPERS = """
    parenthesized_expression await_expression postfix_unary_expression typeof_expression cast_expression
    conditional_access_expression arrow_expression_clause array_creation_expression argument nullable_type
    implicit_array_creation_expression element_binding_expression
"""


def _arguments(node: Node | None) -> list[Part]:
    return forms.keyed(children(node), "argument attribute_argument")


def _initialised(node: Node | None) -> list[Part]:
    """The items, entries or properties between an initializer's braces."""
    parts: list[Part] = []
    for each in children(node):
        inside = children(each)
        if each.type in ("assignment_expression", "initializer_expression") and len(inside) == 2:
            parts.append((inside[0], inside[1]))
        else:
            parts.append((None, each))
    return parts


def _invocation(file: SourceFile, node: Node) -> Form:
    callee, given = node.child_by_field_name("function"), _arguments(node.child_by_field_name("arguments"))
    if callee and callee.type == "identifier" and file.text(callee) == "nameof" and given:
        return Form(Shape.TEXT, parts=[(None, file.text(node)[7:-1].rpartition(".")[2].strip("( \n"))])
    return forms.call_of(file, callee, given)


def _creation(file: SourceFile, node: Node) -> Form:
    """Of an object or an attribute. The properties that it sets count as keywords."""
    inside = {each.type: each for each in children(node)}
    set_ = _initialised(inside.get("initializer_expression"))
    if any(not isinstance(key, Node) or key.type != "identifier" for key, _ in set_):
        return Form(Shape.ITEMS, parts=set_)
    given = _arguments(inside.get("argument_list") or inside.get("attribute_argument_list"))
    named = node.child_by_field_name("type") or node.child_by_field_name("name")
    return forms.call_of(file, named, [*given, *set_])


def _anonymous(file: SourceFile, node: Node) -> Form:
    parts: list[Part] = []
    for each in children(node):
        before, after = each.prev_sibling, each.next_sibling
        if not after or after.type != "=":
            parts.append(
                (before.prev_sibling if before and before.type == "=" else file.form(each).name, each)
            )
    return Form(Shape.ITEMS, parts=parts)


def _member(file: SourceFile, node: Node) -> Form:
    """In `a?.b` the receiver stands further up."""
    receiver: Node | None = node.children[0]
    if node.type == "member_binding_expression":
        around = (up for up in file.ancestors(node) if up.type == "conditional_access_expression")
        receiver = next((up.children[0] for up in around if up.children[0].end_byte <= node.start_byte), None)
    return replace(file.form(node.children[-1]), shape=Shape.MEMBER, receiver=receiver)


def _generic(_: SourceFile, node: Node) -> Form:
    """A name whose parts are its type arguments."""
    return Form(Shape.NAME, node.children[0], parts=forms.keyed(children(node.children[-1])))


def _index(_: SourceFile, node: Node) -> Form:
    return Form(Shape.INDEX, None, node.children[0], _arguments(node.children[-1]))


def _string(file: SourceFile, node: Node) -> Form:
    parts: list[Part] = []
    for each in node.named_children:
        text = file.text(each)
        if each.type == "interpolation":
            parts.append((None, children(each)[1]))
        elif each.type == "string_content":
            parts.append((None, text.replace("{{", "{").replace("}}", "}").replace('""', '"')))
        elif each.type == "escape_sequence":
            parts.append((None, '"' if text == '""' else forms.unescaped(text)))
        elif each.type.endswith("content"):
            parts.append((None, text))
    return Form(Shape.TEXT, parts=parts)


def _function(file: SourceFile, node: Node) -> Form:
    given = node.child_by_field_name("parameters")
    parts: list[Part] = []
    for each in [given] if given and given.type == "implicit_parameter" else children(given):
        if each.type == "parameter" and (name := each.child_by_field_name("name")):
            is_receiver = any(file.text(word) == "this" for word in each.children)
            default = each.children[-1] if each.children[-1] != name else None
            parts.append((RECEIVER * is_receiver + file.text(name), default))
        elif each.type == "implicit_parameter":
            parts.append((file.text(each), None))
    if given and (rest := given.child_by_field_name("name")):
        parts.append((SPREAD + file.text(rest), None))
    return Form(Shape.FUNCTION, None, node.child_by_field_name("body"), parts)


def _declarator(_: SourceFile, node: Node) -> Form:
    first, *rest = children(node)
    return Form(Shape.ASSIGNMENT, None, first, [(How.DECLARES, rest[-1] if rest else None)])


def _property(file: SourceFile, node: Node) -> Form:
    field = node.child_by_field_name
    getters = (each for each in children(field("accessors")) if any(c.type == "get" for c in each.children))
    results = [result for each in getters for result in scopes.results_of(file, each)]
    value = field("value") or (results[0] if len(results) == 1 else None)
    return Form(Shape.ASSIGNMENT, None, field("name"), [(How.DECLARES, value)])


def _assignment(file: SourceFile, node: Node) -> Form:
    if node.parent and node.parent.type == "initializer_expression":  # it sets another object's member
        return forms.OTHER
    extends = any(each.type == "+=" for each in node.children)
    return forms.assignment(How.EXTENDS if extends else How.SETS)(file, node)


def _switch(_: SourceFile, node: Node) -> Form:
    return Form(Shape.EITHER, parts=[(None, arm.children[-1]) for arm in children(node)[1:]])


def _collection(_: SourceFile, node: Node) -> Form:
    elements = (inner for each in children(node) for inner in children(each))
    return Form(Shape.ITEMS, parts=forms.keyed(elements, "expression_element", "spread_element"))


SYNTAX = Syntax(
    {
        "identifier predefined_type": forms.name,
        "this base": forms.shaped(Shape.SELF),
        "member_access_expression member_binding_expression qualified_name": _member,
        "generic_name": _generic,
        "invocation_expression": _invocation,
        "object_creation_expression implicit_object_creation_expression attribute": _creation,
        "constructor_initializer": _creation,
        "element_access_expression": _index,
        _STRINGS: _string,
        "character_literal": forms.character,
        "integer_literal boolean_literal": forms.literal,
        "null_literal": forms.shaped(Shape.NOTHING),
        "binary_expression": forms.operator({"+": Shape.SUM, "??": Shape.EITHER}),
        "conditional_expression": forms.shaped(Shape.EITHER, parts="consequence alternative"),
        "switch_expression": _switch,
        _WRAPPERS: forms.inner(-1),
        "initializer_expression": lambda _, node: Form(Shape.ITEMS, parts=_initialised(node)),
        "anonymous_object_creation_expression": _anonymous,
        "collection_expression": _collection,
        _FUNCTIONS: _function,
        "variable_declarator": _declarator,
        "property_declaration": _property,
        "assignment_expression": _assignment,
        "foreach_statement": forms.assignment(How.ITERATES),
    },
    classes="class_declaration struct_declaration record_declaration interface_declaration",
    blocks="block switch_section if_statement",
    decorators="attribute",
    decorator_lists="attribute_list",
    has_implicit_self=True,
)
