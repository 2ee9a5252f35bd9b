"""The sites that still use what a change deleted, renamed or moved, and which of them must fail."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from codeintel.changes import meanings
from codeintel.changes.findings import Link
from codeintel.changes.hierarchy import Hierarchy
from codeintel.changes.results import ANY_NAME, SymbolChange, Updated
from codeintel.changes.sides import Sides
from codeintel.facts import decode_facts, written_name
from codeintel.queries.dispatch import Dispatch
from codeintel.queries.report import Broken
from graphstore.graph import ALL_KINDS
from graphstore.model import SLOT_MASK, Confidence, EdgeKind, Kind, Mark, file_of, module_of
from graphstore.records import Edge, Symbol
from graphstore.stored_facts import facts_of_file


class _Site(NamedTuple):
    user: Symbol  # after the change
    line: int
    used: Symbol  # before it
    edge: Edge  # before it
    cause: SymbolChange


class Stranded:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._before, self._after = sides.before.graph, sides.after.graph
        self._hierarchy = Hierarchy(self._after)
        self._facts = cache(lambda file: decode_facts(facts_of_file(self._after.connection, file) or b""))
        self._sites: list[_Site] = []
        self.updated: list[Updated] = []
        self._reached_now: dict[tuple[int, int], list[Symbol]] = {}
        self._dangling_now: dict[tuple[int, str], int] = {}
        self._find(self._lost())

    def links(self) -> Iterator[Link]:
        for site in self._sites:
            yield Link(site.user.id, site.cause.id, site.edge.kind, site.line, site.edge.confidence)

    def broken(self) -> Iterator[Broken]:
        failing_imports = self._failing_imports()
        for site in self._sites:
            if self._is_still_a_package(site.used):
                continue
            if (file_of(site.user.node), site.used.node) in failing_imports or self._fails_here(site):
                yield Broken(site.user.id, site.user.path, site.line, _reason(site))

    def _lost(self) -> dict[Symbol, SymbolChange]:
        """What can no longer be reached as it was, each with the change that did it."""
        lost = {}
        hierarchy = Hierarchy(self._before)
        for change in self._sides.changes.symbols:
            old = self._sides.before.get(change.old_id) if change.old_id else None
            if old and (
                change.change in ("deleted", "renamed", "moved") or not self._sides.after.get(change.id)
            ):
                lost[old] = change
            elif old and old.kind == Kind.CLASS and change.signature is not None:  # its bases changed
                for inherited in hierarchy.members(hierarchy.lineage(old.node) - {old.node}):
                    lost.setdefault(inherited, change)
        return lost

    def _find(self, lost: dict[Symbol, SymbolChange]) -> None:
        used_by_node = {symbol.node: symbol for symbol in lost}
        edges = self._before.edges_into(used_by_node, ALL_KINDS) + self._dispatched(lost)
        old_users = self._before.symbols({edge.source for edge in edges})
        users = {node: user for node, old in old_users.items() if (user := self._sides.now(old))}
        reached = self._reached({user.node for user in users.values()})
        dangling = self._dangling({user.node for user in users.values()})
        for edge in sorted(edges):
            if not (user := users.get(edge.source)):
                continue
            used = used_by_node[edge.target]
            cause = lost[used]
            line = self._sides.line_now(old_users[edge.source], edge.line) or dangling.get(
                (user.node, used.name)
            )
            if line is None:
                if cause.change == "deleted" and edge.source != used.parent:
                    self.updated.append(Updated(user.id, user.path, user.line, cause.id))
            elif self._sides.now(used) not in reached.get((user.node, line), ()):
                self._sites.append(_Site(user, line, used, edge, cause))
        self._reached_now, self._dangling_now = reached, dangling

    def _dispatched(self, lost: dict[Symbol, SymbolChange]) -> list[Edge]:
        """Who called a lost override through its base now runs something else."""
        overrides = [s for s, cause in lost.items() if s.kind == Kind.METHOD and cause.old_id == s.id]
        overrides = [s for s in overrides if (now := self._sides.now(s)) is None or now.name != s.name]
        return [edge._replace(target=method) for edge, method in Dispatch(self._before).uses(overrides)]

    def _reached(self, users: set[int]) -> dict[tuple[int, int], list[Symbol]]:
        """What each line of the users now leads to."""
        edges = self._after.edges_from(users, ALL_KINDS)
        targets = self._after.symbols({edge.target for edge in edges})
        reached: dict[tuple[int, int], list[Symbol]] = {}
        for edge in edges:
            reached.setdefault((edge.source, edge.line), []).append(targets[edge.target])
        return reached

    def _dangling(self, users: set[int]) -> dict[tuple[int, str], int]:
        """The first line at which each user uses each name that leads nowhere certain."""
        marks = (mark for mark in self._after.marks_on(users) if mark.kind == Mark.MISSING)
        unresolved = {(use.source, use.name): use.line for use in self._after.unresolved_from(users)}
        # The linker notes nothing for a member of `self` that no class has.
        own = {
            (module_of(file) + user.id, name): line
            for file in set(map(file_of, users))
            for user, name, line in reversed(list(meanings.own_member_uses(self._facts(file))))
        }
        return own | unresolved | {(mark.node, mark.text): mark.line for mark in marks}

    def _fails_here(self, site: _Site) -> bool:
        """Whether the site itself shows that the name now leads nowhere."""
        user, line, used, edge, cause = site
        if cause.change == "changed" and cause.old_id == used.id:
            return False  # its file could not be read, so it may well be there
        if used.kind == Kind.MODULE:
            return edge.kind == EdgeKind.IMPORTS and not self._finds_another_module(site)
        if edge.kind == EdgeKind.OVERRIDES or (user.node, used.name) not in self._dangling_now:
            return False
        if any(m.kind == Mark.MISSING and m.text == used.name for m in self._after.marks_on([user.node])):
            return True
        if any(use.name == used.name for use in self._before.unresolved_from([edge.source])):
            return False  # it was only a guess that it meant this
        holder = self._before.symbol(used.parent)
        if holder.kind == Kind.MODULE and used.path == user.path and edge.confidence == Confidence.EXACT:
            # It was the file's own. Where any name may be a global, that is all that shows it missing.
            rebound = {name for c in self._sides.changes.symbols if c.id == user.path for name in c.rebound}
            reached = {now.name for now in self._reached_now.get((user.node, line), ())}
            return ANY_NAME not in rebound and used.name not in rebound | reached
        class_ = self._sides.now(holder) if cause.old_id == used.id else self._sides.after.get(cause.id)
        if class_ is None or holder.kind != Kind.CLASS or self._hierarchy.is_open(class_):
            return False
        # An ancestor may stand in for it, and the object may be of a subclass that has its own.
        family = self._hierarchy.lineage(class_.node) | self._hierarchy.descent([class_.node])
        holders = (
            d for node in family for d in self._facts(file_of(node)).definitions if d.id == node & SLOT_MASK
        )
        return all(used.name not in map(written_name, holder.members or ()) for holder in holders) and all(
            member.name != used.name for member in self._hierarchy.members(family)
        )

    def _finds_another_module(self, site: _Site) -> bool:
        """As when a module became a package. The line may import others too, as it did before."""
        edges = self._before.edges_from([site.edge.source], [EdgeKind.IMPORTS])
        known = self._before.symbols(edge.target for edge in edges if edge.line == site.edge.line)
        reached = self._reached_now.get((site.user.node, site.line), ())
        return bool({s.id for s in reached if s.kind == Kind.MODULE} - {s.id for s in known.values()})

    def _is_still_a_package(self, lost: Symbol) -> bool:
        """Python imports a folder without its `__init__.py` too."""
        folder, _, name = lost.id.rpartition("/")
        return name == "__init__.py" and bool(self._after.files_under(folder))

    def _failing_imports(self) -> set[tuple[int, int]]:
        """(file, lost symbol) where the file gets the symbol by an import that fails, there or further on."""
        failed = [s for s in self._sites if s.edge.kind == EdgeKind.IMPORTS and self._fails_here(s)]
        modules = {(file_of(s.user.node), s.used.path) for s in failed if s.used.kind == Kind.MODULE}
        failing = {(file_of(s.user.node), s.used.node) for s in failed}
        waiting = {
            (file_of(s.user.node), s.used.node, s.used.path)
            for s in self._sites
            if s.edge.confidence == Confidence.EXACT and "." not in s.used.qualname
        }
        failing |= {(file, node) for file, node, path in waiting if (file, path) in modules}
        fresh = failing
        while fresh:
            importers = self._importers({file for file, _ in fresh})
            spread = {(importer, node) for file, node in fresh for importer in importers.get(file, ())}
            fresh = spread & {(file, node) for file, node, _ in waiting} - failing
            failing = failing | fresh
        return failing

    def _importers(self, files: set[int]) -> dict[int, set[int]]:
        importers: dict[int, set[int]] = {}
        for edge in self._after.edges_into(map(module_of, files), [EdgeKind.IMPORTS]):
            importers.setdefault(file_of(edge.target), set()).add(file_of(edge.source))
        return importers


def _reason(site: _Site) -> str:
    used, cause = site.used, site.cause
    verb = {EdgeKind.CALLS: "calls", EdgeKind.IMPORTS: "imports", EdgeKind.INHERITS: "extends"}
    action = f"{verb.get(site.edge.kind, 'uses')} `{used.qualname or used.path}`"
    new_name = cause.id.partition("::")[2]
    if cause.old_id != used.id:
        return f"{action}, which `{new_name}` no longer inherits"
    if cause.change == "deleted":
        return f"{action}, which was deleted"
    if cause.change == "renamed" and cause.path == used.path:
        return f"{action}, which was renamed to `{new_name}`"
    return f"{action}, which moved to {cause.path if new_name == used.qualname else cause.id}"
