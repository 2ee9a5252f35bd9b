"""Reading Java's types. Each handler returns a value of the type that it reads."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.java.names import TYPE
from codeintel.languages.java.reading import JvmReader
from codeintel.languages.scoped import kinds
from codeintel.model.facts import NOTHING, UNKNOWN, Use

# Narrowest first.
NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")


class TypeReader(JvmReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.primitives = {name: self.library_instance(name + "_") for name in (*NUMBERS, "boolean")}
        self.int, self.boolean = self.primitives["int"], self.primitives["boolean"]
        self.simple_types = kinds(grammar, "type_identifier", "identifier")

    def array(self, element: int, dimensions: Node | None = None) -> int:
        for _ in range(
            self.data.count(b"[", dimensions.start_byte, dimensions.end_byte) if dimensions else 1
        ):
            element = self.library_instance("Array_", element)
        return element

    def on_integral_type(self, node: Node) -> int:
        return self.primitives.get(self.text(node), UNKNOWN)

    on_floating_point_type = on_boolean_type = on_integral_type

    def on_void_type(self, node: Node) -> int:
        return NOTHING

    def on_type_identifier(self, node: Node) -> int:
        name = self.data[node.start_byte : node.end_byte].decode()
        if name == "var":
            return UNKNOWN
        found = self.value_of_type(self.named_type(name, node))
        return self.string if name == "String" else found

    def on_generic_type(self, node: Node) -> int:
        type_, arguments = self.class_of(node)
        return self.value_of_type(type_, *arguments)

    on_scoped_type_identifier = on_generic_type

    def class_of(self, node: Node, use: int = Use.REFERENCE) -> tuple[int, list[int]]:
        """The class that a type names, and its type arguments."""
        arguments = []
        if node.type == "annotated_type":
            node = node.named_children[-1]
        if node.type == "generic_type":
            node, *_, listed = node.named_children
            arguments = [self.read(each) for each in listed.named_children if not each.is_extra]
        return self.named_type(self._dotted(node), node, use), arguments

    def _dotted(self, node: Node) -> str:
        if node.kind_id in self.simple_types or not node.named_child_count:
            return self.text(node)
        parts = node.named_children
        if node.type == "generic_type":
            return self._dotted(parts[0])
        return f"{self._dotted(parts[0])}.{self.text(parts[-1])}"

    def on_array_type(self, node: Node) -> int:
        return self.array(self.read_field(node, "element"), node.child_by_field_name("dimensions"))

    def on_wildcard(self, node: Node) -> int:
        return [UNKNOWN, *map(self.read, node.named_children)][-1]

    on_annotated_type = on_wildcard

    def read_type_parameters(self, node: Node) -> tuple[str, ...]:
        listed = node.child_by_field_name("type_parameters")
        if listed is None:
            return ()
        bounds: dict[str, list[Node]] = {}
        for parameter in listed.named_children:
            parts = {part.type: part for part in parameter.named_children}
            if "type_identifier" in parts:
                name = self.text(parts["type_identifier"])
                bounds[name] = parts["type_bound"].named_children if "type_bound" in parts else []
                self.declare(TYPE + name, self.generic(name))
        for name, nodes in bounds.items():
            if nodes:
                self.declare(TYPE + name, self.generic(name, [self.read(n) for n in nodes if not n.is_extra]))
        return tuple(bounds)
