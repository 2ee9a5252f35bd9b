"""The state of one evaluation within one file."""

from codeintel.linking.values import CLASS, FUNCTION, MODULE, VARIABLE, Atom, Value
from codeintel.linking.world import Unit
from codeintel.model.facts import Definition, Hidden
from codeintel_graphstore.model import Flag, Kind


class Frame:
    __slots__ = ("expressions", "memo", "unit", "values")

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.expressions = unit.expressions
        self.memo: dict[int, Value] = {}  # what each expression denotes
        self.values: dict[int, Value] = {}  # and what it holds


def atom_of(definition: Definition) -> Atom:
    kind = definition.kind
    if kind in Kind.CALLABLE:
        is_accessor = definition.flags & (Flag.PROPERTY | Flag.SETTER)
        return (VARIABLE if is_accessor else FUNCTION, definition.id, None)
    if kind == Kind.CLASS or kind == Hidden.PART:
        return (CLASS, definition.id, ())
    return (MODULE if kind == Kind.MODULE else VARIABLE, definition.id, None)
