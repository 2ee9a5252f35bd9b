"""The base of extractors for languages in which types are named wherever they are needed."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.scoped import ScopedReader
from codeintel.model.facts import UNKNOWN, Op, Use


class TypedReader(ScopedReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self._last_user: dict[int, int] = {}  # of each named type
        self.result = UNKNOWN  # the declared result of the function being read
        self.returns: list[int] = []

    def use_type(self, key: str, node: Node, use: int = Use.REFERENCE) -> int:
        """The class, or the value of a type parameter, that a key means where it is written."""
        found = self.locals.get(key)
        if found is None:
            found = self.expression(Op.NAME, key, self.class_)
        elif self.expressions[found][0] == Op.GENERIC:
            return found
        # One edge says that a definition depends on a type, however often it is spelled there.
        if use != Use.REFERENCE or self._last_user.get(found) != self.owner:
            self.uses += (self.owner, found, use, node.start_point[0] + 1)
        if use == Use.REFERENCE:
            self._last_user[found] = self.owner
        return found

    def value_of_type(self, type_: int, *arguments: int) -> int:
        if self.expressions[type_][0] == Op.GENERIC:
            return type_
        return self.expression(Op.INSTANCE, type_, arguments)
