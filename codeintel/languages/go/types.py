"""Reading Go's names, types and signatures."""

from tree_sitter import Node

from codeintel.languages.go.names import PRIMITIVES
from codeintel.languages.go.reader import GoReader
from codeintel.languages.reader import Handler
from codeintel.model.facts import NOTHING, UNKNOWN, Hidden, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind


def visibility(name: str) -> int:
    return 0 if name[:1].isupper() else Flag.PRIVATE


def _mode(parameter: Node) -> int:
    return Mode.POSITIONAL_ONLY | (0 if parameter.type == "parameter_declaration" else Mode.REST)


def _read_identifier(reader: GoReader, node: Node) -> int:
    name = reader.data[node.start_byte : node.end_byte].decode()
    found = reader.locals.get(name)
    if found is not None:
        return found
    found = reader.names.get(name) or reader.name(name)
    if name not in PRIMITIVES:
        reader.uses += (reader.owner, found, Use.REFERENCE, node.start_point[0] + 1)
    return found


def _read_qualified_type(reader: GoReader, node: Node) -> int:
    name = node.child_by_field_name("name") or node
    package = reader.read_field(node, "package")
    return reader.use(reader.member(package, reader.text(name)), Use.REFERENCE, name)


# Types


def read_type(reader: GoReader, node: Node | None) -> int:
    """A value of this type."""
    if node is None:
        return UNKNOWN
    kind = node.kind_id
    found = reader.handlers[kind](reader, node)
    return reader.expression(Op.INSTANCE, found, ()) if kind in reader.naming else found


def read_type_field(reader: GoReader, node: Node, field: str = "type") -> int:
    return read_type(reader, node.child_by_field_name(field))


def _read_pointer_type(reader: GoReader, node: Node) -> int:
    return reader.union([read_type(reader, child) for child in node.named_children])


def _read_generic_type(reader: GoReader, node: Node) -> int:
    return reader.instance(reader.read_field(node, "type"), *read_type_arguments(reader, node))


def read_type_arguments(reader: GoReader, node: Node) -> list[int]:
    arguments = node.child_by_field_name("type_arguments")
    return [reader.read(each) for each in arguments.named_children if not each.is_extra] if arguments else []


def _read_array_type(reader: GoReader, node: Node) -> int:
    reader.read_field(node, "length")
    return reader.library_instance("slice", read_type_field(reader, node, "element"))


def _read_map_type(reader: GoReader, node: Node) -> int:
    key = read_type_field(reader, node, "key")
    return reader.library_instance("mapping", key, read_type_field(reader, node, "value"))


def _read_channel_type(reader: GoReader, node: Node) -> int:
    return reader.library_instance("channel", read_type_field(reader, node, "value"))


def _read_function_type(reader: GoReader, node: Node) -> int:
    opened = reader.open_scope()
    _, result = read_signature(reader, node)
    reader.read_field(node, "body")
    reader.close_scope(opened)
    return reader.library_instance("function", result)


def _read_struct_type(reader: GoReader, node: Node) -> int:
    unnamed = reader.define("struct", Hidden.PART, reader.owner, node)
    read_fields(reader, unnamed, node, Hidden.ATTRIBUTE)
    return reader.instance(reader.expression(Op.DEFINITION, unnamed))


def read_fields(reader: GoReader, holder: int, struct: Node, kind: str) -> None:
    owner = reader.owner
    for field in struct.named_children[-1].named_children:
        type_ = field.child_by_field_name("type")
        if type_ is None:
            reader.read(field)
            continue
        names = field.children_by_field_name("name")
        if not names:
            value = read_type(reader, type_)
            reader.definitions[holder].bases += (value,)
            name = reader.text(type_).partition("[")[0].rpartition(".")[2]
            reader.define_attribute(holder, name, field, value)
        for name_node in names:
            name = reader.text(name_node)
            if kind != Kind.FIELD or name == "_":
                reader.define_attribute(holder, name, field, read_type(reader, type_))
                continue
            index = reader.define(name, kind, holder, field, name_node, visibility(name))
            # Copying, comparing or encoding a struct uses every field without naming it.
            reader.use(reader.bind_definition(index), Use.REFERENCE, name_node)
            reader.owner = index
            reader.definitions[index].value = read_type(reader, type_)
            reader.owner = owner


# Signatures


def declare_type_parameters(reader: GoReader, node: Node) -> tuple[str, ...]:
    listed = node.child_by_field_name("type_parameters")
    nodes = listed.named_children if listed else _split(reader, node.child_by_field_name("parameters"))[0]
    if not nodes:
        return ()
    declared = [(reader.text(name), each) for each in nodes for name in each.children_by_field_name("name")]
    # A constraint may mention any of the parameters.
    for name, _ in declared:
        declare_type_parameter(reader, name)
    for name, each in declared:
        declare_type_parameter(reader, name, reader.read_field(each, "type"))
    return tuple([name for name, _ in declared])


def _split(reader: GoReader, listed: Node | None) -> tuple[list[Node], list[Node]]:
    """A generic method's type parameters, which `repair` puts among the others, and the others."""
    nodes = listed.named_children if listed else []
    if listed is None or not reader.data.startswith(b"[", listed.start_byte):
        return [], nodes
    count = sum(each.start_byte < reader.data.find(b"](", listed.start_byte) for each in nodes)
    return nodes[:count], nodes[count:]


def declare_type_parameter(reader: GoReader, name: str, *bounds: int) -> int:
    value = reader.generic(name, bounds)
    reader.declare(name, reader.expression(Op.TYPE_OF, value))
    return value


def read_signature(reader: GoReader, node: Node) -> tuple[tuple[Parameter, ...], int]:
    """Declare the parameters and named results; give the parameters and what is returned."""
    parameters = tuple(_parameters(reader, node.child_by_field_name("parameters")))
    result = node.child_by_field_name("result")
    named: tuple[Parameter, ...] = ()
    if result is None:
        returned = NOTHING
    elif result.type == "parameter_list":
        named = tuple(_parameters(reader, result))
        values = [value for _, _, value in named]
        returned = values[0] if len(values) == 1 else reader.library_instance("tuple", *values)
    else:
        returned = read_type(reader, result)
    for name, mode, value in parameters + named:
        if name != "_":
            reader.declare(name, reader.library_instance("slice", value) if mode & Mode.REST else value)
    return parameters, returned


def _parameters(reader: GoReader, listed: Node | None) -> list[Parameter]:
    parameters: list[Parameter] = []
    unnamed: list[Node] = []
    for each in _split(reader, listed)[1]:
        type_ = each.child_by_field_name("type")
        if type_ is None:
            reader.read(each)
        elif names := each.children_by_field_name("name"):
            # In a long run such as `a, b, c int` the grammar takes the first names for types.
            value, mode = read_type(reader, type_), _mode(each)
            parameters += [(reader.text(name), mode, value) for name in unnamed + names]
            unnamed = []
        else:
            unnamed.append(each)
    return parameters + [("_", _mode(each), read_type_field(reader, each)) for each in unnamed]


HANDLERS: dict[str, Handler] = {
    "identifier type_identifier package_identifier": _read_identifier,
    "qualified_type": _read_qualified_type,
    "pointer_type parenthesized_type negated_type type_elem type_constraint": _read_pointer_type,
    "generic_type": _read_generic_type,
    "array_type slice_type implicit_length_array_type": _read_array_type,
    "map_type": _read_map_type,
    "channel_type": _read_channel_type,
    "function_type method_elem func_literal": _read_function_type,
    "struct_type": _read_struct_type,
    "comment int_literal float_literal rune_literal imaginary_literal "
    "interpreted_string_literal raw_string_literal nil true false "
    "break_statement continue_statement goto_statement iota": lambda _reader, _: NOTHING,
}
