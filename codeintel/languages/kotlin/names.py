"""Reading Kotlin's names, which may be members of any implicit receiver."""

from tree_sitter import Node

from codeintel.languages.java import common
from codeintel.languages.java.names import VALUE
from codeintel.languages.kotlin.reader import KotlinReader
from codeintel.languages.reader import Handler
from codeintel.model.facts import SPREAD, UNKNOWN, Op, Use


def read_identifier(reader: KotlinReader, node: Node, use: int = Use.REFERENCE) -> int:
    name = reader.name(node)
    found = reader.locals.get(VALUE + name)
    if found is None:
        found = reader.literals.get(name)
    if found is None:
        found = reader.use(reader.non_local(VALUE + name), use, node)
    return found


def read_receiver(reader: KotlinReader, node: Node) -> int:
    if node.kind_id in reader.identifiers:
        return read_identifier(reader, node, Use.RECEIVER)
    return reader.read(node)


def _read_super_expression(reader: KotlinReader, node: Node) -> int:
    inherited = reader.declared_type(node)
    return inherited or (reader.expression(Op.SUPER, reader.class_) if reader.class_ else UNKNOWN)


def narrow(reader: KotlinReader, node: Node, value: int, type_: int) -> None:
    """A smart cast: for the rest of its scope the name has both types."""
    op, name, earlier, _ = reader.expressions[value]
    both = reader.generic("", (type_, earlier if (op, name) == (Op.GENERIC, "") else value))
    if node.kind_id in reader.identifiers:
        reader.declare(VALUE + reader.name(node), both)
    elif node.type == "this_expression":
        reader.push_receiver(both, "")


def read_navigation_expression(reader: KotlinReader, node: Node, use: int = Use.REFERENCE) -> int:
    children = node.children
    name_node = children[-1]
    receiver, name = read_receiver(reader, children[0]), reader.name(name_node)
    if children[-2].type == "::":
        return _reference(reader, receiver, node)
    if use == Use.STORE:
        set_property(reader, receiver, name, name_node)
    return reader.use(reader.member(receiver, VALUE + name), use, name_node)


def set_property(reader: KotlinReader, receiver: int, name: str, node: Node) -> None:
    """Assigning to what Java declares as a getter and a setter calls the setter."""
    stem = name[2:] if name[:2] == "is" and name[2:3].isupper() else name[:1].upper() + name[1:]
    reader.use(reader.member(receiver, "set" + stem), Use.IMPLICIT, node)


def _read_callable_reference(reader: KotlinReader, node: Node) -> int:
    parts = node.children
    receiver = reader.read(parts[0]) if parts[0].is_named else None
    return _reference(reader, receiver, node)


def _reference(reader: KotlinReader, receiver: int | None, whole: Node) -> int:
    first, node = whole.children[0], whole.children[-1]
    name = reader.name(node)
    if name == "class":
        common.note_class_literal(reader, reader.name(first), node)
        return reader.library_instance("KClass", reader.instance(receiver or UNKNOWN))
    if receiver is not None:
        meanings = (reader.member(receiver, VALUE + name), reader.member(receiver, name))
    else:
        meanings = (reader.non_local(VALUE + name), reader.locals.get(name) or reader.non_local(name))
    target = reader.use(reader.expression(Op.FIRST, meanings, True, True), Use.REFERENCE, node)
    result = reader.expression(Op.FIRST, (reader.call(target, (UNKNOWN,), (SPREAD,)), meanings[0]))
    return reader.library_instance("Lambda_", result)


HANDLERS: dict[str, Handler] = {
    "identifier": read_identifier,
    "this_expression": lambda reader, node: reader.this(reader.text(node).partition("@")[2]),
    "super_expression": _read_super_expression,
    "navigation_expression": read_navigation_expression,
    "callable_reference": _read_callable_reference,
}
