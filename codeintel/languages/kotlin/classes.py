"""Reading a Kotlin file, and its classes and objects."""

import re

from tree_sitter import Node

from codeintel.languages.java.names import (
    COMPANION,
    CONSTRUCTOR,
    TYPE,
    VALUE,
    anonymous_name,
    package_key,
)
from codeintel.languages.kotlin.members import MemberReader, Modifiers
from codeintel.languages.lexical import WILDCARD
from codeintel.languages.parsing import syntax_problem
from codeintel.model.facts import NOTHING, UNKNOWN, FileFacts, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind

_JVM_NAME = re.compile(r'@file:\s*JvmName\("(\w+)"\)')
# Kotest and Spek declare their tests in a class's body.
_SPECIFICATION = re.compile(
    r"(String|Fun|Should|Describe|Behavior|Word|Free|Feature|Expect|Annotation)Spec\b|Spek\b"
)


class KotlinReader(MemberReader):
    superclass = UNKNOWN  # the first base of the class being read
    facade = ""  # the class that Java sees the file's top level as

    def read_module(self, root: Node) -> FileFacts:
        stem = self.definitions[0].name.partition(".")[0]
        self.facade = f"{stem[:1].upper()}{stem[1:]}Kt"
        if root.is_error:
            self.on_ERROR(root)
        else:
            self.read_children(root)
        for annotation in self.blanked_annotations:  # of parameters, types and statements
            spans = [
                at for at, d in enumerate(self.definitions) if d.start_byte <= annotation.start < d.end_byte
            ]
            self.owner = max(spans, default=0)
            self.read_annotation(annotation, root.descendant_for_byte_range(*annotation[:2]) or root)
        for alias in self.aliases:
            self.bind(*alias)
        if any(not d.parent and d.kind != Kind.CLASS for d in self.definitions[1:]):
            self.provides.append((0, package_key(self.package, self.facade)))
        return self.finish(syntax_problem(root))

    def on_file_annotation(self, node: Node) -> int:
        if renamed := _JVM_NAME.match(self.text(node)):
            self.facade = renamed[1]
        return NOTHING

    def on_package_header(self, node: Node) -> int:
        self.enter_package(self.text(self.child_of_type(node, "qualified_identifier") or node))
        return NOTHING

    def on_import(self, node: Node) -> int:
        parts = self.parts(node)
        if parts:
            is_wildcard = any(child.type == "*" for child in node.children)
            name = WILDCARD if is_wildcard else self.name(parts[1]) if len(parts) > 1 else ""
            self.import_name(self.text(parts[0]), name, node)
        return NOTHING

    # Classes

    def on_class_declaration(self, node: Node) -> int:
        name_node, is_companion = node.child_by_field_name("name"), node.type == "companion_object"
        if name_node is None and not is_companion:
            return self.on_ERROR(node)
        modifiers, outer, is_local = self.modifiers(node), self.owner, not self.in_declarations
        flags = modifiers.flags & ~(Flag.TEST | Flag.FIXTURE) | (Flag.IMPLICIT if is_companion else 0)
        if "annotation" in modifiers.words or any(child.type == "interface" for child in node.children):
            flags |= Flag.INTERFACE
        name = self.name(name_node) if name_node else "Companion"
        index = self.begin(name, Kind.CLASS, node, name_node, modifiers._replace(flags=flags))
        self.publish(index, TYPE, VALUE, "", is_local=is_local)
        itself = self.expression(Op.DEFINITION, index)
        if is_companion:
            self.bind(outer, COMPANION, itself)
        if "enum" in modifiers.words:
            self.definitions[index].bases = (self.library_instance("Enum", self.instance(itself)),)
        self._read_class(index, node, "data" in modifiers.words)
        self.owner = outer
        return NOTHING

    on_object_declaration = on_companion_object = on_class_declaration

    def on_object_literal(self, node: Node) -> int:
        outer, bases = self.owner, self.child_of_type(node, "delegation_specifiers")
        name = anonymous_name(re.split(r"[(,\s]", self.text(bases))[0] if bases else "Any")
        index = self.define(name, Kind.CLASS, outer, node, None, Flag.LOCAL)
        made = self.use(self.call(self.expression(Op.DEFINITION, index)), Use.CALL, node)
        self.owner = index
        self._read_class(index, node)
        self.owner = outer
        return made

    def on_enum_entry(self, node: Node) -> int:
        name_node, body = self.child_of_type(node, "identifier"), self.child_of_type(node, "class_body")
        if name_node is None:
            return self.on_ERROR(node)
        outer, enum = self.owner, self.expression(Op.DEFINITION, self.class_)
        modifiers = self.modifiers(node)._replace(flags=Flag.EXPORTED | Flag.IMPLICIT | Flag.STATIC)
        index = self.begin(
            self.name(name_node), Kind.CLASS if body else Kind.FIELD, node, name_node, modifiers
        )
        self.publish(index, VALUE)
        if arguments := self.child_of_type(node, "value_arguments"):
            self.invoke(enum, "", [arguments], name_node)
        if body is None:
            self.definitions[index].value = self.instance(enum)
        else:
            self.definitions[index].bases = (self.instance(enum),)
            self._read_class(index, node)
        self.owner = outer
        return NOTHING

    def _read_class(self, index: int, node: Node, is_data: bool = False) -> None:
        class_, parts = self.definitions[index], {part.type: part for part in self.parts(node)}
        outer = self.class_, self.superclass, self.receivers, self.initial_locals, self.in_initialiser
        opened = self.open_scope()
        class_.type_parameters = self.read_type_parameters(
            parts.get("type_parameters"), parts.get("type_constraints")
        )
        specifiers = self.parts(parts["delegation_specifiers"]) if "delegation_specifiers" in parts else []
        bases = [self._read_base(specifier) for specifier in specifiers]
        class_.bases += tuple(bases)
        if self.is_test and specifiers and _SPECIFICATION.match(self.text(specifiers[0])):
            class_.flags |= Flag.TEST
        self.superclass = self.expressions[bases[0]][1] if bases else UNKNOWN
        self.class_, self.in_initialiser = index, False
        if not class_.flags & Flag.LOCAL:
            self.initial_locals = {}
        self._construct(
            index, parts.get("primary_constructor"), list(zip(specifiers, bases, strict=True)), is_data
        )
        if self.receivers:
            self.push_receiver(self.expression(Op.SELF, index), class_.name)
        for part in parts.values():
            if part.type.endswith("class_body") or part.is_error:
                self._hide_outer_locals(class_.flags, part)
                self.read(part)
        if any(child.type == "fun" for child in node.children):
            self.note_functional_method(index)
        self.close_scope(opened)
        self.class_, self.superclass, self.receivers, self.initial_locals, self.in_initialiser = outer

    def _hide_outer_locals(self, flags: int, body: Node) -> None:
        for member in body.named_children if flags & Flag.LOCAL else ():
            if variable := self.child_of_type(member, "variable_declaration"):
                key = VALUE + self.name(variable.children[0])
                if key in self.locals:  # its initialiser still means the outer one
                    self.initial_locals = self.initial_locals | {key: self.locals[key]}
                    self.declare(key, None)

    def _read_base(self, specifier: Node) -> int:
        written = self.parts(specifier)[-1] if specifier.named_child_count else specifier
        if written.type in ("constructor_invocation", "explicit_delegation"):
            written = written.children[0]
        if written.type != "user_type":
            return self.read(written) if written.kind_id in self.type_kinds else self.instance(UNKNOWN)
        type_, arguments = self.class_of(written, Use.BASE)
        return self.instance(type_, *arguments)

    # Constructors

    def _construct(
        self, index: int, primary: Node | None, bases: list[tuple[Node, int]], is_data: bool
    ) -> None:
        """Read the primary constructor, and the arguments that it passes to the bases."""
        opened = self.open_scope()
        if primary is not None:
            modifiers = self.modifiers(primary)
            flags = modifiers.flags & ~(Flag.TEST | Flag.FIXTURE) | Flag.CONSTRUCTOR
            constructor = self.begin(
                self.definitions[index].name, Kind.METHOD, primary, None, modifiers._replace(flags=flags)
            )
            self.bind(index, CONSTRUCTOR, self.expression(Op.DEFINITION, constructor))
            listed = self.child_of_type(primary, "class_parameters")
            parameters: list[Parameter] = []
            for position, parameter in enumerate(self.parts(listed) if listed else (), 1):
                is_late = any(mode & Mode.REST for _, mode, _ in parameters)
                component = f"component{position}" if is_data else ""
                parameters.append(
                    self._read_class_parameter(parameter, Mode.KEYWORD_ONLY * is_late, component)
                )
            self.definitions[constructor].parameters = tuple(parameters)
        for specifier, base in bases:
            if call := self.child_of_type(specifier, "constructor_invocation"):
                self.invoke(self.expressions[base][1], "", self.parts(call)[1:], call)
            elif delegation := self.child_of_type(specifier, "explicit_delegation"):
                self.read(delegation.children[-1])
        self.owner = index
        self.close_scope(opened)

    def _read_class_parameter(self, node: Node, mode: int, component: str) -> Parameter:
        constructor, modifiers, children = self.owner, self.modifiers(node), node.children
        if node.is_error:
            self.read(node)
        mode |= Mode.REST if "vararg" in modifiers.words else 0
        name, mode, declared = self.declare_parameter(node, mode)
        held = self.locals[VALUE + name]
        if any(child.type == "=" for child in children):
            mode |= Mode.OPTIONAL
            self.read_as(children[-1], declared)
        if not any(child.type in ("val", "var") for child in children):
            self.initial_locals = self.initial_locals | {VALUE + name: held}
            for annotation in modifiers.annotations:
                self.read_annotation(annotation, node)
            return name, mode, declared
        # What a data class holds takes part in its equality and its text.
        flags = modifiers.flags | (Flag.IMPLICIT if component else 0)
        self.owner = self.class_
        name_node = self.child_of_type(node, "identifier")
        index = self.begin(name, Kind.FIELD, node, name_node, Modifiers(flags, [], modifiers.annotations))
        self.definitions[index].value = held
        self.publish(index, VALUE)
        if component:
            self.bind(self.class_, VALUE + component, self.expression(Op.DEFINITION, index))
        self.owner = constructor
        self.use(self.expression(Op.DEFINITION, index), Use.STORE, node)
        return name, mode, declared

    def on_secondary_constructor(self, node: Node) -> int:
        outer, modifiers = self.owner, self.modifiers(node)
        flags = modifiers.flags & ~(Flag.TEST | Flag.FIXTURE) | Flag.CONSTRUCTOR
        keyword = next((child for child in node.children if child.type == "constructor"), node)
        index = self.begin(
            self.definitions[self.class_].name, Kind.METHOD, node, keyword, modifiers._replace(flags=flags)
        )
        self.bind(self.class_, CONSTRUCTOR, self.expression(Op.DEFINITION, index))
        self.read_function(index, node, keyword)
        self.owner = outer
        return NOTHING

    def on_constructor_delegation_call(self, node: Node) -> int:
        is_own = self.data.startswith(b"this", node.start_byte)
        class_ = self.expression(Op.DEFINITION, self.class_) if is_own else self.superclass
        return self.invoke(class_, "", self.parts(node), node)

    def on_anonymous_initializer(self, node: Node) -> int:
        opened, outer = self.open_scope(), self.in_initialiser
        for key, value in self.initial_locals.items():
            self.declare(key, value)
        self.in_initialiser = True
        self.read_children(node)
        self.in_initialiser = outer
        self.close_scope(opened)
        return NOTHING
