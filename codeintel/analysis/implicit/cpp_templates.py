"""The classes that reach a library's C++ templates, which may call any public member by its name."""

from collections.abc import Iterator
from functools import cache
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.file_flows import FileFlows, evaluator_of
from codeintel.analysis.implicit.holders import Escape
from codeintel.languages import family_of
from codeintel.linking.values import CLASS, GENERIC, GENERIC_CLASS, INSTANCE, RECEIVER, Value, our_nodes
from codeintel.model.facts import UNKNOWN, Definition, Op
from codeintel_graphstore.model import Flag, Kind, Mark, file_of, is_module
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import with_descendants

_TYPE_PARAMETER: Final = 0  # stands for a class, where one of our own templates passes its argument on
_LIBRARY: Final = 0  # stands for a file, where the template is not ours
_STEPS: Final = 3  # a file may get an instance from a field or a function whose type is an alias of the class


class CppTemplates:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._evaluator = evaluator_of(code)
        self._world = self._evaluator.world
        self._handovers = cache(lambda file: list(self._find_handovers(file)))
        self.of = cache(self._search)

    def _search(self, class_: Symbol) -> list[Escape]:
        graph = self._code.graph
        classes = with_descendants(graph, [class_.node])
        near = set(classes)
        for _ in range(_STEPS):
            near |= {user for user, _ in graph.uses_of([each for each in near if not is_module(each)])}
        for file in sorted(graph.files_by_id(set(map(file_of, near))), key=lambda each: each.path):
            is_ours = file.language and family_of(file.language) == family_of(class_.language)
            for given, taker, name, line in self._handovers(file.id) if is_ours else ():
                if given in classes and self._leads_outside(taker, set()):
                    return [Escape(0, f"is given to {name}", file.path, line)]
        return []

    def _leads_outside(self, file: int, seen: set[int]) -> bool:
        """Whether the templates of this file may pass an argument on to a library."""
        seen.add(file)
        return file == _LIBRARY or any(
            given == _TYPE_PARAMETER and taker not in seen and self._leads_outside(taker, seen)
            for given, taker, _, _ in self._handovers(file)
        )

    def _find_handovers(self, file: int) -> Iterator[tuple[int, int, str, int]]:
        """Each class with the file of the template that takes it, that one's name, and the line."""
        flows = FileFlows(self._code, self._evaluator, file)
        for index, (op, target, arguments, _) in enumerate(flows.unit.expressions):
            if op not in (Op.CALL, Op.INSTANCE):
                continue
            for position, argument in enumerate(arguments):
                self._evaluator.enter(file)
                if not (given := set(_classes_in(flows.value(argument)))):
                    continue
                target_op, first, second, _ = flows.unit.expressions[target]
                name = {Op.NAME: first, Op.LIBRARY: first, Op.MEMBER: second}.get(target_op, "a library")
                name = name.removeprefix("type:")
                sites = (site for at in (index, target, *flows.users[target]) for site in flows.sites[at])
                _, _, line = next(sites, (0, 0, 1))
                for taker in self._takers(flows, target, name, position * (op == Op.INSTANCE)):
                    yield from ((each, taker, name, line) for each in given)

    def _takers(self, flows: FileFlows, target: int, name: str, type_position: int) -> set[int]:
        world, value = self._world, flows.value(target)
        nodes = [node for _, node, _ in value if node]
        if ours := [world.symbols[node] for node in our_nodes(value)]:
            takes_anything = any(type_ == UNKNOWN for each in ours for _, _, type_ in each.parameters)  # auto
            if takes_anything or any(map(self._inherits_constructors, ours)):
                return {_LIBRARY}
            generic = (each for each in ours if each.type_parameters or world.parent_of(each).type_parameters)
            return {file_of(each.id) for each in generic}
        if nodes:  # A standard container's further type arguments are allocators and other policies.
            return {
                _LIBRARY for node in nodes if type_position >= (len(world.symbols[node].type_parameters) or 1)
            }
        op, receiver, _, _ = flows.unit.expressions[target]
        if op == Op.MEMBER:
            return {_LIBRARY for _, node, _ in flows.value(receiver) if node >= 0}
        return (
            set() if self._code.conventions(flows.unit.language.name).calls_no_members(name) else {_LIBRARY}
        )

    def _inherits_constructors(self, taker: Definition) -> bool:
        """From a library's class."""
        graph = self._code.graph
        if taker.kind != Kind.CLASS or any(each.flags & Flag.CONSTRUCTOR for each in graph.members(taker.id)):
            return False
        return any(mark.kind == Mark.FOREIGN_BASE for mark in graph.marks_on([taker.id]))


def _classes_in(value: Value) -> Iterator[int]:
    """With those of its type arguments, since whoever has a container has what is in it."""
    for tag, node, detail in value:
        if tag in (GENERIC, GENERIC_CLASS):
            yield _TYPE_PARAMETER
        elif tag in (INSTANCE, CLASS, RECEIVER):
            if node > 0:
                yield node
            for argument in detail or () if tag != RECEIVER else ():
                yield from _classes_in(argument)
