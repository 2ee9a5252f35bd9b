"""Reading Java's fields, methods and constructors."""

from tree_sitter import Node

from codeintel.languages.java.annotations import annotation_flags, conventional_flags
from codeintel.languages.java.names import (
    CONSTRUCTOR,
    DEFAULT_CONSTRUCTOR,
    GENERATED,
    VALUE,
)
from codeintel.languages.java.statements import StatementReader
from codeintel.model.facts import NOTHING, UNKNOWN, Mode, Op, Parameter
from codeintel_graphstore.model import Flag, Kind

_MODIFIERS = {
    "public": Flag.EXPORTED,
    "protected": Flag.EXPORTED,
    "private": Flag.PRIVATE,
    "static": Flag.STATIC,
    "abstract": Flag.ABSTRACT,
    "native": Flag.IMPLICIT,
}
# The runtime calls or reads these by name.
_CALLED_BY_RUNTIME = frozenset(
    {"toString", "equals", "hashCode", "clone", "finalize", "readObject", "writeObject", "readObjectNoData"}
    | {"readResolve", "writeReplace", "serialVersionUID", "serialPersistentFields"}
)
_ENTRIES = ("main", "premain", "agentmain")


class MemberReader(StatementReader):
    superclass = UNKNOWN  # of the class being read
    components: tuple[Parameter, ...] = ()  # of the record being read

    def modifiers(self, node: Node) -> tuple[int, list[Node]]:
        """A declaration's flags, and its annotations, which are still to be read."""
        flags, annotations, first = 0, [], node.child(0)
        for child in first.children if first is not None and first.type == "modifiers" else ():
            kind = child.type
            if kind.endswith("annotation"):
                annotations.append(child)
                name = self.text(child.child_by_field_name("name") or child).rpartition(".")[2]
                flags |= annotation_flags(name, self.is_test)
            else:
                flags |= _MODIFIERS.get(kind, 0)
        if self.definitions[self.owner].flags & Flag.INTERFACE and not flags & Flag.PRIVATE:
            flags |= Flag.EXPORTED
        return flags, annotations

    def enter(self, index: int, annotations: list[Node]) -> tuple[int, int]:
        """Start reading a definition; returns what `leave` needs."""
        outer = self.owner, self.open_scope()
        self.owner = index
        for annotation in annotations:
            self.on_annotation(annotation)
        return outer

    def leave(self, outer: tuple[int, int]) -> None:
        self.owner = outer[0]
        self.close_scope(outer[1])

    def on_field_declaration(self, node: Node) -> int:
        flags, annotations = self.modifiers(node)
        flags &= ~Flag.TEST
        declarators = node.children_by_field_name("declarator")
        for declarator in declarators:
            name_node = declarator.children[0]
            name = self.text(name_node)
            own_flags = flags | (Flag.IMPLICIT if name in _CALLED_BY_RUNTIME else 0)
            whole = node if len(declarators) == 1 else declarator
            index = self.define(name, Kind.FIELD, self.owner, whole, name_node, own_flags)
            self.publish(index, VALUE)
            outer = self.enter(index, annotations)
            self.definitions[index].value = self.declare_variable(declarator, self.read_field(node, "type"))
            self.leave(outer)
        return UNKNOWN

    on_constant_declaration = on_field_declaration

    def on_method_declaration(self, node: Node) -> int:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        listed = node.child_by_field_name("parameters")
        if name_node is None:
            return self.on_ERROR(node)
        name = self.text(name_node)
        flags, annotations = self.modifiers(node)
        holder = self.definitions[self.owner]
        if name in _CALLED_BY_RUNTIME or listed is None:  # or an annotation's element
            flags |= Flag.IMPLICIT
        elif name in _ENTRIES and not flags & Flag.PRIVATE and (flags & Flag.STATIC or name == "main"):
            flags |= Flag.ENTRY
        elif self.is_test and flags & Flag.EXPORTED and holder.bases and not listed.named_child_count:
            flags |= 0 if flags & (Flag.TEST | Flag.FIXTURE) else conventional_flags(name)
        if body is None and holder.flags & Flag.INTERFACE:
            flags |= Flag.ABSTRACT
        index = self.define(
            name, Kind.METHOD if self.owner else Kind.FUNCTION, self.owner, node, name_node, flags
        )
        if self.definitions[self.owner].kind in (Kind.CLASS, Kind.MODULE):
            self.publish(index, "")
        self._read_function(index, node, annotations, listed, body)
        return UNKNOWN

    on_annotation_type_element_declaration = on_method_declaration

    def on_constructor_declaration(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None or not self.class_:
            return self.on_ERROR(node)
        flags, annotations = self.modifiers(node)
        flags = flags & ~(Flag.TEST | Flag.FIXTURE) | Flag.CONSTRUCTOR
        if GENERATED in (self.definitions[0].members or ()):
            flags |= Flag.DECORATED  # so that a call to a generated one is not taken for a misfit
        index = self.define(self.text(name), Kind.METHOD, self.owner, node, name, flags)
        self.bind(self.class_, CONSTRUCTOR, self.expression(Op.DEFINITION, index))
        self._read_function(index, node, annotations, node.child_by_field_name("parameters"), body)
        if all(mode & Mode.REST for _, mode, _ in self.definitions[index].parameters):
            self.bind(self.class_, DEFAULT_CONSTRUCTOR, self.expression(Op.DEFINITION, index))
        return UNKNOWN

    on_compact_constructor_declaration = on_constructor_declaration

    def _read_function(
        self, index: int, node: Node, annotations: list[Node], listed: Node | None, body: Node | None
    ) -> None:
        function = self.definitions[index]
        outer, enclosing = self.enter(index, annotations), (self.result, self.returns)
        function.type_parameters = self.read_type_parameters(node)
        function.value = self.result = self.read_field(node, "type")
        self.returns = []
        if listed is not None:
            function.parameters = self.read_parameters(listed)
            after = listed.next_named_sibling
            if after is not None and after != body:
                self.read(after)  # what it throws
        elif function.flags & Flag.CONSTRUCTOR:
            function.parameters = self.components
        else:
            self.read_field(node, "value")
        if body is not None:
            self.read_children(body)
            is_implicit = function.flags & Flag.CONSTRUCTOR and self.superclass
            if is_implicit and not any(
                c.type == "explicit_constructor_invocation" for c in body.named_children
            ):
                self.construct(self.superclass, None, body)
        self.result, self.returns = enclosing
        self.leave(outer)

    def read_parameters(self, node: Node) -> tuple[Parameter, ...]:
        parameters: list[Parameter] = []
        for child in node.named_children:
            kind, mode = child.type, 0
            if kind not in ("formal_parameter", "spread_parameter"):
                if kind == "ERROR":
                    self.read(child)
                continue
            *types, last = self.parts(child)
            dimensions = None
            if last.type == "dimensions":
                dimensions, last = last, types.pop()
            declared = UNKNOWN
            for part in types:  # modifiers, then the type
                declared = self.read(part) or declared
            held = declared = self.array(declared, dimensions) if dimensions else max(declared, UNKNOWN)
            if kind == "spread_parameter":
                mode, held = Mode.REST, self.array(declared)
            name = self.text(last)
            if name != "this":
                self.declare(VALUE + name, held)
                parameters.append((name, mode, declared))
        return tuple(parameters)

    def on_explicit_constructor_invocation(self, node: Node) -> int:
        which = node.child_by_field_name("constructor")
        self.read_field(node, "object")
        is_own = which is not None and which.type == "this"
        class_ = self.expression(Op.DEFINITION, self.class_) if is_own else self.superclass
        self.construct(class_, node.child_by_field_name("arguments"), node)
        return NOTHING
