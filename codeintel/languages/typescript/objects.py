"""Reading object literals."""

from tree_sitter import Node

from codeintel.languages.typescript.classes import ClassReader
from codeintel.languages.typescript.expressions import bare
from codeintel.languages.typescript.functions import FUNCTIONS
from codeintel.model.facts import NOTHING, UNKNOWN, Op
from codeintel_graphstore.model import Flag, Kind

_VUE_OPTIONS = ("methods", "computed", "watch")


class ObjectReader(ClassReader):
    def on_object(self, node: Node) -> int:
        """An object without a name. Its methods are lambdas."""
        members: dict[str, int] = {}
        handlers = self.handlers
        for child in node.named_children:
            kind = child.type
            if kind == "pair":
                parts = child.children
                name, value = self.key_name(parts[0]), handlers[parts[-1].kind_id](self, parts[-1])
                if name is not None:
                    members[name] = self._copied(value)
            elif kind == "shorthand_property_identifier":
                members[self.text(child)] = self.on_identifier(child)
            elif kind == "method_definition":
                self.read_lambda(child)
            else:
                self.read(child)
                if kind == "spread_element":  # it may replace any member before it
                    members.clear()
        return self.record(members)

    def _copied(self, value: int) -> int:
        """Reading `{size: box.size}.size` does not run the getter again."""
        return self.opaque(value) if self.expressions[value][0] == Op.MEMBER else value

    def read_named_object(self, node: Node, index: int, declared: int = UNKNOWN) -> int:
        """An object that a definition holds. Its methods are definitions, which it depends on."""
        part = self.part_of(index)
        if declared > NOTHING:
            self.definitions[part].bases = (declared,)
        self.read_object_members(node, part, index)
        self._pool_vue_options(part)
        return self.instance_of(part)

    def _pool_vue_options(self, part: int) -> None:
        """Vue gives a component's functions one `this`, which has its methods and computed properties."""
        members = self.definitions[part].members or {}
        inner = {name: self.parts.get(self.definition_in(members.get(name))) for name in _VUE_OPTIONS}
        groups = {name: self.definitions[at].members or {} for name, at in inner.items() if at}
        pooled = groups.get("methods", {}) | groups.get("computed", {})
        for holder in (members, *groups.values()) if pooled else ():
            holder.update(pooled)

    def read_object_members(self, node: Node, holder: int, whole: int) -> None:
        for child in node.named_children:
            kind = child.type
            key = child.child_by_field_name("key" if kind == "pair" else "name")
            value = bare(child.children[-1]) if kind == "pair" else child
            if kind == "shorthand_property_identifier":
                self.bind(holder, self.text(child), self.on_identifier(child))
            elif key is None:
                self.read(child)
            elif kind == "method_definition" or value.type in FUNCTIONS:
                flags = self.modifiers(child, key) | Flag.IMPLICIT * (key.type == "computed_property_name")
                self.refer_to_casts(child.children[-1] if kind == "pair" else value, value)
                method = self.add_method(
                    holder, self.key_name(key) or self.text(key), child, key, value, flags
                )
                if kind == "pair" and value != child.children[-1]:
                    self.accept_any_call(method)
                if whole:
                    self.tie(whole, method)
            elif (name := self.key_name(key)) is None:
                self.read(child.children[-1])
            elif whole and value == child.children[-1] and self._has_methods(value):
                inner = self.define(name, Kind.FIELD, holder, child, key)
                self.bind_definition(inner)
                self.tie(whole, inner)
                outer, self.owner = self.owner, inner
                self.definitions[inner].value = self.read_named_object(value, inner)
                self.owner = outer
            else:
                self.bind(holder, name, self._copied(self.read(child.children[-1])))

    def refer_to_casts(self, wrapped: Node, inner: Node) -> None:
        """Count the types in the casts that `bare` took off an expression."""
        while wrapped != inner:
            if wrapped.type in ("as_expression", "satisfies_expression"):
                self.refer_to_types(wrapped.children[-1])
            wrapped = next(child for child in wrapped.named_children if not child.is_extra)

    def _has_methods(self, node: Node) -> bool:
        return node.type == "object" and any(
            child.type == "method_definition"
            or (child.type == "pair" and child.children[-1].type in FUNCTIONS)
            for child in node.named_children
        )

    def add_method(
        self, holder: int, name: str, span: Node, name_node: Node, function: Node, flags: int
    ) -> int:
        index = self.define(name, Kind.METHOD, holder, span, name_node, flags)
        self.bind_definition(index)
        this = self.expression(Op.SELF, holder) if self.definitions[holder].kind != Kind.FUNCTION else UNKNOWN
        if flags & Flag.STATIC and this:
            this = self.expression(Op.TYPE_OF, this)
        self.read_named_function(
            function, index, UNKNOWN if function.kind_id == self.arrow_function else this
        )
        return index

    def read_named_function(
        self, node: Node, index: int, this: int = UNKNOWN, declared: int = UNKNOWN
    ) -> None:
        """A function expression that is a definition, and may have a second name for its own use."""
        depth = len(self.shadowed)
        if node.type != "method_definition" and (name := node.child_by_field_name("name")):
            self.bind_local(name, self.symbol(index))
        self.read_function(node, index, this, self.expecting(declared))
        self.leave(depth)
