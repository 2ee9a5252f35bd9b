"""Reading C#'s types and attributes."""

from tree_sitter import Node

from codeintel.languages.csharp.attributes import NAMED_MEMBER, NAMING_MEMBERS, short_name
from codeintel.languages.csharp.names import ATTRIBUTE, OPTIONAL, TYPE, type_key
from codeintel.languages.csharp.reader import CSharpReader
from codeintel.languages.reader import Handler
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use


def first_child(node: Node) -> Node:
    """Or the node itself, if a syntax error left it none."""
    return node.children[0] if node.child_count else node


def _read_predefined_type(reader: CSharpReader, node: Node) -> int:
    return reader.builtins.get(reader.data[node.start_byte : node.end_byte].decode(), NOTHING)


def _read_array_type(reader: CSharpReader, node: Node) -> int:
    reader.read_field(node, "rank")
    return reader.array(reader.read_type(node.child_by_field_name("type")))


def _read_nullable_type(reader: CSharpReader, node: Node) -> int:
    written = node.children[0]
    found = reader.read_type(written)
    op, class_, arguments, _ = reader.expressions[found]
    if op != Op.INSTANCE or arguments or found in (reader.string, reader.builtins["object"]):
        return found
    if written.kind_id not in reader.names:
        return reader.library_instance("Nullable`1", found)
    _, key, scope, _ = reader.expressions[class_]
    return reader.expression(Op.NAME, OPTIONAL + key.removeprefix(TYPE), scope)


def is_optional(reader: CSharpReader, value: int) -> bool:
    """Whether its type was written with a question mark that may make it a wrapper."""
    op, first, _, _ = reader.expressions[value]
    if op == Op.INSTANCE:
        return bool(first == reader.expression(Op.LIBRARY, "Nullable`1"))
    return op == Op.NAME and str(first).startswith((f"{OPTIONAL}:", f"{OPTIONAL} "))


def read_ref_type(reader: CSharpReader, node: Node) -> int:
    return reader.read_type(node.child_by_field_name("type"))


def _read_pointer_type(reader: CSharpReader, node: Node) -> int:
    read_ref_type(reader, node)
    return UNKNOWN


def _read_tuple_type(reader: CSharpReader, node: Node) -> int:
    return reader.library_instance("ValueTuple", *map(reader.read, reader.parts(node)))


def read_type_parameters(reader: CSharpReader, parts: list[Node]) -> tuple[str, ...]:
    """Declare them, given the children of a declaration."""
    names: list[str] = []
    for part in parts:
        if part.type == "type_parameter_list":
            for each in reader.parts(part):
                names.append(reader.name_of(each.children[-1] if each.child_count else each))
                reader.declare(type_key(names[-1]), reader.generic(names[-1]))
        elif names and part.type == "type_parameter_constraints_clause":
            parameter, *constraints = reader.parts(part)
            name, types = reader.name_of(parameter), (c.child_by_field_name("type") for c in constraints)
            bounds = [reader.read_type(each) for each in types if each and reader.text(each) != "notnull"]
            reader.declare(type_key(name), reader.generic(name, bounds))
    return tuple(names)


# Attributes


def read_attribute_list(reader: CSharpReader, node: Node, use: int = Use.REFERENCE) -> int:
    for attribute in reader.parts(node):
        if attribute.type == "attribute":
            _read_attribute(reader, attribute, use)
        elif attribute.is_error:
            reader.read(attribute)
    return UNKNOWN


def _read_attribute(reader: CSharpReader, node: Node, use: int) -> None:
    name, *rest = reader.parts(node)
    class_, _ = reader.class_of(name, use, ATTRIBUTE)
    for argument in reader.parts(rest[-1]) if rest else ():
        label = argument.child_by_field_name("name")
        if label is not None:
            reader.use(reader.member(class_, reader.name_of(label)), Use.MENTION, label)
        for value in reader.parts(argument)[label is not None :]:
            reader.read(value)
    if rest and short_name(reader.text(name)) in NAMING_MEMBERS:
        for member in NAMED_MEMBER.findall(reader.text(rest[-1])):
            reader.use(reader.expression(Op.NAME, member, reader.class_), Use.MENTION, node)


HANDLERS: dict[str, Handler] = {
    "predefined_type": _read_predefined_type,
    "implicit_type": lambda reader, node: UNKNOWN,
    "array_type": _read_array_type,
    "nullable_type": _read_nullable_type,
    "ref_type scoped_type tuple_element function_pointer_parameter": read_ref_type,
    "pointer_type": _read_pointer_type,
    "tuple_type": _read_tuple_type,
    "attribute_list global_attribute": read_attribute_list,
}
