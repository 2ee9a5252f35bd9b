"""Reading the expressions and statements of C and C++."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.c import names
from codeintel.languages.c.repair import Repaired
from codeintel.languages.c.types import RAW, Declarator, TypeReader
from codeintel.languages.scoped import ScopedReader, kinds
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Op, Use

_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_MAKERS = {"make_unique": "unique_ptr", "make_shared": "shared_ptr", "make_optional": "optional"}
_PASS_THROUGH = (["std", "move"], ["std", "forward"], ["std", "ref"], ["std", "cref"], ["std", "as_const"])
_CAST = re.compile(r"(?:^|_)cast|Cast")
_STAR = ord("*")


class ExpressionReader(TypeReader):
    def __init__(self, path: str, source: Repaired, grammar: Grammar, is_cpp: bool) -> None:
        super().__init__(path, source, grammar, is_cpp)
        self.identifiers = kinds(grammar, "identifier")
        self.accesses = kinds(grammar, "field_expression")
        self.binaries = kinds(grammar, "binary_expression")
        self.lists = kinds(grammar, "initializer_list")
        self.paths = kinds(grammar, "qualified_identifier", "template_function")
        self.this = UNKNOWN

    on_compound_statement = on_for_statement = ScopedReader.read_scope
    on_break_statement = on_continue_statement = on_goto_statement = on_statement_identifier = TypeReader.skip
    on_storage_class_specifier = on_type_qualifier = on_placeholder_type_specifier = TypeReader.skip
    on_macro_type_specifier = on_attribute_declaration = TypeReader.read_as_words

    def on_if_statement(self, node: Node) -> int:
        return self.read_scope(node)

    on_while_statement = on_switch_statement = on_if_statement

    # Literals

    def on_number_literal(self, node: Node) -> int:
        return self.double if self.is_cpp and b"." in self.data[node.start_byte : node.end_byte] else self.int

    def on_string_literal(self, node: Node) -> int:
        return self.text_

    on_raw_string_literal = on_string_literal

    def on_concatenated_string(self, node: Node) -> int:
        self.read_children(node)
        return self.text_

    def on_char_literal(self, node: Node) -> int:
        return self.char

    def on_true(self, node: Node) -> int:
        return self.bool

    on_false = on_true

    def on_null(self, node: Node) -> int:
        return NOTHING

    def on_this(self, node: Node) -> int:
        return self.this

    # Names and members

    def on_identifier(self, node: Node) -> int:
        name = self.data[node.start_byte : node.end_byte].decode()
        found = self.locals.get(name)
        if found is None:
            if not name:  # one that the parser made up
                return UNKNOWN
            found = self.expression(Op.NAME, name, self.class_)
            self.uses += (self.owner, found, Use.REFERENCE, node.start_point[0] + 1)
        return found

    def on_qualified_identifier(self, node: Node) -> int:
        return self.use(self.read_path(node)[0], Use.REFERENCE, node)

    on_template_function = on_qualified_identifier

    def on_field_expression(self, node: Node) -> int:
        found, field = self._access(node)
        self.uses += (self.owner, found, Use.REFERENCE, field.start_point[0] + 1)
        return found

    def _access(self, node: Node) -> tuple[int, Node]:
        children = node.children
        left, field = children[0], children[-1]
        receiver = self.handlers[left.kind_id](self, left)
        if len(children) > 3:
            self.read(children[1])
        if not self.is_cpp:
            name = self.data[field.start_byte : field.end_byte].decode()
            return self.expression(Op.MEMBER, receiver, name), field
        if children[-2].type == "->" and not self._is_plain_pointer(left):
            receiver = self.unwrap(receiver, names.POINTEE)
        if field.kind_id in self.plain_names:
            return self.member(receiver, self.text(field)), field
        parts, _, _ = self.split_path(field)
        return self.path_to(parts, "", field) if len(parts) > 1 else self.member(receiver, parts[0]), field

    def _is_plain_pointer(self, node: Node) -> bool:
        return (
            RAW + self.text(node) in self.locals if node.kind_id in self.identifiers else node.type == "this"
        )

    def unwrap(self, value: int, member: str) -> int:
        return self.expression(Op.UNWRAP, value, member) if self.is_cpp and value > NOTHING else value

    def on_subscript_expression(self, node: Node) -> int:
        array, *others = node.named_children
        found = self.handlers[array.kind_id](self, array)
        for other in others:
            self.handlers[other.kind_id](self, other)
        return self.unwrap(found, names.ELEMENT)

    def on_pointer_expression(self, node: Node) -> int:
        found = self.on_parenthesized_expression(node)
        if self.is_cpp and self.data[node.start_byte] == _STAR:
            if found == self.text_:
                return self.char
            return found if self._is_plain_pointer(node.children[-1]) else self.unwrap(found, names.POINTEE)
        return found

    # Calls

    def on_call_expression(self, node: Node) -> int:
        children = node.children
        function, listed = children[0], children[-1]
        kind = function.kind_id
        if kind in self.identifiers:
            name = self.data[function.start_byte : function.end_byte].decode()
            callee = self.locals.get(name)
            if callee is None:
                callee = self.locals.get(names.TYPE + name) if self.is_cpp else None
            if callee is None:
                callee = self.expression(Op.NAME, name, self.class_)
        elif kind in self.accesses:
            callee, function = self._access(function)
        elif kind in self.paths:
            return self._call_path(function, listed)
        elif (inner := self._in_parentheses(function)) is not None:
            callee = self.path_to([self.text(inner)], "", inner)
        else:
            callee = self.handlers[kind](self, function)
        for stray in children[1:-1]:
            self.read(stray)
        return self.call_with(callee, listed, function)

    def _in_parentheses(self, function: Node) -> Node | None:
        """The name in `(name)(x)`, which calls a function while avoiding a macro."""
        if function.type == "parenthesized_expression" and function.named_child_count == 1:
            inner = function.named_children[0]
            return inner if inner.kind_id in self.identifiers else None
        return None

    def call_with(self, callee: int, listed: Node | None, at: Node) -> int:
        handlers = self.handlers
        nodes = listed.named_children if listed is not None else ()
        arguments = tuple([handlers[each.kind_id](self, each) for each in nodes])
        if callee <= NOTHING:
            return UNKNOWN
        if listed is not None and nodes and self._is_uncountable(listed):
            found = self.expression(Op.CALL, callee, (UNKNOWN,), (SPREAD,))
        else:
            found = self.expression(Op.CALL, callee, arguments if self.is_cpp else (0,) * len(nodes), ())
        self.uses += (self.owner, found, Use.CALL, at.start_point[0] + 1)
        return found

    def _is_uncountable(self, listed: Node) -> bool:
        start, end = listed.byte_range
        return (
            listed.has_error
            or self.data.find(b"\n#", start, end) >= 0
            or (self.is_cpp and self.source.code.find(b"...", start, end) >= 0)
        )

    def _call_path(self, function: Node, listed: Node) -> int:
        parts, last, types = self.split_path(function)
        if types and parts[-1] in _MAKERS:
            self.construct(types[0], listed, last)
            return self.library_instance(_MAKERS[parts[-1]], types[0])
        if parts in _PASS_THROUGH:
            return self.on_parenthesized_expression(listed)
        is_cast = bool(types) and _CAST.search(parts[-1]) is not None
        is_built_in = is_cast and parts[-1] in (
            "static_cast",
            "dynamic_cast",
            "const_cast",
            "reinterpret_cast",
        )
        found = self.call_with(UNKNOWN if is_built_in else self.path_to(parts, "", function), listed, last)
        if is_cast:
            return types[0]
        if types:  # it may be a class template, whose arguments these are
            return self.expression(Op.FIRST, (self.instance(self.name("::".join(parts)), *types), found))
        return found

    def construct(self, value: int, listed: Node | None, at: Node) -> None:
        """Record the making of a value, by a call of its class."""
        op, class_, _, _ = self.expressions[value]
        is_class = op == Op.INSTANCE and self.expressions[class_][0] != Op.LIBRARY
        self.call_with(class_ if is_class else UNKNOWN, listed, at)

    def on_new_expression(self, node: Node) -> int:
        self.read_field(node, "placement")
        self.read_field(node, "declarator")
        written = node.child_by_field_name("type")
        found = self.read_type(written)
        self.construct(found, node.child_by_field_name("arguments"), written or node)
        return found

    # Initialisers

    def read_initialiser(self, node: Node, declared: int) -> int:
        if node.kind_id not in self.lists:
            return self.handlers[node.kind_id](self, node)
        handlers, lists = self.handlers, self.lists
        for item in node.named_children:
            kind = item.kind_id
            if kind in lists:  # an element of an array, which has the array's type
                self.read_initialiser(item, declared)
            elif handlers[kind] is ExpressionReader.on_initializer_pair:
                self.on_initializer_pair(item, declared)
            else:
                handlers[kind](self, item)
        return declared

    def on_initializer_list(self, node: Node) -> int:
        return self.read_initialiser(node, UNKNOWN)

    def on_initializer_pair(self, node: Node, target: int = UNKNOWN) -> int:
        *designators, value = node.named_children
        for designator in designators:
            if designator.type == "field_designator":
                name = self.text(designator.children[-1])
                target = self.use(self.member(target, name), Use.REFERENCE, designator)
            else:
                self.read(designator)
        return self.read_initialiser(value, target)

    def on_compound_literal_expression(self, node: Node) -> int:
        written, value = node.child_by_field_name("type"), node.children[-1]
        found = self.read_type(written)
        if self.is_cpp and b"{." not in self.data[value.start_byte : value.start_byte + 2]:
            self.construct(found, value, node)
            return found
        return self.read_initialiser(value, found)

    # Operators

    def on_parenthesized_expression(self, node: Node) -> int:
        found, handlers = UNKNOWN, self.handlers
        for child in node.named_children:
            found = handlers[child.kind_id](self, child)
        return found

    on_update_expression = on_comma_expression = on_parenthesized_expression

    def on_unary_expression(self, node: Node) -> int:
        found = self.on_parenthesized_expression(node)
        return self.bool if self.data[node.start_byte] == ord("!") else found

    def on_cast_expression(self, node: Node) -> int:
        return [self.read(child) for child in node.named_children][0]  # noqa: RUF015

    def on_assignment_expression(self, node: Node) -> int:
        left, *others = node.named_children
        handlers = self.handlers
        found = handlers[left.kind_id](self, left)
        for other in others:
            handlers[other.kind_id](self, other)
        return found

    def on_binary_expression(self, node: Node) -> int:
        # Generated code joins thousands of terms, so the left side is not read by recursion.
        handlers, binaries = self.handlers, self.binaries
        is_test = self.is_cpp and node.children[1].type in _TESTS
        operands: list[Node] = []
        while node.kind_id in binaries:
            node, *others = node.named_children
            operands += others
        found = handlers[node.kind_id](self, node)
        for operand in operands:
            handlers[operand.kind_id](self, operand)
        if is_test:
            return self.bool
        # In C it is a pointer that was moved; in C++ an operator may return anything.
        return found if not self.is_cpp or found in (self.int, self.double) else UNKNOWN

    def on_conditional_expression(self, node: Node) -> int:
        return self.union([self.read(child) for child in node.named_children][1:], limit=2)

    def on_offsetof_expression(self, node: Node) -> int:
        holder, field = self.read_field(node, "type"), node.child_by_field_name("member")
        if field is not None:
            self.use(self.member(holder, self.text(field)), Use.REFERENCE, field)
        return UNKNOWN

    # What declares variables of its own

    def on_lambda_expression(self, node: Node) -> int:
        opened = self.open_scope()
        for child in node.named_children:
            if child.type == "abstract_function_declarator":
                self.read_parameters(child)
            else:
                self.read(child)
        self.close_scope(opened)
        return UNKNOWN

    def on_lambda_capture_initializer(self, node: Node) -> int:
        self.declare(self.text(node.named_children[0]), self.read_field(node, "right"))
        return UNKNOWN

    def on_catch_clause(self, node: Node) -> int:
        opened = self.open_scope()
        self.read_parameters(node)
        self.read_field(node, "body")
        self.close_scope(opened)
        return UNKNOWN

    def on_for_range_loop(self, node: Node) -> int:
        opened = self.open_scope()
        self.read_field(node, "initializer")
        whole = self.read_field(node, "right")
        for name in ("begin", "end"):
            self.use(self.member(whole, name), Use.IMPLICIT, node)
        item = self.unwrap(whole, names.ITEM)
        written = node.child_by_field_name("type")
        declarator = self.read_declarator(node.child_by_field_name("declarator"))
        self.declare_variable(declarator, item if is_auto(written) else self.read_type(written))
        self.read_field(node, "body")
        self.close_scope(opened)
        return UNKNOWN

    def declare_variable(self, declarator: Declarator, value: int) -> None:
        name = declarator.name
        if name is None:
            return
        if name.kind_id in self.plain_names:
            self.declare_as(self.text(name), value, declarator)
            return
        for position, each in enumerate(name.named_children):  # auto [key, value]
            self.declare(self.text(each), self.expression(Op.COMPONENT, value, position, UNKNOWN))


def is_auto(written: Node | None) -> bool:
    return written is not None and written.type == "placeholder_type_specifier"
