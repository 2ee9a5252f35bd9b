"""Reading Go's expressions and statements."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from codeintel.languages.go.names import ELEMENT, KEY, KEY_OF_LITERAL, PRIMITIVES
from codeintel.languages.go.types import TypeReader
from codeintel.model.facts import SPREAD, UNKNOWN, Op, Use
from codeintel_graphstore.model import Mark

# Generated tables run to megabytes. Matches up to the first name in one, or to its end.
_NAMELESS = re.compile(
    rb"""(?:[\s,:{}+-]++|\d[\w.]*+|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|//.*+|(?:true|false|nil)\b)*+"""
)
_REFLECTIVE = frozenset(("MethodByName", "FieldByName"))


class ExpressionReader(TypeReader):
    def on_selector_expression(self, node: Node, use: int | None = Use.REFERENCE) -> int:
        operand, field = node.child_by_field_name("operand"), node.child_by_field_name("field")
        if operand is None or field is None:
            return self.read_children(node)
        receiver = self.handlers[operand.kind_id](self, operand)
        found = self.expression(Op.MEMBER, receiver, self.data[field.start_byte : field.end_byte].decode())
        if use is not None:
            self.uses += (self.owner, found, use, field.start_point[0] + 1)
        return found

    def on_index_expression(self, node: Node) -> int:
        operand = self.read_field(node, "operand")
        self.read_field(node, "index")
        return self.member(operand, ELEMENT)

    def on_slice_expression(self, node: Node) -> int:
        return next(iter([self.read(child) for child in node.named_children]), UNKNOWN)

    def on_parenthesized_expression(self, node: Node) -> int:
        return self.union([self.read(child) for child in node.named_children])

    on_literal_element = on_parenthesized_expression

    def on_unary_expression(self, node: Node) -> int:
        operand = self.read_field(node, "operand")
        return self.member(operand, ELEMENT) if self.data.startswith(b"<-", node.start_byte) else operand

    # Arithmetic keeps the type of whichever operand has one.
    on_binary_expression = TypeReader.read_operands

    def on_type_assertion_expression(self, node: Node) -> int:
        self.read_field(node, "operand")
        return self.read_type_field(node)

    def on_func_literal(self, node: Node) -> int:
        opened = self.open_scope()
        result = self.read_signature(node)[1]
        self.read_field(node, "body")
        self.close_scope(opened)
        return self.library_instance("function", result)

    # Calls

    def on_call_expression(self, node: Node) -> int:
        function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function is None or listed is None:
            return self.read_children(node)
        nodes = [each for each in listed.named_children if not each.is_extra]
        told = self.read_type_arguments(node) if node.child_count > 2 else []
        kind, place = function.kind_id, function
        if kind in self.selectors:
            callee, place = self.on_selector_expression(function, None), listed
            if self.expressions[callee][2] in _REFLECTIVE:
                self.mark(Mark.DYNAMIC, "[A-Z]*", node)
        elif kind in self.identifiers:
            name = self.data[function.start_byte : function.end_byte].decode()
            if name in self.locals:
                return self._call_value(self.locals[name], nodes, function)
            if name in PRIMITIVES:
                self.read_children(listed)
                return self.instance(self.name(name))
            callee = self.name(name)
            if nodes and name in ("make", "new", "append"):
                first = self.read(nodes[0]) if name == "append" else self.read_type(nodes[0])
                self.use(self.call(callee, [first, *map(self.read, nodes[1:])], (SPREAD,)), Use.CALL, place)
                return first
        elif function.type == "index_expression":
            told = [self.read_field(function, "index")]
            return self._as_told(
                self._call_indexed(self.read_field(function, "operand"), nodes, function), told
            )
        else:
            return self._call_value(self.read(function), nodes, function)
        call = self.use(self._call(callee, nodes), Use.CALL, place)
        return self._as_told(call, told) if told else call

    def _as_told(self, call: int, type_arguments: Sequence[int]) -> int:
        """The result of `f[T](...)`. A name among the arguments gives a type, not yet a value of it."""
        values = [
            self.instance(each) if self.expressions[each][0] in (Op.NAME, Op.MEMBER, Op.TYPE_OF) else each
            for each in type_arguments
        ]
        return self.expression(Op.SPECIALISED, call, tuple(values))

    def on_type_conversion_expression(self, node: Node) -> int:
        type_, operand = node.child_by_field_name("type"), node.child_by_field_name("operand")
        if type_ and operand and type_.type == "generic_type":
            told = self.read_type_arguments(type_)
            return self._as_told(self._call_indexed(self.read_field(type_, "type"), [operand], node), told)
        self.read_field(node, "operand")
        return self.read_type(type_)

    def _call_indexed(self, operand: int, nodes: Sequence[Node], place: Node) -> int:
        """`f[x](...)` calls an element of `f`, or `f` itself if that is generic."""
        callee = self.expression(Op.FIRST, (self.member(operand, ELEMENT), operand))
        return self.use(self._call(callee, nodes), Use.CALL, place)

    def _call_value(self, callee: int, nodes: Sequence[Node], place: Node) -> int:
        call = self._call(callee, nodes)
        op, _, member, _ = self.expressions[callee]
        if op == Op.NAME or (op == Op.MEMBER and member not in (ELEMENT, KEY)):
            self.use(call, Use.CALL, place)
        return call

    def _call(self, callee: int, nodes: Sequence[Node]) -> int:
        handlers = self.handlers
        arguments = tuple([handlers[node.kind_id](self, node) for node in nodes])
        names: tuple[str, ...] = ()
        if nodes:
            last = self.data[nodes[-1].end_byte - 1]
            # Either `rest...`, or a lone call, which may give several values.
            if last == 46 or (last == 41 and len(nodes) == 1):
                names = (SPREAD,)
        return self.expression(Op.CALL, callee, arguments, names)

    # Composite literals

    def on_composite_literal(self, node: Node) -> int:
        value = self.read_type_field(node)
        body = node.child_by_field_name("body")
        if body:
            self._read_elements(body, value)
        return value

    def _read_elements(self, body: Node, whole: int) -> None:
        nameless = _NAMELESS.match(self.data, body.start_byte, body.end_byte)
        if nameless and nameless.end() == body.end_byte:
            return
        for element in body.named_children:
            key = element.child_by_field_name("key")
            if key is None:
                self._read_element(element, whole, ELEMENT)
            else:
                self._read_key(key, whole)
                self._read_element(element.child_by_field_name("value") or key, whole, ELEMENT)

    def _read_element(self, element: Node, whole: int, role: str) -> None:
        if self.data[element.start_byte : element.start_byte + 1] == b"{" and element.named_child_count:
            self._read_elements(element.named_children[0], self._part_of(whole, role))
        elif element.is_error:
            self.read(element)
        else:
            self.read_children(element)

    def _part_of(self, whole: int, role: str) -> int:
        op, type_, arguments, _ = self.expressions[whole]
        if op == Op.INSTANCE and self.expressions[type_][0] == Op.LIBRARY and arguments:
            return int(arguments[0 if role == KEY else -1])
        return self.member(whole, role)

    def _read_key(self, key: Node, whole: int) -> None:
        name = self.text(key)
        op, type_, _, _ = self.expressions[whole]
        if not name.isidentifier() or (op == Op.INSTANCE and self.expressions[type_][0] == Op.LIBRARY):
            self._read_element(key, whole, KEY)
        elif op != Op.INSTANCE or self.expressions[type_][0] != Op.DEFINITION:
            # A field, unless the type turns out to be a map or an array.
            meanings = (self.member(whole, name), self.name(KEY_OF_LITERAL + name))
            self.use(self.expression(Op.FIRST, meanings), Use.REFERENCE, key)

    # Statements

    on_block = on_if_statement = on_for_statement = on_expression_switch_statement = TypeReader.read_scope
    on_expression_case = on_default_case = on_communication_case = TypeReader.read_scope

    def read_values(self, listed: Node | None, count: int) -> list[int]:
        """The values that an expression list gives to `count` variables."""
        if listed is None:
            return [UNKNOWN] * count
        nodes = listed.named_children if listed.type == "expression_list" else [listed]
        values = [self.read(node) for node in nodes if not node.is_extra or node.is_error]
        if len(values) == 1 < count and self.expressions[values[0]][0] == Op.CALL:
            return [self.expression(Op.COMPONENT, values[0], at, UNKNOWN) for at in range(count)]
        return values + [UNKNOWN] * (count - len(values))

    def _names(self, listed: Node | None) -> list[str]:
        return [self.text(name) for name in listed.named_children if not name.is_extra] if listed else []

    def on_short_var_declaration(self, node: Node) -> int:
        names = self._names(node.child_by_field_name("left"))
        values = self.read_values(node.child_by_field_name("right"), len(names))
        for name, value in zip(names, values, strict=False):
            self.declare(name, value)
        return UNKNOWN

    def on_receive_statement(self, node: Node) -> int:
        return self.on_short_var_declaration(node) if _declares(node) else self.read_children(node)

    def on_range_clause(self, node: Node) -> int:
        if not _declares(node):
            return self.read_children(node)
        whole = self.read_field(node, "right")
        for name, role in zip(self._names(node.child_by_field_name("left")), (KEY, ELEMENT), strict=False):
            self.declare(name, self.member(whole, role))
        return UNKNOWN

    def on_var_spec(self, node: Node) -> int:
        names = node.children_by_field_name("name")
        names = [name for name in names if name.is_named]
        for name, value in zip(names, self.read_spec(node, len(names)), strict=False):
            self.declare(self.text(name), value)
        return UNKNOWN

    on_const_spec = on_var_spec

    def read_spec(self, spec: Node, count: int) -> list[int]:
        values = self.read_values(spec.child_by_field_name("value"), count)
        type_ = spec.child_by_field_name("type")
        return [self.read_type(type_)] * count if type_ else values

    def on_type_switch_statement(self, node: Node) -> int:
        opened = self.open_scope()
        self.read_field(node, "initializer")
        subject = self.read_field(node, "value")
        aliases = self._names(node.child_by_field_name("alias"))
        for case in node.named_children:
            if case.is_error:
                self.read(case)
            elif case.type in ("type_case", "default_case"):
                inner = self.open_scope()
                types = [
                    self.read_type(each) for each in case.children_by_field_name("type") if each.is_named
                ]
                for alias in aliases:
                    self.declare(alias, types[0] if len(types) == 1 else subject)
                for child in case.named_children[len(types) :]:
                    self.read(child)
                self.close_scope(inner)
        self.close_scope(opened)
        return UNKNOWN


def _declares(clause: Node) -> bool:
    return any(child.type == ":=" for child in clause.children)
