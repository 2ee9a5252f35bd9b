"""What a file's facts show it to call, by expression and by name."""

from codeintel.model.facts import Definition, Expression, Op, written_name
from codeintel_graphstore.model import Kind

_FUNCTIONS = (Kind.FUNCTION, Kind.METHOD)


class Callees:
    def __init__(self, expressions: list[Expression], definitions: list[Definition]) -> None:
        self._expressions = expressions
        self._definitions = definitions
        direct = self.alternatives({callee for op, callee, _, _ in expressions if op == Op.CALL})
        names = set(map(self.name_of, direct))
        held = {each.value for each in definitions if each.kind not in _FUNCTIONS and each.name in names}
        self.called = direct | self.alternatives(held)

    def alternatives(self, indexes: set[int]) -> set[int]:
        """All that these expressions may be."""
        found: set[int] = set()
        for index in indexes:
            op, members, _, _ = self._expressions[index]
            found.update(members if op == Op.UNION or op == Op.FIRST else (index,))
        return found

    def name_of(self, index: int) -> str:
        """The last name in `a.b`; empty for what is not named."""
        op, first, second, _ = self._expressions[index]
        if op == Op.DEFINITION:
            return self._definitions[first].name
        return written_name(second) if op == Op.MEMBER else written_name(first) if op == Op.NAME else ""

    def calls_result_of(self, function: str) -> bool:
        called = (self._expressions[index] for index in self.called)
        return any(op == Op.CALL and self.name_of(callee) == function for op, callee, _, _ in called)
