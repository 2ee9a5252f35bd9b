"""Reading Kotlin's names, which may be members of any implicit receiver."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.java.names import TYPE, VALUE
from codeintel.languages.kotlin.types import TypeReader
from codeintel.languages.scoped import kinds
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Op, Use

# Lambdas nest deeply in builders, and each may bring a receiver.
_MAX_RECEIVERS = 8
THIS = "this@"  # with a label, the key of a local


class NameReader(TypeReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.navigations = kinds(grammar, "navigation_expression")
        self.receivers: tuple[int, ...] = ()  # of lambdas and extensions, innermost first
        self.literals = {word: self.library_instance("Boolean") for word in ("true", "false")} | {
            "null": NOTHING,
            "break": NOTHING,
            "continue": NOTHING,
        }

    def push_receiver(self, receiver: int, label: str) -> None:
        self.receivers = (receiver, *self.receivers[: _MAX_RECEIVERS - 1])
        self.declare(THIS + label, receiver)

    def non_local(self, key: str) -> int:
        found = self.expression(Op.NAME, key, self.class_)
        if not self.receivers:
            return found
        members = [self.member(receiver, key) for receiver in self.receivers]
        return self.expression(Op.FIRST, (*members, found), ":" not in key, True)

    def on_identifier(self, node: Node, use: int = Use.REFERENCE) -> int:
        name = self.name(node)
        found = self.locals.get(VALUE + name)
        if found is None:
            found = self.literals.get(name)
        if found is None:
            found = self.use(self.non_local(VALUE + name), use, node)
        return found

    def receiver(self, node: Node) -> int:
        if node.kind_id in self.identifiers:
            return self.on_identifier(node, Use.RECEIVER)
        return self.read(node)

    def this(self, label: str = "") -> int:
        if label:
            labelled = self.locals.get(THIS + label)
            return (
                self.instance(self.expression(Op.NAME, TYPE + label, self.class_))
                if labelled is None
                else labelled
            )
        own = self.expression(Op.SELF, self.class_) if self.class_ else UNKNOWN
        return self.expression(Op.FIRST, (*self.receivers, own)) if self.receivers else own

    def on_this_expression(self, node: Node) -> int:
        return self.this(self.text(node).partition("@")[2])

    def on_super_expression(self, node: Node) -> int:
        return self.declared_type(node) or (
            self.expression(Op.SUPER, self.class_) if self.class_ else UNKNOWN
        )

    def narrow(self, node: Node, value: int, type_: int) -> None:
        """A smart cast: for the rest of its scope the name has both types."""
        op, name, earlier, _ = self.expressions[value]
        both = self.generic("", (type_, earlier if (op, name) == (Op.GENERIC, "") else value))
        if node.kind_id in self.identifiers:
            self.declare(VALUE + self.name(node), both)
        elif node.type == "this_expression":
            self.push_receiver(both, "")

    def on_navigation_expression(self, node: Node, use: int = Use.REFERENCE) -> int:
        children = node.children
        name_node = children[-1]
        receiver, name = self.receiver(children[0]), self.name(name_node)
        if children[-2].type == "::":
            return self._reference(receiver, name, name_node)
        if use == Use.STORE:
            self.set_property(receiver, name, name_node)
        return self.use(self.member(receiver, VALUE + name), use, name_node)

    def set_property(self, receiver: int, name: str, node: Node) -> None:
        """Assigning to what Java declares as a getter and a setter calls the setter."""
        stem = name[2:] if name[:2] == "is" and name[2:3].isupper() else name[:1].upper() + name[1:]
        self.use(self.member(receiver, "set" + stem), Use.IMPLICIT, node)

    def on_callable_reference(self, node: Node) -> int:
        parts = node.children
        receiver = self.read(parts[0]) if parts[0].is_named else None
        return self._reference(receiver, self.name(parts[-1]), parts[-1])

    def _reference(self, receiver: int | None, name: str, node: Node) -> int:
        if name == "class":
            return self.library_instance("KClass", self.instance(receiver or UNKNOWN))
        if receiver is not None:
            meanings = (self.member(receiver, VALUE + name), self.member(receiver, name))
        else:
            meanings = (self.non_local(VALUE + name), self.locals.get(name) or self.non_local(name))
        target = self.use(self.expression(Op.FIRST, meanings, True, True), Use.REFERENCE, node)
        result = self.expression(Op.FIRST, (self.call(target, (UNKNOWN,), (SPREAD,)), meanings[0]))
        return self.library_instance("Lambda_", result)
