"""Reading Java's classes, methods and fields."""

from tree_sitter import Node

from codeintel.facts import NOTHING, UNKNOWN, FileFacts, Mode, Op, Parameter, Use
from codeintel.languages.java.annotations import annotation_flags, conventional_flags
from codeintel.languages.java.names import (
    CONSTRUCTOR,
    DEFAULT_CONSTRUCTOR,
    GENERATED,
    TYPE,
    VALUE,
    anonymous_name,
)
from codeintel.languages.java.statements import StatementReader
from codeintel.languages.lexical import WILDCARD
from codeintel.languages.parsing import syntax_problem
from graphstore.model import Flag, Kind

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
_BASE_LISTS = ("super_interfaces", "extends_interfaces")


class JavaReader(StatementReader):
    superclass = UNKNOWN  # of the class being read
    components: tuple[Parameter, ...] = ()  # of the record being read

    def read_module(self, root: Node) -> FileFacts:
        if root.is_error:
            self.on_ERROR(root)
        else:
            self.read_children(root)
        return self.finish(syntax_problem(root))

    def on_package_declaration(self, node: Node) -> int:
        *annotations, name = self.parts(node)
        self.enter_package(self.text(name))
        for annotation in annotations:
            self.read(annotation)
        return UNKNOWN

    def on_import_declaration(self, node: Node) -> int:
        parts = self.parts(node)
        if parts:
            dotted = self.text(parts[0])
            self.import_name(dotted, WILDCARD if parts[-1].type == "asterisk" else "", node)
            if dotted.startswith("lombok"):
                self.bind(0, GENERATED, UNKNOWN)
        return UNKNOWN

    def on_module_declaration(self, node: Node) -> int:
        body = node.child_by_field_name("body")
        for directive in body.named_children if body else ():
            if directive.type in ("provides_module_directive", "uses_module_directive"):
                for name in self.parts(directive):
                    self.named_type(self.text(name), name)
        return UNKNOWN

    def _modifiers(self, node: Node) -> tuple[int, list[Node]]:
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

    def _enter(self, index: int, annotations: list[Node]) -> tuple[int, int]:
        """Start reading a definition; returns what `_leave` needs."""
        outer = self.owner, self.open_scope()
        self.owner = index
        for annotation in annotations:
            self.on_annotation(annotation)
        return outer

    def _leave(self, outer: tuple[int, int]) -> None:
        self.owner = outer[0]
        self.close_scope(outer[1])

    # Classes

    def on_class_declaration(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return self.on_ERROR(node)
        flags, annotations = self._modifiers(node)
        flags &= ~(Flag.TEST | Flag.FIXTURE | Flag.STATIC)
        kind = node.type
        if kind in ("interface_declaration", "annotation_type_declaration"):
            flags |= Flag.INTERFACE
        index = self.define(self.text(name), Kind.CLASS, self.owner, node, name, flags)
        class_ = self.definitions[index]
        self.publish(index, TYPE, VALUE)
        outer = self._enter(index, [])
        class_.type_parameters = self.read_type_parameters(node)
        bases = []
        for part in node.named_children:
            if part.type == "superclass" or part.type in _BASE_LISTS:
                written = self.parts(part) if part.type == "superclass" else self.parts(self.parts(part)[-1])
                for type_, arguments in [self.class_of(each, Use.BASE) for each in written]:
                    bases.append(self.instance(type_, *arguments))
            elif part.is_error:
                self.read(part)
        if kind == "enum_declaration":
            bases.insert(
                0, self.library_instance("Enum", self.instance(self.expression(Op.DEFINITION, index)))
            )
        class_.bases = tuple(bases)
        has_superclass = node.child_by_field_name("superclass") is not None
        self._read_body(index, body, has_superclass, annotations, node.child_by_field_name("parameters"))
        self._leave(outer)
        return UNKNOWN

    on_interface_declaration = on_enum_declaration = on_class_declaration
    on_record_declaration = on_annotation_type_declaration = on_class_declaration

    def _read_body(
        self,
        index: int,
        body: Node,
        has_superclass: bool,
        annotations: list[Node],
        components: Node | None = None,
    ) -> None:
        outer = self.class_, self.superclass, self.components
        class_ = self.definitions[index]
        self.class_, self.components = index, ()
        self.superclass = self.expressions[class_.bases[0]][1] if has_superclass and class_.bases else UNKNOWN
        for annotation in annotations:
            self.on_annotation(annotation)
        if class_.flags & Flag.LOCAL:
            self._hide_outer_locals(body)
        if components is not None:
            self._read_components(components)
        self.read_children(body)
        if components is not None:
            self._add_canonical_constructor(components)
        if self.superclass and CONSTRUCTOR not in (class_.members or ()):
            self.use(self.member(self.superclass, DEFAULT_CONSTRUCTOR), Use.MENTION, body)
        self.note_functional_method(index)
        self.class_, self.superclass, self.components = outer

    def _hide_outer_locals(self, body: Node) -> None:
        for member in body.named_children:
            for declarator in member.children_by_field_name("declarator"):
                self.declare(VALUE + self.text(declarator.children[0]), None)

    def _read_components(self, node: Node) -> None:
        opened = self.open_scope()
        self.components = self.read_parameters(node)
        self.close_scope(opened)
        written = [part for part in node.named_children if part.type.endswith("_parameter")]
        for (name, mode, declared), part in zip(self.components, written, strict=False):
            index = self.define(name, Kind.FIELD, self.class_, part, None, Flag.EXPORTED | Flag.IMPLICIT)
            self.definitions[index].value = self.array(declared) if mode & Mode.REST else declared
            self.publish(index, VALUE)

    def _add_canonical_constructor(self, node: Node) -> None:
        """Other constructors do not replace a record's own, which must then be there to be chosen."""
        own = [
            d
            for d in self.definitions[self.class_ :]
            if d.parent == self.class_ and d.flags & Flag.CONSTRUCTOR
        ]
        names = [parameter[0] for parameter in self.components]
        if own and not any([parameter[0] for parameter in d.parameters] == names for d in own):
            flags = Flag.CONSTRUCTOR | Flag.EXPORTED
            index = self.define(
                self.definitions[self.class_].name, Kind.METHOD, self.class_, node, None, flags
            )
            self.definitions[index].parameters = self.components
            self.bind(self.class_, CONSTRUCTOR, self.expression(Op.DEFINITION, index))

    def read_anonymous_class(self, node: Node, written: Node, base: int, body: Node) -> int:
        name = anonymous_name(self.text(written))
        index = self.define(name, Kind.CLASS, self.owner, body, written, Flag.LOCAL)
        self.definitions[index].bases = (base,)
        self.definitions[index].start_line = self.definitions[index].line
        made = self.use(self.call(self.expression(Op.DEFINITION, index)), Use.CALL, written)
        outer = self._enter(index, [])
        self._read_body(index, body, False, [])
        self._leave(outer)
        return made

    def on_enum_constant(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.on_ERROR(node)
        # `values()` and `valueOf` reach every constant. One with a body is a class with one instance.
        flags = Flag.EXPORTED | Flag.IMPLICIT | Flag.STATIC
        index = self.define(
            self.text(name), Kind.CLASS if body else Kind.FIELD, self.owner, node, name, flags
        )
        self.publish(index, VALUE)
        enum = self.expression(Op.DEFINITION, self.class_)
        outer = self._enter(index, self._modifiers(node)[1])
        arguments = node.child_by_field_name("arguments")
        if arguments is not None:
            self.construct(enum, arguments, node)
        if body is None:
            self.definitions[index].value = self.instance(enum)
        else:
            self.definitions[index].bases = (self.instance(enum),)
            self._read_body(index, body, False, [])
        self._leave(outer)
        return UNKNOWN

    # Members

    def on_field_declaration(self, node: Node) -> int:
        flags, annotations = self._modifiers(node)
        flags &= ~Flag.TEST
        declarators = node.children_by_field_name("declarator")
        for declarator in declarators:
            name_node = declarator.children[0]
            name = self.text(name_node)
            own_flags = flags | (Flag.IMPLICIT if name in _CALLED_BY_RUNTIME else 0)
            whole = node if len(declarators) == 1 else declarator
            index = self.define(name, Kind.FIELD, self.owner, whole, name_node, own_flags)
            self.publish(index, VALUE)
            outer = self._enter(index, annotations)
            self.definitions[index].value = self.declare_variable(declarator, self.read_field(node, "type"))
            self._leave(outer)
        return UNKNOWN

    on_constant_declaration = on_field_declaration

    def on_method_declaration(self, node: Node) -> int:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        listed = node.child_by_field_name("parameters")
        if name_node is None:
            return self.on_ERROR(node)
        name = self.text(name_node)
        flags, annotations = self._modifiers(node)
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
        flags, annotations = self._modifiers(node)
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
        outer, enclosing = self._enter(index, annotations), (self.result, self.returns)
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
        self._leave(outer)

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
