"""Reading what gives something another name: `typedef`, `using` and namespace aliases."""

from tree_sitter import Node

from codeintel.languages.c import names, types
from codeintel.languages.c.classes import TAGGED, read_tagged
from codeintel.languages.c.functions import read_strays
from codeintel.languages.c.reader import CReader
from codeintel.languages.lexical import add_import
from codeintel.languages.reader import Handler
from codeintel.model.facts import UNKNOWN, Hidden, Op, Use
from codeintel_graphstore.model import Kind


def _read_type_definition(reader: CReader, node: Node) -> int:
    written = node.child_by_field_name("type")
    if node.has_error:
        read_strays(reader, node)
    nodes = node.children_by_field_name("declarator")
    first_use, tag = len(reader.uses), None
    if written is not None and written.type in TAGGED:
        plain = next((each for each in nodes if each.kind_id in reader.plain_names), None)
        tag = written.child_by_field_name("name") or plain
        user = types.read_declarator(reader, nodes[0]).name if nodes else None
        base = read_tagged(reader, written, alias=plain, user=user)
    else:
        base = types.read_type(reader, written)
    type_uses = reader.take_uses(first_use)
    for each in nodes:
        first_use = len(reader.uses)
        declarator = types.read_declarator(reader, each)
        if declarator.function is not None:
            types.read_parameter_types(reader, declarator.function)
        name = declarator.name
        if name is None or name.is_missing or (tag is not None and reader.text(tag) == reader.text(name)):
            continue  # `typedef struct node node;` adds nothing
        if node.has_error and declarator.function is not None and reader.text(name).isupper():
            reader.use(reader.name(reader.text(name)), Use.MENTION, name)  # an attribute's macro
            continue
        own_uses = type_uses + reader.take_uses(first_use)
        is_alone = len(nodes) == 1 and not (written and written.child_by_field_name("body"))
        value = UNKNOWN if declarator.function else types.typed(reader, base, declarator)
        reader.give_uses(own_uses, _add_alias(reader, node if is_alone else each, name, value))
    return UNKNOWN


def _read_alias_declaration(reader: CReader, node: Node) -> int:
    owner, index = reader.owner, _add_alias(reader, node, node.named_children[0], UNKNOWN)
    reader.owner = index
    reader.definitions[index].value = reader.expression(Op.TYPE_OF, reader.read_field(node, "type"))
    reader.owner = owner
    return UNKNOWN


def _add_alias(reader: CReader, span: Node, name: Node, value: int) -> int:
    index = reader.add(reader.text(name), Kind.TYPE, span, name, reader.access)
    reader.definitions[index].value = reader.expression(Op.TYPE_OF, value)
    reader.publish(index, names.TYPE)
    return index


def _read_using_declaration(reader: CReader, node: Node) -> int:
    parts, last, _ = types.split_path(reader, node.named_children[-1])
    if node.children[1].type in ("namespace", "enum"):
        add_import(reader, names.USING, ".".join(filter(None, parts)))
    elif reader.in_class:
        reader.use(types.path_to(reader, parts, "", node), Use.IMPORT, node)
    elif reader.in_function and parts[0] == "std":  # using std::swap;
        reader.declare(parts[-1], reader.union((reader.name("::".join(parts)), reader.name(parts[-1]))))
    elif len(parts) > 1:
        for prefix in ("", names.TYPE):
            _bind_alias(reader, prefix, parts[-1], reader.name(prefix + "::".join(parts)), node)
        reader.use(reader.name("::".join(parts)), Use.IMPORT, last)
    return UNKNOWN


def _read_namespace_alias_definition(reader: CReader, node: Node) -> int:
    name, target = node.named_children[0], node.named_children[-1]
    written = "".join(reader.text(target).split())
    _bind_alias(reader, names.TYPE, reader.text(name), reader.name(names.TYPE + written), node)
    return UNKNOWN


def _bind_alias(reader: CReader, prefix: str, name: str, target: int, node: Node) -> None:
    """Another name for something, which is no symbol itself."""
    key = prefix + names.within(reader.namespace, name)
    reader.bind(0, key, target)
    if reader.is_header and not reader.in_function:
        index = reader.add(name, Hidden.ATTRIBUTE, node)
        reader.definitions[index].value = target
        reader.provides.append((index, names.DEFINED + key))


HANDLERS: dict[str, Handler] = {
    "type_definition": _read_type_definition,
    "alias_declaration": _read_alias_declaration,
    "using_declaration": _read_using_declaration,
    "namespace_alias_definition": _read_namespace_alias_definition,
}
