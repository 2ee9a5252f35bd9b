"""Reading types and declarators. A pointer, reference or array has the type of what it leads to."""

import re
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.c import names
from codeintel.languages.c.macros import MacroReader
from codeintel.languages.c.repair import Repaired
from codeintel.languages.scoped import kinds
from codeintel.model.facts import UNKNOWN, Mode, Op, Parameter, Use

# With a local's name: it is a plain pointer, so its `->` is not that of a smart pointer that it leads to.
RAW = "*"

_NUMBERS = {"bool": "bool_", "char": "char_", "float": "double_", "double": "double_", "int": "int_"}
_TEMPLATES = ("template_type", "template_function", "template_method")
_SPACE_IN_OPERATOR = re.compile(r"\s+(?=\W)|(?<=\W)\s+")


class Declarator(NamedTuple):
    name: Node | None
    function: Node | None  # the function_declarator, if what is declared is a function
    value: Node | None  # the initialiser
    is_indirect: bool  # a pointer or a reference
    is_pointer: bool
    is_callable: bool  # a pointer to a function


class TypeReader(MacroReader):
    def __init__(self, path: str, source: Repaired, grammar: Grammar, is_cpp: bool) -> None:
        super().__init__(path, source, grammar, is_cpp)
        self.plain_names = kinds(grammar, "identifier", "field_identifier", "type_identifier")
        # Only C++ tells functions apart by the types of their arguments.
        self.int, self.bool, self.char, self.double, self.text_ = (
            self.library_instance(name) if is_cpp else UNKNOWN
            for name in ("int_", "bool_", "char_", "double_", "text_")
        )

    # Types: each handler returns a value of the type

    def on_primitive_type(self, node: Node) -> int:
        if not self.is_cpp or (written := self.text(node)) == "void":
            return UNKNOWN
        return self.library_instance(_NUMBERS.get(written.rpartition(" ")[2], "long_"))

    on_sized_type_specifier = on_primitive_type

    def on_type_identifier(self, node: Node) -> int:
        key = names.TYPE + self.data[node.start_byte : node.end_byte].decode()
        found = self.locals.get(key)
        if found is None:
            found = self.expression(Op.NAME, key, self.class_)
        self.uses += (self.owner, found, Use.REFERENCE, node.start_point[0] + 1)
        return self.expression(Op.INSTANCE, found, ())

    def on_type_descriptor(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        found = self.read_type(written)
        declarator = node.child_by_field_name("declarator")
        return found if declarator is None else self.typed(found, self.read_declarator(declarator))

    def on_decltype(self, node: Node) -> int:
        return [UNKNOWN, *map(self.read, node.named_children)][-1]

    def read_type(self, node: Node | None, use: int = Use.REFERENCE) -> int:
        if node is None:
            return UNKNOWN
        if self.is_cpp and (use != Use.REFERENCE or node.type in ("qualified_identifier", "template_type")):
            found, arguments = self.read_path(node, names.TYPE)
            return self.instance(self.use(found, use, node), *arguments)
        return self.handlers[node.kind_id](self, node)

    def on_template_type(self, node: Node) -> int:
        return self.read_type(node)

    def on_dependent_type(self, node: Node) -> int:
        return self.read_type(node.named_children[-1])

    def split_path(self, node: Node) -> tuple[list[str], Node, list[int]]:
        """The parts of `a::b<T>::c<U>`, the last part's node, and its type arguments."""
        parts: list[str] = []
        while node.type == "qualified_identifier":
            scope, name = node.child_by_field_name("scope"), node.children[-1]
            parts.append(self._without_arguments(scope)[0] if scope else "")
            node = name
        if node.type == "dependent_name":
            node = node.children[-1]
        last, arguments = self._without_arguments(node)
        return [*parts, last], node, arguments

    def _without_arguments(self, node: Node) -> tuple[str, list[int]]:
        if node.kind_id in self.plain_names:
            return self.text(node), []
        if node.type in _TEMPLATES:
            arguments = [self.read(each) for each in node.children[-1].named_children]
            return self._without_arguments(node.children[0])[0], arguments
        if node.type == "operator_cast":
            written = node.child_by_field_name("type")
            self.read_type(written)
            return f"operator {self.text(written or node).rpartition('::')[2]}", []
        if node.type == "decltype":
            self.read(node)
        return _SPACE_IN_OPERATOR.sub("", " ".join(self.text(node).split())), []

    def read_path(self, node: Node, prefix: str = "") -> tuple[int, list[int]]:
        """What a name, perhaps qualified, denotes; and its type arguments."""
        parts, _, arguments = self.split_path(node)
        return self.path_to(parts, prefix, node), arguments

    def path_to(self, parts: list[str], prefix: str, node: Node) -> int:
        if len(parts) == 1:
            found = self.locals.get(prefix + parts[0], self.locals.get(names.TYPE + parts[0]))
            return self.name(prefix + parts[0]) if found is None else found
        local = self.locals.get(names.TYPE + parts[0])
        if local is not None:
            for part in parts[1:-1]:
                local = self.member(local, names.TYPE + part)
            return self.member(local, prefix + parts[-1])
        if parts[0] != "std" and parts[-2]:
            self.use(self.name(names.TYPE + "::".join(parts[:-1])), Use.RECEIVER, node)
        return self.name(prefix + "::".join(parts))

    # Declarators

    def read_declarator(self, node: Node | None) -> Declarator:
        function = value = None
        is_indirect = is_pointer = is_callable = False
        plain_names = self.plain_names
        while node is not None and node.kind_id not in plain_names:
            kind = node.type
            if not kind.endswith("declarator") or kind == "structured_binding_declarator":
                break
            inner = node.child_by_field_name("declarator")
            if kind == "init_declarator":
                value = node.child_by_field_name("value")
            elif kind.endswith("function_declarator"):
                if function is not None:  # which is then the type that this one returns
                    self.read_parameter_types(function)
                function = node
            elif kind.endswith("array_declarator"):
                self.read_field(node, "size")
            elif kind.endswith(("pointer_declarator", "reference_declarator")):
                is_indirect, is_pointer = True, is_pointer or kind.endswith("pointer_declarator")
                if function is not None:
                    self.read_parameter_types(function)
                    function, is_callable = None, True
            if inner is None and kind.endswith(_WITHOUT_FIELD) and node.named_child_count:
                inner = node.named_children[0 if kind == "attributed_declarator" else -1]
            node = inner
        if node is None and function is not None:
            self.read_parameter_types(function)
            function, is_callable = None, True
        return Declarator(node, function, value, is_indirect, is_pointer, is_callable)

    def typed(self, base: int, declarator: Declarator) -> int:
        if declarator.is_callable:
            return UNKNOWN
        return self.text_ if base == self.char and declarator.is_indirect else base

    def declare_as(self, name: str, value: int, declarator: Declarator) -> None:
        self.declare(name, value)
        if self.is_cpp and (declarator.is_pointer or RAW + name in self.locals):
            self.declare(RAW + name, value if declarator.is_pointer else None)

    def read_parameter_types(self, function: Node) -> tuple[Parameter, ...]:
        opened = self.open_scope()
        parameters = self.read_parameters(function)
        self.close_scope(opened)
        return parameters

    def read_parameters(self, function: Node) -> tuple[Parameter, ...]:
        """Declares them."""
        listed = function.child_by_field_name("parameters")
        if listed is None:
            return ()
        parameters: list[Parameter] = []
        for node in listed.named_children:
            written = node.child_by_field_name("type")
            if written is None:
                if node.is_error:
                    self.read_as_words(node)
                elif node.type == "identifier":  # as before prototypes: `int f(a, b) int a, b; {`
                    self.declare(self.text(node), UNKNOWN)
                continue
            value, mode, name = self.read_type(written), 0, f"#{len(parameters) + 1}"
            inner = node.child_by_field_name("declarator")
            if inner is not None:
                declarator = self.read_declarator(inner)
                value = self.typed(value, declarator)
                if declarator.function is not None:
                    self.read_parameter_types(declarator.function)
                if declarator.name is not None:
                    name = self.text(declarator.name)
                    self.declare_as(name, value, declarator)
            elif listed.named_child_count == 1 and self.text(written) == "void":
                return ()
            if self.is_cpp and node.type != "parameter_declaration":
                self.read_field(node, "default_value")
                mode = Mode.REST if node.type.startswith("variadic") else Mode.OPTIONAL
            parameters.append((name, mode, value if self.is_cpp else UNKNOWN))
        is_open = listed.has_error or not (parameters or self.is_cpp)  # in C, `f()` takes anything
        if is_open or self.source.code.find(b"...", *listed.byte_range) >= 0:
            parameters.append(("...", Mode.REST, UNKNOWN))
        if listed.has_error or self.data.find(b"\n#", *listed.byte_range) >= 0:
            return (*[(name, mode | Mode.OPTIONAL, value) for name, mode, value in parameters], _ANY)
        return tuple(parameters)


_WITHOUT_FIELD = (
    "parenthesized_declarator",
    "reference_declarator",
    "variadic_declarator",
    "attributed_declarator",
)
_ANY: Parameter = ("...", Mode.REST, UNKNOWN)
