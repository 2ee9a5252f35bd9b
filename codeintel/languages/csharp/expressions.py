"""Reading C#'s literals, operators, lambdas and queries."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.csharp.calls import CallReader
from codeintel.languages.csharp.names import OPERATORS, QUERY_METHODS, UNARY_OPERATORS, conversion_key
from codeintel.languages.scoped import Expectation, kinds
from codeintel.model.facts import NOTHING, UNKNOWN, Mode, Op, Parameter, Use

_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SUFFIXES = {"u": "uint", "l": "long", "ul": "ulong", "lu": "ulong", "f": "float", "m": "decimal"}
_WIDENING = ("int", "long", "float", "double")


class ExpressionReader(CallReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.binaries = kinds(grammar, "binary_expression")
        self.widths = {self.builtins[word]: width for width, word in enumerate(_WIDENING)}
        self.without_operators = {UNKNOWN, NOTHING, *self.builtins.values()}

    # Literals

    def on_string_literal(self, node: Node) -> int:
        self.note_string(self.data.find(b'"', node.start_byte) + 1, node.end_byte - 1)
        return self.string if self.data[node.end_byte - 1] == ord('"') else UNKNOWN

    on_verbatim_string_literal = on_raw_string_literal = on_string_literal

    def on_interpolated_string_expression(self, node: Node) -> int:
        self.read_children(node)
        return self.library_instance("Interpolated_")

    def on_integer_literal(self, node: Node) -> int:
        if self.data[node.end_byte - 1] not in b"uUlL":
            return self.int if node.end_byte - node.start_byte < len("0x80000000") else UNKNOWN
        text = self.text(node).lower()
        return self.builtins[_SUFFIXES.get(text[len(text.rstrip("ul")) :], "long")]

    def on_real_literal(self, node: Node) -> int:
        return self.builtins[_SUFFIXES.get(self.text(node)[-1].lower(), "double")]

    def on_character_literal(self, node: Node) -> int:
        return self.builtins["char"]

    def on_boolean_literal(self, node: Node) -> int:
        return self.boolean

    def on_null_literal(self, node: Node) -> int:
        return NOTHING

    on_comment = on_documentation_comment = on_preproc_pragma = on_extern_alias_directive = on_null_literal

    def on_typeof_expression(self, node: Node) -> int:
        self.on_ref_type(node)
        return self.library_instance("Type")

    def on_sizeof_expression(self, node: Node) -> int:
        self.on_ref_type(node)
        return self.int

    on_default_expression = CallReader.on_ref_type

    def on_tuple_expression(self, node: Node) -> int:
        return self.library_instance("ValueTuple", *map(self.on_argument, self.parts(node)))

    # Operators

    def on_argument(self, node: Node) -> int:
        return self.read(node.children[-1]) if node.child_count else UNKNOWN

    def on_parenthesized_expression(self, node: Node) -> int:
        return [UNKNOWN, *map(self.read, self.operands(node))][-1]

    on_checked_expression = on_ref_expression = on_parenthesized_expression

    def on_throw_expression(self, node: Node) -> int:
        self.read_children(node)
        return NOTHING

    def on_await_expression(self, node: Node) -> int:
        return self.member(self.on_argument(node), "awaited_")

    def on_cast_expression(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        declared = self.read_type(written)
        value = self.read_as(node.children[-1], declared)
        key = conversion_key(self.text(written or node))
        self._operate(value, key, node)
        if (
            value != NOTHING
            and declared not in self.without_operators
            and self.expressions[declared][0] != Op.GENERIC
        ):
            # The target's own conversions all have one key, and differ in what they take.
            self.use(self.call(self.member(declared, key), (value,)), Use.CALL, node)
        return declared

    def on_as_expression(self, node: Node) -> int:
        self.read_field(node, "left")
        return self.read_type(node.child_by_field_name("right"))

    def on_conditional_expression(self, node: Node) -> int:
        declared = self.expected_type(self.take_expectation())
        branches = [self.read_as(part, declared) for part in self.operands(node)][1:]
        return next(filter(self.is_optional, branches), None) or self.union(branches)

    def _operate(self, operand: int, key: str | None, node: Node) -> None:
        if key and operand not in self.without_operators:
            self.use(self.member(operand, key), Use.IMPLICIT, node)

    def on_binary_expression(self, node: Node) -> int:
        # Generated code concatenates thousands of strings, so the left side is not read by recursion.
        steps = []
        while node.kind_id in self.binaries:
            children = node.children
            operator = children[1] if len(children) == 3 else node.child_by_field_name("operator")
            steps.append((operator or node, children[-1]))
            node = children[0]
        found = self.read(node)
        for operator, operand in reversed(steps):
            symbol = operator.type
            right = self.read_as(operand, found) if symbol == "??" else self.read(operand)
            self._operate(
                right if found in self.without_operators else found, OPERATORS.get(symbol), operator
            )
            found = self.boolean if symbol in _TESTS else self._result(symbol, found, right)
        return found

    def _result(self, symbol: str, left: int, right: int) -> int:
        if symbol == "??":
            return self.union((self.expression(Op.UNWRAP, left, "held_"), right))
        if symbol == "+" and self.string in (left, right):
            return self.string
        if left in self.widths and right in self.widths:
            return max(left, right, key=self.widths.__getitem__)
        return UNKNOWN

    def on_prefix_unary_expression(self, node: Node) -> int:
        children = node.children
        symbol, operand = children[0].type, self.read(children[-1])
        self._operate(operand, UNARY_OPERATORS.get(symbol), node)
        if symbol == "!":
            return self.boolean
        is_signed = operand in self.widths or operand == self.builtins["decimal"]
        return operand if symbol in ("++", "--") or (symbol != "^" and is_signed) else UNKNOWN

    on_unary_expression = on_prefix_unary_expression

    def on_postfix_unary_expression(self, node: Node) -> int:
        children = node.children
        operand = self.read(children[0])
        if children[-1].type != "!":
            self._operate(operand, OPERATORS.get(children[-1].type), node)
        return operand

    # Lambdas

    def read_parameters(
        self, node: Node | None, expected: Expectation | None = None
    ) -> tuple[Parameter, ...]:
        """Declare them. Those without a type are a lambda's."""
        parameters: list[Parameter] = []
        children = node.children if node else []
        for at, child in enumerate(children):
            kind = child.type
            if kind in ("parameter", "receiver_parameter"):
                parameters.append(self._parameter(child, expected, len(parameters)))
            elif kind == "params" and node:  # its type and name are children of the list itself
                declared = self.read_type(node.child_by_field_name("type"))
                name = self.name_of(node.child_by_field_name("name") or children[at])
                self.declare(name, declared)
                op, _, elements, _ = self.expressions[declared]
                parameters.append(
                    (name, Mode.REST, elements[0] if op == Op.INSTANCE and elements else UNKNOWN)
                )
            elif kind in ("attribute_list", "ERROR"):
                self.read(child)
        return tuple(parameters)

    def _parameter(self, node: Node, expected: Expectation | None, position: int) -> Parameter:
        written, name = node.child_by_field_name("type"), node.child_by_field_name("name") or node
        declared = self.read_type(written) if written else self.lambda_parameter(expected, position)
        mode = 0
        if node.child_count > 2:
            children = node.children
            for attributes in [child for child in children if child.type == "attribute_list"]:
                self.read(attributes)
                mode |= Mode.OPTIONAL if "Optional" in self.text(attributes) else 0
            if name.end_byte < node.end_byte:
                mode = Mode.OPTIONAL
                self.read(children[-1])
        self.declare(self.name_of(name), declared)
        return self.name_of(name), mode, declared

    def on_lambda_expression(self, node: Node) -> int:
        expected, opened = self.take_expectation(), self.open_scope()
        parameters, body = node.child_by_field_name("parameters"), node.children[-1]
        if parameters is not None and parameters.type == "implicit_parameter":
            self.declare(self.name_of(parameters), self.lambda_parameter(expected, 0))
        else:
            self.read_parameters(parameters, expected)
        outer = self.result, self.returns
        self.result, self.returns = self.on_ref_type(node), []
        value = self.read(body)
        result = self.union(self.returns) if body.type == "block" else value
        self.result, self.returns = outer
        self.close_scope(opened)
        if self.data.startswith(b"async", node.start_byte):
            result = self.library_instance("Task`1", result)
        return self.library_instance("Lambda_`2", result, UNKNOWN)

    on_anonymous_method_expression = on_lambda_expression

    # Queries

    def on_query_expression(self, node: Node) -> int:
        opened, selected = self.open_scope(), UNKNOWN
        for clause in self.parts(node):
            kind = clause.type
            if kind in ("from_clause", "join_clause", "let_clause"):
                self._read_range(clause, kind == "let_clause")
            elif clause.kind_id in self.identifiers:  # after `into`
                self.declare(self.name_of(clause), selected)
            else:
                values = [UNKNOWN, *map(self.read, self.operands(clause))]
                is_group = kind == "group_clause" and len(values) == 3
                selected = self.library_instance("IGrouping`2", *values[:0:-1]) if is_group else values[-1]
        self.close_scope(opened)
        return self.library_instance("Query_`1", selected)

    def _read_range(self, clause: Node, is_single: bool) -> None:
        name, parts = clause.child_by_field_name("name"), self.operands(clause)
        if name is None or name == parts[-1]:
            self.on_ERROR(clause)
            return
        source, *rest = parts[parts.index(name) + 1 :]
        declared, value = self.on_ref_type(clause), self.read(source)
        for method in () if is_single else QUERY_METHODS:
            self.use(self.member(value, method), Use.MENTION, clause)
        self.declare(self.name_of(name), declared or (value if is_single else self.element_of(value)))
        for part in rest:
            if part.type == "join_into_clause":
                self.declare(self.name_of(part.children[-1]), UNKNOWN)
            else:
                self.read(part)
