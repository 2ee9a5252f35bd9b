"""Reading C#'s names, members, calls and object creation."""

from itertools import pairwise

from tree_sitter import Node

from codeintel.languages.common_syntax import first_operand
from codeintel.languages.csharp import names, reflection
from codeintel.languages.csharp.reader import CSharpReader
from codeintel.languages.reader import Handler
from codeintel.model.facts import NOTHING, OP, UNKNOWN, Op, Use
from codeintel_graphstore.model import Mark

# Names and members


def _read_identifier(reader: CSharpReader, node: Node, use: int = Use.REFERENCE) -> int:
    name = reader.data[node.start_byte : node.end_byte].decode().lstrip("@")
    found = reader.locals.get(name)
    if found is None:
        if name == "_":
            return UNKNOWN
        found = reader.expression(Op.NAME, name, reader.class_)
    elif reader.expressions[found][OP] != Op.DEFINITION:
        return found
    reader.uses += (reader.owner, found, use, node.start_point[0] + 1)
    return found


def _read_generic_name(reader: CSharpReader, node: Node) -> int:
    """A method that is passed on, with its type arguments."""
    return reader.use(_callee(reader, node)[0], Use.REFERENCE, node)


def _receiver(reader: CSharpReader, node: Node, member: str) -> int:
    kind = node.kind_id
    if kind in reader.identifiers:
        name = reader.name_of(node)
        found = reader.locals.get(name) or reader.locals.get(names.type_key(name))
        if found or name in reader.locals:
            return found or UNKNOWN
        # A property may be named after its type, and then the member decides which is meant.
        key = f"{names.BEFORE} {member.rpartition(':')[2]}:{name}" if name[:1].isupper() else name
        return reader.use(reader.expression(Op.NAME, key, reader.class_), Use.RECEIVER, node)
    if kind in reader.generic_names:
        class_, arguments = reader.class_of(node, Use.RECEIVER, names.TYPE)
        return reader.expression(Op.TYPE_OF, reader.instance(class_, *arguments))
    return reader.read(node)


def _access(reader: CSharpReader, node: Node, is_called: bool) -> tuple[int, list[int], Node]:
    """The member, its type arguments, and its name."""
    children = node.children
    last, arguments = children[-1], []
    if last.kind_id in reader.generic_names:
        last, *_, listed = last.children
        arguments = reader.type_arguments(listed)
    key = reader.name_of(last)
    if key in reflection.TYPE_LISTS:
        reader.mark(Mark.SIGN, names.SCANS, last)
    if arity := len(arguments):
        key = names.generic_key(key, arity) if is_called else names.type_key(names.with_arity(key, arity))
    receiver = _receiver(reader, children[0], key) if len(children) > 2 else reader.tested
    return reader.expression(Op.MEMBER, receiver, key, not is_called), arguments, last


def _read_member_access_expression(reader: CSharpReader, node: Node, use: int = Use.REFERENCE) -> int:
    found, arguments, name = _access(reader, node, False)
    if arguments:  # a generic class, or else a generic method that is passed on
        key = names.generic_key(reader.name_of(name), len(arguments))
        reader.use(reader.member(first_operand(reader, found), key), use, name)
    reader.uses += (reader.owner, found, use, name.start_point[0] + 1)
    return found


def read_for(reader: CSharpReader, node: Node, use: int) -> int:
    """Read what is assigned to, or only named."""
    kind = node.kind_id
    if kind in reader.identifiers:
        return _read_identifier(reader, node, use)
    return _read_member_access_expression(reader, node, use) if kind in reader.accesses else reader.read(node)


def _read_conditional_access_expression(reader: CSharpReader, node: Node) -> int:
    children = node.children
    reader.tested = reader.read(children[0])
    return reader.read(children[-1])


def _read_element_access_expression(reader: CSharpReader, node: Node) -> int:
    children = node.children
    return _index(reader, reader.read(children[0]), children[-1])


def _index(reader: CSharpReader, receiver: int, listed: Node) -> int:
    element = invoke(reader, reader.member(receiver, names.INDEXER), listed, listed)
    return UNKNOWN if reader.data.find(b"..", listed.start_byte, listed.end_byte) >= 0 else element


# Calls


def _callee(reader: CSharpReader, node: Node) -> tuple[int, list[int], Node]:
    kind = node.kind_id
    if kind in reader.accesses:
        return _access(reader, node, True)
    arguments = []
    if kind in reader.generic_names:
        node, *_, listed = node.children
        arguments = reader.type_arguments(listed)
    elif kind not in reader.identifiers:
        return reader.read(node), [], node
    name = reader.name_of(node)
    found = reader.locals.get(name)
    if found is None:
        key = names.generic_key(name, len(arguments)) if arguments else name
        found = reader.expression(Op.NAME, key, reader.class_)
    return found, arguments, node


def _read_invocation_expression(reader: CSharpReader, node: Node) -> int:
    children = node.children
    callee, type_arguments, name_node = _callee(reader, children[0])
    name = "" if name_node.child_count else reader.text(name_node)
    if name == "nameof":
        for argument in reader.parts(children[-1]):
            for named in reader.parts(argument):
                read_for(reader, named, Use.MENTION)
        return reader.string
    reflection.note_call(reader, name, children[0], children[-1])
    meaning = reflection.meaning_of(reader.idioms, name)
    if meaning == names.SCANS:
        reader.mark(Mark.SIGN, meaning, name_node)
    elif meaning == names.CONSTRUCTS and type_arguments:
        reader.use(reader.member(type_arguments[-1], names.CONSTRUCTOR), Use.MENTION, name_node)
    found = invoke(reader, callee, children[-1], name_node)
    if name == "ToString":
        return reader.string
    return reader.expression(Op.SPECIALISED, found, tuple(type_arguments)) if type_arguments else found


def invoke(reader: CSharpReader, callee: int, listed: Node | None, at: Node) -> int:
    nodes: list[Node] = []
    labels: list[str] = []
    for argument in listed.named_children if listed else ():
        children = argument.children
        if not children or argument.kind_id in reader.comments:
            continue
        if argument.is_error:
            reader.read(argument)
            continue
        nodes.append(children[-1])
        if len(children) > 2 and argument.child_by_field_name("name"):
            labels.append(reader.name_of(children[0]))
        else:
            labels.clear()  # those before an unnamed argument are in their own places
    arguments = reader.read_arguments(callee, nodes, labels) if nodes else ()
    found = reader.expression(Op.CALL, callee, tuple(arguments), tuple(labels))
    reader.uses += (reader.owner, found, Use.CALL, at.start_point[0] + 1)
    return found


# Creation


def _read_object_creation_expression(reader: CSharpReader, node: Node) -> int:
    written, listed = node.child_by_field_name("type"), node.child_by_field_name("arguments")
    if written is None or written.kind_id not in reader.names:
        made = reader.read_type(written)
        reader.read_field(node, "arguments")
    else:
        class_, arguments = reader.class_of(written, Use.BASE)
        made = reader.value_of_type(class_, *arguments)
        invoke(reader, UNKNOWN if made == class_ else class_, listed, written)
    return initialise(reader, made, node.child_by_field_name("initializer"))


def _read_implicit_object_creation_expression(reader: CSharpReader, node: Node) -> int:
    made, parts = reader.expected_type(reader.take_expectation()), {p.type: p for p in node.named_children}
    invoke(reader, reader.expression(Op.TYPE_OF, made), parts.get("argument_list"), node)
    return initialise(reader, made, parts.get("initializer_expression"))


def _read_array_creation_expression(reader: CSharpReader, node: Node) -> int:
    written, *rest = reader.parts(node)
    return initialise(reader, reader.read_type(written), rest[-1] if rest else None)


def _read_implicit_array_creation_expression(reader: CSharpReader, node: Node) -> int:
    return reader.array(reader.union(map(reader.read, reader.operands(node.children[-1]))) or UNKNOWN)


def _read_anonymous_object_creation_expression(reader: CSharpReader, node: Node) -> int:
    for child, following in pairwise(c for c in node.children if c.kind_id not in reader.comments):
        if following.type != "=":
            reader.read(child)
    return UNKNOWN


def _read_initializer_expression(reader: CSharpReader, node: Node) -> int:
    return initialise(reader, reader.expected_type(reader.take_expectation()), node)


def _read_collection_expression(reader: CSharpReader, node: Node) -> int:
    element = reader.element_of(reader.expected_type(reader.take_expectation()))
    for each in reader.parts(node):
        for wrapper in reader.parts(each):
            for value in reader.operands(wrapper):
                reader.read_as(value, element)
    return UNKNOWN


def _read_with_expression(reader: CSharpReader, node: Node) -> int:
    original, *changes = reader.operands(node)
    copied = reader.read(original)
    for change in changes:
        _set_member(reader, copied, change)
    return copied


def initialise(reader: CSharpReader, made: int, initialiser: Node | None) -> int:
    for entry in reader.operands(initialiser) if initialiser else ():
        kind = entry.type
        if kind == "assignment_expression":
            _set_member(reader, made, entry)
            continue
        add = reader.member(made, "Add")
        values = reader.operands(entry) if kind == "initializer_expression" else [entry]
        reader.use(reader.call(add, reader.read_arguments(add, values)), Use.CALL, entry)
    return made


def _set_member(reader: CSharpReader, made: int, assignment: Node) -> None:
    if assignment.child_count < 3:
        reader.read(assignment)
        return
    name, *_, value = assignment.children
    if name.kind_id in reader.identifiers:
        target = reader.use(reader.member(made, reader.name_of(name)), Use.STORE, name)
    else:
        reader.tested = made
        target = reader.read(name)
    reader.read_as(value, target if target != NOTHING else UNKNOWN)


HANDLERS: dict[str, Handler] = {
    "identifier": _read_identifier,
    "generic_name": _read_generic_name,
    "qualified_name alias_qualified_name": lambda reader, node: reader.class_of(node)[0],
    "member_access_expression member_binding_expression": _read_member_access_expression,
    "conditional_access_expression": _read_conditional_access_expression,
    "element_access_expression": _read_element_access_expression,
    "element_binding_expression": lambda reader, node: _index(reader, reader.tested, node),
    "invocation_expression": _read_invocation_expression,
    "object_creation_expression": _read_object_creation_expression,
    "implicit_object_creation_expression": _read_implicit_object_creation_expression,
    "array_creation_expression stackalloc_expression": _read_array_creation_expression,
    "implicit_array_creation_expression": _read_implicit_array_creation_expression,
    "anonymous_object_creation_expression": _read_anonymous_object_creation_expression,
    "initializer_expression": _read_initializer_expression,
    "collection_expression": _read_collection_expression,
    "with_expression": _read_with_expression,
}
