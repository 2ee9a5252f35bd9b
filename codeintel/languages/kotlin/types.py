"""Reading Kotlin's types. Each handler returns a value of the type that it reads."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.java.names import TYPE
from codeintel.languages.java.reading import JvmReader
from codeintel.languages.scoped import kinds
from codeintel.model.facts import NOTHING, UNKNOWN, Use

# A function type's arguments are its result, its parameters, a gap, and its receiver. As a position
# among the parameters, this is the receiver's.
RECEIVER_POSITION = -2


class TypeReader(JvmReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.identifiers = kinds(grammar, "identifier")
        self.comments = kinds(grammar, "line_comment", "block_comment")
        self.type_kinds = kinds(
            grammar, "user_type", "nullable_type", "non_nullable_type", "function_type", "parenthesized_type"
        )
        self.any = self.library_instance("Any")

    def child_of_type(self, node: Node, type_: str) -> Node | None:
        return next((child for child in node.named_children if child.type == type_), None)

    def name(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace").strip("`")

    def declared_type(self, node: Node) -> int:
        """The first type among a node's children."""
        for child in node.named_children:
            if child.kind_id in self.type_kinds:
                return self.read(child)
        return UNKNOWN

    on_nullable_type = on_non_nullable_type = on_parenthesized_type = on_type_projection = declared_type

    def class_of(self, node: Node, use: int = Use.REFERENCE) -> tuple[int, list[int]]:
        """The class that a type names, and its type arguments."""
        names, arguments = [], []
        for child in node.named_children:
            if child.kind_id in self.identifiers:
                names.append(self.name(child))
            elif child.type == "type_arguments":
                arguments = [self.read(each) for each in self.parts(child)]
        return self.named_type(".".join(names) or "?", node, use), arguments

    def on_user_type(self, node: Node) -> int:
        type_, arguments = self.class_of(node)
        return self.value_of_type(type_, *arguments)

    def on_function_type(self, node: Node) -> int:
        receiver = result = NOTHING
        parameters: list[int] | None = None
        for child in self.parts(node):
            if child.type == "function_type_parameters":
                parameters = [
                    self.read(each) if each.kind_id in self.type_kinds else self.declared_type(each)
                    for each in self.parts(child)
                ]
            elif child.kind_id in self.type_kinds and parameters is None:
                receiver = self.read(child)
            elif child.kind_id in self.type_kinds:
                result = self.read(child)
        return self.library_instance("Lambda_", result, *(parameters or ()), NOTHING, receiver)

    def read_type_parameters(self, listed: Node | None, constraints: Node | None = None) -> tuple[str, ...]:
        if listed is None:
            return ()
        bounded: dict[str, list[Node]] = {}
        for parameter in (*self.parts(listed), *(self.parts(constraints) if constraints else ())):
            if name_node := self.child_of_type(parameter, "identifier"):
                name = self.name(name_node)
                bounded.setdefault(name, []).append(parameter)
                self.declare(TYPE + name, self.generic(name))
        for name, nodes in bounded.items():
            bounds = [bound for bound in map(self.declared_type, nodes) if bound]
            self.declare(TYPE + name, self.generic(name, bounds))
        return tuple(bounded)
