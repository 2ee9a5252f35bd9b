"""Reading classes and interfaces."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.typescript.calls import CallReader
from codeintel.languages.typescript.expressions import bare
from codeintel.languages.typescript.functions import FUNCTIONS
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use
from codeintel_graphstore.model import Flag, Kind

_METHODS = ("method_definition", "method_signature", "abstract_method_signature", "call_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_MODIFIERS = {
    "static": Flag.STATIC,
    "static get": Flag.STATIC | Flag.PROPERTY,
    "get": Flag.PROPERTY,
    "set": Flag.SETTER,
    "abstract": Flag.ABSTRACT,
    "override": Flag.OVERRIDE,
    "private": Flag.PRIVATE,
}
_PROPERTY_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")


class ClassReader(CallReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.untyped_fields: set[int] = set()  # they hold whatever is assigned to them

    def decorate_with(self, index: int, decorators: list[Node]) -> None:
        outer, self.owner = self.owner, index
        for decorator in decorators:
            self.decorate(decorator)
        self.owner = outer

    def tie(self, holder: int, member: int) -> None:
        """The whole depends on a member that can be used without being named."""
        self.uses += (holder, self.symbol(member), Use.REFERENCE, self.definitions[member].line)

    def on_class(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        holder, self.holder = self.holder, None
        index = self.declare(self.text(name) if name else "<class>", Kind.CLASS, node, name)
        self.holder = holder
        self.read_class(node, index)
        self.hide_signatures(index, index)
        # Whoever gets the class may call any of its methods.
        for member in range(index + 1, len(self.definitions)):
            if self.definitions[member].parent == index and self.definitions[member].kind == Kind.METHOD:
                self.tie(index, member)
        return self.use(self.symbol(index), Use.REFERENCE, node)

    def read_class(self, node: Node, index: int) -> None:
        outer = self.owner, self.holder, self.this, self.super
        depth, class_ = len(self.shadowed), self.definitions[index]
        self.owner, self.holder = index, None
        class_.type_parameters = self.read_type_parameters(node) or class_.type_parameters
        for child in node.named_children:
            kind = child.type
            if kind == "decorator":
                self.decorate(child)
            elif kind == "class_heritage":
                class_.bases += tuple([base for each in child.named_children for base in self._bases(each)])
            elif kind == "extends_type_clause":
                class_.bases += tuple(self._bases(child))
            elif kind in ("class_body", "interface_body"):
                self.this, self.super = self.expression(Op.SELF, index), self.expression(Op.SUPER, index)
                self._read_members(child, index)
            elif kind in ("identifier", "type_identifier") and node.type == "class":
                self.bind_local(child, self.symbol(index))
            elif kind == "ERROR":
                self.read(child)
        self.leave(depth)
        self.owner, self.holder, self.this, self.super = outer

    def _bases(self, clause: Node) -> list[int]:
        kind = clause.type
        if kind in ("implements_clause", "extends_type_clause"):
            return [self.read_type(each) for each in clause.named_children if not each.is_extra]
        if clause.is_extra:
            return []
        base = self.read(clause.child_by_field_name("value") or clause)
        if self.uses[-3:-1] == [base, Use.REFERENCE]:
            self.uses[-2] = Use.BASE
        return [self.instance(base, *self.read_type_arguments(clause.child_by_field_name("type_arguments")))]

    def _read_members(self, body: Node, class_: int) -> None:
        members: list[tuple[Node, int, list[Node]]] = []
        decorators: list[Node] = []
        for node in body.named_children:
            kind = node.type
            if kind == "decorator":
                decorators.append(node)
            elif kind != "comment":
                if self.data[node.start_byte] == ord("@"):
                    decorators += node.children_by_field_name("decorator")
                is_member = kind in _METHODS or kind in _FIELDS
                members.append(
                    (node, self._declare_member(node, class_, decorators) if is_member else 0, decorators)
                )
                decorators = []
        instance = self.this
        for node, index, decorators in members:
            if decorators:
                self.decorate_with(index or class_, decorators)
            is_static = self.definitions[index].flags & Flag.STATIC or node.type == "class_static_block"
            self.this = self.expression(Op.TYPE_OF, instance) if is_static else instance
            if node.type in _METHODS:
                self.read_function(node, index, self.this)
            elif not index:
                self.read(node)
            elif function := self._function_in(node):
                self.owner = index
                annotation = node.child_by_field_name("type") if function.type in FUNCTIONS else None
                context = self.expecting(self.read_type(annotation)) if annotation else None
                self.read_function(function, index, self.this, context)
                if annotation or (function.type in FUNCTIONS and function != node.children[-1]):
                    self.accept_any_call(index)
                self.owner = class_
            else:
                self._read_field(node, index)

    def _function_in(self, field: Node) -> Node | None:
        """The function that a field is set to, or the signature that an interface gives it."""
        if field.type == "property_signature":
            annotation = field.child_by_field_name("type")
            type_ = annotation.children[-1] if annotation else None
            return type_ if type_ and type_.type == "function_type" else None
        value = field.child_by_field_name("value")
        return bare(value) if value and bare(value).type in FUNCTIONS else None

    def modifiers(self, node: Node, name_node: Node) -> int:
        flags = 0
        if name_node.start_byte > node.start_byte:
            for child in node.children:
                if child == name_node:
                    break
                flags |= _MODIFIERS.get(self.text(child), 0)
        return flags

    def _declare_member(self, node: Node, class_: int, decorators: list[Node]) -> int:
        name_node = node.child_by_field_name("name") or node.child_by_field_name("property")
        is_method = node.type in _METHODS or self._function_in(node) is not None
        if name_node is None:
            name, flags = "<call>", Flag.IMPLICIT
        elif name_node.type == "computed_property_name":
            if not is_method:
                return 0
            self.read_children(name_node)
            name, flags = self.text(name_node), Flag.IMPLICIT | self.modifiers(node, name_node)
        else:
            name, flags = self.key_name(name_node) or "''", self.modifiers(node, name_node)
        holder = self.definitions[class_]
        flags |= Flag.PRIVATE * (name[0] == "#") | Flag.CONSTRUCTOR * (name == "constructor")
        is_optional = name_node is not None and self.data.startswith(b"?", name_node.end_byte)
        if is_method and holder.flags & Flag.INTERFACE and not is_optional:
            flags |= Flag.ABSTRACT
        earlier = self.definition_in((holder.members or {}).get(name))
        if is_method and earlier and self.definitions[earlier].flags == flags:
            return self.overload(earlier, node, name_node)
        index = self.define(name, Kind.METHOD if is_method else Kind.FIELD, class_, node, name_node, flags)
        self.include(index, decorators)
        self.bind_definition(index)
        if not is_method and not flags & Flag.PRIVATE:
            self.tie(class_, index)
        return index

    def include(self, index: int, decorators: list[Node]) -> None:
        """Start a definition at its first decorator."""
        definition = self.definitions[index]
        if decorators and decorators[0].start_byte < definition.start_byte:
            definition.start_byte, definition.start_line = (
                decorators[0].start_byte,
                decorators[0].start_point[0] + 1,
            )

    def overload(self, index: int, node: Node, name_node: Node | None) -> int:
        """Overloads and their implementation are one function, which spans them all."""
        function = self.definitions[index]
        if index == len(self.definitions) - 1:
            function.end_byte, function.end_line = node.end_byte, node.end_point[0] + 1
            function.line = (name_node or node).start_point[0] + 1
        self.overloaded.add(index)
        return index

    def _read_field(self, node: Node, index: int) -> None:
        outer, self.owner = self.owner, index
        annotation, value = node.child_by_field_name("type"), node.child_by_field_name("value")
        declared = self.read_type(annotation) if annotation else UNKNOWN
        initial = self.read(value) if value else NOTHING
        field = self.definitions[index]
        if declared > NOTHING:
            field.value = declared
        else:
            field.value = self.union((initial, UNKNOWN if annotation else NOTHING, field.value or NOTHING))
            self.untyped_fields.add(index)
        self.owner = outer

    def read_modifiers(self, parameter: Node, name: Node, value: int) -> None:
        """A parameter's decorators, and the field that `private` or `readonly` makes of it."""
        for decorator in parameter.children_by_field_name("decorator"):
            self.read_children(decorator)
        if any(child.type in _PROPERTY_MODIFIERS for child in parameter.children):
            class_ = self.definitions[self.owner].parent
            flags = self.modifiers(parameter, name)
            index = self.define(self.text(name), Kind.FIELD, class_, parameter, name, flags)
            self.definitions[index].value = value
            self.bind_definition(index)
            self.tie(self.owner, index)
