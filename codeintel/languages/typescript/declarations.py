"""Reading blocks and the declarations in them.

A declaration is read in two steps, parted by a `yield`: the first makes its names known to the
whole block, and the second, in its turn among the statements, reads its code.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.facts import NOTHING, UNKNOWN, Op, Use
from codeintel.languages.typescript.assignments import AssignmentReader
from codeintel.languages.typescript.expressions import bare
from codeintel.languages.typescript.functions import FUNCTIONS
from codeintel.languages.typescript.names import GUARDED
from graphstore.model import Flag, Kind

Steps = Iterator[None]

# Calls that only wrap the function or object that they are given, and so do not run it.
_WRAPPER = re.compile(
    rb"(?:React\.|_\.)?(?:memo|forwardRef|useCallback|observer|debounce|throttle|memoize|defineComponent)[<(]"
    rb"|Object\.(?:freeze|assign)\("
)
_TYPE_TEST = re.compile(
    rb"\((?:(?P<left>[\w$]+) instanceof (?P<class>[\w$.]+)"
    rb"|(?P<guard>(?:[\w$]+\.)?is[A-Z]\w*)\((?P<argument>[\w$]+)\))"
    rb"\s*(?:\)|&&)"
)
_CONSTRUCTOR = re.compile(rb"\.prototype\b")
_LAST_WORD = re.compile(rb"[\w$]*$")
_ALSO_EXPORTS = re.compile(rb"(?:exports\s*=\s*)?module\.exports\s*=")


@cache
def _declarers(reader: type, grammar: Grammar) -> dict[int, Callable[[Any, Node, Node], Steps]]:
    kinds = (kind for kind in range(grammar.node_kind_count) if grammar.node_kind_is_named(kind))
    found = {kind: getattr(reader, f"declare_{grammar.node_kind_for_id(kind)}", None) for kind in kinds}
    return {kind: declarer for kind, declarer in found.items() if declarer}


class DeclarationReader(AssignmentReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.declarers = _declarers(type(self), grammar)  # type: ignore[arg-type]
        self.signatures: set[int] = set()  # overloaded functions whose implementation is yet to come

    # Blocks

    def read_statements(self, statements: list[Node]) -> None:
        declarers, handlers = self.declarers, self.handlers
        started: list[Steps | None] = []
        for node in statements:
            declarer = declarers.get(node.kind_id)
            steps = declarer(self, node, node) if declarer else None
            if steps:
                next(steps, None)
            started.append(steps)
        for node, steps in zip(statements, started, strict=True):
            if steps:
                next(steps, None)
            else:
                handlers[node.kind_id](self, node)

    def statements_in(self, body: Node) -> list[Node]:
        """Of a module or a namespace, with the namespaces that the grammar takes for expressions."""
        return [
            node.children[0] if self._wraps_namespace(node) else node
            for node in body.named_children
            if node.kind_id != self.comment
        ]

    def _wraps_namespace(self, node: Node) -> bool:
        return self.data.startswith(b"namespace ", node.start_byte) and node.type == "expression_statement"

    def on_statement_block(self, node: Node) -> int:
        depth, holder, self.holder = len(self.shadowed), self.holder, None
        self.read_statements(node.named_children)
        self.leave(depth)
        self.holder = holder
        return UNKNOWN

    on_for_statement = on_class_static_block = on_switch_body = on_statement_block

    def on_switch_case(self, node: Node) -> int:
        self.read_statements(node.named_children)
        return UNKNOWN

    on_switch_default = on_switch_case

    def _read_alone(self, node: Node) -> int:
        self.read_statements([node])
        return UNKNOWN

    on_variable_declaration = on_lexical_declaration = on_function_declaration = _read_alone
    on_class_declaration = on_interface_declaration = on_type_alias_declaration = _read_alone
    on_export_statement = on_import_statement = on_internal_module = _read_alone

    def on_if_statement(self, node: Node) -> int:
        condition, *branches = [child for child in node.named_children if child.kind_id != self.comment]
        self.read(condition)
        depth = len(self.shadowed)
        test = _TYPE_TEST.match(self.data, condition.start_byte, condition.end_byte)
        if test and b"||" not in self.data[condition.start_byte : condition.end_byte]:
            self._narrow(test)
        for branch in branches:
            self.read(branch)
            self.leave(depth)
        return UNKNOWN

    def _narrow(self, test: re.Match[bytes]) -> None:
        """In the branch that `x instanceof Class` or `isThing(x)` guards, that is what `x` is."""
        name = (test["left"] or test["argument"]).decode()
        held = self.locals.get(name)
        if held is None or held in self.symbols:
            return
        if test["left"]:
            narrowed = self.instance(self.dotted(test["class"].decode()))
        else:
            verdict = self.call(self.dotted(test["guard"].decode()), (held,))
            narrowed = self.opaque(self.member(verdict, GUARDED))
        self.shadow(self.locals, name, self.expression(Op.FIRST, (narrowed, held)))

    def on_for_in_statement(self, node: Node) -> int:
        depth, field = len(self.shadowed), node.child_by_field_name
        iterable, target, operator = self.read_field(node, "right"), field("left"), field("operator")
        value = self.item_of(iterable) if operator and operator.type == "of" else self.string
        if target is not None:
            self.bind_pattern(target, value, self.bind_local if field("kind") else self.assign)
        self.read_field(node, "body")
        self.leave(depth)
        return UNKNOWN

    def on_catch_clause(self, node: Node) -> int:
        depth, parameter = len(self.shadowed), node.child_by_field_name("parameter")
        if parameter is not None:
            self.bind_pattern(parameter, UNKNOWN, self.bind_local)
        self.read_field(node, "body")
        self.leave(depth)
        return UNKNOWN

    # Variables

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

    # Functions and types

    def _named(self, node: Node) -> tuple[str, Node | None]:
        name = node.child_by_field_name("name")
        return self.text(name) if name else "default", name

    def declare_function_declaration(self, node: Node, span: Node) -> Steps:
        name, name_node = self._named(node)
        earlier = self.sibling(self.locals, name)
        if earlier in self.signatures:
            index = self.overload(earlier, span, name_node)
            self.signatures.discard(index)
        else:
            index = self.declare(name, self._kind_of_function(name), span, name_node)
            self.introduce(index)
        if node.type == "function_signature":
            self.signatures.add(index)
        yield
        self.read_function(node, index, self._this_in(index))

    declare_generator_function_declaration = declare_function_signature = declare_function_declaration

    def _declare_merged(self, node: Node, span: Node, flags: int) -> int:
        """Classes, interfaces, enums and namespaces of one name in one scope are one."""
        name, name_node = self._named(node)
        name = name.partition(".")[0]
        index = self.sibling(self.types, name) if self.holder is not None else 0
        if index and self.definitions[index].kind == Kind.CLASS:
            if node.type.endswith("class_declaration"):
                self.definitions[index].flags &= ~(Flag.INTERFACE | Flag.STRUCTURAL)
            return index
        return self.declare(name, Kind.CLASS, span, name_node, flags)

    def declare_class_declaration(self, node: Node, span: Node) -> Steps:
        index = self._declare_merged(node, span, Flag.ABSTRACT * (node.type == "abstract_class_declaration"))
        self.introduce(index, as_type=True)
        yield
        if span != node:
            self.decorate_with(index, span.children_by_field_name("decorator"))
        self.read_class(node, index)

    declare_abstract_class_declaration = declare_class_declaration

    def declare_interface_declaration(self, node: Node, span: Node) -> Steps:
        index = self._declare_merged(node, span, Flag.INTERFACE | Flag.STRUCTURAL)
        self.introduce(index, as_value=False, as_type=True)
        yield
        self.read_class(node, index)

    def declare_enum_declaration(self, node: Node, span: Node) -> Steps:
        index = self._declare_merged(node, span, 0)
        self.introduce(index, as_type=True)
        yield
        outer, body = self.owner, node.child_by_field_name("body")
        for child in body.named_children if body else ():
            if not child.is_extra:
                key = child.child_by_field_name("name") or child
                self.owner = self.define(
                    self.key_name(key) or "''", Kind.FIELD, index, child, key, Flag.STATIC
                )
                self.definitions[self.owner].value = self.string
                self.bind_definition(self.owner)
                self.tie(index, self.owner)
                self.read_field(child, "value")
        self.owner = outer

    def declare_type_alias_declaration(self, node: Node, span: Node) -> Steps:
        name, name_node = self._named(node)
        index = self.declare(name, Kind.TYPE, span, name_node)
        self.introduce(index, as_value=False, as_type=True)
        yield
        depth, outer, self.owner = len(self.shadowed), self.owner, index
        parameters, aliased = self.read_type_parameters(node), node.child_by_field_name("value")
        value = self.read_type(aliased) if aliased else UNKNOWN
        if parameters and self.expressions[value][0] == Op.INSTANCE:
            # Its parameters need not be those of the type that it names, so it derives from that.
            part = self.anonymous_part({})
            self.definitions[part].type_parameters, self.definitions[part].bases = parameters, (value,)
            value = self.instance_of(part)
        self.definitions[index].value = self.expression(Op.TYPE_OF, value)
        self.leave(depth)
        self.owner = outer

    def declare_internal_module(self, node: Node, span: Node) -> Steps:
        name, name_node = self._named(node)
        value, type_ = self.sibling(self.locals, name), self.sibling(self.types, name)
        is_augmentation = name_node is not None and name_node.type == "string"
        if is_augmentation:  # `declare module "x"` adds to a module that others import
            index = self.declare(name[1:-1], Kind.CLASS, span, name_node, Flag.ENTRY)
        elif value and self.definitions[value].kind == Kind.FUNCTION:
            index = value
        else:
            index = self._declare_merged(node, span, 0)
        if not (is_augmentation or (value and type_)):
            self.introduce(index, as_value=not value, as_type=not type_)
        yield
        body, alias = node.child_by_field_name("body"), self.sibling(self.types, name)
        depth, outer = len(self.shadowed), (self.owner, self.holder)
        self.owner = self.holder = index
        self.read_statements(self.statements_in(body) if body else [])
        self.leave(depth)
        self.owner, self.holder = outer
        # An alias of the same name stands in the way of `Name.Member`, so it answers for them all.
        if is_augmentation or alias not in (0, index):
            for member in (self.definitions[index].members or {}).values():
                self.uses += (alias or index, member, Use.REFERENCE, self.definitions[index].line)

    declare_module = declare_internal_module

    def declare_ambient_declaration(self, node: Node, span: Node) -> Steps:
        inner = node.named_children[0] if node.named_child_count else node
        if inner.kind_id in self.declarers and inner != node:
            yield from self.declarers[inner.kind_id](self, inner, span)
            return
        yield
        depth, self.is_global = len(self.shadowed), True
        self.read_statements(inner.named_children)
        self.leave(depth)
        self.is_global = False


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
