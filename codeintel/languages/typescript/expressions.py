"""Reading expressions: names, members, operators and JSX."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.reader import kind_id
from codeintel.languages.typescript.annotations import TypeReader
from codeintel.languages.typescript.names import AWAITED, INDEXED, ITEM, OPEN_ENDED
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Op, Use

_NAME_LIKE = re.compile(rb"[A-Za-z_$][\w$]{2,60}")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
# A longer array is data; its first items say what it holds.
_MAX_COMPONENTS = 6


def bare(node: Node) -> Node:
    """An expression without its parentheses and casts."""
    while node.type in _WRAPPERS:
        inner = next((child for child in node.named_children if not child.is_extra), None)
        if inner is None:
            break
        node = inner
    return node


class ExpressionReader(TypeReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.identifier = kind_id(grammar, "identifier")
        self.member_expression = kind_id(grammar, "member_expression")
        self.comment = kind_id(grammar, "comment")
        self.exports = self.expression(Op.DEFINITION, 0)  # CommonJS's `exports`
        self.yields: list[int] = []

    def _nothing(self, node: Node) -> int:
        return NOTHING

    def _primitive(self, node: Node) -> int:
        return self.string

    on_comment = on_null = on_undefined = on_jsx_text = on_jsx_closing_element = _nothing
    on_number = on_true = on_false = on_regex = _primitive

    def last_value(self, node: Node) -> int:
        value = UNKNOWN
        for child in node.named_children:
            if child.kind_id != self.comment:
                value = self.handlers[child.kind_id](self, child)
        return value

    on_parenthesized_expression = on_non_null_expression = on_sequence_expression = last_value

    # Names and members

    def on_identifier(self, node: Node) -> int:
        name = self.data[node.start_byte : node.end_byte].decode()
        value = self.locals.get(name)
        if value is None:
            value = self._exports_escape() if name == "exports" else self.name(name)
        if value in self.symbols:
            line = node.start_point[0] + 1
            self.uses += (self.owner, value, Use.REFERENCE, line)
            if value in self.modules:
                self.let_escape(self.modules[value], line)
        return value

    on_shorthand_property_identifier = on_identifier

    def _exports_escape(self) -> int:
        self.bind(0, OPEN_ENDED, UNKNOWN)
        return self.exports

    def on_this(self, node: Node) -> int:
        return self.this

    def on_super(self, node: Node) -> int:
        return self.super

    def read_receiver(self, node: Node) -> int:
        """Read an expression that members are taken from, which uses no more of it than those."""
        kind = node.kind_id
        if kind == self.identifier:
            name = self.data[node.start_byte : node.end_byte].decode()
            value = self.locals.get(name)
            if value is None:
                value = self.exports if name == "exports" else self.name(name)
            if value in self.symbols and value not in self.namespaces:
                self.uses += (self.owner, value, Use.RECEIVER, node.start_point[0] + 1)
            return value
        if kind == self.member_expression:
            return self.on_member_expression(node, Use.RECEIVER)
        first_use = len(self.uses)
        value = self.handlers[kind](self, node)
        if self.modules and self.data.find(b"(", node.start_byte, node.start_byte + 16) >= 0:
            self.retract_escape(value, first_use)
        return value

    def retract_escape(self, value: int, first_use: int) -> bool:
        """If the expression just read loaded a module, it turns out not to be handed on whole."""
        if value not in self.modules:
            return False
        if len(self.uses) > first_use and self.uses[-2] == Use.MENTION:
            del self.uses[-4:]
        return True

    def access(self, node: Node) -> tuple[int, str, Node]:
        """The receiver and the name in `receiver.name`, with the name's node."""
        children = node.children
        name = children[-1]
        return self.read_receiver(children[0]), self.data[name.start_byte : name.end_byte].decode(), name

    def on_member_expression(self, node: Node, use: int = Use.REFERENCE) -> int:
        receiver, name, name_node = self.access(node)
        if name == "length":
            if receiver != self.this and self.expressions[receiver][0] != Op.INSTANCE:
                return self.string
        elif name == "prototype":
            return self.instance(receiver)
        elif name == "exports" and self.expressions[receiver][:2] == (Op.NAME, "module"):
            return self.exports if use == Use.RECEIVER else self._exports_escape()
        value = self.expression(Op.MEMBER, receiver, name)
        self.uses += (self.owner, value, use, name_node.start_point[0] + 1)
        return value

    def on_subscript_expression(self, node: Node, use: int = Use.REFERENCE) -> int:
        index = node.child_by_field_name("index")
        name = self.constant(index)
        if name is not None:
            return self.use(self.member(self.read_receiver(node.children[0]), name), use, node)
        container = self.read(node.children[0])
        self.read_field(node, "index")
        item = self.member(container, INDEXED) if container else UNKNOWN
        if container and index is not None and index.type == "number" and self.text(index).isdecimal():
            return self.expression(Op.COMPONENT, container, int(self.text(index)[:9]), item)
        return self.opaque(item) if container else UNKNOWN

    def item_of(self, iterable: int) -> int:
        return self.opaque(self.member(iterable, ITEM)) if iterable > NOTHING else UNKNOWN

    # Literals

    def constant(self, node: Node | None) -> str | None:
        """The text of a string without substitutions."""
        if node is None or node.type not in ("string", "template_string"):
            return None
        text = self.text(node)[1:-1]
        return None if "${" in text else text

    def pattern(self, node: Node) -> str:
        """A glob for what a computed string can be."""
        if node.type == "binary_expression" and node.children[1].type == "+":
            return self.pattern(node.children[0]) + self.pattern(node.children[-1])
        if node.type in ("string", "template_string"):
            return "".join(self.text(c) if c.type == "string_fragment" else "*" for c in node.named_children)
        return "*"

    def on_string(self, node: Node) -> int:
        found = _NAME_LIKE.fullmatch(self.data, node.start_byte + 1, node.end_byte - 1)
        if found:
            self.strings.add(found[0].decode())
        return self.string

    def on_template_string(self, node: Node) -> int:
        self.read_children(node)
        return self.string

    def on_array(self, node: Node) -> int:
        items, is_fixed = [], True
        for child in node.named_children:
            if child.kind_id != self.comment:
                items.append(self.handlers[child.kind_id](self, child))
                is_fixed = is_fixed and child.type != "spread_element"
        if is_fixed and 1 < len(items) <= _MAX_COMPONENTS and items[0] != items[1]:
            return self.library_instance("Tuple", *items)
        # An array that starts empty may come to hold anything.
        return self.library_instance("Array", self.union(items) if items else UNKNOWN)

    def on_spread_element(self, node: Node) -> int:
        return self.item_of(self.last_value(node))

    # Operators

    def on_binary_expression(self, node: Node) -> int:
        children = node.children
        left, right = children[0], children[-1]
        first = self.handlers[left.kind_id](self, left)
        second = self.handlers[right.kind_id](self, right)
        operator = (
            children[1].type
            if len(children) == 3
            else self.text(node.child_by_field_name("operator") or left)
        )
        if operator == "&&":
            return second
        if operator in ("||", "??"):
            return self.union((first, second))
        if operator == "instanceof" and left.kind_id == self.identifier and first not in self.symbols:
            self.shadow(self.locals, self.text(left), self.union((first, self.instance(second))))
        return self.string

    def on_unary_expression(self, node: Node) -> int:
        self.read_children(node)
        return self.string

    def on_ternary_expression(self, node: Node) -> int:
        self.read_field(node, "condition")
        return self.union((self.read_field(node, "consequence"), self.read_field(node, "alternative")))

    def on_await_expression(self, node: Node) -> int:
        return self.awaited(self.last_value(node))

    def awaited(self, value: int) -> int:
        op, _, arguments, _ = self.expressions[value]
        if op == Op.INSTANCE and arguments and arguments[0] in self.modules:  # await import("./x")
            return int(arguments[0])
        return self.expression(Op.UNWRAP, value, AWAITED) if value else UNKNOWN

    def on_yield_expression(self, node: Node) -> int:
        value = self.last_value(node)
        self.yields.append(UNKNOWN if self.data.startswith(b"yield*", node.start_byte) else value)
        return UNKNOWN

    def on_as_expression(self, node: Node) -> int:
        children = node.children
        value = self.read(children[0])
        return (
            value if children[-1].type == "const" else self.as_declared(self.read_type(children[-1]), value)
        )

    def as_declared(self, declared: int, value: int) -> int:
        """A value under a type. If the type says nothing we can use, the value is only a likely one."""
        return declared if declared > NOTHING else self.union((value, UNKNOWN))

    def on_type_assertion(self, node: Node) -> int:
        asserted = self.read_type_arguments(node.children[0])
        return self.as_declared(asserted[0], self.read(node.children[-1]))

    def on_satisfies_expression(self, node: Node) -> int:
        self.refer_to_types(node.children[-1])
        return self.read(node.children[0])

    def on_instantiation_expression(self, node: Node) -> int:
        return self.on_satisfies_expression(node)

    # JSX

    def on_jsx_opening_element(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        for child in node.named_children:
            if child != name:
                self.read(child)
            elif child.kind_id == self.member_expression:
                self._render(self.member(*self.access(child)[:2]), child)
            elif not self.text(child)[:1].islower():
                self._render(self.name(self.text(child)), child)
        return UNKNOWN

    on_jsx_self_closing_element = on_jsx_opening_element

    def _render(self, component: int, node: Node) -> None:
        self.use(self.call(component, (UNKNOWN,), (SPREAD,)), Use.CALL, node)

    def on_jsx_attribute(self, node: Node) -> int:
        value = node.children[-1]
        return UNKNOWN if value.type == "string" else self.read(value)
