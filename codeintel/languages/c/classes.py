"""Reading what holds other definitions: structs, classes, enums, templates and namespaces."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.c import names
from codeintel.languages.c.expressions import ExpressionReader
from codeintel.languages.c.repair import Repaired
from codeintel.languages.lexical import add_import
from codeintel.linking.hierarchy import BY_NAME
from codeintel.model.facts import UNKNOWN, Hidden, Op, Use
from codeintel_graphstore.model import Flag, Kind

TAGGED = ("struct_specifier", "union_specifier", "class_specifier", "enum_specifier")


class ClassReader(ExpressionReader):
    def __init__(self, path: str, source: Repaired, grammar: Grammar, is_cpp: bool) -> None:
        super().__init__(path, source, grammar, is_cpp)
        self.access = 0  # Flag.PRIVATE in a private section
        self.template: tuple[str, ...] = ()  # the type parameters of the definition that comes next
        self.classes: dict[str, list[int]] = defaultdict(list)
        self.has_methods = False  # which shows a header that was taken for C to be C++
        self._parts: dict[tuple[int, str], int] = {}

    @contextmanager
    def inside(self, holder: int) -> Iterator[None]:
        outer = self.holder, self.owner, self.class_, self.this, self.access
        self.holder = self.owner = holder
        kind = self.definitions[holder].kind
        if self.is_cpp and kind in (*Hidden.KINDS, Kind.CLASS):
            self.class_ = holder
            self.this = UNKNOWN if kind == Hidden.ATTRIBUTE else self.expression(Op.SELF, holder)
        opened = self.open_scope()
        yield
        self.close_scope(opened)
        self.holder, self.owner, self.class_, self.this, self.access = outer

    def take_template(self) -> tuple[str, ...]:
        taken, self.template = self.template, ()
        return taken

    def part_of(self, qualifier: list[str], node: Node) -> int:
        """Where the members that are written outside their class go."""
        written = "::".join(qualifier)
        part = self._parts.get((self.holder, written))
        if part is None:
            part = self._parts[self.holder, written] = self.add(qualifier[-1], Hidden.PART, node)
            definition = self.definitions[part]
            # By convention a namespace is in lower case, and so no part of the qualified name.
            outer = [each for each in qualifier[:-1] if each[:1].isupper() and not each.isupper()]
            definition.qualname = ".".join([*outer, qualifier[-1]])
            definition.shares = f"{BY_NAME}c {qualifier[-1]}"
            definition.value = self.name(names.TYPE + written)
            definition.type_parameters = self.template
        return part

    # Structs, classes and enums

    def on_struct_specifier(self, node: Node, alias: Node | None = None, user: Node | None = None) -> int:
        """One without a name takes that of its `typedef` (`alias`), or goes by its variable (`user`)."""
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            return self.read_type(name)
        name = name or alias
        if name is None:
            return self._read_nameless(node, body, user)
        parts, last, _ = self.split_path(name)
        if len(parts) == 1:
            found = self._read_class(node, body, parts[0], last)
            if user is not None:
                self.use(self.expressions[found][1], Use.REFERENCE, last)
            return found
        with self.inside(self.part_of(parts[:-1], node)):
            return self._read_class(node, body, parts[-1], last)

    on_union_specifier = on_class_specifier = on_enum_specifier = on_struct_specifier

    def _read_nameless(self, node: Node, body: Node, user: Node | None) -> int:
        if body.type == "enumerator_list":
            self._read_enumerators(body, self.holder, is_scoped=False)
            return self.int
        if user is None and self.in_class:
            return self.read_children(body)  # its members are those of the struct around it
        index = self.add(self.text(user) if user else "struct", Hidden.PART, node)
        owner = self.owner
        with self.inside(index):
            self.owner = owner
            self.read_children(body)
        return self.instance(self.expression(Op.DEFINITION, index))

    def _read_class(self, node: Node, body: Node, name: str, name_node: Node) -> int:
        index = self.add(name, Kind.CLASS, node, name_node, self.access)
        class_ = self.definitions[index]
        self.classes[name].append(index)
        class_.type_parameters = self.take_template()
        if self.namespace != "std" or self.in_class:
            self.publish(index, names.TYPE)
        if body.type == "enumerator_list":
            self.read_type(node.child_by_field_name("base"))
            self._read_enumerators(body, index, is_scoped=node.children[1].type in ("class", "struct"))
            return self.instance(self.expression(Op.DEFINITION, index))
        if self.is_cpp:
            class_.shares = f"{BY_NAME}c {name}"
            class_.bases = self._read_bases(node, index)
            if name_node.type == "template_type":
                # A specialisation is chosen, and its members are used, by code that names neither.
                class_.flags |= Flag.ENTRY
                class_.bases += (UNKNOWN,)
        with self.inside(index):
            self.access = Flag.PRIVATE if node.type == "class_specifier" else 0
            self.read_children(body)
        return self.instance(self.expression(Op.DEFINITION, index))

    def _read_bases(self, node: Node, class_: int) -> tuple[int, ...]:
        owner, self.owner = self.owner, class_
        clauses = [child for child in node.named_children if child.type == "base_class_clause"]
        listed = [base for clause in clauses for base in clause.named_children]
        bases = tuple([self.read_type(base, Use.BASE) for base in listed if base.type != "access_specifier"])
        self.owner = owner
        return bases

    def on_access_specifier(self, node: Node) -> int:
        self.access = Flag.PRIVATE if self.text(node) == "private" else 0
        return UNKNOWN

    def _read_enumerators(self, body: Node, enum: int, *, is_scoped: bool) -> None:
        holder, owner = self.holder, self.owner
        is_named = enum != holder
        value = self.instance(self.expression(Op.DEFINITION, enum)) if is_named else self.int
        previous = 0
        for node in body.named_children:
            name = node.child_by_field_name("name")
            if name is None:
                self.read(node)
                continue
            self.holder = enum
            # IMPLICIT: used or not, it gives the ones after it their values.
            kind = Kind.FIELD if self.in_class else Kind.CONSTANT
            self.owner = index = self.add(self.text(name), kind, node, name, Flag.IMPLICIT | Flag.STATIC)
            self.definitions[index].value = value
            if is_named and self.is_cpp:
                self.publish(index)
            self.holder = holder
            if not is_scoped:
                self.publish(index)
                self.definitions[index].flags &= ~Flag.PRIVATE
            if given := node.child_by_field_name("value"):
                self.read(given)
            elif previous:
                self.use(self.expression(Op.DEFINITION, previous), Use.REFERENCE, name)
            previous, self.owner = index, owner

    # Templates

    def on_template_declaration(self, node: Node) -> int:
        opened = self.open_scope()
        listed, *declarations = node.named_children
        self.template += self.on_template_parameters(listed)
        first = len(self.definitions)
        for declaration in declarations:
            self.read(declaration)
        self.template = ()
        self.close_scope(opened)
        for definition in self.definitions[first : first + 2]:
            if definition.start_byte == declarations[-1].start_byte:
                definition.start_byte, definition.start_line = node.start_byte, node.start_point[0] + 1
        return UNKNOWN

    def on_template_parameters(self, listed: Node) -> tuple[str, ...]:
        declared = []
        for node in listed.named_children:
            if "type_parameter" in node.type or "template_template" in node.type:
                inner = node.named_children[-1] if "template_template" in node.type else node
                name = next((self.text(c) for c in inner.named_children[:1]), "")
                self.read_type(inner.child_by_field_name("default_type"))
                self.declare(names.TYPE + name, self.expression(Op.TYPE_OF, self.generic(name)))
            else:
                self.read_type(node.child_by_field_name("type"))
                self.read_field(node, "default_value")
                written = self.read_declarator(node.child_by_field_name("declarator")).name
                name = self.text(written) if written else ""
                self.declare(names.TYPE + name, UNKNOWN)
                self.declare(name, UNKNOWN)
            declared.append(name)
        return tuple(declared)

    # Namespaces

    def on_namespace_definition(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.children[-1]
        outer = self.namespace, self.is_anonymous
        if name is None or node.children[0].type == "inline":
            self.is_anonymous |= name is None
            self.read_children(body)
        else:
            index = self.add(self.text(name), Hidden.ATTRIBUTE, node)
            for part in self.text(name).split("::"):
                self.namespace = names.within(self.namespace, part.strip())
                self.provides.append((0, names.SPACE + self.namespace))
            scope = self.definitions[index]
            scope.name = scope.qualname = names.NAMESPACE_MARK + self.namespace
            with self.inside(index):
                self.read_children(body)
        self.namespace, self.is_anonymous = outer
        return UNKNOWN

    def on_using_declaration(self, node: Node) -> int:
        parts, last, _ = self.split_path(node.named_children[-1])
        if node.children[1].type in ("namespace", "enum"):
            add_import(self, names.USING, ".".join(filter(None, parts)))
        elif self.in_class:
            self.use(self.path_to(parts, "", node), Use.IMPORT, node)
        elif self.in_function and parts[0] == "std":  # using std::swap;
            self.declare(parts[-1], self.union((self.name("::".join(parts)), self.name(parts[-1]))))
        elif len(parts) > 1:
            for prefix in ("", names.TYPE):
                self.alias(prefix, parts[-1], self.name(prefix + "::".join(parts)), node)
            self.use(self.name("::".join(parts)), Use.IMPORT, last)
        return UNKNOWN

    def on_namespace_alias_definition(self, node: Node) -> int:
        name, target = node.named_children[0], node.named_children[-1]
        written = "".join(self.text(target).split())
        self.alias(names.TYPE, self.text(name), self.name(names.TYPE + written), node)
        return UNKNOWN

    def alias(self, prefix: str, name: str, target: int, node: Node) -> None:
        """Another name for something, which is no symbol itself."""
        key = prefix + names.within(self.namespace, name)
        self.bind(0, key, target)
        if self.is_header and not self.in_function:
            index = self.add(name, Hidden.ATTRIBUTE, node)
            self.definitions[index].value = target
            self.provides.append((index, names.DEFINED + key))
