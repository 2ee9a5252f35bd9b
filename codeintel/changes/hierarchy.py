"""What classes inherit, and which of them lack a method that they must have."""

import re
from collections.abc import Iterable
from typing import Final

from codeintel.languages import load
from codeintel.languages.traits import traits_of
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import with_ancestors, with_descendants

_ABSTRACT: Final = Flag.ABSTRACT | Flag.INTERFACE


class Hierarchy:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._members: dict[int, list[Symbol]] = {}

    def lineage(self, class_: int) -> set[int]:
        """The class and its ancestors."""
        return with_ancestors(self._graph, [class_])

    def members(self, classes: Iterable[int]) -> list[Symbol]:
        classes = set(classes)
        if unread := classes - self._members.keys():
            self._members |= {class_: [] for class_ in unread}
            for member in self._graph.members(*unread):
                if member.parent in unread:
                    self._members[member.parent].append(member)
        return [member for class_ in sorted(classes) for member in self._members[class_]]

    def is_open(self, class_: Symbol, like: Symbol | None = None) -> bool:
        """Whether it may have members that we can't list: a library's, or ones made on demand.

        With `like`, only a namesake of that member counts.
        """
        lineage = self.lineage(class_.node)
        catch_all = load(class_.language).catch_all_member
        bases = [mark.text for mark in self._graph.marks_on(lineage) if mark.kind == Mark.FOREIGN_BASE]
        return any(not (like and _lacks(base, like)) for base in bases) or any(
            member.name == catch_all for member in self.members(lineage)
        )

    def unimplemented(
        self, classes: Iterable[int], without: Iterable[int] = ()
    ) -> dict[Symbol, list[Symbol]]:
        """The abstract methods that each concrete class among these and their subclasses lacks.

        The methods in `without` count as deleted.
        """
        graph, classes, without = self._graph, set(classes), set(without)
        if not any(member.flags & Flag.ABSTRACT for member in self.members(with_ancestors(graph, classes))):
            return {}
        lacking = {}
        for class_ in graph.symbols(with_descendants(graph, classes)).values():
            inherited = [m for m in self.members(self.lineage(class_.node)) if m.node not in without]
            abstract = [m for m in inherited if m.kind == Kind.METHOD and m.flags & Flag.ABSTRACT]
            missing = [method for method in abstract if not self._is_implemented(method, inherited)]
            if missing and self._is_concrete(class_, abstract):
                lacking[class_] = missing
        return lacking

    def _is_implemented(self, method: Symbol, inherited: list[Symbol]) -> bool:
        namesakes = {m.parent for m in inherited if m.name == method.name and not m.flags & Flag.ABSTRACT}
        return bool(namesakes and namesakes - (self.lineage(method.parent) - {method.parent}))

    def _is_concrete(self, class_: Symbol, abstract: list[Symbol]) -> bool:
        """Where a language has no keyword for it, a class that is only ever extended counts as abstract."""
        graph = self._graph
        if class_.flags & _ABSTRACT or self.is_open(class_):
            return False
        is_called = bool(graph.edges_into([class_.node], [EdgeKind.CALLS]))
        is_extended = bool(graph.edges_into([class_.node], [EdgeKind.INHERITS]))
        if any(method.parent == class_.node for method in abstract):
            return is_called and not is_extended  # a call through `type[Base]` means one of the subclasses
        return is_called or not is_extended


def _lacks(base: str, member: Symbol) -> bool:
    """Whether a library's class is known to have no such member."""
    traits = traits_of(member.language)
    known = {Kind.FIELD: traits.base_fields, Kind.METHOD: traits.base_methods}.get(member.kind, ())
    return any(re.fullmatch(bases, base) and not re.fullmatch(names, member.name) for bases, names in known)
