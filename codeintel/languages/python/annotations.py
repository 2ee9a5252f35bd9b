"""Reading Python's type annotations."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.parsing import parse
from codeintel.languages.python.expressions import ExpressionReader
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

_TRANSPARENT = frozenset(
    {"ClassVar", "Final", "Annotated", "Required", "NotRequired", "ReadOnly", "InitVar", "Mapped"}
)
_UNINFORMATIVE = frozenset({"Any", "object", "Final", "TypeAlias", "ClassVar"})
_DOTTED = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")


class AnnotationReader(ExpressionReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.grammar = grammar
        self.self_type = UNKNOWN  # what `Self` means here

    def read_type(self, node: Node) -> int:
        """The expression for a value of this type."""
        kind = node.type
        if kind in ("type", "parenthesized_expression", "union_type", "binary_operator", "constrained_type"):
            return self.union([self.read_type(part) for part in self.parts(node)])
        if kind in ("identifier", "attribute"):
            last = self.text(node).rpartition(".")[2]
            named = self.read(node)
            return (
                self.self_type
                if last == "Self"
                else UNKNOWN
                if last in _UNINFORMATIVE
                else self.instance(named)
            )
        if kind == "member_type":
            owner, name = self.parts(node)
            outer = self.expression(Op.TYPE_OF, self.read_type(owner))
            return self.instance(self.use(self.member(outer, self.text(name)), Use.REFERENCE, name))
        if kind == "subscript":
            head, *arguments = self.parts(node)
            return self._applied(head, arguments)
        if kind == "generic_type":
            head, arguments_node = self.parts(node)
            return self._applied(head, self.parts(arguments_node))
        if kind == "string":
            return self._quoted(node)
        return NOTHING if self.read(node) == NOTHING else UNKNOWN

    def _applied(self, head: Node, nodes: list[Node]) -> int:
        last = self.text(head).rpartition(".")[2]
        generic = self.read(head)
        if last == "Literal" or last in _TRANSPARENT:
            for extra in nodes[last != "Literal" :]:
                self.read(extra)
            return self.string if last == "Literal" or not nodes else self.read_type(nodes[0])
        if last == "Callable" and nodes:
            for parameters in nodes[:-1]:
                inner = parameters.named_children[0] if parameters.type == "type" else parameters
                for parameter in self.parts(inner) if inner.type == "list" else (inner,):
                    self.read_type(parameter)
            return self.library_instance("Callable", self.read_type(nodes[-1]))
        arguments = [self.read_type(node) for node in nodes]
        if last in ("Optional", "Union"):
            return self.union(arguments)
        if last in ("type", "Type") and arguments:
            return self.expression(Op.TYPE_OF, arguments[0])
        if last in ("tuple", "Tuple") and nodes and self.text(nodes[-1]) == "...":
            return self.library_instance("Sequence", arguments[0])
        return self.instance(generic, *arguments)

    def _quoted(self, node: Node) -> int:
        text = (self.constant(node) or "").strip()
        if _DOTTED.fullmatch(text):
            first, *rest = text.split(".")
            if first == "Self":
                return self.self_type
            named = self.name(first)
            for name in rest:
                named = self.member(named, name)
            return self.instance(self.use(named, Use.MENTION, node))
        source = f"({text})".encode()
        root = parse(self.grammar, source).root_node
        if not text or root.has_error:
            return UNKNOWN
        data, first_use = self.data, len(self.uses)
        self.data = source
        found = self.read_type(root.children[0].children[0])
        self.data = data
        for at in range(first_use, len(self.uses), 4):
            self.uses[at + 2 : at + 4] = Use.MENTION, node.start_point[0] + 1
        return found
