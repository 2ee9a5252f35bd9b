"""Reading functions: their parameters, the patterns that those bind, and their results."""

from collections.abc import Callable

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.reader import kind_id
from codeintel.languages.typescript.expressions import ExpressionReader
from codeintel.model.facts import NOTHING, UNKNOWN, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
# Where a function is written: what it is passed to, the arguments before it, and how many there are.
Context = tuple[int, tuple[int, ...], int]
Binder = Callable[[Node, int], None]


class FunctionReader(ExpressionReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.is_typed = False
        self.function_kinds = {kind_id(grammar, kind) for kind in FUNCTIONS}
        self.arrow_function = kind_id(grammar, "arrow_function")
        self.statement_block = kind_id(grammar, "statement_block")
        self.spread_element = kind_id(grammar, "spread_element")
        self.template_string = kind_id(grammar, "template_string")
        self.returns: list[int] = []
        self.declared_result = UNKNOWN
        self.overloaded: set[int] = set()

    def read_statements(self, statements: list[Node]) -> None:
        raise NotImplementedError

    def read_modifiers(self, parameter: Node, name: Node, value: int) -> None:
        raise NotImplementedError

    # Patterns

    def bind_pattern(self, node: Node, value: int, bind: Binder) -> None:
        kind = node.type
        if kind == "object_pattern":
            for child in node.named_children:
                self._bind_property(child, value, bind)
        elif kind == "array_pattern":
            position, item = 0, self.item_of(value)
            for child in node.children[1:-1]:
                if child.type == ",":
                    position += 1
                elif child.type == "rest_pattern":
                    self.bind_pattern(child, self.library_instance("Array", item), bind)
                elif not child.is_extra:
                    self.bind_pattern(
                        child, value and self.expression(Op.COMPONENT, value, position, item), bind
                    )
        elif kind == "assignment_pattern":
            self.bind_pattern(node.children[0], self.union((value, self.read_field(node, "right"))), bind)
        elif kind == "rest_pattern":
            self.bind_pattern(node.children[-1], value, bind)
        else:
            bind(node, value)

    def _bind_property(self, node: Node, whole: int, bind: Binder) -> None:
        kind = node.type
        if kind == "rest_pattern":
            if whole in self.modules:
                self.let_escape(self.modules[whole], node.start_point[0] + 1)
            self.bind_pattern(node, whole, bind)
        elif not node.is_extra:
            key = node.children[0] if node.child_count else node
            name = self.key_name(key)
            value = UNKNOWN if name is None else self.take(whole, name, key)
            if kind == "object_assignment_pattern":
                value = self.union((value, self.read_field(node, "right")))
            self.bind_pattern(node.children[-1] if kind == "pair_pattern" else key, value, bind)

    def take(self, whole: int, name: str, node: Node) -> int:
        value = self.member(whole, name)
        if whole in self.modules and self.holder == 0:
            return self.use(value, Use.IMPORT, node)
        return self.use(value, Use.REFERENCE, node)

    def key_name(self, key: Node) -> str | None:
        """A property's name; None, once its code is read, if it is computed."""
        kind = key.type
        if kind == "computed_property_name":
            self.read_children(key)
            return None
        return self.text(key)[1:-1] if kind == "string" else self.text(key)

    def bind_local(self, name: Node, value: int) -> None:
        self.shadow(self.locals, self.data[name.start_byte : name.end_byte].decode(), value)

    # Functions

    def expecting(self, type_: int) -> Context | None:
        """The context of a function that is declared to be of this type."""
        return (type_, (), 0) if type_ > NOTHING else None

    def read_expecting(self, node: Node, type_: int) -> int:
        if node.kind_id in self.function_kinds:
            return self.read_lambda(node, self.expecting(type_))
        return self.handlers[node.kind_id](self, node)

    def read_lambda(self, node: Node, context: Context | None = None) -> int:
        """A function without a definition of its own: what it uses belongs to the one around it."""
        depth = len(self.shadowed)
        if node.kind_id != self.arrow_function and (name := node.child_by_field_name("name")):
            if node.type != "method_definition":
                self.bind_local(name, UNKNOWN)
            elif name.child_count:
                self.read(name)
        result = self.read_function(node, 0, UNKNOWN, context)
        self.leave(depth)
        return self.library_instance("Function", result) if result > NOTHING else UNKNOWN

    on_arrow_function = on_function_expression = on_generator_function = read_lambda

    def read_function(self, node: Node, index: int, this: int, context: Context | None = None) -> int:
        """Read a function as the definition `index`, or as a lambda if that is 0. Returns its result."""
        outer = self.owner, self.holder, self.this, self.returns, self.yields, self.declared_result
        depth, outer_vars = len(self.shadowed), self.shadowed_by_var
        self.holder, self.returns, self.yields, self.shadowed_by_var = None, [], [], []
        self.owner = index or self.owner
        if this or node.kind_id != self.arrow_function:
            self.this = this
        field = node.child_by_field_name
        type_parameters = self.read_type_parameters(node) if self.is_typed else ()
        parameters = self._read_parameters(field("parameters") or field("parameter"), index, context)
        annotation, body = field("return_type"), field("body")
        result = self.declared_result = UNKNOWN if annotation is None else self.read_type(annotation)
        if body is None:
            self.returns.append(UNKNOWN)
        elif body.kind_id == self.statement_block:
            self.read_statements(body.named_children)
        else:
            self.returns.append(self.read_expecting(body, result))
        if result == UNKNOWN:
            result = self._inferred_result(node)
        if index:
            self._describe(index, node, type_parameters, parameters, result)
        self.shadowed += self.shadowed_by_var
        self.leave(depth)
        self.shadowed_by_var = outer_vars
        self.owner, self.holder, self.this, self.returns, self.yields, self.declared_result = outer
        return result

    def _inferred_result(self, node: Node) -> int:
        if self.yields:
            return self.library_instance("Iterable", self.union(self.yields))
        result = self.returns[0] if len(self.returns) == 1 else self.union(self.returns)
        if self.is_async(node):
            return self.library_instance("Promise", self.awaited(result))
        return result

    def is_async(self, node: Node) -> bool:
        start = node.start_byte
        return self.data.find(b"async", start, start + 32) >= 0 and any(
            c.type == "async" for c in node.children
        )

    def _describe(
        self,
        index: int,
        node: Node,
        type_parameters: tuple[str, ...],
        parameters: list[Parameter],
        result: int,
    ) -> None:
        function = self.definitions[index]
        if function.kind == Kind.CLASS:  # a constructor function
            return
        if self.is_async(node):
            function.flags |= Flag.ASYNC
        # The last overload says more than an implementation that returns `any`.
        function.value = result or function.value
        function.type_parameters, function.parameters = type_parameters, tuple(parameters)
        if not self.is_typed or index in self.overloaded:
            self.accept_any_call(index)

    def accept_any_call(self, index: int) -> None:
        """JavaScript checks no call, and TypeScript may check them against some other signature."""
        function = self.definitions[index]
        if function.kind in (Kind.FUNCTION, Kind.METHOD):
            parameters = [(name, mode | Mode.OPTIONAL, type_) for name, mode, type_ in function.parameters]
            if not parameters or not parameters[-1][1] & Mode.REST:
                parameters.append(("arguments", Mode.REST, UNKNOWN))
            function.parameters = tuple(parameters)

    def hide_signatures(self, index: int, first_inner: int) -> None:
        """A definition is known to its callers by a declared type, and so are the methods in it."""
        self.accept_any_call(index)
        for inner in range(first_inner, len(self.definitions)):
            if self.definitions[inner].kind == Kind.METHOD:
                self.accept_any_call(inner)

    def on_return_statement(self, node: Node) -> int:
        for child in node.named_children:
            self.returns.append(self.read_expecting(child, self.declared_result))
        return UNKNOWN

    def _read_parameters(self, node: Node | None, index: int, context: Context | None) -> list[Parameter]:
        parameters: list[Parameter] = []
        for child in (
            () if node is None else [node] if node.kind_id == self.identifier else node.named_children
        ):
            kind, name_node, annotation, default = child.type, child, None, None
            mode = Mode.OPTIONAL if kind == "optional_parameter" else 0
            if mode or kind == "required_parameter":
                name_node = child.child_by_field_name("pattern") or child
                if child.child_count > 1:
                    annotation, default = (
                        child.child_by_field_name("type"),
                        child.child_by_field_name("value"),
                    )
            elif kind == "assignment_pattern":
                name_node, default = child.children[0], child.children[-1]
            elif child.is_extra:
                self.read(child)
                continue
            name = self.data[name_node.start_byte : name_node.end_byte].decode()
            value = declared = UNKNOWN if annotation is None else self.read_type(annotation)
            if name == "this":
                self.this = declared or self.this
                continue
            if name[:3] == "...":
                name, mode, declared = name[3:], Mode.REST, self.item_of(declared)
            elif annotation is None and context:
                value = self.expression(Op.CALLBACK, context[0], context[1], (len(parameters), context[2]))
            elif (
                index
                and not self.is_typed
                and annotation is None
                and self.definitions[index].kind != Kind.CLASS
            ):
                value, mode = self.expression(Op.PARAMETER, index, len(parameters)), mode | Mode.INFERRED
            if default is not None:
                mode, fallback = mode | Mode.OPTIONAL, self.read(default)
                value = value if annotation else self.union((value, fallback))
            elif index and annotation is not None and self._may_be_void(annotation, declared, index):
                mode |= Mode.OPTIONAL
            if name_node.kind_id == self.identifier:
                self.shadow(self.locals, name, value)
            else:
                self.bind_pattern(name_node, value, self.bind_local)
                name = name if mode & Mode.REST else f"argument {len(parameters) + 1}"
            if name_node.start_byte != child.start_byte:
                self.read_modifiers(child, name_node, value)
            parameters.append((name, mode, declared))
        return parameters

    def _may_be_void(self, annotation: Node, declared: int, index: int) -> bool:
        """An argument of type `void` can be left out, and a class's type parameter may stand for that."""
        op, name, _, _ = self.expressions[declared]
        if op == Op.GENERIC:
            return name in self.definitions[self.definitions[index].parent].type_parameters
        text = self.data[annotation.start_byte : annotation.end_byte]
        return b"void" in text and b"=>" not in text and b"<" not in text
