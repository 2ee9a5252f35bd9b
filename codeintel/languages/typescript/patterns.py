"""Reading patterns, which take a value apart and bind names to the pieces."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from codeintel.languages.typescript import expressions
from codeintel.languages.typescript.names import Meaning
from codeintel.languages.typescript.reader import TypeScriptReader
from codeintel.model.facts import UNKNOWN, Op, Use

Binder = Callable[[TypeScriptReader, Node, int], None]


def bind_local(reader: TypeScriptReader, name: Node, value: int) -> None:
    reader.shadow(reader.locals, reader.data[name.start_byte : name.end_byte].decode(), value)


def bind_pattern(reader: TypeScriptReader, node: Node, value: int, bind: Binder) -> None:
    kind = node.type
    if kind == "object_pattern":
        for child in node.named_children:
            _bind_property(reader, child, value, bind)
    elif kind == "array_pattern":
        position, item = 0, expressions.item_of(reader, value)
        for child in node.children[1:-1]:
            if child.type == ",":
                position += 1
            elif child.type == "rest_pattern":
                bind_pattern(reader, child, reader.library_instance("Array", item), bind)
            elif not child.is_extra:
                component = value and reader.expression(Op.COMPONENT, value, position, item)
                bind_pattern(reader, child, component, bind)
    elif kind == "assignment_pattern":
        bind_pattern(reader, node.children[0], reader.union((value, reader.read_field(node, "right"))), bind)
    elif kind == "rest_pattern":
        bind_pattern(reader, node.children[-1], value, bind)
    else:
        bind(reader, node, value)


def _bind_property(reader: TypeScriptReader, node: Node, whole: int, bind: Binder) -> None:
    kind = node.type
    if kind == "rest_pattern":
        if whole in reader.modules:
            reader.let_escape(reader.modules[whole], node.start_point[0] + 1)
        bind_pattern(reader, node, whole, bind)
    elif not node.is_extra:
        key = node.children[0] if node.child_count else node
        name = key_name(reader, key)
        value = UNKNOWN if name is None else _take(reader, whole, name, key)
        if kind == "object_assignment_pattern":
            value = reader.union((value, reader.read_field(node, "right")))
        bind_pattern(reader, node.children[-1] if kind == "pair_pattern" else key, value, bind)


def _take(reader: TypeScriptReader, whole: int, name: str, node: Node) -> int:
    value = reader.member(whole, name)
    if whole in reader.modules and reader.holder == 0:
        return reader.use(value, Use.IMPORT, node)
    return reader.use(value, Use.REFERENCE, node)


def key_name(reader: TypeScriptReader, key: Node) -> str | None:
    """A property's name; None, once its code is read, if it is computed."""
    kind = key.type
    if kind == "computed_property_name":
        reader.read_children(key)
        return None
    name = reader.text(key)[1:-1] if kind == "string" else reader.text(key)
    is_template = reader.meanings.get(name) == Meaning.TEMPLATE
    if is_template and (value := key.next_named_sibling) and value.type in ("string", "template_string"):
        reader.embedded.append(reader.text(value))
    return name


def bound_names(pattern: Node) -> Iterator[Node]:
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif kind in ("pair_pattern", "rest_pattern"):
        yield from bound_names(pattern.children[-1])
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        yield from bound_names(pattern.children[0])
    elif kind in ("object_pattern", "array_pattern"):
        for child in pattern.named_children:
            yield from bound_names(child)
