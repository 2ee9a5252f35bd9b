"""Reading the declarations of functions, classes, types and namespaces."""

from tree_sitter import Node

from codeintel.languages.typescript import (
    annotations,
    classes,
    functions,
    patterns,
    properties,
    statements,
    values,
)
from codeintel.languages.typescript.reader import Declarer, Steps, TypeScriptReader
from codeintel.languages.typescript.scopes import anonymous_part, declare, introduce, sibling
from codeintel.model.facts import OP, Op, Use
from codeintel_graphstore.model import Flag, Kind


def _named(reader: TypeScriptReader, node: Node) -> tuple[str, Node | None]:
    name = node.child_by_field_name("name")
    return reader.text(name) if name else "default", name


def _declare_function(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    name, name_node = _named(reader, node)
    earlier = sibling(reader, reader.locals, name)
    if earlier in reader.signatures:
        index = classes.overload(reader, earlier, span, name_node)
        reader.signatures.discard(index)
    else:
        index = declare(reader, name, values.kind_of_function(reader, name), span, name_node)
        introduce(reader, index)
    if node.type == "function_signature":
        reader.signatures.add(index)
    yield
    functions.read_function(reader, node, index, values.this_in(reader, index))


def _declare_merged(reader: TypeScriptReader, node: Node, span: Node, flags: int) -> int:
    """Classes, interfaces, enums and namespaces of one name in one scope are one."""
    name, name_node = _named(reader, node)
    name = name.partition(".")[0]
    index = sibling(reader, reader.types, name) if reader.holder is not None else 0
    if index and reader.definitions[index].kind == Kind.CLASS:
        if node.type.endswith("class_declaration"):
            reader.definitions[index].flags &= ~(Flag.INTERFACE | Flag.STRUCTURAL)
        return index
    return declare(reader, name, Kind.CLASS, span, name_node, flags)


def _declare_class(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    index = _declare_merged(reader, node, span, Flag.ABSTRACT * (node.type == "abstract_class_declaration"))
    introduce(reader, index, as_type=True)
    yield
    if span != node:
        classes.decorate_with(reader, index, span.children_by_field_name("decorator"))
    classes.read_class(reader, node, index)


def _declare_interface(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    index = _declare_merged(reader, node, span, Flag.INTERFACE | Flag.STRUCTURAL)
    introduce(reader, index, as_value=False, as_type=True)
    yield
    classes.read_class(reader, node, index)


def _declare_enum(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    index = _declare_merged(reader, node, span, 0)
    introduce(reader, index, as_type=True)
    yield
    outer, body = reader.owner, node.child_by_field_name("body")
    for child in body.named_children if body else ():
        if not child.is_extra:
            key = child.child_by_field_name("name") or child
            name = patterns.key_name(reader, key) or "''"
            reader.owner = reader.define(name, Kind.FIELD, index, child, key, Flag.STATIC)
            reader.definitions[reader.owner].value = reader.string
            reader.bind_definition(reader.owner)
            reader.tie(index, reader.owner)
            reader.read_field(child, "value")
    reader.owner = outer


def _declare_type_alias(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    name, name_node = _named(reader, node)
    index = declare(reader, name, Kind.TYPE, span, name_node)
    introduce(reader, index, as_value=False, as_type=True)
    yield
    depth, outer, reader.owner = len(reader.shadowed), reader.owner, index
    parameters, aliased = annotations.read_type_parameters(reader, node), node.child_by_field_name("value")
    value = annotations.read_type(reader, aliased)
    with_fields = aliased and properties.declare_properties(reader, index, aliased, value, parameters)
    if with_fields:
        value = with_fields
    elif parameters and reader.expressions[value][OP] == Op.INSTANCE:
        # Its parameters need not be those of the type that it names, so it derives from that.
        part = anonymous_part(reader, {})
        reader.definitions[part].type_parameters, reader.definitions[part].bases = parameters, (value,)
        value = reader.instance_of(part)
    reader.definitions[index].value = reader.expression(Op.TYPE_OF, value)
    reader.leave(depth)
    reader.owner = outer


def _declare_namespace(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    name, name_node = _named(reader, node)
    value, type_ = sibling(reader, reader.locals, name), sibling(reader, reader.types, name)
    is_augmentation = name_node is not None and name_node.type == "string"
    if is_augmentation:  # `declare module "x"` adds to a module that others import
        index = declare(reader, name[1:-1], Kind.CLASS, span, name_node, Flag.ENTRY)
    elif value and reader.definitions[value].kind == Kind.FUNCTION:
        index = value
    else:
        index = _declare_merged(reader, node, span, 0)
    if not (is_augmentation or (value and type_)):
        introduce(reader, index, as_value=not value, as_type=not type_)
    yield
    body, alias = node.child_by_field_name("body"), sibling(reader, reader.types, name)
    depth, outer = len(reader.shadowed), (reader.owner, reader.holder)
    reader.owner = reader.holder = index
    reader.read_statements(statements.statements_in(reader, body) if body else [])
    reader.leave(depth)
    reader.owner, reader.holder = outer
    # An alias of the same name stands in the way of `Name.Member`, so it answers for them all.
    if is_augmentation or alias not in (0, index):
        for member in (reader.definitions[index].members or {}).values():
            reader.uses += (alias or index, member, Use.REFERENCE, reader.definitions[index].line)


def _declare_ambient(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    inner = node.named_children[0] if node.named_child_count else node
    if inner.kind_id in reader.declarers and inner != node:
        yield from reader.declarers[inner.kind_id](reader, inner, span)
        return
    yield
    depth, reader.is_global = len(reader.shadowed), True
    reader.read_statements(inner.named_children)
    reader.leave(depth)
    reader.is_global = False


DECLARERS: dict[str, Declarer] = {
    "function_declaration generator_function_declaration function_signature": _declare_function,
    "class_declaration abstract_class_declaration": _declare_class,
    "interface_declaration": _declare_interface,
    "enum_declaration": _declare_enum,
    "type_alias_declaration": _declare_type_alias,
    "internal_module module": _declare_namespace,
    "ambient_declaration": _declare_ambient,
}
