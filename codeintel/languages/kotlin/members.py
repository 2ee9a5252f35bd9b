"""Reading Kotlin's functions and properties."""

import re
from bisect import bisect_left
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.java.annotations import annotation_flags, conventional_flags
from codeintel.languages.java.names import ACTUAL, CALL, EXPECTED, TYPE, VALUE, extension_key
from codeintel.languages.kotlin.expressions import ExpressionReader
from codeintel.languages.kotlin.repair import Annotation, Repaired
from codeintel.model.facts import EXTENDED, NOTHING, UNKNOWN, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind

_MODIFIERS = {
    "private": Flag.PRIVATE,
    "abstract": Flag.ABSTRACT,
    "override": Flag.OVERRIDE,
    "suspend": Flag.ASYNC,
    # The syntax, or the platform, reaches these without naming them.
    "operator": Flag.IMPLICIT,
    "external": Flag.IMPLICIT,
    "expect": Flag.IMPLICIT,
    "actual": Flag.IMPLICIT,
}
_CALLED_BY_RUNTIME = frozenset(
    {"toString", "equals", "hashCode", "finalize", "readObject", "writeObject", "readResolve", "writeReplace"}
    | {"serialVersionUID"}
)
_CAPITALISED = re.compile(r'"[^"]*"|(?<![\w@])([A-Z]\w*(?:\.[A-Z]\w*)*)')


class Modifiers(NamedTuple):
    flags: int
    words: list[str]
    annotations: list[Node | Annotation]  # still to be read


class MemberReader(ExpressionReader):
    def __init__(self, path: str, source: bytes, parsed: Repaired, grammar: Grammar) -> None:
        super().__init__(path, parsed.data, grammar)
        self.source = source
        self.in_initialiser = False  # an `init` block
        self.blanked_type_arguments = parsed.type_arguments
        self.blanked_annotations = list(parsed.annotations)  # those that no definition has claimed
        # The primary constructor's plain parameters, which initialisers can see but methods cannot.
        self.initial_locals: dict[str, int] = {}

    # Modifiers

    def modifiers(self, node: Node) -> Modifiers:
        listed = self.child_of_type(node, "modifiers")
        words, annotations = [], self._claim_annotations(node, listed)
        for child in listed.named_children if listed else ():
            if child.type == "annotation":
                annotations.append(child)
            else:
                words.append(self.text(child))
        flags = 0 if {"private", "internal"}.intersection(words) else Flag.EXPORTED
        for word in words:
            flags |= _MODIFIERS.get(word, 0)
        for annotation in annotations:
            flags |= annotation_flags(self._annotation_name(annotation).rpartition(".")[2], self.is_test)
        return Modifiers(flags, words, annotations)

    def _claim_annotations(self, node: Node, modifiers: Node | None) -> list[Node | Annotation]:
        """Take the blanked annotations that stood right before a declaration or among its modifiers."""
        blanked, claimed = self.blanked_annotations, []
        at = bisect_left(blanked, ((modifiers.end_byte if modifiers else node.start_byte), 0, ""))
        start = node.start_byte
        while at and not re.sub(rb"//.*|/\*[\s\S]*?\*/", b"", self.data[blanked[at - 1].end : start]).strip():
            at -= 1
            claimed.append(blanked.pop(at))
            start = min(start, claimed[-1].start)
        return list(reversed(claimed))

    def _annotation_name(self, annotation: Node | Annotation) -> str:
        if isinstance(annotation, Annotation):
            return annotation.name
        return re.sub(r"^@(\w+:)?\[?|[(<\s\]].*", "", self.text(annotation), flags=re.DOTALL)

    def read_annotation(self, annotation: Node | Annotation, near: Node) -> None:
        if isinstance(annotation, Annotation):
            text = self.source[annotation.start : annotation.end].decode(errors="replace")
            self.annotate(annotation.name, text, near)
            for dotted in filter(None, _CAPITALISED.findall(text.partition("(")[2])):
                first, *rest = dotted.split(".")
                found = self.use(self.non_local(VALUE + first), Use.MENTION, near)
                for name in rest:
                    found = self.use(self.member(found, VALUE + name), Use.MENTION, near)
            return
        self.annotate(self._annotation_name(annotation), self.text(annotation), annotation)
        call = self.child_of_type(annotation, "constructor_invocation")
        for argument in self.parts(call.children[-1]) if call else ():
            self.read(argument.children[-1] if argument.child_count else argument)

    def on_annotation(self, node: Node) -> int:
        self.read_annotation(node, node)
        return UNKNOWN

    def begin(self, name: str, kind: str, node: Node, name_node: Node | None, modifiers: Modifiers) -> int:
        """Define something and make it the owner. The caller restores the owner."""
        flags = modifiers.flags | (Flag.IMPLICIT if name in _CALLED_BY_RUNTIME else 0)
        index = self.owner = self.define(name, kind, self.owner, node, name_node, flags)
        definition = self.definitions[index]
        for annotation in modifiers.annotations:
            self.read_annotation(annotation, name_node or node)
            if isinstance(annotation, Annotation) and annotation.start < definition.start_byte:
                definition.start_line -= self.data.count(b"\n", annotation.start, definition.start_byte)
                definition.start_byte = annotation.start
        if "expect" in modifiers.words and not definition.parent:
            self.bind(index, EXPECTED, UNKNOWN)
            self.use(self.expression(Op.NAME, ACTUAL + name, index), Use.MENTION, name_node or node)
        return index

    @property
    def in_declarations(self) -> bool:
        """Whether what is being read is directly in a class or file, not in code."""
        return self.definitions[self.owner].kind in (Kind.CLASS, Kind.MODULE) and not self.in_initialiser

    def _extend(self, index: int, parts: list[Node], name_node: Node) -> None:
        """Read the receiver's type, if one stands before the name."""
        for part in parts:
            if part.kind_id in self.type_kinds and part.end_byte <= name_node.start_byte:
                receiver, name = self.read(part), self.definitions[index].name
                self.bind(index, EXTENDED, receiver)
                self.provides.append((index, extension_key(name)))
                self.push_receiver(receiver, name)

    # Functions

    def on_function_declaration(self, node: Node) -> int:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return self.on_ERROR(node)
        name, modifiers, outer = self.name(name_node), self.modifiers(node), self.owner
        is_local, holder = not self.in_declarations, self.definitions[outer]
        kind = Kind.METHOD if outer and not is_local else Kind.FUNCTION
        index = self.begin(name, kind, node, name_node, modifiers)
        function = self.definitions[index]
        self.publish(index, "", is_local=is_local)
        has_body = self.read_function(index, node, name_node)
        if not has_body and holder.flags & Flag.INTERFACE:
            function.flags |= Flag.ABSTRACT
        if name == "invoke" and kind == Kind.METHOD and EXTENDED not in (function.members or ()):
            self.bind(outer, CALL, self.expression(Op.DEFINITION, index))
        if name == "main" and not is_local:
            function.flags |= Flag.ENTRY
        elif self.is_test and holder.bases and not function.parameters and not function.flags & Flag.PRIVATE:
            is_junit3 = any(
                "TestCase" in str(self.expressions[self.expressions[b][1]][1]) for b in holder.bases
            )
            function.flags |= conventional_flags(name) if is_junit3 else 0
        self.owner = outer
        return NOTHING

    def read_function(self, index: int, node: Node, name_node: Node) -> bool:
        """Returns whether it has a body."""
        function, parts = self.definitions[index], self.parts(node)
        by_type = {part.type: part for part in parts}
        opened, outer = self.open_scope(), (self.receivers, self.result)
        function.type_parameters = self.read_type_parameters(
            by_type.get("type_parameters"), by_type.get("type_constraints")
        )
        self._extend(index, parts, name_node)
        self.result = UNKNOWN
        for part in parts:
            if part.start_byte < name_node.end_byte and not part.is_error:
                continue
            if part.type == "function_value_parameters":
                function.parameters = self.read_parameters(part)
            elif part.kind_id in self.type_kinds:
                function.value = self.result = self.read(part)
            elif part.type == "function_body":
                value = self._read_body(part)
                function.value = self.result or value
            elif part.type != "type_constraints":
                self.read(part)
        self.receivers, self.result = outer
        self.close_scope(opened)
        return "function_body" in by_type

    def _read_body(self, body: Node) -> int:
        last = self.parts(body)[-1] if body.named_child_count else body.children[-1]
        value = self.read_as(last, self.result)
        return NOTHING if last.type == "block" else value

    def read_parameters(self, node: Node) -> tuple[Parameter, ...]:
        parameters: list[Parameter] = []
        mode = after_vararg = 0
        for child in self.parts(node):
            if child.type == "parameter_modifiers":
                mode = Mode.REST if re.search(r"\bvararg\b", self.text(child)) else 0
                self.read_children(child)
            elif child.type == "parameter":
                parameters.append(self.declare_parameter(child, mode | after_vararg))
                mode, after_vararg = 0, Mode.KEYWORD_ONLY if mode else after_vararg
            elif parameters and not child.is_error:
                name, last_mode, declared = parameters.pop()
                parameters.append((name, last_mode | Mode.OPTIONAL, declared))
                self.read_as(child, declared)
            else:
                self.read(child)
        if self.definitions[self.owner].flags & Flag.OVERRIDE:  # it inherits any defaults
            return tuple([(name, mode | Mode.OPTIONAL, declared) for name, mode, declared in parameters])
        return tuple(parameters)

    def declare_parameter(self, node: Node, mode: int) -> Parameter:
        name, declared = self.name(self.child_of_type(node, "identifier") or node), self.declared_type(node)
        self.declare(VALUE + name, self.library_instance("Array", declared) if mode & Mode.REST else declared)
        return name, mode, declared

    def on_anonymous_function(self, node: Node) -> int:
        opened, result = self.open_scope(), UNKNOWN
        for part in self.parts(node):
            if part.type == "function_value_parameters":
                self.read_parameters(part)
            else:
                result = self.read(part)
        self.close_scope(opened)
        return self.library_instance("Lambda_", result)

    # Properties

    def on_property_declaration(self, node: Node) -> int:
        parts = self.parts(node)
        at = next((at for at, part in enumerate(parts) if part.type.endswith("variable_declaration")), None)
        if at is None:
            return self.on_ERROR(node)
        variable, after = parts[at], parts[at + 1 :]
        name_node = self.child_of_type(variable, "identifier")
        if name_node is None or not self.in_declarations:
            declared = self.declared_type(variable)
            value = self._read_initialiser(after, declared)
            self.declare_variables(variable, value)
            return NOTHING
        outer, modifiers = self.owner, self.modifiers(node)
        accessors = [
            p for p in after if p.type in ("getter", "setter") and self.child_of_type(p, "function_body")
        ]
        flags = modifiers.flags & ~Flag.TEST | (Flag.PROPERTY if accessors else 0)
        kind = ((Kind.CONSTANT, Kind.FIELD), (Kind.FUNCTION, Kind.METHOD))[bool(accessors)][bool(outer)]
        index = self.begin(self.name(name_node), kind, node, name_node, modifiers._replace(flags=flags))
        self.publish(index, VALUE)
        opened, receivers = self.open_scope(), self.receivers
        self.read_type_parameters(self.child_of_type(node, "type_parameters"))
        self._extend(index, parts, name_node)
        declared, before_initialiser = self.declared_type(variable), self.open_scope()
        for key, value in self.initial_locals.items():
            self.declare(key, value)
        initial = self._read_initialiser(after, declared)
        self.close_scope(before_initialiser)
        held = declared or initial
        for accessor in accessors:
            result = self._read_accessor(accessor, held)
            held = held or (result if accessor.type == "getter" else UNKNOWN)
        self.definitions[index].value = held
        self.owner, self.receivers = outer, receivers
        self.close_scope(opened)
        return NOTHING

    def _read_initialiser(self, parts: list[Node], declared: int) -> int:
        value = UNKNOWN
        for part in parts:
            if part.type == "property_delegate":
                delegate = self.on_parenthesized_expression(part)
                self.operator(delegate, "setValue", part)
                value = self.operator(delegate, "getValue", part, UNKNOWN, UNKNOWN)
            elif part.type not in ("getter", "setter", "type_constraints"):
                value = self.read_as(part, declared)
        return value

    def _read_accessor(self, node: Node, held: int) -> int:
        opened, outer, result = self.open_scope(), self.result, UNKNOWN
        self.result = held
        self.declare(VALUE + "field", held)
        for part in self.parts(node):
            if part.kind_id in self.identifiers:
                self.declare(VALUE + self.name(part), held)
            elif part.type == "function_body":
                result = self._read_body(part)
        self.result = outer
        self.close_scope(opened)
        return result

    def on_type_alias(self, node: Node) -> int:
        name_node = self.child_of_type(node, "identifier")
        if name_node is None:
            return self.on_ERROR(node)
        outer, opened = self.owner, self.open_scope()
        index = self.begin(self.name(name_node), Kind.TYPE, node, name_node, self.modifiers(node))
        self.publish(index, TYPE, VALUE)
        self.read_type_parameters(self.child_of_type(node, "type_parameters"))
        self.definitions[index].value = self.expression(Op.TYPE_OF, self.declared_type(node))
        self.owner = outer
        self.close_scope(opened)
        return NOTHING
