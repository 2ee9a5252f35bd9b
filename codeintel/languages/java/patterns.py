"""Reading Java's patterns."""

from tree_sitter import Node

from codeintel.languages.java.names import TYPE, VALUE, component_key
from codeintel.languages.java.reader import JavaReader
from codeintel.languages.reader import Handler
from codeintel.model.facts import UNKNOWN, Use


def _read_instanceof_expression(reader: JavaReader, node: Node) -> int:
    reader.read_field(node, "left")
    reader.read_field(node, "pattern")
    declared, name = reader.read_field(node, "right"), node.child_by_field_name("name")
    if name is not None:
        reader.declare(VALUE + reader.text(name), declared)
    return reader.boolean


def _read_type_pattern(reader: JavaReader, node: Node, matched: int = UNKNOWN) -> int:
    *types, name = reader.parts(node)
    reader.declare(VALUE + reader.text(name), [UNKNOWN, *map(reader.read, types)][-1] or matched)
    return UNKNOWN


def read_record_pattern(reader: JavaReader, node: Node) -> int:
    """Matching calls each accessor. The grammar takes a pattern that binds no name for a call."""
    written, *_, components = reader.parts(node)
    if written.type == "generic_type":
        record = reader.read(written)
    else:
        name = reader.data[node.start_byte : components.start_byte].decode().strip()
        record = reader.value_of_type(reader.use_type(TYPE + name, written))
    for position, component in enumerate(reader.parts(components)):
        reader.use(reader.member(record, component_key(position)), Use.MENTION, component)
        if component.type == "record_pattern_component":
            _read_type_pattern(reader, component, reader.member(record, VALUE + component_key(position)))
        elif component.type == "method_invocation":
            read_record_pattern(reader, component)
        else:
            reader.read(component)
    return UNKNOWN


HANDLERS: dict[str, Handler] = {
    "instanceof_expression": _read_instanceof_expression,
    "type_pattern record_pattern_component": _read_type_pattern,
    "record_pattern": read_record_pattern,
}
