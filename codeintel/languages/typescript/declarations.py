"""Reading the declarations of functions, classes, types and namespaces."""

from tree_sitter import Node

from codeintel.languages.typescript.statements import Steps
from codeintel.languages.typescript.variables import VariableReader
from codeintel.model.facts import UNKNOWN, Op, Use
from codeintel_graphstore.model import Flag, Kind


class DeclarationReader(VariableReader):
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
