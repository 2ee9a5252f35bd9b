"""The whole graph in memory, arranged by what keeps what alive."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Final

from codeintel.analysis.liveness.rules import Rules
from codeintel.analysis.liveness.settings import DeadSettings
from codeintel.languages import family_of
from codeintel.languages.conventions import Repository
from codeintel_graphstore import bulk
from codeintel_graphstore.graph import USES, Graph
from codeintel_graphstore.model import SLOT_MASK, EdgeKind, Flag, Kind, Mark
from codeintel_graphstore.records import NodeMark, Symbol

_WITH_THE_CLASS: Final = Flag.IMPLICIT | Flag.CONSTRUCTOR | Flag.LOCAL
_ACCESSOR: Final = Flag.PROPERTY | Flag.SETTER

_Steps = dict[int, list[int]]


def is_module(node: int) -> bool:
    return not node & SLOT_MASK


def closure(start: Iterable[int], steps: Mapping[int, list[int]]) -> set[int]:
    """The nodes, and all that the steps lead to from them."""
    found = set(start)
    pending = list(found)
    while pending:
        for node in steps.get(pending.pop(), ()):
            if node not in found:
                found.add(node)
                pending.append(node)
    return found


def _both_ways(links: list[tuple[int, int, int]], kind: int) -> tuple[_Steps, _Steps]:
    forward: _Steps = defaultdict(list)
    backward: _Steps = defaultdict(list)
    for source, target, each in links:
        if each == kind:
            forward[source].append(target)
            backward[target].append(source)
    return forward, backward


class Web:
    def __init__(self, graph: Graph, settings: DeadSettings, text: Callable[[str], str]) -> None:
        self.graph = graph
        self.symbols: dict[int, Symbol] = {}
        self.named: dict[str, list[Symbol]] = defaultdict(list)
        self.owner: dict[int, int] = {}  # of each member and local definition
        self.members: dict[int, list[Symbol]] = defaultdict(list)
        self.modules: list[Symbol] = []
        by_language = self._load_symbols()
        self.rules = {
            language: Rules(Repository(graph, language, symbols, text), settings)
            for language, symbols in by_language.items()
        }
        self.families = {language: family_of(language) for language in by_language}
        links = list(bulk.hierarchy(graph))
        self.bases, self.subclasses = _both_ways(links, EdgeKind.INHERITS)
        self.overridden, self.overriders = _both_ways(links, EdgeKind.OVERRIDES)
        self.targets = bulk.targets_by_source(graph, USES)
        self.unresolved = bulk.names_by_source(graph)
        # What a module seems to lack may be defined in a way that was not understood.
        for mark in graph.marks(Mark.MISSING):
            self.unresolved[mark.node] = f"{self.unresolved.get(mark.node, '')}\n{mark.text}"

    def _load_symbols(self) -> dict[str, list[Symbol]]:
        by_language: dict[str, list[Symbol]] = defaultdict(list)
        strays = []
        for symbol in self.graph.all_symbols():
            self.symbols[symbol.node] = symbol
            by_language[symbol.language].append(symbol)
            if not symbol.parent:
                self.modules.append(symbol)
                continue
            self.named[symbol.name].append(symbol)
            if symbol.parent & SLOT_MASK:
                self._adopt(symbol.parent, symbol)
            elif "." in symbol.qualname:
                strays.append(symbol)
        for symbol in strays:
            if class_ := self._class_of(symbol):
                self._adopt(class_.node, symbol)
        return by_language

    def _adopt(self, owner: int, member: Symbol) -> None:
        self.owner[member.node] = owner
        self.members[owner].append(member)

    def _class_of(self, stray: Symbol) -> Symbol | None:
        """The class of a member that is written in another file, if its name leaves no doubt."""
        classes = [
            each
            for each in self.named.get(stray.qualname.split(".")[-2], ())
            if each.kind in (Kind.CLASS, Kind.TYPE) and each.language == stray.language
        ]
        folder = stray.path.rpartition("/")[0]
        beside = [each for each in classes if each.path.rpartition("/")[0] == folder]
        # A member that serves an interface may be for a type of the same name from outside.
        fitting = beside or ([] if stray.flags & Flag.OVERRIDE else classes)
        return fitting[0] if len(fitting) == 1 else None

    @cached_property
    def decorators(self) -> list[NodeMark]:
        return self.graph.marks(Mark.DECORATOR)

    @cached_property
    def outside_ancestors(self) -> list[NodeMark]:
        return self.graph.marks(Mark.FOREIGN_BASE)

    @cached_property
    def called_from_outside(self) -> set[int]:
        """The classes whose members a library's base may call, and the members that it surely does."""
        heirs = {m.node for m in self.outside_ancestors if not self.rules_of(m.node).is_inert_base(m.text)}
        return heirs | {m.node for m in self.decorators if self.rules_of(m.node).is_member_decorator(m.text)}

    def rules_of(self, node: int) -> Rules:
        return self.rules[self.symbols[node].language]

    def used_by(self, node: int) -> Iterable[int]:
        return bulk.nodes_in(self.targets.get(node))

    def is_visible(self, symbol: Symbol) -> bool:
        return not symbol.flags & Flag.LOCAL and self.rules[symbol.language].conventions.is_visible(symbol)

    def in_place(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """In source order, so that an answer does not depend on how the index was built."""
        return sorted(symbols, key=lambda symbol: (symbol.path, symbol.line, symbol.id))

    def surface(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """The symbols and every member that is visible through them, inherited and nested ones too."""
        found = {symbol.node: symbol for symbol in symbols}
        pending, opened = list(found), set()
        while pending:
            node = pending.pop()
            if node not in opened and (node in self.members or node in self.bases):
                opened.add(node)
                visible = {each.node: each for each in self.members.get(node, ()) if self.is_visible(each)}
                found |= visible
                pending += [*visible, *self.bases.get(node, ())]
        return list(found.values())

    def kept_with(self, owner: Symbol) -> Iterator[int]:
        """The members that need no use of their own for as long as their owner is used."""
        rules, outside = self.rules[owner.language], self.called_from_outside
        for member in self.members.get(owner.node, ()):
            flags = member.flags
            if flags & Flag.TEST:  # a runner finds it
                continue
            if (
                flags & _WITH_THE_CLASS
                or (member.node in outside and member.kind != Kind.CLASS)
                or (flags & Flag.OVERRIDE and member.node not in self.overridden)
                or (member.kind == Kind.FIELD and not flags & Flag.PRIVATE)
                or (owner.node in outside and rules.conventions.is_visible(member))
                or rules.is_protocol_member(member.name)
            ):
                yield member.node

    def answers_to_name(self, symbol: Symbol, family: str) -> bool:
        language = symbol.language
        return self.families[language] == family and self.rules[language].conventions.answers_to_name(symbol)

    @cached_property
    def twins(self) -> dict[int, list[int]]:
        """Definitions of one name that stand or fall together: accessors, and a name that is bound again."""
        found: dict[int, list[int]] = {}
        for later in self.symbols.values():
            if "#" in later.id and (
                later.flags & _ACCESSOR or self.rules[later.language].conventions.duck_typed
            ):
                same = [s.node for s in self.named.get(later.name, ()) if s.parent == later.parent]
                found |= dict.fromkeys(same, same)
        return found
