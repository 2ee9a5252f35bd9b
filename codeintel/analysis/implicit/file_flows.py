"""One file's stored facts, arranged for following a value forwards."""

from collections import defaultdict
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.languages import NAMES, load
from codeintel.linking.arguments import settle
from codeintel.linking.evaluator import Evaluator
from codeintel.linking.language import Languages
from codeintel.linking.values import (
    FOREIGN,
    INSTANCE,
    UNKNOWN_ATOM,
    UNKNOWN_VALUE,
    Atom,
    Value,
    our_nodes,
)
from codeintel.linking.world import World
from codeintel.model.facts import (
    OP,
    Definition,
    Hidden,
    Move,
    Op,
    in_fours,
    nested_in,
    written_name,
)
from codeintel_graphstore.links import LinkStore
from codeintel_graphstore.model import Flag, Kind

_NAMING: Final = (Op.NAME, Op.MEMBER, Op.DEFINITION, Op.IMPORT, Op.UNION, Op.FIRST)
ANY_LINE: Final = 0  # for the members of an object literal, which has no line


def evaluator_of(code: Codebase) -> Evaluator:
    return Evaluator(World(LinkStore(code.graph), Languages(NAMES, load)), knows_flows=True)


class FileFlows:
    def __init__(self, code: Codebase, evaluator: Evaluator, file: int) -> None:
        self.code, self.evaluator, self.frame = code, evaluator, evaluator.enter(file)
        self.unit = unit = self.frame.unit
        self.known = code.known(unit.language.name)
        self.users: dict[int, list[int]] = defaultdict(list)  # the expressions that are made from each
        self.selves: dict[int, list[int]] = defaultdict(list)  # by class
        self._members: dict[str, list[int]] = defaultdict(list)
        self._names: list[int] = []  # these may stand for something of any name
        decorating = {definition.wrapped for definition in unit.definitions}
        for index, expression in enumerate(unit.expressions):
            op, first, second, _ = expression
            for operand in () if index in decorating else nested_in(expression):
                self.users[operand].append(index)
            if op in (Op.NAME, Op.DEFINITION) or (op == Op.MEMBER and self._is_from_import(first)):
                self._names.append(index)
            elif op == Op.MEMBER:
                self._members[written_name(second)].append(index)
            elif op == Op.SELF:
                self.selves[unit.definitions[first].id].append(index)
        self.sites: dict[int, list[tuple[int, int, int]]] = defaultdict(list)  # owner, Use, line
        for owner, index, use, line in in_fours(unit.facts.uses):
            self.sites[index].append((owner, use, line))
        self.moves: dict[int, list[tuple[int, int, int]]] = defaultdict(list)  # Move, target, line
        for index, move, target, line in in_fours(unit.facts.moves):
            self.moves[index].append((move, target, line))
        for at, definition in enumerate(unit.definitions):
            if definition.kind != Hidden.PART and not definition.flags & Flag.CONSTRUCTOR:
                self.moves[definition.value].append((Move.HELD, at, definition.line))
            for index in (definition.members or {}).values():
                op = unit.expressions[index][OP]
                if self._is_record(definition):
                    self.moves[index].append((Move.ADDED, definition.value, ANY_LINE))
                elif op not in _NAMING and definition.kind == Kind.MODULE:
                    self.moves[index].append((Move.LOST, 0, definition.line))

    def _is_record(self, definition: Definition) -> bool:
        return definition.kind == Hidden.PART and not definition.shares

    def _is_from_import(self, index: int) -> bool:
        return self.unit.expressions[index][OP] == Op.IMPORT

    def naming(self, node: int) -> list[int]:
        """The expressions that name a definition, or may since their receiver is not known."""
        members = self._members.get(written_name(self.evaluator.symbols[node].name), [])
        found = [index for index in (*self._names, *members) if node in our_nodes(self.denote(index))]
        return found + [index for index in members if UNKNOWN_ATOM in self.denote(index)]

    def denote(self, index: int) -> Value:
        try:
            return self.evaluator.denote(self.frame, index)
        except RecursionError:
            self.evaluator.enter(self.unit.file)
            return UNKNOWN_VALUE

    def value(self, index: int) -> Value:
        return self.denote(index) and settle(self.evaluator, self.evaluator.value(self.frame, index))

    def written(self, index: int) -> str:
        """Much as the code writes it, without the arguments of calls: `self.log.info`."""
        op, first, second, _ = self.unit.expressions[index]
        if op == Op.MEMBER:
            return f"{self.written(first)}.{written_name(second)}".lstrip(".")
        if op in (Op.CALL, Op.INSTANCE, Op.SPECIALISED, Op.FIRST):
            return self.written(first[0] if op == Op.FIRST else first)
        if op == Op.DEFINITION:
            return self.unit.definitions[first].name
        return written_name(first).lstrip("?") if op in (Op.NAME, Op.IMPORT, Op.LIBRARY) else ""

    def is_container(self, index: int) -> bool:
        """Whether it is a plain container, and not one that a caller passed and may have shared."""
        if any(index == type_ for each in self.unit.definitions for _, _, type_ in each.parameters):
            return False
        value = self.value(index)
        return bool(value) and all(self.known.is_container(self.class_name(atom)) for atom in value)

    def class_name(self, atom: Atom) -> str:
        """Of an instance of a class from outside the repository. An object literal's is `Object`."""
        tag, node, detail = atom
        if tag == INSTANCE and self._is_record(self.evaluator.symbols[node]):
            return "Object"
        if tag == INSTANCE and node < 0:
            return self.evaluator.symbols[node].name
        return str(detail) if tag == FOREIGN else ""

    def is_plain(self, index: int) -> bool:
        """Whether it is a string, a number or the like: of a built-in class that keeps no argument."""
        value, symbols = self.value(index), self.evaluator.symbols
        return bool(value) and all(
            tag == INSTANCE and node < 0 and self.known.is_inert_call(symbols[node].name)
            for tag, node, _ in value
        )
