"""Ruby's variables, literals and control flow."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.dynamic import DynamicReader
from codeintel.languages.ruby.names import BARE_CALL, ELEMENT, HINT, SINGLETON, camel_case
from codeintel.model.facts import NOTHING, UNKNOWN, Hidden, Op, Use
from codeintel_graphstore.model import Kind

_NAME = re.compile(r"(?:[\w/]+(?:::|[#.]))*\w+[?!=]?")
_LONGEST_NAME = 120
_LOGICAL = frozenset(("||", "&&", "or", "and"))
_TARGET_LISTS = ("left_assignment_list", "destructured_left_assignment", "rest_assignment")


class Self:
    """What `self` is where code stands."""

    INSTANCE = 0
    CLASS = 1
    EITHER = 2  # in a block of a class's body, which a framework may run on an instance


class ExpressionReader(DynamicReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.scope = 0  # the innermost `class` or `module`, where constants are looked up
        self.self_is = Self.INSTANCE
        self._made: set[str] = set()  # the instance variables that are plainly given a new object
        self._attributes: dict[tuple[int, str], int] = {}

    # Names

    def constant(self, path: str) -> int:
        return self.expression(Op.NAME, path, self.scope)

    def constant_path(self, node: Node) -> str | None:
        """`A::B` as it is written, if the node is nothing but that."""
        kind = node.type
        if kind == "constant":
            return self.text(node)
        if kind != "scope_resolution":
            return None
        *scope, name = node.named_children
        outer = self.constant_path(scope[0]) if scope else ""
        return None if outer is None else f"{outer}::{self.text(name)}"

    def on_constant(self, node: Node) -> int:
        return self.use(self.constant(self.text(node)), Use.REFERENCE, node)

    def on_scope_resolution(self, node: Node) -> int:
        if path := self.constant_path(node):
            return self.use(self.constant(path), Use.REFERENCE, node)
        self.read_field(node, "scope")
        return self.use(self.member(UNKNOWN, self.text(node.named_children[-1])), Use.REFERENCE, node)

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        local = self.locals.get(name)
        return self.use(self.call(self.own_method(name)), Use.CALL, node) if local is None else local

    def on_self(self, _: Node) -> int:
        if not self.class_ or self.self_is == Self.EITHER:
            return UNKNOWN
        return self.self_class() if self.self_is == Self.CLASS else self.expression(Op.SELF, self.class_)

    def own_method(self, name: str) -> int:
        """What a call without a receiver names."""
        if not self.class_:
            return self.expression(Op.NAME, BARE_CALL + name, 0)
        if self.self_is == Self.INSTANCE:
            return self.instance_method(name)
        of_class = self.member(self.self_class(), SINGLETON + name)
        if self.self_is == Self.CLASS:
            return of_class
        return self.expression(Op.FIRST, (of_class, self.instance_method(name)), True, True)

    def instance_method(self, name: str) -> int:
        return self.member(self.expression(Op.SELF, self.class_), name)

    def method_of(self, receiver: int, name: str) -> int:
        """A class and its instances may each have a method of one name."""
        is_class = self.expressions[receiver][0] in (Op.NAME, Op.TYPE_OF)
        return self.member(receiver, SINGLETON + name if is_class else name)

    def element_of(self, collection: int) -> int:
        return self.call(self.member(collection, ELEMENT)) if collection > NOTHING else UNKNOWN

    # Variables

    def named_like(self, name: str, value: int) -> int:
        """`issue` and `@issue` may well hold an `Issue`, where nothing else says what they hold."""
        hinted = self.instance(self.constant(HINT + camel_case(name.lstrip("@"))))
        return self.union((value, hinted, UNKNOWN))

    def _attribute_key(self, name: str) -> str:
        return SINGLETON + name if self.self_is == Self.CLASS else name

    def attribute(self, name: str) -> int:
        if not self.class_:
            return self.locals.get(name, UNKNOWN)
        return self.instance_method(self._attribute_key(name))

    def on_instance_variable(self, node: Node) -> int:
        name = self.text(node)
        value = self.attribute(name)
        return self.named_like(name, value) if value == UNKNOWN or name not in self._made else value

    def _assign_attribute(self, node: Node, value: int) -> None:
        name = self.text(node)
        op, callee, _, _ = self.expressions[value]
        if op == Op.INSTANCE or (op == Op.CALL and self.expressions[callee][0] == Op.NAME):
            self._made.add(name)
        if not self.class_:
            self.locals[name] = self.union((value, UNKNOWN))
            return
        key = self._attribute_key(name)
        index = self._attributes.get((self.class_, key))
        if index is None:
            index = self._attributes[self.class_, key] = self.define(
                name, Hidden.ATTRIBUTE, self.class_, node
            )
            self.bind(self.class_, key, self.expression(Op.DEFINITION, index))
        self.assigned.setdefault(index, []).append(value)

    def assign(self, target: Node, value: int) -> None:
        kind = target.type
        if kind == "identifier":
            self.locals[self.text(target)] = value
        elif kind == "instance_variable":
            self._assign_attribute(target, value)
        elif kind == "call":
            setter = self.text(target.named_children[-1]) + "="
            callee = self.method_of(self.read_field(target, "receiver"), setter)
            self.use(self.call(callee, (value,)), Use.CALL, target)
        elif kind == "element_reference":
            self._index(target, "[]=")
        elif kind in _TARGET_LISTS:
            for each in target.named_children:
                self.assign(each, UNKNOWN)
        else:
            self.read(target)

    def on_operator_assignment(self, node: Node) -> int:
        target = node.named_children[0]
        is_new = target.type == "identifier" and self.text(target) not in self.locals
        earlier = NOTHING if is_new or target.type == "instance_variable" else self.read(target)
        value = self.read_field(node, "right")
        value = self.union((earlier, value)) if node.children[1].type in ("||=", "&&=") else earlier
        if target.type == "call":
            self.call_somehow(self.member(UNKNOWN, self.text(target.named_children[-1]) + "="), node)
        elif target.type in ("identifier", "instance_variable"):
            self.assign(target, value)
        return value

    # Operators

    def _operate(self, receiver: int, operator: str, node: Node) -> int:
        if receiver <= NOTHING:
            return UNKNOWN
        return self.call(self.use(self.method_of(receiver, operator), Use.IMPLICIT, node))

    def _index(self, node: Node, operator: str) -> int:
        receiver, *_ = [self.read(child) for child in node.named_children]
        return self._operate(receiver, operator, node)

    def on_element_reference(self, node: Node) -> int:
        return self._index(node, "[]")

    def on_binary(self, node: Node) -> int:
        left, operator, *_, right = [child for child in node.children if not child.is_extra]
        one, other = self.read(left), self.read(right)
        name = operator.type
        if name in _LOGICAL:
            return self.union((one, other)) if name in ("||", "or") else other
        return self._operate(one, name, operator)

    # Literals

    def core_instance(self, name: str) -> int:
        return self.instance(self.expression(Op.NAME, f"::{name}", 0))

    def literal_name(self, node: Node) -> str | None:
        """The text of a symbol, or of a string that has nothing computed in it."""
        kind = node.type
        if kind == "simple_symbol":
            return self.text(node)[1:]
        if kind in ("string", "delimited_symbol", "bare_symbol", "bare_string"):
            parts = node.named_children
            if len(parts) == 1 and parts[0].type == "string_content":
                return self.text(parts[0])
        return None

    def _note(self, text: str) -> None:
        if len(text) < _LONGEST_NAME and _NAME.fullmatch(text):
            self.strings.add(re.sub(r"::|[#/]", ".", text))

    def on_simple_symbol(self, node: Node) -> int:
        self.strings.add(self.text(node)[1:])
        return UNKNOWN

    def on_string(self, node: Node) -> int:
        parts = node.named_children
        if len(parts) == 1 and parts[0].type == "string_content":
            self._note(self.text(parts[0]))
        elif parts:
            self.read_children(node)
            if node.end_byte - node.start_byte < _LONGEST_NAME:
                pieces = ["*" if part.type == "interpolation" else self.text(part) for part in parts]
                if "*" in pieces:
                    self.note_built_name(pieces, node)
        return self.core_instance("String")

    on_delimited_symbol = on_bare_symbol = on_bare_string = on_string

    def on_array(self, node: Node) -> int:
        items = [self.read(child) for child in node.named_children if not child.is_extra]
        return self.library_instance("Array", self.union((*items, UNKNOWN)))

    def on_hash(self, node: Node) -> int:
        self.read_children(node)
        return self.core_instance("Hash")

    def on_pair(self, node: Node) -> int:
        key, *value = node.named_children
        if key.type == "hash_key_symbol":
            self.strings.add(self.text(key))
            if not value:
                return self.on_identifier(key)
        return self.read_children(node)

    def on_nil(self, _: Node) -> int:
        return NOTHING

    on_comment = on_integer = on_string_content = on_heredoc_content = DynamicReader.skip

    # Control flow

    on_parenthesized_statements = on_block_body = DynamicReader.read_last
    on_then = on_else = DynamicReader.read_branch
    on_while = on_until = on_while_modifier = on_until_modifier = DynamicReader.read_loop

    def on_body_statement(self, node: Node) -> int:
        value = NOTHING
        for child in node.named_children:
            found, kind = self.read(child), child.type
            if kind in ("rescue", "else"):
                value = self.union((value, found))
            elif kind not in ("ensure", "comment", "heredoc_body"):
                value = found
        return value

    on_begin = on_body_statement

    def on_if(self, node: Node) -> int:
        self.read_field(node, "condition")
        return self.union((self.read_field(node, "consequence"), self.read_field(node, "alternative")))

    on_unless = on_elsif = on_conditional = on_if

    def on_if_modifier(self, node: Node) -> int:
        self.read_field(node, "condition")
        before = dict(self.locals)
        value = self.read_field(node, "body")
        self.merge_locals([self.locals, before])
        return value

    on_unless_modifier = on_if_modifier

    def on_for(self, node: Node) -> int:
        target, source, *_ = node.named_children
        self.assign(target, self.element_of(self.read_last(source)))
        return self.read_loop(node.named_children[-1])

    def on_rescue(self, node: Node) -> int:
        caught, variable = (node.child_by_field_name(field) for field in ("exceptions", "variable"))
        classes = [self.instance(self.read(each)) for each in caught.named_children] if caught else []
        if variable:
            self.assign(variable.named_children[0], self.union(classes) if classes else UNKNOWN)
        return self.read_field(node, "body")

    def on_in_clause(self, node: Node) -> int:
        pattern = node.child_by_field_name("pattern")
        waiting = [pattern] if pattern else []
        while waiting:
            each = waiting.pop()
            if each.type in ("identifier", "hash_key_symbol"):
                self.locals.setdefault(self.text(each), UNKNOWN)
            waiting += each.named_children
        return self.read_children(node)

    on_match_pattern = on_test_pattern = on_in_clause

    def on_return(self, node: Node) -> int:
        values = [self.read(each) for listed in node.named_children for each in listed.named_children]
        self.returned.append(UNKNOWN if len(values) > 1 else self.union(values))
        return NOTHING

    def is_in_method(self) -> bool:
        return self.definitions[self.owner].kind in (Kind.METHOD, Kind.FUNCTION)
