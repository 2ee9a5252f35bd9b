"""Reading Python's names, attributes and strings."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.reader import Reader, kind_id
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

_NAME_OR_PATH = re.compile(rb"[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)*")
_DOTTED_NAME = re.compile(rb"[A-Za-z_][\w.]*")
_PLACEHOLDER = re.compile(r"%\(\w+\)[a-z]|%[a-z]|\{[^{}]*\}")
_LONGEST_NAME = 200

# A dotted name: its root, the local that this was, its expression, the receivers that it uses, its last name.
_Chain = tuple[str, int | None, int, list[int], str]
Access = tuple[int, int, str]  # an expression, and the line and text of its last name


def under_star(splat: Node) -> Node:
    """The grammar sometimes reads `*a.b()` as `(*a).b()`, which is not Python."""
    return splat.children[-1]


class AccessReader(Reader):
    __slots__ = (
        *("identifier", "attribute", "keyword_argument", "extras", "splats", "argument_list"),
        *("chains", "plain_strings", "string", "number", "symbols", "class_", "yields", "instance_checks"),
    )

    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.identifier = kind_id(grammar, "identifier")
        self.attribute = kind_id(grammar, "attribute")
        self.keyword_argument = kind_id(grammar, "keyword_argument")
        self.extras = {kind_id(grammar, kind) for kind in ("comment", "line_continuation")}
        self.splats = {kind_id(grammar, kind) for kind in ("list_splat", "dictionary_splat")}
        self.argument_list = kind_id(grammar, "argument_list")
        self.chains: dict[bytes, _Chain] = {}  # most attributes repeat, and text is cheaper than nodes
        self.plain_strings: set[bytes] = set()
        self.string = self.library_instance("str")
        self.number = self.library_instance("int")
        self.symbols: set[int] = set()  # expressions that a local name holds but that are definitions
        self.class_ = 0  # the class whose method is being read
        self.yields: list[int] = []
        self.instance_checks = 0

    def assign(self, target: Node, value: int) -> None:
        raise NotImplementedError

    def read_type(self, node: Node) -> int:
        raise NotImplementedError

    def parts(self, node: Node) -> list[Node]:
        """The children that are neither punctuation nor comments."""
        return [child for child in node.named_children if not child.is_extra]

    def either(self, one: int, other: int) -> int:
        both = self.union((one, other))
        if both > NOTHING and (one in self.symbols or other in self.symbols):
            self.symbols.add(both)
        return both

    # Names and members

    def name(self, name: str) -> int:
        local = self.locals.get(name)
        return self.expression(Op.NAME, name) if local is None else local

    def on_identifier(self, node: Node, use: int = Use.REFERENCE) -> int:
        name = self.data[node.start_byte : node.end_byte].decode()
        found = self.locals.get(name)
        if found is None:
            found = self.expression(Op.NAME, name)
        elif found not in self.symbols:
            return found
        self.uses += (self.owner, found, use, node.start_point[0] + 1)
        return found

    def _dotted_name(self, node: Node, end: int) -> Access | None:
        """Read the start of a node if it is no more than a dotted name, recording its receivers' uses."""
        start = node.start_byte
        text = self.data[start:end] if end - start < _LONGEST_NAME else b""
        chain = self.chains.get(text)
        if chain is None or self.locals.get(chain[0]) != chain[1]:
            if not _DOTTED_NAME.fullmatch(text):
                return None
            chain = self.chains[text] = self._chain(text.decode())
        line = node.start_point[0] + 1
        for receiver in chain[3]:
            self.uses += (self.owner, receiver, Use.RECEIVER, line)
        return chain[2], line, chain[4]

    def _chain(self, dotted: str) -> _Chain:
        names = dotted.split(".")
        root = name = names.pop(0)
        local = self.locals.get(root)
        found = self.expression(Op.NAME, root) if local is None else local
        receivers = []
        for name in names:
            if found != local or local in self.symbols:
                receivers.append(found)
            found = self._attribute(found, name)
        return root, local, found, receivers, name

    def _attribute(self, receiver: int, name: str) -> int:
        if name == "__class__":
            return self.expression(Op.TYPE_OF, receiver)
        return self.expression(Op.MEMBER, receiver, name)

    def _access_by_parts(self, node: Node) -> Access:
        receiver_node, name_node = node.child(0), node.child(node.child_count - 1)
        assert receiver_node is not None and name_node is not None
        kind = receiver_node.kind_id
        if kind in self.splats:
            receiver_node = under_star(receiver_node)
            kind = receiver_node.kind_id
        if kind == self.identifier:
            receiver = self.on_identifier(receiver_node, Use.RECEIVER)
        elif kind == self.attribute:
            receiver = self.on_attribute(receiver_node, Use.RECEIVER)
        else:
            receiver = self.handlers[kind](self, receiver_node)
        name = self.data[name_node.start_byte : name_node.end_byte].decode()
        return self._attribute(receiver, name), name_node.start_point[0] + 1, name

    def on_attribute(self, node: Node, use: int = Use.REFERENCE) -> int:
        found, line, _ = self._dotted_name(node, node.end_byte) or self._access_by_parts(node)
        self.uses += (self.owner, found, use, line)
        return found

    def is_literal(self, index: int) -> bool:
        """Whether it is an instance of one of the library's classes, whose members are none of ours."""
        op, class_, _, _ = self.expressions[index]
        return op == Op.INSTANCE and self.expressions[class_][0] == Op.LIBRARY

    def implicit(self, receiver: int, method: str, node: Node) -> int:
        """A call that the syntax makes; returns its result."""
        if receiver <= NOTHING:
            return UNKNOWN
        callee = self.member(receiver, method)
        if not self.is_literal(receiver):
            self.use(callee, Use.IMPLICIT, node)
        return self.expression(Op.CALL, callee, (), ())

    def element(self, iterable: int, node: Node, is_async: bool = False) -> int:
        iterator = self.implicit(iterable, "__aiter__" if is_async else "__iter__", node)
        return self.implicit(iterator, "__anext__" if is_async else "__next__", node)

    def on_subscript(self, node: Node) -> int:
        value_node, *keys = node.named_children
        container = self.read(value_node)
        for key in keys:
            self.read(key)
        item = self.implicit(container, "__getitem__", node)
        kind = keys[0].type if keys else ""
        if kind == "slice":
            return container
        if kind == "integer" and (position := self.text(keys[0])).isdecimal() and len(position) < 3:
            return self.expression(Op.COMPONENT, container, int(position), item)
        return item

    # Strings

    def constant(self, node: Node) -> str | None:
        """The text of a plain string."""
        if node.type != "string" or node.child_count != 3:
            return None
        content = node.children[1]
        return self.text(content) if content.type == "string_content" else None

    def name_pattern(self, node: Node) -> str:
        """A glob for the names that a computed string can be."""
        kind = node.type
        if kind == "string":
            pieces = [self.text(c) if c.type == "string_content" else "*" for c in node.children[1:-1]]
            return _PLACEHOLDER.sub("*", "".join(pieces))
        if kind == "binary_operator":
            left, operator, right = node.children[0], node.children[1].type, node.children[-1]
            return self.name_pattern(left) + (self.name_pattern(right) if operator == "+" else "")
        if kind == "call" and (function := node.children[0]).type == "attribute":
            return self.name_pattern(function.children[0]) if function.children[0].type == "string" else "*"
        if kind == "identifier":
            return self.assigned_pattern(self.text(node))
        return "*"

    def assigned_pattern(self, name: str) -> str:
        raise NotImplementedError

    def on_string(self, node: Node) -> int:
        quoted = self.data[node.start_byte : node.end_byte]
        if quoted in self.plain_strings:
            return self.string
        if quoted[0] not in b"\"'":
            for child in node.named_children if b"{" in quoted else ():
                if child.type == "interpolation":
                    self.read_children(child)
        elif len(quoted) < _LONGEST_NAME and _NAME_OR_PATH.fullmatch(quoted, 1, len(quoted) - 1):
            text = quoted[1:-1].decode()
            if "." in text or ":" in text:
                self._mention(text.replace(":", ".").split("."), node)
            else:
                self.strings.add(text)
                self.plain_strings.add(quoted)
        return self.string

    def _mention(self, segments: list[str], node: Node) -> None:
        """A dotted path, which may name a symbol: in a setting, a mock or an entry point."""
        self.strings.update(segments)
        found = self.expression(Op.IMPORT, segments[0])
        for segment in segments[1:]:
            found = self.member(found, segment)
        self.use(found, Use.MENTION, node)

    def on_concatenated_string(self, node: Node) -> int:
        pieces = [self.constant(child) for child in self.parts(node)]
        text = "".join(filter(None, pieces))
        if None not in pieces and "." in text and _NAME_OR_PATH.fullmatch(text.encode()):
            self._mention(text.replace(":", ".").split("."), node)
        else:
            self.read_children(node)
        return self.string
