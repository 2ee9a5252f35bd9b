"""Reading C#'s names, members, calls and object creation."""

import re
from itertools import pairwise

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.csharp.names import (
    BEFORE,
    CONSTRUCTOR,
    INDEXER,
    TYPE,
    generic_key,
    type_key,
    with_arity,
)
from codeintel.languages.csharp.types import TypeReader
from codeintel.languages.scoped import Expectation, kinds
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use
from codeintel_graphstore.model import Mark

_LOOKING_UP = frozenset({"GetMethod", "GetProperty", "GetField", "GetMember", "GetEvent", "InvokeMember"})
_REFLECTION = _LOOKING_UP | {"GetMethods", "GetMembers", "GetRuntimeMethods"}
# These have a container, or the runtime, construct their last type argument.
_CONSTRUCTING = re.compile(
    r"(Try)?Add(Keyed)?(Scoped|Singleton|Transient|HostedService|DbContext|HttpClient)"
    r"|UseMiddleware|UseStartup|RegisterType|CreateInstance"
)
# What takes its type from where it stands.
_TARGET_TYPED = (
    *("lambda_expression", "implicit_object_creation_expression", "declaration_expression"),
    *("collection_expression", "initializer_expression", "conditional_expression", "switch_expression"),
)


class CallReader(TypeReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.lambda_kinds = kinds(grammar, *_TARGET_TYPED)
        self.accesses = kinds(grammar, "member_access_expression", "member_binding_expression")
        self.this = UNKNOWN
        self.tested = UNKNOWN  # what stands before the `?.` being read
        for keyword, handler in (("this", CallReader.read_this), ("base", CallReader.read_base)):
            self.handlers[grammar.id_for_node_kind(keyword, False) or 0] = handler  # they are unnamed nodes

    def expected_type(self, expected: Expectation | None) -> int:
        if expected is None:
            return UNKNOWN
        callee, earlier, shape = expected
        return self.expression(Op.CALLBACK, callee, earlier, (None, *shape)) if shape[0] else callee

    def element_of(self, sequence: int, getter: str = "GetEnumerator") -> int:
        return self.member(self.call(self.member(sequence, getter)), "Current")

    # Names and members

    def on_identifier(self, node: Node, use: int = Use.REFERENCE) -> int:
        name = self.data[node.start_byte : node.end_byte].decode().lstrip("@")
        found = self.locals.get(name)
        if found is None:
            if name == "_":
                return UNKNOWN
            found = self.expression(Op.NAME, name, self.class_)
        elif self.expressions[found][0] != Op.DEFINITION:
            return found
        self.uses += (self.owner, found, use, node.start_point[0] + 1)
        return found

    def on_generic_name(self, node: Node) -> int:
        """A method that is passed on, with its type arguments."""
        return self.use(self._callee(node)[0], Use.REFERENCE, node)

    def on_qualified_name(self, node: Node) -> int:
        return self.class_of(node)[0]

    on_alias_qualified_name = on_qualified_name

    def read_this(self, node: Node) -> int:
        return self.this

    def read_base(self, node: Node) -> int:
        return self.expression(Op.SUPER, self.class_) if self.class_ else UNKNOWN

    def operands(self, node: Node) -> list[Node]:
        """The children that are expressions."""
        comments = self.comments
        return [c for c in node.children if (c.kind_id not in comments if c.is_named else c.type == "this")]

    def _receiver(self, node: Node, member: str) -> int:
        kind = node.kind_id
        if kind in self.identifiers:
            name = self.name_of(node)
            found = self.locals.get(name) or self.locals.get(type_key(name))
            if found or name in self.locals:
                return found or UNKNOWN
            # A property may be named after its type, and then the member decides which is meant.
            key = f"{BEFORE} {member.rpartition(':')[2]}:{name}" if name[:1].isupper() else name
            return self.use(self.expression(Op.NAME, key, self.class_), Use.RECEIVER, node)
        if kind in self.generic_names:
            class_, arguments = self.class_of(node, Use.RECEIVER, TYPE)
            return self.expression(Op.TYPE_OF, self.instance(class_, *arguments))
        return self.read(node)

    def _access(self, node: Node, is_called: bool) -> tuple[int, list[int], Node]:
        """The member, its type arguments, and its name."""
        children = node.children
        last, arguments = children[-1], []
        if last.kind_id in self.generic_names:
            last, *_, listed = last.children
            arguments = self.type_arguments(listed)
        key = self.name_of(last)
        if arguments:
            key = generic_key(key, len(arguments)) if is_called else type_key(with_arity(key, len(arguments)))
        receiver = self._receiver(children[0], key) if len(children) > 2 else self.tested
        return self.expression(Op.MEMBER, receiver, key, not is_called), arguments, last

    def on_member_access_expression(self, node: Node, use: int = Use.REFERENCE) -> int:
        found, arguments, name = self._access(node, False)
        if arguments:  # a generic class, or else a generic method that is passed on
            method = self.member(self.expressions[found][1], generic_key(self.name_of(name), len(arguments)))
            self.use(method, use, name)
        self.uses += (self.owner, found, use, name.start_point[0] + 1)
        return found

    on_member_binding_expression = on_member_access_expression

    def read_for(self, node: Node, use: int) -> int:
        """Read what is assigned to, or only named."""
        kind = node.kind_id
        if kind in self.identifiers:
            return self.on_identifier(node, use)
        return self.on_member_access_expression(node, use) if kind in self.accesses else self.read(node)

    def on_conditional_access_expression(self, node: Node) -> int:
        children = node.children
        self.tested = self.read(children[0])
        return self.read(children[-1])

    def on_element_access_expression(self, node: Node) -> int:
        children = node.children
        return self._index(self.read(children[0]), children[-1])

    def on_element_binding_expression(self, node: Node) -> int:
        return self._index(self.tested, node)

    def _index(self, receiver: int, listed: Node) -> int:
        element = self.invoke(self.member(receiver, INDEXER), listed, listed)
        return UNKNOWN if self.data.find(b"..", listed.start_byte, listed.end_byte) >= 0 else element

    # Calls

    def _callee(self, node: Node) -> tuple[int, list[int], Node]:
        kind = node.kind_id
        if kind in self.accesses:
            return self._access(node, True)
        arguments = []
        if kind in self.generic_names:
            node, *_, listed = node.children
            arguments = self.type_arguments(listed)
        elif kind not in self.identifiers:
            return self.read(node), [], node
        name = self.name_of(node)
        found = self.locals.get(name)
        if found is None:
            key = generic_key(name, len(arguments)) if arguments else name
            found = self.expression(Op.NAME, key, self.class_)
        return found, arguments, node

    def on_invocation_expression(self, node: Node) -> int:
        children = node.children
        callee, type_arguments, name_node = self._callee(children[0])
        name = (
            self.data[name_node.start_byte : name_node.end_byte].decode() if not name_node.child_count else ""
        )
        if name == "nameof":
            for argument in self.parts(children[-1]):
                for named in self.parts(argument):
                    self.read_for(named, Use.MENTION)
            return self.string
        if name in _REFLECTION:
            self._reflect(name, children[-1])
        if type_arguments and _CONSTRUCTING.fullmatch(name):
            self.use(self.member(type_arguments[-1], CONSTRUCTOR), Use.MENTION, name_node)
        found = self.invoke(callee, children[-1], name_node)
        if name == "ToString":
            return self.string
        return self.expression(Op.SPECIALISED, found, tuple(type_arguments)) if type_arguments else found

    def _reflect(self, method: str, listed: Node) -> None:
        """A name that is spelled out in full is among the file's strings, or is a `nameof`."""
        first = self.text(listed)[1:].partition(",")[0].strip() if method in _LOOKING_UP else ""
        if not first.startswith("nameof") and (first[:1] != '"' or "+" in first):
            stem = first.lstrip("$")[1:].partition('"')[0].partition("{")[0] if '"' in first[:2] else ""
            self.mark(Mark.DYNAMIC, stem + "*", listed)

    def invoke(self, callee: int, listed: Node | None, at: Node) -> int:
        nodes: list[Node] = []
        names: list[str] = []
        for argument in listed.named_children if listed else ():
            children = argument.children
            if not children or argument.kind_id in self.comments:
                continue
            if argument.is_error:
                self.read(argument)
                continue
            nodes.append(children[-1])
            if len(children) > 2 and argument.child_by_field_name("name"):
                names.append(self.name_of(children[0]))
            else:
                names.clear()  # those before an unnamed argument are in their own places
        arguments = self.read_arguments(callee, nodes, names) if nodes else ()
        found = self.expression(Op.CALL, callee, tuple(arguments), tuple(names))
        self.uses += (self.owner, found, Use.CALL, at.start_point[0] + 1)
        return found

    # Creation

    def on_object_creation_expression(self, node: Node) -> int:
        written, listed = node.child_by_field_name("type"), node.child_by_field_name("arguments")
        if written is None or written.kind_id not in self.names:
            made = self.read_type(written)
            self.read_field(node, "arguments")
        else:
            class_, arguments = self.class_of(written, Use.BASE)
            made = self.value_of_type(class_, *arguments)
            self.invoke(UNKNOWN if made == class_ else class_, listed, written)
        return self.initialise(made, node.child_by_field_name("initializer"))

    def on_implicit_object_creation_expression(self, node: Node) -> int:
        made, parts = self.expected_type(self.take_expectation()), {p.type: p for p in node.named_children}
        self.invoke(self.expression(Op.TYPE_OF, made), parts.get("argument_list"), node)
        return self.initialise(made, parts.get("initializer_expression"))

    def on_array_creation_expression(self, node: Node) -> int:
        written, *rest = self.parts(node)
        return self.initialise(self.read_type(written), rest[-1] if rest else None)

    on_stackalloc_expression = on_array_creation_expression

    def on_implicit_array_creation_expression(self, node: Node) -> int:
        return self.array(self.union(map(self.read, self.operands(node.children[-1]))) or UNKNOWN)

    def on_anonymous_object_creation_expression(self, node: Node) -> int:
        for child, following in pairwise(c for c in node.children if c.kind_id not in self.comments):
            if following.type != "=":
                self.read(child)
        return UNKNOWN

    def on_initializer_expression(self, node: Node) -> int:
        return self.initialise(self.expected_type(self.take_expectation()), node)

    def on_collection_expression(self, node: Node) -> int:
        element = self.element_of(self.expected_type(self.take_expectation()))
        for each in self.parts(node):
            for wrapper in self.parts(each):
                for value in self.operands(wrapper):
                    self.read_as(value, element)
        return UNKNOWN

    def on_with_expression(self, node: Node) -> int:
        original, *changes = self.operands(node)
        copied = self.read(original)
        for change in changes:
            self._set_member(copied, change)
        return copied

    def initialise(self, made: int, initialiser: Node | None) -> int:
        for entry in self.operands(initialiser) if initialiser else ():
            kind = entry.type
            if kind == "assignment_expression":
                self._set_member(made, entry)
                continue
            add = self.member(made, "Add")
            values = self.operands(entry) if kind == "initializer_expression" else [entry]
            self.use(self.call(add, self.read_arguments(add, values)), Use.CALL, entry)
        return made

    def _set_member(self, made: int, assignment: Node) -> None:
        if assignment.child_count < 3:
            self.read(assignment)
            return
        name, *_, value = assignment.children
        if name.kind_id in self.identifiers:
            target = self.use(self.member(made, self.name_of(name)), Use.STORE, name)
        else:
            self.tested = made
            target = self.read(name)
        self.read_as(value, target if target != NOTHING else UNKNOWN)
