"""Reading Rust's expressions and statements."""

import re
from collections.abc import Sequence
from functools import cache

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.rust.names import ELEMENT, FIELD, ITEM, OUTPUT, SUCCESS, TYPE, VALUE
from codeintel.languages.rust.patterns import PatternReader
from codeintel.languages.scoped import kinds
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Op, Use

# Generated tables run to megabytes. Matches up to the first name in one, or to its end.
_NAMELESS = re.compile(rb"""(?:[\s,&()\[\]-]++|\d\w*+|b?"(?:[^"\\]++|\\.)*+"|b?'(?:[^'\\\n]++|\\.)++')*+""")
_CAPTURED_CONSTANT = re.compile(r"[{:.]([A-Z][A-Z\d_]*)[:}$]")
_PLACEHOLDER = re.compile(r"(\w+::)*Vec<_>|_")
# All the branches of a choice have one type, so a few are enough to learn it from.
_MAX_BRANCHES = 4


@cache
def _closure_kinds(grammar: Grammar) -> frozenset[int]:
    return kinds(grammar, "closure_expression")


class ExpressionReader(PatternReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.lambda_kinds = _closure_kinds(grammar)

    # Values

    def on_string_literal(self, node: Node) -> int:
        for name in _CAPTURED_CONSTANT.findall(self.text(node)) if self.macro_depth else ():
            self.use(self.name(name), Use.MENTION, node)
        return self.library_instance(TYPE + "str")

    on_raw_string_literal = on_string_literal

    def on_char_literal(self, node: Node) -> int:
        return self.library_instance(TYPE + ("u8" if self.data.startswith(b"b", node.start_byte) else "char"))

    def _values(self, node: Node) -> list[int]:
        values = [(self.read(child), child) for child in node.named_children]
        return [value for value, child in values if not child.is_extra]

    def on_array_expression(self, node: Node) -> int:
        nameless = _NAMELESS.match(self.data, node.start_byte, node.end_byte)
        values = [] if nameless and nameless.end() == node.end_byte else self._values(node)
        return self.library_instance(TYPE + "slice", self.first(values[:1]))

    def on_tuple_expression(self, node: Node) -> int:
        return self.library_instance(TYPE + "tuple", *self._values(node))

    def on_range_expression(self, node: Node) -> int:
        return self.library_instance(TYPE + "Iterator", self.first(self._values(node)))

    on_parenthesized_expression = PatternReader.read_operands

    on_unary_expression = on_else_clause = on_parenthesized_expression
    on_unsafe_block = on_async_block = on_const_block = on_parenthesized_expression

    def on_binary_expression(self, node: Node) -> int:
        """Arithmetic nearly always gives the type of one of its operands."""
        handlers = self.handlers
        return self.union([handlers[child.kind_id](self, child) for child in node.named_children], limit=4)

    def on_reference_expression(self, node: Node) -> int:
        return self.read_field(node, "value")

    def on_type_cast_expression(self, node: Node) -> int:
        self.read_field(node, "value")
        return self.read_field(node, "type")

    def on_try_expression(self, node: Node) -> int:
        return self.member(self.on_parenthesized_expression(node), SUCCESS)

    def on_await_expression(self, node: Node) -> int:
        """An `async fn` is taken to give its result at once."""
        future = self.on_parenthesized_expression(node)
        return self.first((self.member(future, OUTPUT), future))

    def on_index_expression(self, node: Node) -> int:
        whole = self.on_parenthesized_expression(node)
        return whole if node.named_children[-1].type == "range_expression" else self.member(whole, ELEMENT)

    def on_field_expression(self, node: Node) -> int:
        whole, field = self.read_field(node, "value"), node.child_by_field_name("field") or node
        name = self.word(field)
        member = self.member(whole, FIELD + name)
        if name.isdecimal():
            return self.expression(Op.COMPONENT, whole, int(name[:4]), member)
        return self.use(member, Use.REFERENCE, field)

    def on_struct_expression(self, node: Node) -> int:
        path = node.child_by_field_name("name") or node.children[0]
        named = self.read_path(path, TYPE)
        for each in (node.child_by_field_name("body") or node).named_children:
            field = each.child_by_field_name("field")
            if field:
                self.read_field(each, "value")
            else:
                self.read(each)
            if field or each.type == "shorthand_field_initializer":
                name = self.word(field or each.children[-1])
                self.use(self.field_of(path, named, UNKNOWN, name), Use.REFERENCE, each)
        return self.call(named)

    # Calls

    def on_call_expression(self, node: Node) -> int:
        function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function is None or listed is None:
            return self.read_children(node)
        explicit = None
        if function.type == "generic_function":
            explicit = function.child_by_field_name("type_arguments")
            function = function.child_by_field_name("function") or function
        kind, name, is_named = function.type, "", True
        if kind == "field_expression":
            name = self.word(function.child_by_field_name("field") or function)
            callee = self.member(self.read_field(function, "value"), name)
        elif kind == "scoped_identifier" or (kind == "identifier" and self.word(function) not in self.locals):
            callee = self.read_path(function, VALUE, None)
        else:
            callee, is_named = self.read(function), self.word(function) == "Self"
        call = self._call(callee, listed)
        if is_named:
            self.use(call, Use.CALL, listed)
        return call if explicit is None else self._as_told(call, name, explicit)

    def _call(self, callee: int, listed: Node) -> int:
        nodes = [each for each in listed.named_children if not each.is_extra or each.is_error]
        arguments = self.read_arguments(callee, nodes)
        # An attribute may take an argument away.
        if listed.has_error or any(node.type == "attribute_item" for node in nodes):
            return self.call(callee, [UNKNOWN], (SPREAD,))
        return self.call(callee, arguments)

    def _as_told(self, call: int, method: str, explicit: Node) -> int:
        """The result of a call with `::<Type>`, for the standard methods that this decides."""
        told = self.first(self.read_types(explicit)[:1])
        if method in ("collect", "sum", "cast") and not _PLACEHOLDER.fullmatch(self.text(explicit)[1:-1]):
            return told
        if method in ("parse", "downcast", "downcast_ref", "downcast_mut"):
            return self.library_instance(TYPE + ("Option" if "_" in method else "Result"), told)
        return call

    def on_generic_function(self, node: Node) -> int:
        self.read_field(node, "type_arguments")
        return self.read_field(node, "function")

    def on_closure_expression(self, node: Node) -> int:
        expected, opened = self.take_expectation(), self.open_scope()
        listed = (node.child_by_field_name("parameters") or node).children[1:-1]
        for position, each in enumerate([each for each in listed if each.type != "," and not each.is_extra]):
            if each.type == "parameter":
                self.match(each.child_by_field_name("pattern"), self.read_field(each, "type"))
            elif each.is_named:
                self.match(each, self.lambda_parameter(expected, position))
        result = self.first((self.read_field(node, "return_type"), self.read_field(node, "body")))
        self.close_scope(opened)
        return self.function_value(result)

    # Statements

    def read_statements(self, nodes: Sequence[Node]) -> int:
        opened, handlers, value = self.open_scope(), self.handlers, NOTHING
        for node in nodes:
            found = handlers[node.kind_id](self, node)
            if not node.is_extra:
                value = found
        self.close_scope(opened)
        return value

    def on_expression_statement(self, node: Node) -> int:
        value = self.on_parenthesized_expression(node)
        return NOTHING if self.data.startswith(b";", node.end_byte - 1) else value

    def on_let_declaration(self, node: Node) -> int:
        initialiser, type_ = node.child_by_field_name("value"), node.child_by_field_name("type")
        value = self.read(type_) if type_ and not _PLACEHOLDER.fullmatch(self.text(type_)) else UNKNOWN
        if initialiser:
            given = self.read_as(initialiser, value)
            # Later code decides what such a collection is, and the stub would take it for a Vec.
            if type_ or not self.data.endswith(b".collect()", 0, initialiser.end_byte):
                value = value or given
        self.read_field(node, "alternative")
        self.match(node.child_by_field_name("pattern"), value)
        return NOTHING

    def on_let_condition(self, node: Node) -> int:
        self.match(node.child_by_field_name("pattern"), self.read_field(node, "value"))
        return NOTHING

    def on_if_expression(self, node: Node) -> int:
        opened = self.open_scope()
        self.read_field(node, "condition")
        value = self.read_field(node, "consequence")
        self.close_scope(opened)
        return self.first((value, self.read_field(node, "alternative")))

    on_while_expression = PatternReader.read_scope

    def on_for_expression(self, node: Node) -> int:
        opened = self.open_scope()
        self.match(node.child_by_field_name("pattern"), self.member(self.read_field(node, "value"), ITEM))
        self.read_field(node, "body")
        self.close_scope(opened)
        return NOTHING

    def on_match_expression(self, node: Node) -> int:
        subject = self.read_field(node, "value")
        values = []
        for arm in (node.child_by_field_name("body") or node).named_children:
            guarded = arm.child_by_field_name("pattern")
            if guarded is None or arm.has_error:
                self.read(arm)
                continue
            opened = self.open_scope()
            self.match(guarded.child(0), subject)
            self.read_field(guarded, "condition")
            values.append(self.read_field(arm, "value"))
            self.close_scope(opened)
        return self.first([value for value in values if value > NOTHING][:_MAX_BRANCHES])
