"""The uses that the other repository makes of this one, among the edges of a joint index."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Final, NamedTuple

from codeintel.analysis.namesakes import namesake_uses
from codeintel.changes.symbol_table import SymbolTable
from codeintel.indexing.manifest import OTHER
from codeintel.languages import family_of, is_document
from codeintel.model import ids
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.graph import ALL_KINDS, Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Kind
from codeintel_graphstore.records import Edge, Symbol
from codeintel_graphstore.walks import closure

# One of these is the same thing in both repositories, even if each declares it.
_SHARED_BY_NAME: Final = (Kind.TABLE, Kind.COLUMN, Kind.MESSAGE)
# Two programs may each have a variable, a setting or a template of one name, and share nothing.
SHARED: Final = (Kind.ROUTE, *_SHARED_BY_NAME)
MEMBERS: Final = (Kind.METHOD, Kind.FIELD)


class Crossing(NamedTuple):
    user: Symbol  # in the other repository's own index
    line: int
    used: Symbol  # in the joint one
    edge: Edge


class Crossings:
    def __init__(self, joint: Graph, theirs: Graph) -> None:
        self._joint, self._theirs = joint, theirs
        self.their_symbols = SymbolTable(theirs)
        found = list(self._candidates())
        own = self._own_uses(found)
        imported = {
            (each.user.path, each.used.path)
            for each in found
            if each.edge.kind == EdgeKind.IMPORTS and _site(each) not in own
        }
        importers = {user for user, _ in imported}
        # Where names are global, two programs' classes of one name look like one.
        real = [
            each
            for each in found
            if _site(each) not in own or (each.user.path in importers and each.used.kind != Kind.ROUTE)
            if not each.used.in_test_file or (each.user.path, each.used.path) in imported
        ]
        self.families = self._families(real)  # the languages in which it uses our code
        tables = {each.used.id for each in real if each.used.kind == Kind.TABLE}
        self.all = [
            each
            for each in real
            if self.is_shared(each.used)
            # A member that is named like a column means nothing if the table is not used.
            if each.used.kind != Kind.COLUMN
            or ids.holder_of(each.used.id) in tables
            or each.edge.confidence == Confidence.EXACT
        ]
        self._real = {(each.user.path, each.line) for each in self.all}
        self._seeming = {(each.user.path, each.line) for each in found}

    def is_real(self, path: str, line: int) -> bool:
        """Whether what the joint index says of a line of the other repository can be believed."""
        return (path, line) in self._real or (bool(self.families) and (path, line) not in self._seeming)

    def into(self, depths: Mapping[str, int]) -> Iterator[tuple[Crossing, str]]:
        """Those that lead to one of these ids, each with that id."""
        for each in self.all:
            depth = depths.get(each.used.id)
            # These matter only if the thing itself changes.
            is_weak = each.edge.kind in (EdgeKind.IMPORTS, EdgeKind.OVERRIDES) or _handles(each)
            if depth is not None and not (is_weak and depth):
                yield each, each.used.id
        joint, by_site = self._joint, {each.edge[:4]: each for each in self.all}
        methods = closure(
            (each.used.node for each in self.all if each.used.kind == Kind.METHOD),
            lambda level: (method for method, _ in joint.uses_of(level, [EdgeKind.OVERRIDES])),
        )
        reached = {node: each for node, each in joint.symbols(methods).items() if each.id in depths}
        overrides = sorted(
            (e for e in reached.values() if not e.in_test_file), key=lambda e: (depths[e.id], e.id)
        )
        for edge, method in Dispatch(joint).uses(overrides):
            if edge[:4] in by_site:
                yield by_site[edge[:4]], reached[method].id

    def possible(self, symbols: Iterable[Symbol]) -> Iterator[tuple[Symbol, int, Symbol]]:
        """(user, line, symbol) for each of its unresolved uses that could mean one of these."""
        for use, user, used in namesake_uses(self._joint, filter(self.is_shared, symbols)):
            if not used.in_test_file and (own := self._own(user)):
                yield own, use.line, used

    def _candidates(self) -> Iterator[Crossing]:
        edges = self._joint.edges_across([file.id for file in self._joint.files_under(OTHER[:-1])])
        symbols = self._joint.symbols({node for edge in edges for node in edge[:2]})
        for edge in sorted(edges):
            user, used = symbols[edge.source], symbols[edge.target]
            if user.kind not in Kind.RESOURCES:
                if own := self._own(user):
                    yield Crossing(own, edge.line, used, edge)
            elif not used.path.startswith(OTHER):  # its route, with our code as the handler
                if user.kind == Kind.ROUTE and (own := self.their_symbols.get(user.id)):
                    yield Crossing(own, own.line, used, edge)
            # A handler and a model's field are used by their resource, and rely on its name as well.
            elif user.kind != Kind.ROUTE and (own := self._own(used)):
                yield Crossing(own, own.line, user, edge)

    def _families(self, found: list[Crossing]) -> set[str]:
        """It takes an import, or a sure use of a name that only we define. A member may fit by chance."""
        sure = [
            each
            for each in found
            if each.edge.confidence == Confidence.EXACT and each.edge.kind < EdgeKind.WIRED
            if each.used.kind not in MEMBERS
        ]
        named = self._joint.named(*{_outermost(symbol) for each in sure for symbol in (each.user, each.used)})
        defined = {(each.qualname, each.path.startswith(OTHER)) for each in named}
        return {
            family_of(each.used.language)
            for each in sure
            if each.edge.kind == EdgeKind.IMPORTS
            or defined.isdisjoint([(_outermost(each.user), False), (_outermost(each.used), True)])
        }

    def _own(self, symbol: Symbol) -> Symbol | None:
        return self.their_symbols.get(symbol.id.removeprefix(OTHER)) if symbol.id.startswith(OTHER) else None

    def _own_uses(self, found: list[Crossing]) -> set[tuple[int, int, str]]:
        """What the same code leads to in its own repository. A table or a message there is still ours too."""
        edges = self._theirs.edges_from({each.user.node for each in found}, ALL_KINDS)
        tests = {each.user.node for each in found if each.user.in_test_file}
        used = self._theirs.symbols({edge.target for edge in edges})
        return {
            (edge.source, edge.line, _name(used[edge.target], edge.source in tests))
            for edge in edges
            if used[edge.target].kind not in _SHARED_BY_NAME
        } | {(each.node, each.line, _name(each, False)) for each in self._theirs.resources([Kind.ROUTE])}

    def is_shared(self, used: Symbol) -> bool:
        if used.kind in Kind.RESOURCES:
            return used.kind in SHARED
        return family_of(used.language) in self.families and not is_document(used.path)


def _outermost(symbol: Symbol) -> str:
    return symbol.qualname.partition(".")[0]


def _site(crossing: Crossing) -> tuple[int, int, str]:
    return crossing.user.node, crossing.line, _name(crossing.used, crossing.user.in_test_file)


def _name(used: Symbol, in_test: bool) -> str:
    """A test that fits any of its own routes means that one. Other code may go through a proxy route."""
    if used.kind == Kind.ROUTE:
        return Kind.ROUTE if in_test else ids.unspelled(used.id).partition(" ")[2]
    return used.qualname or used.path


def _handles(crossing: Crossing) -> bool:
    return crossing.edge.source == crossing.used.node
