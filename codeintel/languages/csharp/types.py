"""Reading C#'s types and attributes."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.csharp.attributes import NAMED_MEMBER, NAMING_MEMBERS, short_name
from codeintel.languages.csharp.names import ATTRIBUTE, OPTIONAL, TYPE, type_key, with_arity
from codeintel.languages.scoped import ScopedReader, kinds
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

KEYWORDS = {
    "bool": "Boolean",
    "byte": "Byte",
    "sbyte": "SByte",
    "char": "Char",
    "short": "Int16",
    "ushort": "UInt16",
    "int": "Int32",
    "uint": "UInt32",
    "long": "Int64",
    "ulong": "UInt64",
    "float": "Single",
    "double": "Double",
    "decimal": "Decimal",
    "nint": "IntPtr",
    "nuint": "UIntPtr",
    "string": "String",
    "object": "Object",
}


def first_child(node: Node) -> Node:
    """Or the node itself, if a syntax error left it none."""
    return node.children[0] if node.child_count else node


class TypeReader(ScopedReader):
    """A type is spelled like an expression, so only its place says to read it with `read_type`."""

    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.namespace = ""
        self.is_library = path.endswith(".txt")
        self.builtins = {word: self.library_instance(name) for word, name in KEYWORDS.items()}
        self.string, self.int, self.boolean = (self.builtins[word] for word in ("string", "int", "bool"))
        self.dynamic = self.expression(Op.UNKNOWN, "dynamic")  # unlike `var`, it ignores an initialiser
        self.comments = kinds(grammar, "comment", "documentation_comment")
        self.identifiers = kinds(grammar, "identifier")
        self.generic_names = kinds(grammar, "generic_name")
        self.names = kinds(grammar, "identifier", "generic_name", "qualified_name", "alias_qualified_name")

    def name_of(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace").lstrip("@")

    def name_key(self, prefix: str, dotted: str) -> str:
        return f"{prefix}:{dotted}" if self.class_ else f"{prefix} {self.namespace}:{dotted}"

    def read_type(self, node: Node | None) -> int:
        """A value of the type; UNKNOWN for `var`."""
        if node is None:
            return UNKNOWN
        kind = node.kind_id
        if kind not in self.names:
            return self.handlers[kind](self, node)
        class_, arguments = self.class_of(node)
        return self.value_of_type(class_, *arguments) if class_ else self.dynamic

    def class_of(self, node: Node, use: int = Use.REFERENCE, prefix: str = TYPE) -> tuple[int, list[int]]:
        """The class that a name means, and its type arguments."""
        dotted, arguments = self.spell(node)
        if parameter := self.locals.get(type_key(dotted)):
            return parameter, []
        if dotted in ("dynamic", "var"):
            return UNKNOWN, []
        return self.use_type(self.name_key(prefix, dotted), node, use), arguments

    def spell(self, node: Node) -> tuple[str, list[int]]:
        """A name without its type arguments, which are read. One from the root starts with a dot."""
        if node.kind_id in self.identifiers:
            return self.name_of(node), []
        parts = self.parts(node)
        if len(parts) < 2:
            return self.name_of(node), []
        if node.kind_id in self.generic_names:
            arity = max(len(self.parts(parts[-1])), 1 + sum(c.type == "," for c in parts[-1].children))
            return with_arity(self.name_of(parts[0]), arity), self.type_arguments(parts[-1])
        qualifier = self.spell(parts[0])[0]
        name, arguments = self.spell(parts[-1])
        return f"{'' if qualifier == 'global' else qualifier}.{name}", arguments

    def type_arguments(self, listed: Node) -> list[int]:
        return [self.read_type(each) for each in self.parts(listed)]

    def array(self, element: int) -> int:
        return self.library_instance("Array_`1", element)

    def on_predefined_type(self, node: Node) -> int:
        return self.builtins.get(self.data[node.start_byte : node.end_byte].decode(), NOTHING)

    def on_implicit_type(self, node: Node) -> int:
        return UNKNOWN

    def on_array_type(self, node: Node) -> int:
        self.read_field(node, "rank")
        return self.array(self.read_type(node.child_by_field_name("type")))

    def on_nullable_type(self, node: Node) -> int:
        written = node.children[0]
        found = self.read_type(written)
        op, class_, arguments, _ = self.expressions[found]
        if op != Op.INSTANCE or arguments or found in (self.string, self.builtins["object"]):
            return found
        if written.kind_id not in self.names:
            return self.library_instance("Nullable`1", found)
        _, key, scope, _ = self.expressions[class_]
        return self.expression(Op.NAME, OPTIONAL + key.removeprefix(TYPE), scope)

    def is_optional(self, value: int) -> bool:
        """Whether its type was written with a question mark that may make it a wrapper."""
        op, first, _, _ = self.expressions[value]
        if op == Op.INSTANCE:
            return bool(first == self.expression(Op.LIBRARY, "Nullable`1"))
        return op == Op.NAME and str(first).startswith((f"{OPTIONAL}:", f"{OPTIONAL} "))

    def on_ref_type(self, node: Node) -> int:
        return self.read_type(node.child_by_field_name("type"))

    on_scoped_type = on_tuple_element = on_function_pointer_parameter = on_ref_type

    def on_pointer_type(self, node: Node) -> int:
        self.on_ref_type(node)
        return UNKNOWN

    def on_tuple_type(self, node: Node) -> int:
        return self.library_instance("ValueTuple", *map(self.read, self.parts(node)))

    def read_type_parameters(self, parts: list[Node]) -> tuple[str, ...]:
        """Declare them, given the children of a declaration."""
        names: list[str] = []
        for part in parts:
            if part.type == "type_parameter_list":
                for each in self.parts(part):
                    names.append(self.name_of(each.children[-1] if each.child_count else each))
                    self.declare(type_key(names[-1]), self.generic(names[-1]))
            elif names and part.type == "type_parameter_constraints_clause":
                parameter, *constraints = self.parts(part)
                name, types = self.name_of(parameter), (c.child_by_field_name("type") for c in constraints)
                bounds = [self.read_type(each) for each in types if each and self.text(each) != "notnull"]
                self.declare(type_key(name), self.generic(name, bounds))
        return tuple(names)

    # Attributes

    def on_attribute_list(self, node: Node, use: int = Use.REFERENCE) -> int:
        for attribute in self.parts(node):
            if attribute.type == "attribute":
                self._read_attribute(attribute, use)
            elif attribute.is_error:
                self.read(attribute)
        return UNKNOWN

    on_global_attribute = on_attribute_list

    def _read_attribute(self, node: Node, use: int) -> None:
        name, *rest = self.parts(node)
        class_, _ = self.class_of(name, use, ATTRIBUTE)
        for argument in self.parts(rest[-1]) if rest else ():
            label = argument.child_by_field_name("name")
            if label is not None:
                self.use(self.member(class_, self.name_of(label)), Use.MENTION, label)
            for value in self.parts(argument)[label is not None :]:
                self.read(value)
        if rest and short_name(self.text(name)) in NAMING_MEMBERS:
            for member in NAMED_MEMBER.findall(self.text(rest[-1])):
                self.use(self.expression(Op.NAME, member, self.class_), Use.MENTION, node)
