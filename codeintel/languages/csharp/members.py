"""Reading C#'s methods, properties, fields and operators."""

import re
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.csharp import names
from codeintel.languages.csharp.attributes import attribute_flags
from codeintel.languages.csharp.statements import StatementReader
from codeintel.languages.csharp.types import first_child
from codeintel.languages.scoped import kinds
from codeintel.model.facts import EXTENDED, UNKNOWN, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind

_MODIFIERS = {
    **dict.fromkeys(("public", "protected"), Flag.EXPORTED),
    **dict.fromkeys(("static", "const"), Flag.STATIC),
    "abstract": Flag.ABSTRACT,
    "override": Flag.OVERRIDE,
    "async": Flag.ASYNC,
}
_ACCESS = frozenset({"public", "protected", "internal"})


class Heading(NamedTuple):
    """What a declaration's children say, before any of it is read."""

    parts: list[Node]
    by_type: dict[str, Node]
    modifiers: set[str]
    attributes: list[Node]
    flags: int


class MemberReader(StatementReader):
    superclass = UNKNOWN  # the first base of the class being read, which may be an interface
    extended: Parameter | None = None  # the receiver of the `extension` block being read

    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.local_functions = kinds(grammar, "local_function_statement")
        self._hoisted: dict[int, int] = {}  # local functions by their first byte

    def heading(self, node: Node) -> Heading:
        parts = node.named_children
        by_type, modifiers, attributes, flags = {}, set(), [], 0
        for part in parts:
            kind = part.type
            by_type[kind] = part
            if kind == "modifier":
                modifiers.add(word := self.text(part))
                flags |= _MODIFIERS.get(word, 0)
            elif kind == "attribute_list":
                attributes.append(part)
                for attribute in part.named_children:
                    flags |= attribute_flags(self.text(first_child(attribute)))
            elif kind == "ERROR":
                self.read(part)
        if modifiers.isdisjoint(_ACCESS) and self.class_:
            is_open = self.definitions[self.class_].flags & Flag.INTERFACE and "private" not in modifiers
            flags |= Flag.EXPORTED if is_open else Flag.PRIVATE
        return Heading(parts, by_type, modifiers, attributes, flags)

    def enter(self, index: int, heading: Heading) -> tuple[int, int, int, list[int]]:
        """Start reading a definition; returns what `leave` needs."""
        outer = self.owner, self.open_scope(), self.result, self.returns
        self.owner, self.returns = index, []
        for attributes in heading.attributes:
            self.on_attribute_list(attributes, Use.DECORATE)
        return outer

    def leave(self, outer: tuple[int, int, int, list[int]]) -> None:
        self.owner, opened, self.result, self.returns = outer
        self.close_scope(opened)

    def publish(self, index: int, *keys: str) -> None:
        for key in keys:
            self.bind(self.class_, key, self.expression(Op.DEFINITION, index))

    def keep_with_class(self, index: int) -> None:
        """For what runs wherever the class is used, with no call in sight."""
        itself = self.expression(Op.DEFINITION, index)
        self.uses += (self.class_, itself, Use.REFERENCE, self.definitions[index].line)

    def _define_member(self, name: str, node: Node, at: Node | None, heading: Heading, flags: int = 0) -> int:
        flags |= heading.flags
        if "explicit_interface_specifier" in heading.by_type or "partial" in heading.modifiers:
            flags |= Flag.IMPLICIT  # called through a library's interface, or by generated code
        is_required = self.definitions[self.class_].flags & Flag.INTERFACE and not self._has_code(
            node, heading
        )
        return self.define(
            name, Kind.METHOD, self.class_, node, at, flags | (Flag.ABSTRACT if is_required else 0)
        )

    def _has_code(self, node: Node, heading: Heading) -> bool:
        accessors = heading.by_type.get("accessor_list")
        holders = accessors.named_children if accessors else [node]
        return "arrow_expression_clause" in heading.by_type or any(
            h.child_by_field_name("body") for h in holders
        )

    def _key(self, name: str, heading: Heading) -> str:
        """An explicit implementation is no member under its own name."""
        interface = heading.by_type.get("explicit_interface_specifier")
        if interface is None:
            return name
        self.read_type(interface.children[0])
        return f"explicit {name}"

    def _extend(self, index: int, receiver: Parameter, *keys: str) -> None:
        self.bind(index, EXTENDED, receiver[2])
        self.definitions[index].flags &= ~Flag.STATIC
        self.provides += [(self.class_, names.extension_key(key)) for key in keys]

    # Functions

    def _read_signature(self, index: int, node: Node, heading: Heading) -> None:
        function = self.definitions[index]
        if "type_parameter_list" in heading.by_type:
            function.type_parameters = self.read_type_parameters(heading.parts)
        written = node.child_by_field_name("returns") or node.child_by_field_name("type")
        function.value = self.result = self.read_type(written)
        if function.flags & Flag.ASYNC:
            self.result = self.expression(Op.UNWRAP, self.result, "awaited_")
        function.parameters = self.read_parameters(node.child_by_field_name("parameters"))

    def _read_function(self, index: int, node: Node, heading: Heading) -> None:
        outer = self.enter(index, heading)
        self._read_signature(index, node, heading)
        if self.definitions[index].flags & Flag.CONSTRUCTOR:
            self._chain_constructor(heading.by_type.get("constructor_initializer"), node)
        self.read_field(node, "body")
        self.leave(outer)

    def on_method_declaration(self, node: Node) -> int:
        name_node, listed = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        if name_node is None or listed is None:
            return self.on_ERROR(node)
        name, heading = self.name_of(name_node), self.heading(node)
        is_main = name == "Main" and heading.flags & Flag.STATIC
        index = self._define_member(name, node, name_node, heading, Flag.ENTRY if is_main else 0)
        self._read_function(index, node, heading)
        method, keys = self.definitions[index], []
        if method.type_parameters:
            keys.append(names.generic_key(name, len(method.type_parameters)))
        # Type arguments can be left out only if the parameters give them all away.
        if not keys or set(method.type_parameters) <= set(re.findall(r"\w+", self.text(listed))):
            keys.append(self._key(name, heading))
        self.publish(index, *keys)
        if self.extended:
            self._extend(index, self.extended, *keys)
        elif method.parameters and any(
            c.type == "modifier" and self.text(c) == "this" for c in self._first(listed)
        ):
            self._extend(index, method.parameters[0], *keys)
            method.parameters = method.parameters[1:]
        return UNKNOWN

    def _first(self, listed: Node) -> list[Node]:
        """The children of the first parameter, if it could be an extension's receiver."""
        if self.data.find(b"this", listed.start_byte, listed.end_byte) < 0:
            return []
        return self.parts(listed)[0].children

    def on_constructor_declaration(self, node: Node) -> int:
        name, heading = node.child_by_field_name("name"), self.heading(node)
        if name is None or not self.class_:
            return self.on_ERROR(node)
        is_unasked = heading.flags & Flag.STATIC or node.type == "destructor_declaration"
        spelled = ("~" if node.type == "destructor_declaration" else "") + self.name_of(name)
        index = self._define_member(
            spelled, node, name, heading, Flag.IMPLICIT if is_unasked else Flag.CONSTRUCTOR
        )
        self._read_function(index, node, heading)
        if is_unasked:
            self.keep_with_class(index)
        else:
            self.publish_constructor(index)
        return UNKNOWN

    on_destructor_declaration = on_constructor_declaration

    def publish_constructor(self, index: int) -> None:
        self.publish(index, names.CONSTRUCTOR)
        if all(mode for _, mode, _ in self.definitions[index].parameters):
            self.publish(index, names.DEFAULT_CONSTRUCTOR)

    def _chain_constructor(self, initialiser: Node | None, node: Node) -> None:
        if initialiser is None:
            self.call_default_constructor(node)
            return
        is_own = any(child.type == "this" for child in initialiser.children)
        class_ = self.expression(Op.DEFINITION, self.class_) if is_own else self.superclass
        self.invoke(class_, initialiser.children[-1], initialiser)

    def call_default_constructor(self, node: Node) -> None:
        if self.superclass:
            self.use(self.member(self.superclass, names.DEFAULT_CONSTRUCTOR), Use.MENTION, node)

    def on_operator_declaration(self, node: Node) -> int:
        heading, symbol = self.heading(node), node.child_by_field_name("operator")
        listed = node.child_by_field_name("parameters") or node
        if symbol is None:
            is_implicit = any(child.type == "implicit" for child in node.children)
            name = "op_Implicit" if is_implicit else "op_Explicit"
            key = names.conversion_key(self.text(node.child_by_field_name("type") or node))
            if is_implicit:
                self.bind(self.class_, names.CONVERTS, UNKNOWN)
        else:
            table = names.UNARY_OPERATORS if len(self.parts(listed)) == 1 else names.OPERATORS
            name = key = table.get(symbol.type) or names.OPERATORS.get(symbol.type[:-1], "op_")
        index = self._define_member(name, node, listed, heading, Flag.IMPLICIT)
        self._read_function(index, node, heading)
        self.publish(index, key)
        self.keep_with_class(index)
        return UNKNOWN

    on_conversion_operator_declaration = on_operator_declaration

    def hoist(self, statements: list[Node]) -> None:
        """A local function can be called from above its declaration."""
        for node in statements:
            if node.kind_id in self.local_functions and (name := node.child_by_field_name("name")):
                index = self.define(self.name_of(name), Kind.FUNCTION, self.owner, node, name, Flag.PRIVATE)
                self._hoisted[node.start_byte] = index
                self.declare(self.name_of(name), self.expression(Op.DEFINITION, index))

    def on_block(self, node: Node) -> int:
        opened, statements, handlers = self.open_scope(), node.named_children, self.handlers
        self.hoist(statements)
        for statement in statements:
            handlers[statement.kind_id](self, statement)
        self.close_scope(opened)
        return UNKNOWN

    def on_local_function_statement(self, node: Node) -> int:
        if node.start_byte not in self._hoisted:
            self.hoist([node])
        if index := self._hoisted.get(node.start_byte):
            heading = self.heading(node)
            self.definitions[index].flags |= heading.flags & Flag.ASYNC
            self._read_function(index, node, heading)
        return UNKNOWN

    # Properties and fields

    def on_property_declaration(self, node: Node) -> int:
        """Also an indexer, or an event with accessors. One symbol stands for all of the accessors."""
        name_node, heading = node.child_by_field_name("name"), self.heading(node)
        name = self.name_of(name_node) if name_node else "Item"
        at = name_node or node.child_by_field_name("parameters")
        index = self._define_member(name, node, at, heading, Flag.PROPERTY if name_node else Flag.IMPLICIT)
        outer = self.enter(index, heading)
        self._read_signature(index, node, heading)
        key = self._key(name, heading) if name_node else names.INDEXER
        self.publish(index, key)
        if self.extended:
            self._extend(index, self.extended, key)
        if value := node.child_by_field_name("value"):
            self.read_as(value, self.result)
        self.declare("value", self.result)
        self.read_field(node, "accessors")
        self.leave(outer)
        return UNKNOWN

    on_indexer_declaration = on_event_declaration = on_property_declaration

    def on_field_declaration(self, node: Node) -> int:
        heading = self.heading(node)
        written, *declarators = self.parts(heading.by_type.get("variable_declaration", node)) or [node]
        flags = heading.flags & ~(Flag.TEST | Flag.FIXTURE)
        if node.type == "event_field_declaration" and (
            "virtual" in heading.modifiers or self.definitions[self.class_].flags & Flag.INTERFACE
        ):
            flags |= Flag.PROPERTY  # so that it can be overridden
        for declarator in declarators:
            name = first_child(declarator)
            if declarator.is_error:
                self.read(declarator)
                continue
            whole = node if len(declarators) == 1 else declarator
            index = self.define(self.name_of(name), Kind.FIELD, self.class_, whole, name, flags)
            self.publish(index, self.name_of(name))
            outer = self.enter(index, heading)
            declared = self.definitions[index].value = self.read_type(written)
            self.initial_value(declarator, declared)
            self.leave(outer)
        return UNKNOWN

    on_event_field_declaration = on_field_declaration

    def on_enum_member_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        index = self.define(
            self.name_of(name), Kind.FIELD, self.class_, node, name, Flag.EXPORTED | Flag.STATIC
        )
        self.definitions[index].value = self.instance(self.expression(Op.DEFINITION, self.class_))
        self.publish(index, self.name_of(name))
        outer = self.enter(index, self.heading(node))
        self.read_field(node, "value")
        self.leave(outer)
        return UNKNOWN

    def on_extension_declaration(self, node: Node) -> int:
        opened, parts = self.open_scope(), self.parts(node)
        self.read_type_parameters(parts)
        self.extended = next(iter(self.read_parameters(node)), ("", 0, UNKNOWN))
        self.read_children(parts[-1])
        self.extended = None
        self.close_scope(opened)
        return UNKNOWN
