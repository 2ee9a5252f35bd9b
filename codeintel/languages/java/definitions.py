"""Reading a Java file and its classes."""

from tree_sitter import Node

from codeintel.languages.java.members import MemberReader
from codeintel.languages.java.names import (
    CONSTRUCTOR,
    DEFAULT_CONSTRUCTOR,
    GENERATED,
    TYPE,
    VALUE,
    anonymous_name,
)
from codeintel.languages.lexical import WILDCARD
from codeintel.languages.parsing import syntax_problem
from codeintel.model.facts import UNKNOWN, FileFacts, Mode, Op, Use
from codeintel_graphstore.model import Flag, Kind

_BASE_LISTS = ("super_interfaces", "extends_interfaces")


class JavaReader(MemberReader):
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

    # Classes

    def on_class_declaration(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return self.on_ERROR(node)
        flags, annotations = self.modifiers(node)
        flags &= ~(Flag.TEST | Flag.FIXTURE | Flag.STATIC)
        kind = node.type
        if kind in ("interface_declaration", "annotation_type_declaration"):
            flags |= Flag.INTERFACE
        index = self.define(self.text(name), Kind.CLASS, self.owner, node, name, flags)
        class_ = self.definitions[index]
        self.publish(index, TYPE, VALUE)
        outer = self.enter(index, [])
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
        self.leave(outer)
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
        outer = self.enter(index, [])
        self._read_body(index, body, False, [])
        self.leave(outer)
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
        outer = self.enter(index, self.modifiers(node)[1])
        arguments = node.child_by_field_name("arguments")
        if arguments is not None:
            self.construct(enum, arguments, node)
        if body is None:
            self.definitions[index].value = self.instance(enum)
        else:
            self.definitions[index].bases = (self.instance(enum),)
            self._read_body(index, body, False, [])
        self.leave(outer)
        return UNKNOWN
