"""Reading Java's expressions."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.java.names import CONSTRUCTOR, DEFAULT_CONSTRUCTOR, VALUE
from codeintel.languages.java.reading import REFLECTION
from codeintel.languages.java.types import NUMBERS, TypeReader
from codeintel.languages.scoped import kinds
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Op, Use

_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SHIFTS = frozenset({"<<", ">>", ">>>"})


class ExpressionReader(TypeReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.lambda_kinds = kinds(grammar, "lambda_expression")
        self.identifiers = kinds(grammar, "identifier")
        self.accesses = kinds(grammar, "field_access")
        self.binaries = kinds(grammar, "binary_expression")
        self.comments = kinds(grammar, "line_comment", "block_comment")
        self.widths = {self.primitives[name]: width for width, name in enumerate(NUMBERS)}

    def read_anonymous_class(self, node: Node, written: Node, base: int, body: Node) -> int:
        raise NotImplementedError

    def read_parameters(self, node: Node) -> object:
        raise NotImplementedError

    # Literals

    def on_string_literal(self, node: Node) -> int:
        self.note_string(node.start_byte + 1, node.end_byte - 1)
        return self.string

    def on_decimal_integer_literal(self, node: Node) -> int:
        return self.primitives["long"] if self.data[node.end_byte - 1] in b"lL" else self.int

    on_hex_integer_literal = on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> int:
        return self.primitives["float" if self.data[node.end_byte - 1] in b"fF" else "double"]

    on_hex_floating_point_literal = on_decimal_floating_point_literal

    def on_character_literal(self, node: Node) -> int:
        return self.primitives["char"]

    def on_true(self, node: Node) -> int:
        return self.boolean

    on_false = on_true

    def on_null_literal(self, node: Node) -> int:
        return NOTHING

    on_line_comment = on_block_comment = on_break_statement = on_continue_statement = on_null_literal

    def on_class_literal(self, node: Node) -> int:
        return self.library_instance("Class", self.read(node.children[0]))

    # Names and members

    def on_identifier(self, node: Node, use: int = Use.REFERENCE) -> int:
        key = VALUE + self.data[node.start_byte : node.end_byte].decode()
        found = self.locals.get(key)
        if found is None:
            found = self.expression(Op.NAME, key, self.class_)
            self.uses += (self.owner, found, use, node.start_point[0] + 1)
        return found

    def on_this(self, node: Node) -> int:
        return self.expression(Op.SELF, self.class_) if self.class_ else UNKNOWN

    def on_super(self, node: Node) -> int:
        return self.expression(Op.SUPER, self.class_) if self.class_ else UNKNOWN

    def receiver(self, node: Node) -> int:
        kind = node.kind_id
        if kind in self.identifiers:
            return self.on_identifier(node, Use.RECEIVER)
        return self.handlers[kind](self, node)

    def on_field_access(self, node: Node, use: int = Use.REFERENCE) -> int:
        children = node.children
        receiver, field = self.receiver(children[0]), children[-1]
        name = self.data[field.start_byte : field.end_byte].decode()
        if name == "this":
            return self.instance(receiver)
        found = self.expression(Op.MEMBER, receiver, VALUE + name)
        self.uses += (self.owner, found, use, field.start_point[0] + 1)
        return found

    def on_array_access(self, node: Node) -> int:
        array = self.read_field(node, "array")
        self.read_field(node, "index")
        return self.member(array, VALUE + "element_")

    # Calls

    def on_method_invocation(self, node: Node) -> int:
        children = node.named_children
        if len(children) > 3 or (len(children) == 3 and children[1].kind_id not in self.identifiers):
            children = self.parts(node)
        name_node, listed = children[-2], children[-1].named_children
        if listed and self.data.find(b"/", *children[-1].byte_range) >= 0:
            listed = self.parts(children[-1])
        name = self.data[name_node.start_byte : name_node.end_byte].decode()
        if len(children) == 2:
            callee = self.expression(Op.NAME, name, self.class_)
        else:
            receiver = self.receiver(children[0])
            for extra in children[1:-2]:
                if extra.type == "super":  # Interface.super.method()
                    receiver = self.instance(receiver)
                else:
                    self.read(extra)
            if name in REFLECTION:
                self.reflect(name, receiver, listed, node)
            callee = self.expression(Op.MEMBER, receiver, name)
        arguments = tuple(self.read_arguments(callee, listed)) if listed else ()
        found = self.expression(Op.CALL, callee, arguments, ())
        self.uses += (self.owner, found, Use.CALL, name_node.start_point[0] + 1)
        return found

    def construct(self, class_: int, arguments: Node | None, node: Node) -> int:
        values = self.read_arguments(class_, self.parts(arguments)) if arguments else ()
        return self.use(self.call(class_, values), Use.CALL, node)

    def on_object_creation_expression(self, node: Node) -> int:
        written, children = node.child_by_field_name("type"), node.children
        if written is None:
            return self.read_children(node)
        class_, type_arguments = self.class_of(written, Use.BASE)
        if children[0].type != "new":  # outer.new Inner()
            class_ = self.expression(
                Op.FIRST, (self.member(self.read(children[0]), VALUE + self.text(written)), class_)
            )
        arguments = node.child_by_field_name("arguments")
        typed = self.instance(class_, *type_arguments)
        if children[-1].type == "class_body":
            if arguments is not None and arguments.named_child_count:
                self.construct(class_, arguments, written)
            else:
                self.use(self.member(class_, DEFAULT_CONSTRUCTOR), Use.MENTION, written)
            return self.read_anonymous_class(node, written, typed, children[-1])
        made = self.construct(class_, arguments, written)
        # A diamond's type arguments come from the constructor's.
        return (
            self.expression(Op.FIRST, (made, typed))
            if not type_arguments and self.data[written.end_byte - 1] == 62
            else typed
        )

    def on_array_creation_expression(self, node: Node) -> int:
        found = self.read_field(node, "type")
        for dimension in node.children_by_field_name("dimensions"):
            self.read_children(dimension)
            found = self.array(found, dimension if dimension.type == "dimensions" else None)
        self.read_field(node, "value")
        return found

    def on_method_reference(self, node: Node) -> int:
        children = node.children
        receiver, name = self.receiver(children[0]), self.text(children[-1])
        if name != "new":
            target = self.use(self.member(receiver, name), Use.REFERENCE, children[-1])
            return self.library_instance("Lambda_", self.call(target, (UNKNOWN,), (SPREAD,)), UNKNOWN)
        if children[0].type.endswith("type"):
            receiver = self.expression(Op.TYPE_OF, receiver)
        self.use(self.member(receiver, CONSTRUCTOR), Use.MENTION, node)
        return self.library_instance("Lambda_", self.instance(receiver), UNKNOWN)

    def on_lambda_expression(self, node: Node) -> int:
        expected, opened = self.take_expectation(), self.open_scope()
        parameters, body = node.children[0], node.children[-1]
        if (
            parameters.type == "formal_parameters"
            and b"var " not in self.data[parameters.start_byte : parameters.end_byte]
        ):
            self.read_parameters(parameters)
        else:
            names = [parameters] if parameters.kind_id in self.identifiers else self.parts(parameters)
            for position, each in enumerate(names):
                name = self.text(each.child_by_field_name("name") or each)
                self.declare(VALUE + name, self.lambda_parameter(expected, position))
        outer = self.result, self.returns
        self.result, self.returns = UNKNOWN, []
        value = self.read(body)
        result = self.union(self.returns) if body.type == "block" else value
        self.result, self.returns = outer
        self.close_scope(opened)
        return self.library_instance("Lambda_", result, UNKNOWN)

    # Operators

    def on_parenthesized_expression(self, node: Node) -> int:
        found = UNKNOWN
        for child in node.named_children:
            kind = child.kind_id
            if kind not in self.comments:
                found = self.handlers[kind](self, child)
        return found

    def on_cast_expression(self, node: Node) -> int:
        *types, value = self.parts(node)
        declared = self.union([self.read(each) for each in types])
        self.read_as(value, declared)
        return declared

    def on_assignment_expression(self, node: Node) -> int:
        children = node.children
        left = children[0]
        if left.kind_id in self.identifiers:
            target = self.on_identifier(left, Use.STORE)
        elif left.kind_id in self.accesses:
            target = self.on_field_access(left, Use.STORE)
        else:
            target = self.read(left)
        self.read_as(children[-1], target)
        return target

    def on_binary_expression(self, node: Node) -> int:
        # Generated code concatenates thousands of strings, so the left side is not read by recursion.
        steps = []
        while node.kind_id in self.binaries:
            children = node.children
            operator = children[1] if len(children) == 3 else node.child_by_field_name("operator")
            steps.append((operator.type if operator else "", children[-1]))
            node = children[0]
        handlers = self.handlers
        found = handlers[node.kind_id](self, node)
        for symbol, operand in reversed(steps):
            right = handlers[operand.kind_id](self, operand)
            found = self.boolean if symbol in _TESTS else self._arithmetic(symbol, found, right)
        return found

    def _arithmetic(self, operator: str, left: int, right: int) -> int:
        if self.string in (left, right):
            return self.string
        if operator in _SHIFTS:
            right = self.int
        widths = self.widths
        if left in widths and right in widths:
            return max(left, right, self.int, key=widths.__getitem__)
        known, other = (left, right) if left in widths else (right, left)
        if known not in widths:
            return self.union((left, right), limit=2)
        return known if widths[known] > widths[self.int] and operator != "+" else other

    def on_unary_expression(self, node: Node) -> int:
        operand = self.read(node.children[-1])
        if self.data[node.start_byte] == ord("!"):
            return self.boolean
        return self._arithmetic("-", operand, self.int)

    on_update_expression = on_parenthesized_expression

    def on_ternary_expression(self, node: Node) -> int:
        return self.union([self.read(part) for part in self.parts(node)][1:])

    def on_instanceof_expression(self, node: Node) -> int:
        self.read_field(node, "left")
        self.read_field(node, "pattern")
        declared, name = self.read_field(node, "right"), node.child_by_field_name("name")
        if name is not None:
            self.declare(VALUE + self.text(name), declared)
        return self.boolean

    def on_type_pattern(self, node: Node) -> int:
        *types, name = self.parts(node)
        self.declare(VALUE + self.text(name), [UNKNOWN, *map(self.read, types)][-1])
        return UNKNOWN

    on_record_pattern_component = on_type_pattern

    # Annotations

    def on_annotation(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is not None:
            self.annotate(self.text(name), self.text(node), node)
        self.read_field(node, "arguments")
        return UNKNOWN

    on_marker_annotation = on_annotation

    def on_element_value_pair(self, node: Node) -> int:
        return self.read_field(node, "value")
