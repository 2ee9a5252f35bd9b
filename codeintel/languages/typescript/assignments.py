"""Reading assignments, which in JavaScript also declare: fields, prototypes' methods and CommonJS exports."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.typescript.expressions import bare
from codeintel.languages.typescript.functions import FUNCTIONS
from codeintel.languages.typescript.names import (
    ALL_OF_IMPORT,
    GLOBAL,
    GLOBAL_OBJECTS,
    OPEN_ENDED,
    WHOLE,
)
from codeintel.languages.typescript.objects import ObjectReader
from codeintel.model.facts import NOTHING, UNKNOWN, Hidden, Op, Use
from codeintel_graphstore.model import Flag, Kind, Mark

_EXPORT = re.compile(rb"(?:module\.)?exports(?:\.([\w$]+))?")
_MEMBER = re.compile(rb"([\w$]+)(\.prototype)?(?:\.([\w$]+))?")
_DERIVED_PROTOTYPE = re.compile(r"Object\.create\(\s*([\w$.]+)|new ([\w$.]+)")
_LOADS_MODULE = re.compile(rb"""(?:require|await import)\(\s*["'][^"']*["']\s*\)(?:\.[\w$]+)*""")


class AssignmentReader(ObjectReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.is_commonjs = False
        self.stars: list[int] = []  # the modules that are exported whole

    def on_assignment_expression(self, node: Node) -> int:
        children = node.children
        target, source = children[0], children[-1]
        spelled = self.data[target.start_byte : target.end_byte]
        if b"exports" in spelled and not self.owner and (found := _EXPORT.fullmatch(spelled)):
            return self._assign_export(spelled, found[1], node, target, source)
        if b"." in spelled and (found := _MEMBER.fullmatch(spelled)):
            value = self._declare_member_of(found, node, target, source)
            if value is not None:
                return value
        value = self.read(source)
        self.bind_pattern(target, value, self.assign)
        return value

    def on_augmented_assignment_expression(self, node: Node) -> int:
        target = node.children[0]
        value = self.read(node.children[-1])
        if node.children[1].type in ("||=", "??=", "&&="):
            self.assign(target, value)
        return self.union((self.read(target), value))

    def assign(self, target: Node, value: int) -> None:
        if target.kind_id == self.member_expression:
            receiver, name, site = self.access(target)
            if receiver == self.exports:
                self.is_commonjs = True
                self.bind(0, name, value)
            elif name == "exports" and self.text(target) == "module.exports":
                self.export_whole(value)
            else:
                self._store(receiver, name, value, site)
        elif target.child_count:
            if self.read(target) and self.text(target).startswith(("exports[", "module.exports[")):
                self.bind(0, OPEN_ENDED, UNKNOWN)
        else:
            name = self.text(target)
            current = self.name(name)
            index = self.definition_in(current)
            if current in self.symbols and self.expressions[current][0] == Op.NAME:
                self.use(current, Use.STORE, target)
            elif index and self.variable(index) and self.definitions[index].name == name:
                self.use(current, Use.STORE, target)
                if index in self.untyped_fields:
                    self.hold(index, value)
            elif current in self.symbols:  # a function or an import: later uses may still mean it
                self.use(current, Use.STORE, target)
                self.locals[name] = self.union((current, self.opaque(value))) or current
                self.symbols.add(self.locals[name])
            elif name in self.locals and not (self.is_typed and self.expressions[current][0] == Op.INSTANCE):
                # Kept past the end of the block, and beside what the variable held before.
                self.locals[name] = self.union((current, value))

    def _store(self, receiver: int, name: str, value: int, site: Node) -> None:
        self.use(self.member(receiver, name), Use.STORE, site)
        op, holder, _, _ = self.expressions[receiver]
        if op != Op.SELF:
            return
        known = (self.definitions[holder].members or {}).get(name)
        index = self.definition_in(known)
        if known is None and not self.is_typed:
            index = self.define(name, Hidden.ATTRIBUTE, holder, site)
            self.definitions[index].value = NOTHING
            self.bind_definition(index)
            self.untyped_fields.add(index)
        if index in self.untyped_fields:
            self.hold(index, value)
        elif known is not None and not index:  # an object literal's first value
            self.bind(holder, name, self.opaque(value))

    def _declare_member_of(
        self, spelled: re.Match[bytes], node: Node, target: Node, source: Node
    ) -> int | None:
        """`Class.prototype.name = function`, `Class.prototype = ...` or `object.name = function`."""
        head = spelled[1].decode()
        if head in GLOBAL_OBJECTS and spelled[3] and not self.owner and bare(source).type in FUNCTIONS:
            return self._declare_global(spelled[3].decode(), node, target, source)
        index = self.definition_in(self.locals.get(head))
        named, value = self.definitions[index], bare(source)
        if not index or named.parent != self.owner or (spelled[2] and named.kind != Kind.CLASS):
            return None
        if not spelled[3]:
            if value.type == "object":
                self.read_object_members(value, index, 0)
                return self.instance_of(index)
            if base := _DERIVED_PROTOTYPE.match(self.text(value)):
                self.inherit(named.name, base[1] or base[2])
            return None
        name, is_object = spelled[3].decode(), named.kind == Kind.CONSTANT
        holder = self.part_of(index) if is_object else index
        if value.type not in FUNCTIONS:
            if name in (self.definitions[holder].members or {}) or name == "constructor":
                return None
            if not spelled[2]:
                self.use(self.symbol(index), Use.STORE, target)
            held = self.read(source)
            self.bind(holder, name, held)
            return held
        flags = 0 if spelled[2] or is_object else Flag.STATIC
        self.refer_to_casts(source, value)
        method = self.add_method(holder, name, node, target.children[-1], value, flags)
        if named.kind != Kind.CLASS:
            self.tie(index, method)
        return self.symbol(method)

    def _declare_global(self, name: str, node: Node, target: Node, source: Node) -> int:
        """`window.name = function`, which pages and other scripts may call."""
        value = self.use(self.read_exported(source, name, node, target.children[-1]), Use.REFERENCE, target)
        self.provides.append((self.definition_in(value), GLOBAL + name))
        return value

    # Exports

    def _assign_export(
        self, spelled: bytes, name: bytes | None, node: Node, target: Node, source: Node
    ) -> int:
        self.is_commonjs = True
        if name == b"__esModule":
            value = self.read(source)
        elif name:
            value = self.read_exported(source, name.decode(), node, target.children[-1])
            self.export(name.decode(), value)
        elif spelled == b"exports":
            value = self.read(source)
        elif bare(source).type == "object":
            value = self._export_members(bare(source))
        else:
            value = self.read_exported(source, "default", node, None)
            self.export_whole(value)
        return value

    def _export_members(self, node: Node) -> int:
        for child in node.named_children:
            kind = child.type
            key = child.children[0] if kind == "pair" else child.child_by_field_name("name") or child
            if kind == "spread_element":
                self.export_all(self.read_exported(child.children[-1], "", child, None))
            elif child.is_extra:
                self.read(child)
            elif name := self.key_name(key):
                self.export(
                    name,
                    self.read_exported(child.children[-1] if kind == "pair" else child, name, child, key),
                )
            else:
                self.bind(0, OPEN_ENDED, UNKNOWN)
                self.read_lambda(child) if kind == "method_definition" else self.read(child.children[-1])
        return self.exports

    def read_exported(self, source: Node, name: str, span: Node, name_node: Node | None) -> int:
        """What is exported under a name: something that has one already, or else a new definition.

        Exporting is no use, so that an export which nobody imports is seen to be dead.
        """
        node = bare(source)
        kind = node.type
        if kind in ("identifier", "shorthand_property_identifier"):
            self.refer_to_casts(source, node)
            return self.name(self.text(node))
        if self.data.startswith(b"void 0", node.start_byte):  # compilers announce their exports so
            return NOTHING
        if not name or kind == "assignment_expression" or self.loads_module(node):
            first_use = len(self.uses)
            value = self.read(source)
            self.retract_escape(value, first_use)
            return value
        own_name = node.child_by_field_name("name") if name == "default" else None
        holder, self.holder = self.holder, 0
        index = self.declare_value(
            self.text(own_name) if own_name else name, span, own_name or name_node, source
        )
        self.holder = holder
        self.read_value(index, source, None, self.exports if self.is_commonjs else UNKNOWN)
        return self.symbol(index)

    def loads_module(self, node: Node) -> bool:
        """Whether this is `require("x")`, a member of it, or `await import("x")`."""
        return bool(_LOADS_MODULE.fullmatch(self.data, node.start_byte, node.end_byte))

    def export(self, name: str, value: int) -> None:
        self.bind(0, name, value)
        if index := self.definition_in(value):
            self.definitions[index].flags |= Flag.EXPORTED
        elif value in self.modules:
            self._mark_exported(self.modules[value])

    def _mark_exported(self, module: int) -> None:
        self.marks.append((0, Mark.EXPORT, ALL_OF_IMPORT, self.import_lines[module]))

    def export_whole(self, value: int) -> None:
        self.is_commonjs = True
        self.export(WHOLE, value)

    def export_all(self, value: int) -> None:
        if value in self.modules:
            self.stars.append(self.modules[value])
            self._mark_exported(self.modules[value])
        else:
            self.bind(0, OPEN_ENDED, UNKNOWN)
            self.uses += (0, value, Use.REFERENCE, 1)

    def declare_value(self, name: str, span: Node, name_node: Node | None, source: Node | None) -> int:
        raise NotImplementedError

    def read_value(
        self, index: int, source: Node | None, annotation: Node | None, this: int = UNKNOWN
    ) -> None:
        raise NotImplementedError
