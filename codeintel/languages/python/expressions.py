"""Reading Python's literals, operators and comprehensions."""

from tree_sitter import Node

from codeintel.languages.python.calls import STAR, CallReader
from codeintel.languages.python.names import AWAITED
from codeintel.model.facts import NOTHING, UNKNOWN, Op

_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")


class ExpressionReader(CallReader):
    # Literals and operators

    def on_integer(self, node: Node) -> int:
        return self.number

    on_float = on_true = on_false = on_integer

    def on_none(self, node: Node) -> int:
        return NOTHING

    on_comment = on_line_continuation = on_ellipsis = on_none

    def _items(self, node: Node) -> list[int]:
        handlers, extras, data = self.handlers, self.extras, self.data
        items = []
        for child in node.named_children:
            if (kind := child.kind_id) not in extras:
                item = handlers[kind](self, child)
                items.append(UNKNOWN if data[child.start_byte] == STAR else item)
        return items

    def on_list(self, node: Node) -> int:
        return self.library_instance("list", self.union(self._items(node)))

    def on_set(self, node: Node) -> int:
        return self.library_instance("set", self.union(self._items(node)))

    def on_tuple(self, node: Node) -> int:
        items = self._items(node)
        if len(items) > 8:
            return self.library_instance("Sequence", self.union(items))
        return self.library_instance("tuple", *items)

    on_expression_list = on_tuple

    def on_dictionary(self, node: Node) -> int:
        keys, values = [], []
        for child in node.named_children:
            if child.type == "pair":
                key, value = child.child(0), child.child(child.child_count - 1)
                assert key is not None and value is not None
                keys.append(self.read(key))
                values.append(self.read(value))
            else:
                values.append(self.read(child))
        return self.library_instance("dict", self.union(keys), self.union(values))

    def on_parenthesized_expression(self, node: Node) -> int:
        return self.union(self._items(node))

    def on_boolean_operator(self, node: Node) -> int:
        left, right = node.children[0], node.children[-1]
        checks = self.instance_checks
        first = self.read(left)
        if checks == self.instance_checks:
            return self.union((first, self.read(right)))
        is_and = any(child.type == "and" for child in node.children)
        return self.union((first, self._read_narrowed(right, left, is_and)))

    def on_conditional_expression(self, node: Node) -> int:
        parts = self.parts(node)
        if len(parts) != 3:
            return self.read_children(node)
        checks = self.instance_checks
        self.read(parts[1])
        if checks == self.instance_checks:
            return self.union((self.read(parts[0]), self.read(parts[2])))
        return self.union((self._read_narrowed(parts[0], parts[1], True), self.read(parts[2])))

    def on_binary_operator(self, node: Node) -> int:
        children = node.children
        left, right = self.read(children[0]), self.read(children[-1])
        if left == self.string or left == self.number == right:
            return left
        return self.combined(left, right)

    def combined(self, left: int, right: int) -> int:
        """Operators mostly give back the kind of thing that they were given."""
        return self.union((left, right if self.is_literal(left) and self.is_literal(right) else UNKNOWN))

    def on_comparison_operator(self, node: Node) -> int:
        children = node.children
        if len(children) == 3 and children[1].type in ("in", "not in"):
            self.read(children[0])
            self.implicit(self.read(children[2]), "__contains__", node)
        else:
            self.read_children(node)
        return self.number

    def on_await(self, node: Node) -> int:
        return self.expression(Op.UNWRAP, self.union(self._items(node)), AWAITED)

    def on_yield(self, node: Node) -> int:
        value = self.union(self._items(node))
        is_from = node.child_count > 1 and node.children[1].type == "from"
        self.yields.append(self.element(value, node) if is_from else value)
        return UNKNOWN

    def on_named_expression(self, node: Node) -> int:
        value = self.read(node.children[-1])
        self.assign(node.children[0], value)
        return value

    # Scopes within an expression

    def on_lambda(self, node: Node) -> int:
        outer = self.locals
        inner = dict(outer)
        parameters = node.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters else ():
            self.read_field(parameter, "value")
            name = (
                parameter
                if parameter.kind_id == self.identifier
                else parameter.named_child(0)
                if parameter.named_child_count
                else None
            )
            if name is not None:
                inner[self.text(name)] = UNKNOWN
        self.locals = inner
        result = self.read_field(node, "body")
        self.locals = outer
        return self.library_instance("Callable", result)

    def _comprehension(self, node: Node, container: str) -> int:
        outer = self.locals
        self.locals = dict(outer)
        body, *clauses = self.parts(node) or [node]
        bound: set[str] = set()
        for clause in clauses:
            left = clause.child_by_field_name("left") if clause.type == "for_in_clause" else None
            if left is None:
                checks = self.instance_checks
                self.read(clause)
                if checks != self.instance_checks and clause.named_child_count:
                    self.narrow(clause.named_children[0], True)
                continue
            iterable = self.union([self.read(each) for each in clause.children_by_field_name("right")])
            self._bind_loop_names(
                left, self.element(iterable, clause, clause.children[0].type == "async"), bound
            )
        items = (
            [self.read(part) for part in self.parts(body)]
            if body.type == "pair"
            else [self.read(body)]
            if clauses
            else []
        )
        # Only a walrus binds outside the comprehension.
        for name in self.locals.keys() - outer.keys() - bound:
            outer[name] = self.locals[name]
        self.locals = outer
        return self.library_instance(container, *items)

    def _bind_loop_names(self, target: Node, value: int, bound: set[str]) -> None:
        if target.kind_id == self.identifier:
            bound.add(self.text(target))
            self.locals[self.text(target)] = value
        else:
            for part, component in self.unpack(target, value):
                self._bind_loop_names(part, component, bound)

    def unpack(self, pattern: Node, value: int) -> list[tuple[Node, int]]:
        """Each target within a pattern, with what it gets."""
        kind, parts = pattern.type, self.parts(pattern)
        if kind in ("list_splat_pattern", "list_splat"):
            return [(part, UNKNOWN) for part in parts]
        if kind == "parenthesized_expression" or (kind == "tuple_pattern" and pattern.child_count == 3):
            return [(part, value) for part in parts]
        if kind not in _PATTERNS:
            return []
        if value <= NOTHING or any("splat" in part.type for part in parts):
            return [(part, UNKNOWN) for part in parts]
        element = self.call(self.member(self.call(self.member(value, "__iter__")), "__next__"))
        return [(part, self.expression(Op.COMPONENT, value, at, element)) for at, part in enumerate(parts)]

    def on_list_comprehension(self, node: Node) -> int:
        return self._comprehension(node, "list")

    def on_set_comprehension(self, node: Node) -> int:
        return self._comprehension(node, "set")

    def on_dictionary_comprehension(self, node: Node) -> int:
        return self._comprehension(node, "dict")

    def on_generator_expression(self, node: Node) -> int:
        return self._comprehension(node, "Iterator")

    # isinstance

    def _read_narrowed(self, node: Node, condition: Node, holds: bool) -> int:
        before = dict(self.locals)
        self.narrow(condition, holds)
        value = self.read(node)
        self.locals |= before
        return value

    def narrow(self, condition: Node, holds: bool) -> None:
        """Give locals the types that they must have if the condition has this outcome."""
        kind, parts = condition.type, self.parts(condition)
        if kind in ("not_operator", "parenthesized_expression") and parts:
            self.narrow(parts[0], holds == (kind != "not_operator"))
        elif kind == "boolean_operator":
            if holds == any(child.type == "and" for child in condition.children):
                for part in parts:
                    self.narrow(part, holds)
        elif kind == "call" and holds and self.text(parts[0]) == "isinstance":
            arguments = self.parts(parts[-1])
            if len(arguments) == 2 and (name := self.text(arguments[0])) in self.locals:
                classes = self.parts(arguments[1]) if arguments[1].type == "tuple" else arguments[1:]
                self.locals[name] = self.union([self.read_type(each) for each in classes])
