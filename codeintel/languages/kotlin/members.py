"""Reading Kotlin's functions and properties."""

from tree_sitter import Node

from codeintel.languages.common_syntax import first_operand, read_parts
from codeintel.languages.java import common
from codeintel.languages.java.annotations import conventional_flags
from codeintel.languages.java.names import CALL, TYPE, VALUE, extension_key
from codeintel.languages.kotlin.annotations import (
    begin,
    declare_context,
    read_annotation,
    read_modifiers,
)
from codeintel.languages.kotlin.calls import declare_variables
from codeintel.languages.kotlin.reader import KotlinReader
from codeintel.languages.kotlin.types import child_of_type, read_parameters, read_type_parameters
from codeintel.languages.reader import Handler
from codeintel.model.facts import EXTENDED, NOTHING, UNKNOWN, Op
from codeintel_graphstore.model import Flag, Kind


def _extend(reader: KotlinReader, index: int, parts: list[Node], name_node: Node) -> None:
    """Read the receiver's type, if one stands before the name."""
    for part in parts:
        if part.kind_id in reader.type_kinds and part.end_byte <= name_node.start_byte:
            receiver, name = reader.read(part), reader.definitions[index].name
            reader.bind(index, EXTENDED, receiver)
            reader.provides.append((index, extension_key(name)))
            reader.push_receiver(receiver, name)


# Functions


def _read_function_declaration(reader: KotlinReader, node: Node) -> int:
    name_node = node.child_by_field_name("name")
    if name_node is None:
        return reader.read_broken(node)
    name, modifiers, outer = reader.name(name_node), read_modifiers(reader, node), reader.owner
    is_local, holder = not reader.in_declarations, reader.definitions[outer]
    kind = Kind.METHOD if outer and not is_local else Kind.FUNCTION
    index = begin(reader, name, kind, node, name_node, modifiers)
    function = reader.definitions[index]
    common.publish(reader, reader.package, index, "", is_local=is_local)
    has_body = read_function(reader, index, node, name_node)
    if not has_body and holder.flags & Flag.INTERFACE:
        function.flags |= Flag.ABSTRACT
    if name == "invoke" and kind == Kind.METHOD and EXTENDED not in (function.members or ()):
        reader.bind(outer, CALL, reader.expression(Op.DEFINITION, index))
    if name == "main" and not is_local:
        function.flags |= Flag.ENTRY
    elif reader.is_test and holder.bases and not function.parameters and not function.flags & Flag.PRIVATE:
        is_junit3 = any(
            "TestCase" in str(first_operand(reader, first_operand(reader, b))) for b in holder.bases
        )
        function.flags |= conventional_flags(name) if is_junit3 else 0
    reader.owner = outer
    return NOTHING


def read_function(reader: KotlinReader, index: int, node: Node, name_node: Node) -> bool:
    """Returns whether it has a body."""
    function, parts = reader.definitions[index], reader.parts(node)
    opened, outer = reader.open_scope(), (reader.receivers, reader.result)
    function.type_parameters = read_type_parameters(reader, node)
    declare_context(reader)
    _extend(reader, index, parts, name_node)
    reader.result = UNKNOWN
    for part in parts:
        if part.start_byte < name_node.end_byte and not part.is_error:
            continue
        if part.type == "function_value_parameters":
            function.parameters = read_parameters(reader, part)
        elif part.kind_id in reader.type_kinds:
            function.value = reader.result = reader.read(part)
        elif part.type == "function_body":
            value = _read_body(reader, part)
            function.value = reader.result or value
        elif part.type != "type_constraints":
            reader.read(part)
    reader.receivers, reader.result = outer
    reader.close_scope(opened)
    return any(part.type == "function_body" for part in parts)


def _read_body(reader: KotlinReader, body: Node) -> int:
    last = reader.parts(body)[-1] if body.named_child_count else body.children[-1]
    value = reader.read_as(last, reader.result)
    return NOTHING if last.type == "block" else value


def _read_anonymous_function(reader: KotlinReader, node: Node) -> int:
    opened, result = reader.open_scope(), UNKNOWN
    for part in reader.parts(node):
        if part.type == "function_value_parameters":
            read_parameters(reader, part)
        else:
            result = reader.read(part)
    reader.close_scope(opened)
    return reader.library_instance("Lambda_", result)


# Properties


def _read_property_declaration(reader: KotlinReader, node: Node) -> int:
    parts = reader.parts(node)
    at = next((at for at, part in enumerate(parts) if part.type.endswith("variable_declaration")), None)
    if at is None:
        return reader.read_broken(node)
    variable, after = parts[at], parts[at + 1 :]
    name_node = child_of_type(variable, "identifier")
    if name_node is None or not reader.in_declarations:
        declared = reader.declared_type(variable)
        value = _read_initialiser(reader, after, declared)
        declare_variables(reader, variable, value)
        return NOTHING
    outer, modifiers = reader.owner, read_modifiers(reader, node)
    accessors = [p for p in after if p.type in ("getter", "setter") and child_of_type(p, "function_body")]
    flags = modifiers.flags & ~Flag.TEST | (Flag.PROPERTY if accessors else 0)
    kind = ((Kind.CONSTANT, Kind.FIELD), (Kind.FUNCTION, Kind.METHOD))[bool(accessors)][bool(outer)]
    index = begin(reader, reader.name(name_node), kind, node, name_node, modifiers._replace(flags=flags))
    common.publish(reader, reader.package, index, VALUE)
    opened, receivers = reader.open_scope(), reader.receivers
    read_type_parameters(reader, node)
    declare_context(reader)
    _extend(reader, index, parts, name_node)
    declared, before_initialiser = reader.declared_type(variable), reader.open_scope()
    for key, value in reader.initial_locals.items():
        reader.declare(key, value)
    initial = _read_initialiser(reader, after, declared)
    reader.close_scope(before_initialiser)
    held = declared or initial
    for accessor in accessors:
        result = _read_accessor(reader, accessor, held)
        held = held or (result if accessor.type == "getter" else UNKNOWN)
    reader.definitions[index].value = held
    reader.owner, reader.receivers = outer, receivers
    reader.close_scope(opened)
    return NOTHING


def _read_initialiser(reader: KotlinReader, parts: list[Node], declared: int) -> int:
    value = UNKNOWN
    for part in parts:
        if part.type == "property_delegate":
            delegate = read_parts(reader, part)
            reader.call_operator(delegate, "setValue", part)
            value = reader.call_operator(delegate, "getValue", part, UNKNOWN, UNKNOWN)
        elif part.type not in ("getter", "setter", "type_constraints"):
            value = reader.read_as(part, declared)
        elif modifiers := child_of_type(part, "modifiers"):
            reader.read_children(modifiers)
    return value


def _read_accessor(reader: KotlinReader, node: Node, held: int) -> int:
    opened, outer, result = reader.open_scope(), reader.result, UNKNOWN
    reader.result = held
    reader.declare(VALUE + "field", held)
    for part in reader.parts(node):
        if part.kind_id in reader.identifiers:
            reader.declare(VALUE + reader.name(part), held)
        elif part.type == "function_body":
            result = _read_body(reader, part)
    reader.result = outer
    reader.close_scope(opened)
    return result


def _read_type_alias(reader: KotlinReader, node: Node) -> int:
    name_node = child_of_type(node, "identifier")
    if name_node is None:
        return reader.read_broken(node)
    outer, opened = reader.owner, reader.open_scope()
    index = begin(reader, reader.name(name_node), Kind.TYPE, node, name_node, read_modifiers(reader, node))
    common.publish(reader, reader.package, index, TYPE, VALUE)
    read_type_parameters(reader, node)
    reader.definitions[index].value = reader.expression(Op.TYPE_OF, reader.declared_type(node))
    reader.owner = outer
    reader.close_scope(opened)
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "annotation": read_annotation,
    "function_declaration": _read_function_declaration,
    "anonymous_function": _read_anonymous_function,
    "property_declaration": _read_property_declaration,
    "type_alias": _read_type_alias,
}
