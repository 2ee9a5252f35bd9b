"""Reading C#'s statements and patterns, and the local variables that they declare."""

from tree_sitter import Node

from codeintel.languages.csharp.expressions import ExpressionReader
from codeintel.languages.csharp.names import OPERATORS
from codeintel.languages.csharp.types import first_child
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

_PAIR = ("_first", "_second")  # what the stub's KeyValuePair is deconstructed into
_GROUPS = ("parenthesized_variable_designation", "tuple_expression")


class StatementReader(ExpressionReader):
    matched = UNKNOWN  # what the pattern being read is tested against

    on_for_statement = on_catch_clause = on_fixed_statement = ExpressionReader.read_scope
    on_break_statement = on_continue_statement = ExpressionReader.on_null_literal
    on_labeled_statement = ExpressionReader.on_argument

    def on_goto_statement(self, node: Node) -> int:
        return self.read_children(node) if node.child_count > 3 else UNKNOWN  # `goto case`

    def on_return_statement(self, node: Node) -> int:
        for value in self.operands(node):
            self.returns.append(self.read_as(value, self.result))
        return UNKNOWN

    def on_yield_statement(self, node: Node) -> int:
        for value in self.operands(node):
            self.read_as(value, self.element_of(self.result))
        return UNKNOWN

    def on_arrow_expression_clause(self, node: Node) -> int:
        return self.read_as(node.children[-1], self.result)

    # Variables

    def initial_value(self, declarator: Node, declared: int) -> int:
        """Read an initialiser. `declared` is UNKNOWN for `var`."""
        if declarator.child_count < 2:
            return declared
        held = self.read_as(declarator.children[-1], declared)
        return declared or (UNKNOWN if held == NOTHING else held)

    def on_variable_declaration(self, node: Node) -> int:
        written, *declarators = self.parts(node)
        held = declared = self.read_type(written)
        for declarator in declarators:
            if declarator.is_error:
                self.read(declarator)
                continue
            name = self.name_of(first_child(declarator))
            held = self.initial_value(declarator, declared)
            # Only the branches of an `#if` declare a name twice, and then it may be either.
            self.declare(name, self.union((self.locals.get(name, NOTHING), held)))
        return held

    def on_local_declaration_statement(self, node: Node) -> int:
        for part in self.parts(node):
            held = self.read(part)
            if self.data.find(b"using ", node.start_byte, part.start_byte) >= 0:
                self._dispose(held, node)
        return UNKNOWN

    def on_using_statement(self, node: Node) -> int:
        opened = self.open_scope()
        resource, *rest = self.operands(node)
        self._dispose(self.read(resource), node)
        for part in rest:
            self.read(part)
        self.close_scope(opened)
        return UNKNOWN

    def _dispose(self, resource: int, statement: Node) -> None:
        is_async = self.data.startswith(b"await", statement.start_byte)
        self.use(
            self.call(self.member(resource, "DisposeAsync" if is_async else "Dispose")), Use.CALL, statement
        )

    def on_catch_declaration(self, node: Node) -> int:
        return self._declare_pattern(node, UNKNOWN)

    def on_declaration_expression(self, node: Node) -> int:
        """As an `out` argument. With `var` it says nothing about which overload is meant."""
        return self._declare_pattern(node, self.expected_type(self.take_expectation()))

    def _declare_pattern(self, node: Node, value: int) -> int:
        written, last = node.child_by_field_name("type"), self.parts(node)[-1:]
        declared = self.read_type(written)
        if last and last[0] != written:
            self._unpack(last[0], declared or value, True)
        return declared

    def _unpack(self, target: Node, value: int, declares: bool) -> int:
        kind = target.type
        if kind in _GROUPS:
            self.use(self.member(value, "Deconstruct"), Use.MENTION, target)
            for position, part in enumerate(self.parts(target)):
                inner = part.children[-1] if part.type == "argument" else part
                of_pair = self.member(value, _PAIR[position]) if position < len(_PAIR) else UNKNOWN
                self._unpack(inner, self.expression(Op.COMPONENT, value, position, of_pair), declares)
        elif kind == "declaration_expression":
            self._declare_pattern(target, value)
        elif declares and kind == "identifier":
            self.declare(self.name_of(target), value)
        else:
            self.read_for(target, Use.STORE)
        return value

    def on_assignment_expression(self, node: Node) -> int:
        left, *_, right = node.children
        operator = node.child_by_field_name("operator") or node
        if left.type in ("tuple_expression", "declaration_expression"):
            return self._unpack(left, self.read(right), False)
        target = self.read_for(left, Use.STORE)
        self.read_as(right, target)
        self._operate(target, OPERATORS.get(operator.type[:-1]), operator)
        return target

    def on_foreach_statement(self, node: Node) -> int:
        opened, left = self.open_scope(), node.child_by_field_name("left")
        declared, sequence = self.on_ref_type(node), self.read_field(node, "right")
        getter = "GetAsyncEnumerator" if self.data.startswith(b"await", node.start_byte) else "GetEnumerator"
        self.use(self.member(sequence, getter), Use.IMPLICIT, node)
        if left is not None:
            self._unpack(left, declared or self.element_of(sequence, getter), True)
        self.read_field(node, "body")
        self.close_scope(opened)
        return UNKNOWN

    # Patterns

    def _match(self, subject: int, pattern: Node) -> None:
        outer, self.matched = self.matched, subject
        self.read(pattern)
        self.matched = outer

    def on_is_pattern_expression(self, node: Node) -> int:
        self._match(self.read(node.children[0]), node.children[-1])
        return self.boolean

    def on_is_expression(self, node: Node) -> int:
        self.read(node.children[0])
        self._read_type_or_constant(node.children[-1])
        return self.boolean

    def on_type_pattern(self, node: Node) -> int:
        self._read_type_or_constant(node.children[0])
        return UNKNOWN

    on_constant_pattern = on_type_pattern

    def _read_type_or_constant(self, node: Node) -> None:
        if node.kind_id in self.identifiers:
            name = self.name_of(node)
            if name not in self.locals:
                as_constant = self.expression(Op.NAME, name, self.class_)
                as_type = self.expression(Op.NAME, self.name_key("type", name), self.class_)
                self.use(self.expression(Op.FIRST, (as_type, as_constant), False, True), Use.REFERENCE, node)
        elif node.kind_id in self.names:
            self.read_type(node)
        else:
            self.read(node)

    def on_declaration_pattern(self, node: Node) -> int:
        return self._declare_pattern(node, self.matched)

    on_var_pattern = on_declaration_pattern

    def on_recursive_pattern(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        subject = self.read_type(written) if written else self.matched
        for part in self.parts(node)[written is not None :]:
            if part.type.endswith("_clause"):
                for subpattern in self.parts(part):
                    self._read_subpattern(subject, subpattern)
            else:
                self._unpack(part, subject, True)
        return UNKNOWN

    def _read_subpattern(self, subject: int, node: Node) -> None:
        parts = self.parts(node)
        if node.is_error or not parts:
            self.read(node)
            return
        for name in self.text(parts[0]).split(".") if len(parts) > 1 else ():
            subject = self.use(self.member(subject, name.strip()), Use.REFERENCE, node)
        self._match(subject if len(parts) > 1 else UNKNOWN, parts[-1])

    def on_list_pattern(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        for part in self.parts(node):
            if part == name:
                self.declare(self.name_of(part), self.matched)
            else:
                self._match(UNKNOWN, part)
        return UNKNOWN

    def on_switch_statement(self, node: Node) -> int:
        opened = self.open_scope()
        self._match(self.read_field(node, "value"), node.children[-1])
        self.close_scope(opened)
        return UNKNOWN

    def on_switch_expression(self, node: Node) -> int:
        declared = self.expected_type(self.take_expectation())
        tested, *arms = self.operands(node)
        subject, results = self.read(tested), []
        for arm in arms:
            opened = self.open_scope()
            *conditions, value = self.operands(arm) or [arm]
            for condition in conditions:
                self._match(subject, condition)
            results.append(self.read_as(value, declared))
            self.close_scope(opened)
        return self.union(results)
