"""The sites that still use what a change deleted, renamed or moved."""

from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from codeintel.changes import file_uses
from codeintel.changes.effects import ExtraEdge
from codeintel.changes.hierarchy import Hierarchy
from codeintel.changes.results import SymbolChange, Updated
from codeintel.changes.sides import Sides
from codeintel.model.facts import decode_facts
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.graph import ALL_KINDS, Graph
from codeintel_graphstore.model import SLOT_MASK, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import Edge, Symbol


class StaleUse(NamedTuple):
    user: Symbol  # after the change
    line: int
    used: Symbol  # before it
    edge: Edge  # before it
    cause: SymbolChange
    reaches: list[Symbol]  # what the line leads to now
    dangles: bool  # the user still has the name, and it leads nowhere certain

    @property
    def extra_edge(self) -> ExtraEdge:
        return ExtraEdge(self.user.id, self.cause.id, self.edge.kind, self.line, self.edge.confidence)


class StaleUses:
    def __init__(self, sides: Sides) -> None:
        self.sides = sides
        self.sites: list[StaleUse] = []
        self.updated: list[Updated] = []  # the users that have stopped using something deleted
        self._member_uses = cache(_member_uses)
        self._find(_lost(sides))

    def _find(self, lost: dict[Symbol, SymbolChange]) -> None:
        sides, before = self.sides, self.sides.before.graph
        by_node = {symbol.node: symbol for symbol in lost}
        edges = before.edges_into(by_node, ALL_KINDS) + _dispatched(sides, lost)
        old_users = before.symbols({edge.source for edge in edges})
        users = {node: user for node, old in old_users.items() if (user := sides.now(old))}
        nodes = {user.node for user in users.values()}
        reached, dangling = _reached(sides.after.graph, nodes), self._dangling(nodes)
        guessed = {(use.source, use.name) for use in sides.after.graph.unresolved_from(nodes) if use.guessed}
        for edge in sorted(edge for edge in edges if edge.source in users):
            user, used = users[edge.source], by_node[edge.target]
            dangles_at = dangling.get((user.node, used.name))
            kept = self._kept(edge, user, used.name) if used.kind in (Kind.FIELD, Kind.METHOD) else []
            if line := sides.line_now(old_users[edge.source], edge.line) or min(kept, default=dangles_at):
                reaches = reached.get((user.node, line), [])
                if sides.now(used) not in reaches:
                    if used.kind == Kind.FIELD and (user.node, used.name) in guessed:
                        reaches = []  # a field that has left its class is often taken for another class's
                    self.sites.append(
                        StaleUse(user, line, used, edge, lost[used], reaches, bool(dangles_at or kept))
                    )
            elif lost[used].change == "deleted" and edge.source != used.parent:
                self.updated.append(Updated(user.id, user.path, user.line, lost[used].id))

    def _kept(self, edge: Edge, user: Symbol, name: str) -> list[int]:
        """Where the user still takes the member from what it did. The linker notes nothing for a keyword
        that sets no field, or for a member that a library's base may have."""
        old = self._member_uses(self.sides.before.graph, file_of(edge.source), name)
        new = self._member_uses(self.sides.after.graph, file_of(user.node), name)
        receivers = {receiver for line, receiver in old.get(edge.source & SLOT_MASK, ()) if line == edge.line}
        return [line for line, receiver in new.get(user.node & SLOT_MASK, ()) if receiver in receivers]

    def _dangling(self, users: set[int]) -> dict[tuple[int, str], int]:
        """A line at which each user uses each name that may lead nowhere."""
        graph = self.sides.after.graph
        missing = {(m.node, m.text): m.line for m in graph.marks_on(users) if m.kind == Mark.MISSING}
        unresolved = {(use.source, use.name): use.line for use in graph.unresolved_from(users)}
        # The linker notes nothing for a member of `self` that no class has.
        own = {
            (module_of(file) + user.id, name): line
            for file in set(map(file_of, users))
            for user, name, line in file_uses.own_member_uses(self.sides.facts(file))
        }
        return own | unresolved | missing


def _member_uses(graph: Graph, file: int, name: str) -> dict[int, list[tuple[int, Hashable]]]:
    """By the slot of each user, its lines and receivers."""
    found: dict[int, list[tuple[int, Hashable]]] = {}
    stored = graph.facts(file)
    for user, line, receiver in file_uses.member_uses(decode_facts(stored), name) if stored else ():
        found.setdefault(user.id, []).append((line, receiver))
    return found


def _lost(sides: Sides) -> dict[Symbol, SymbolChange]:
    """What can no longer be reached as it was, each with the change that did it."""
    lost = {}
    hierarchy = Hierarchy(sides.before.graph)
    for change in sides.changes.symbols:
        if not change.old_id or not (old := sides.before.get(change.old_id)):
            continue
        if change.change != "changed" or not sides.after.get(change.id):
            lost[old] = change
        elif old.kind == Kind.CLASS and change.signature is not None:  # its bases changed
            for inherited in hierarchy.members(hierarchy.lineage(old.node) - {old.node}):
                lost.setdefault(inherited, change)
    return lost


def _dispatched(sides: Sides, lost: dict[Symbol, SymbolChange]) -> list[Edge]:
    """Who called a lost override through its base now runs something else."""
    methods = [old for old, cause in lost.items() if old.kind == Kind.METHOD and cause.old_id == old.id]
    methods = [old for old in methods if (now := sides.now(old)) is None or now.name != old.name]
    return [edge._replace(target=method) for edge, method in Dispatch(sides.before.graph).uses(methods)]


def _reached(graph: Graph, users: set[int]) -> dict[tuple[int, int], list[Symbol]]:
    """What each line of the users leads to."""
    edges = graph.edges_from(users, ALL_KINDS)
    targets = graph.symbols({edge.target for edge in edges})
    reached: dict[tuple[int, int], list[Symbol]] = {}
    for edge in edges:
        reached.setdefault((edge.source, edge.line), []).append(targets[edge.target])
    return reached
