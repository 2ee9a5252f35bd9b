"""Reading C#'s files, namespaces and types."""

from tree_sitter import Node

from codeintel.languages.csharp import names
from codeintel.languages.csharp.attributes import LIFE_CYCLE
from codeintel.languages.csharp.conditionals import Parsed, without_comments
from codeintel.languages.csharp.members import Heading, MemberReader
from codeintel.languages.parsing import syntax_problem
from codeintel.model.facts import UNKNOWN, FileFacts, Op, Use
from codeintel_graphstore.model import Flag, Kind


class CSharpReader(MemberReader):
    def read_module(self, parsed: Parsed) -> FileFacts:
        root = parsed.tree.root_node
        if root.is_error:
            self.on_ERROR(root)
        else:
            statements = [c.children[0] for c in root.named_children if c.type == "global_statement"]
            self.hoist(statements)
            self.definitions[0].flags |= Flag.ENTRY if statements else 0
            self.read_children(root)
        for start, end in parsed.hidden:
            self._note_hidden(start, end)
        return self.finish(syntax_problem(root))

    def _note_hidden(self, start: int, end: int) -> None:
        """A branch that is not in the tree belongs to the definition that its conditional is in."""
        around = [at for at, d in enumerate(self.definitions) if d.start_byte <= start and end <= d.end_byte]
        self.owner = around[-1]
        self.use_words(without_comments(self.data[start:end]).decode(), self.data.count(b"\n", 0, start) + 2)

    # Namespaces

    def on_namespace_declaration(self, node: Node) -> int:
        name, outer = node.child_by_field_name("name"), self.namespace
        if name is None:
            return self.on_ERROR(node)
        self.namespace = names.dotted_name(outer, self.spell(name)[0])
        self.provides += [(0, names.namespace_key(each)) for each in names.outward(self.namespace)[:-1]]
        for part in self.parts(node)[1:]:
            self.read(part)
        if node.type == "namespace_declaration":
            self.namespace = outer
        return UNKNOWN

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def on_using_directive(self, node: Node) -> int:
        alias, target = node.child_by_field_name("name"), self.parts(node)[-1:]
        if not target:
            return UNKNOWN
        if target[0].kind_id not in self.names:
            meaning = self.expression(Op.TYPE_OF, self.read_type(target[0]))
        else:
            meaning, arguments = self.class_of(target[0], Use.IMPORT, names.ALIAS if alias else names.USING)
            if arguments:
                meaning = self.expression(Op.TYPE_OF, self.instance(meaning, *arguments))
        key = names.type_key(self.name_of(alias)) if alias else names.OPENED
        self.bind(0, key, meaning)
        if node.children[0].type == "global":
            self.bind(0, names.GLOBAL + key, meaning)
            self.provides.append((0, names.GLOBAL_USINGS))
            # A name of its own, which the file never uses, tells a diff that its effects lie elsewhere.
            self.bind(0, " ".join(self.text(node).split()), meaning)
        return UNKNOWN

    # Types

    def on_class_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return self.on_ERROR(node)
        kind, heading = node.type.removesuffix("_declaration"), self.heading(node)
        flags = heading.flags & (Flag.EXPORTED | Flag.PRIVATE | Flag.ABSTRACT)
        flags |= Flag.INTERFACE if kind in ("interface", "delegate") else 0
        index = self.define(self.name_of(name), Kind.CLASS, self.class_, node, name, flags)
        enclosing = self.class_, self.this, self.superclass, self.owner
        opened, self.owner = self.open_scope(), index
        self.definitions[index].type_parameters = self.read_type_parameters(heading.parts)
        self._publish_type(index, heading)
        base_arguments = self._read_bases(index, kind, heading)
        self.class_, self.this = index, self._this(index)
        outer = self.enter(index, heading)
        if kind == "delegate":
            self._read_delegate(node, heading)
        else:
            self._read_members(node, heading, base_arguments)
        if kind in ("struct", "enum") or any(child.type == "struct" for child in node.children):
            self.bind(index, names.IS_VALUE, UNKNOWN)
            # `new()` makes a value type whatever constructors it declares.
            self.bind(index, names.CONSTRUCTOR, self.member(self.builtins["object"], names.CONSTRUCTOR))
        self.leave(outer)
        self.close_scope(opened)
        self.class_, self.this, self.superclass, self.owner = enclosing
        return UNKNOWN

    on_struct_declaration = on_interface_declaration = on_record_declaration = on_class_declaration
    on_enum_declaration = on_delegate_declaration = on_union_declaration = on_class_declaration

    def _publish_type(self, index: int, heading: Heading) -> None:
        class_ = self.definitions[index]
        name = names.with_arity(class_.name, len(class_.type_parameters))
        self.bind(index, names.HOME, self.expression(Op.IMPORT, self.namespace))
        if self.class_:
            self.publish(index, names.type_key(name), *([] if class_.type_parameters else [name]))
        elif self.is_library:
            class_.name = name  # which is all that tells a library's classes apart
            self.publish(index, name)
        elif "file" in heading.modifiers:
            self.publish(index, names.type_key(name))
        else:
            self.provides.append((index, names.full_key(self.namespace, name)))
        if "partial" in heading.modifiers:
            holder = self.definitions[self.class_].shares or f"cs&{self.namespace}"
            class_.shares = f"{holder}.{name}"
            self.use(
                self.expression(Op.NAME, f"{names.PARTS}:{class_.name}", index),
                Use.REFERENCE,
                heading.parts[0],
            )

    def _this(self, index: int) -> int:
        class_ = self.definitions[index]
        if not class_.shares:
            return self.expression(Op.SELF, index)
        # As an argument it has to be the part that the class's name leads to.
        name = names.with_arity(class_.name, len(class_.type_parameters))
        arguments = [self.locals[names.type_key(each)] for each in class_.type_parameters]
        return self.instance(self.expression(Op.NAME, names.type_key(name), index), *arguments)

    def _read_bases(self, index: int, kind: str, heading: Heading) -> Node | None:
        """Returns what a primary constructor passes to the base's."""
        listed, bases, passed = heading.by_type.get("base_list"), [], None
        for part in self.parts(listed) if listed and kind != "enum" else ():
            written = part
            if part.type == "primary_constructor_base_type":
                written, passed = part.children[0], part.children[-1]
            if written.kind_id in self.names:
                class_, arguments = self.class_of(written, Use.BASE)
                bases.append(self.instance(class_, *arguments))
            elif part.type == "argument_list":
                passed = part
            else:
                self.read(part)
        self.superclass = self.expressions[bases[0]][1] if bases and kind in ("class", "record") else UNKNOWN
        self.definitions[index].bases = (self.library_instance("Enum"),) if kind == "enum" else tuple(bases)
        return passed

    def _read_delegate(self, node: Node, heading: Heading) -> None:
        listed = node.child_by_field_name("parameters") or node
        index = self.define(names.CALL, Kind.METHOD, self.class_, listed, None, Flag.EXPORTED | Flag.IMPLICIT)
        self.definitions[index].value = self.on_ref_type(node)
        self.definitions[index].parameters = self.read_parameters(listed)
        self.publish(index, names.CALL)

    def _read_members(self, node: Node, heading: Heading, base_arguments: Node | None) -> None:
        class_ = self.definitions[self.class_]
        if listed := heading.by_type.get("parameter_list"):
            self._read_primary_constructor(listed, base_arguments, node.type == "record_declaration")
        self.read_field(node, "body")
        if names.CONSTRUCTOR not in (class_.members or ()):
            self.call_default_constructor(node)
        own = [
            (at, d)
            for at, d in enumerate(self.definitions[self.class_ :], self.class_)
            if d.parent == self.class_
        ]
        has_tests = any(member.flags & Flag.TEST for _, member in own)
        if has_tests:
            self.use(self.expression(Op.NAME, f"{names.SET_UP}:"), Use.MENTION, node)
            for definition in self.definitions[self.class_ :]:
                definition.flags |= Flag.FOR_TESTS  # whatever its file and project are called
        for index, member in own:
            if member.flags & Flag.AUTOUSE or (heading.flags & Flag.AUTOUSE and member.flags & Flag.FIXTURE):
                self.provides.append((index, names.SET_UP))
            if has_tests and (member.flags & Flag.CONSTRUCTOR or member.name in LIFE_CYCLE):
                member.flags |= Flag.FIXTURE
            if member.flags & Flag.FIXTURE:
                self.keep_with_class(index)

    def _read_primary_constructor(self, listed: Node, base_arguments: Node | None, is_record: bool) -> None:
        class_, opened = self.definitions[self.class_], self.open_scope()
        index = self.define(
            class_.name, Kind.METHOD, self.class_, listed, None, Flag.CONSTRUCTOR | Flag.EXPORTED
        )
        constructor, self.owner = self.definitions[index], index
        constructor.parameters = self.read_parameters(listed)
        self.publish_constructor(index)
        if base_arguments is None:
            self.call_default_constructor(listed)
        else:
            self.invoke(self.superclass, base_arguments, base_arguments)
            constructor.end_byte, constructor.end_line = (
                base_arguments.end_byte,
                base_arguments.end_point[0] + 1,
            )
        written = [part for part in listed.named_children if part.type == "parameter"]
        for position, (name, _, _) in enumerate(constructor.parameters):
            if is_record and position < len(written):
                field = self.define(name, Kind.FIELD, self.class_, written[position], None, Flag.EXPORTED)
                self.definitions[field].value = self.locals[name]
                self.publish(field, name)
            else:
                self.bind(self.class_, names.CAPTURED + name, self.locals.get(name, UNKNOWN))
        self.owner = self.class_
        self.close_scope(opened)
