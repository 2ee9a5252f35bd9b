"""Reading `const`, `let` and `var`, which may declare a function, a class, an object or an import."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from codeintel.languages.typescript.expressions import bare
from codeintel.languages.typescript.functions import FUNCTIONS
from codeintel.languages.typescript.statements import StatementReader, Steps
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use
from codeintel_graphstore.model import Flag, Kind

# Calls that only wrap the function or object that they are given, and so do not run it.
_WRAPPER = re.compile(
    rb"(?:React\.|_\.)?(?:memo|forwardRef|useCallback|observer|debounce|throttle|memoize|defineComponent)[<(]"
    rb"|Object\.(?:freeze|assign)\("
)
_CONSTRUCTOR = re.compile(rb"\.prototype\b")
_LAST_WORD = re.compile(rb"[\w$]*$")
_ALSO_EXPORTS = re.compile(rb"(?:exports\s*=\s*)?module\.exports\s*=")


class VariableReader(StatementReader):
    def declare_lexical_declaration(self, node: Node, span: Node) -> Steps:
        keyword, *rest = node.children
        declarators = [child for child in rest if child.type in ("variable_declarator", "ERROR")]
        started = [
            self._variable(each, span if len(declarators) == 1 else each, keyword.type)
            for each in declarators
        ]
        for steps in started:
            next(steps, None)
        yield
        for steps in started:
            next(steps, None)

    declare_variable_declaration = declare_using_declaration = declare_lexical_declaration

    def _variable(self, node: Node, span: Node, keyword: str) -> Steps:
        field = node.child_by_field_name
        target, annotation, source = field("name"), field("type"), field("value")
        if target is None:
            yield
            self.read(node)
        elif source is not None and self.loads_module(source):
            self._bind_import(target, source)
        elif target.kind_id == self.identifier and (self.holder is not None or self._is_code(source)):
            index = self.declare_value(self.text(target), span, target, source)
            self.introduce(index, as_type=self.definitions[index].kind == Kind.CLASS)
            yield
            self.read_value(index, source, annotation)
            if source is not None and _ALSO_EXPORTS.match(self.data, source.start_byte):
                self.export_whole(self.symbol(index))
        elif self.holder is not None:
            yield from self._destructured_constants(target, span, annotation, source)
        else:
            bind = self._bind_var if keyword == "var" else self.bind_local
            if target.kind_id == self.identifier:
                bind(target, UNKNOWN)
            yield
            if source is not None and self._names_itself(target, source):
                self.locals[self.text(target)] = self.guess_value(source)
            value = self._initial_value(target, annotation, source)
            # A closure or a loop may assign to it where we have not read yet.
            if keyword == "let" and annotation is None:
                value = self.union((value, UNKNOWN))
            if target.kind_id == self.identifier:
                self.locals[self.text(target)] = value
            else:
                self.bind_pattern(target, value, bind)

    def _names_itself(self, target: Node, source: Node) -> bool:
        return (
            self.data.find(self.data[target.start_byte : target.end_byte], source.start_byte, source.end_byte)
            > 0
        )

    def _bind_var(self, name: Node, value: int) -> None:
        self.bind_local(name, value)
        self.shadowed_by_var.append(self.shadowed.pop())

    def _initial_value(self, target: Node, annotation: Node | None, source: Node | None) -> int:
        declared = UNKNOWN if annotation is None else self.read_type(annotation)
        if source is None:
            return declared
        value = self.read_receiver(source) if target.type == "object_pattern" else self.read(source)
        return value if annotation is None else self.as_declared(declared, value)

    def _bind_import(self, target: Node, source: Node) -> None:
        first_use = len(self.uses)
        value = self.read(source)
        if not self.retract_escape(value, first_use) and self.holder == 0:
            self.uses[-2] = Use.IMPORT

        def bind(name: Node, held: int) -> None:
            self.introduce_import(self.locals, self.text(name), held)
            if self.exporting is not None:
                self.export(self.text(name), held)

        self.bind_pattern(target, value, bind)

    def _destructured_constants(
        self, target: Node, span: Node, annotation: Node | None, source: Node | None
    ) -> Steps:
        constants: dict[Node, int] = {}
        for name in _bound_names(target):
            constants[name] = self.declare(self.text(name), Kind.CONSTANT, span, name)
            self.introduce(constants[name])
        yield
        first_use = len(self.uses)
        value = self._initial_value(target, annotation, source)
        uses = self.uses[first_use:]

        def bind(name: Node, held: int) -> None:
            if index := constants.get(name):  # each depends on the whole initialiser
                self.definitions[index].value = held
                self.uses += [
                    index if at % 4 == 0 and each == self.owner else each for at, each in enumerate(uses)
                ]
                self.uses += (index, held, Use.REFERENCE, name.start_point[0] + 1)

        self.bind_pattern(target, value, bind)

    def _unwrapped(self, source: Node) -> Node:
        """The function, class or object that an initialiser comes down to, or else itself."""
        node = bare(source)
        while _WRAPPER.match(self.data, node.start_byte) and node.type == "call_expression":
            arguments = node.children[-1].named_children
            if not arguments or b"(" in self.data[node.start_byte : node.children[0].end_byte]:
                break
            node = bare(arguments[0])
        return node if node.type in (*FUNCTIONS, "class", "object", "method_definition") else source

    def _is_code(self, source: Node | None) -> bool:
        return source is not None and self._unwrapped(source).type in (*FUNCTIONS, "class")

    @cached_property
    def _constructors(self) -> set[str]:
        """The names whose prototypes the file touches. Functions of these names are classes."""
        ends = [found.start() for found in _CONSTRUCTOR.finditer(self.data)]
        words = (_LAST_WORD.search(self.data[max(end - 80, 0) : end]) for end in ends)
        return {word[0].decode() for word in words if word}

    def _kind_of_function(self, name: str) -> str:
        return Kind.CLASS if not self.is_typed and name in self._constructors else Kind.FUNCTION

    def declare_value(self, name: str, span: Node, name_node: Node | None, source: Node | None) -> int:
        shape = "" if source is None else self._unwrapped(source).type
        if shape in FUNCTIONS or shape == "method_definition":
            return self.declare(name, self._kind_of_function(name), span, name_node)
        index = self.declare(name, Kind.CLASS if shape == "class" else Kind.CONSTANT, span, name_node)
        self.definitions[index].value = NOTHING
        self.untyped_fields.add(index)
        return index

    def read_value(
        self, index: int, source: Node | None, annotation: Node | None, this: int = UNKNOWN
    ) -> None:
        outer = self.owner, self.holder
        self.owner, self.holder = index, None
        definition, first_inner = self.definitions[index], len(self.definitions)
        node = None if source is None else self._unwrapped(source)
        declared = self._declared_type(annotation, node)
        if source is not None and node is not None and node != source:
            self._read_wrappers(source, node)
            definition.flags |= Flag.DECORATED * (bare(source) != node and definition.kind == Kind.FUNCTION)
        if node is None:
            self.hold(index, declared if annotation else UNKNOWN)
        elif node.type == "class":
            self.read_class(node, index)
        elif definition.kind != Kind.CONSTANT:
            self.read_named_function(node, index, self._this_in(index) or this, declared)
        elif node.type == "object":
            self.read_named_object(node, index, declared)
        else:
            value = self.read(node)
            self.hold(index, value if annotation is None else self.as_declared(declared, value))
        if annotation is not None or node != source:
            self.hide_signatures(index, first_inner)
        if declared > NOTHING:
            self.untyped_fields.discard(index)
        self.owner, self.holder = outer

    def _declared_type(self, annotation: Node | None, initialiser: Node | None) -> int:
        if annotation is None:
            return UNKNOWN
        # A function says more about itself than its signatures do.
        is_alias = initialiser is not None and initialiser.kind_id in (
            self.identifier,
            self.member_expression,
        )
        if is_alias and annotation.children[-1].type in ("object_type", "function_type"):
            return self.refer_to_types(annotation)
        return self.read_type(annotation)

    def _read_wrappers(self, outer: Node, inner: Node) -> None:
        """Read all of an initialiser but the function or object at its heart."""
        while outer != inner:
            node = bare(outer)
            self.refer_to_casts(outer, node)
            if node == inner:
                return
            wrapper, *type_arguments, argument_list = node.named_children
            outer, *others = argument_list.named_children
            self.use_loosely(f"{self.text(wrapper)}(", wrapper.start_point[0] + 1)
            for each in (*type_arguments, *others):
                self.read(each)

    def _this_in(self, index: int) -> int:
        return self.expression(Op.SELF, index) if self.definitions[index].kind == Kind.CLASS else UNKNOWN


def _bound_names(pattern: Node) -> Iterator[Node]:
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif kind in ("pair_pattern", "rest_pattern"):
        yield from _bound_names(pattern.children[-1])
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        yield from _bound_names(pattern.children[0])
    elif kind in ("object_pattern", "array_pattern"):
        for child in pattern.named_children:
            yield from _bound_names(child)
