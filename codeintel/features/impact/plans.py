"""The sites to edit and to check for each way of changing a target."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from codeintel.analysis.namesakes import describe_unresolved, namesake_uses
from codeintel.analysis.neighbours import role_of
from codeintel.analysis.resources import ENDPOINTS
from codeintel.analysis.targets import Target
from codeintel.changes.broken import Broken
from codeintel.changes.failures import VERBS
from codeintel.changes.hierarchy import Hierarchy
from codeintel.features.impact.change_reports import Edit
from codeintel.indexing.manifest import locator
from codeintel.indexing.workspace import Workspace
from codeintel.languages.traits import EXPORT_LISTS
from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel.resources.joining import Use, join
from codeintel_graphstore.graph import ALL_KINDS, Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Flag, Kind
from codeintel_graphstore.records import Edge, Symbol
from codeintel_graphstore.walks import closure


class _Site(NamedTuple):
    user: Symbol
    used: Symbol
    edge: Edge


class Plan(NamedTuple):
    target: Target  # what the approach really touches
    edits: list[Edit]
    checks: list[Edit]
    broken: list[Broken]
    may_break: list[Broken]


class Planner:
    """A method for each action."""

    def __init__(self, workspace: Workspace, graph: Graph, target: Target) -> None:
        self._graph = graph
        self._target = target
        self._hierarchy = Hierarchy(graph)
        locate = locator(workspace.root, graph)
        self._lines = cache(lambda path: _read_lines(*locate(path)))

    def delete(self) -> Plan:
        members = [*self._target.members, *self._declared_in(self._target.symbols)]
        target = self._target._replace(members=list(dict.fromkeys(members)))
        doomed = [*target.symbols, *target.members]
        nodes = {symbol.node for symbol in doomed}
        plan = Plan(target, [], self._namesakes(doomed, nodes), [], [])
        for site in self._sites(doomed, ignoring=nodes):
            if site.edge.kind == EdgeKind.OVERRIDES or _carries(site):
                plan.checks.append(_edit(site))
            elif self._is_inherited(site.used, nodes):
                plan.checks.append(_edit(site, ", and would get the inherited one"))
            elif self._may_do_without(site, nodes):
                plan.checks.append(_edit(site, ", and may do without it"))
            elif self._is_guess(site):
                plan.checks.append(_edit(site, ", probably"))
                plan.may_break.append(_broken(site, "would be deleted"))
            else:
                may_be_served = self._may_be_supplied(site.used, nodes)
                plan.edits.append(_edit(site, ", unless a base class supplies one" * may_be_served))
                if not _defines(site):
                    (plan.may_break if may_be_served else plan.broken).append(
                        _broken(site, "would be deleted")
                    )
        owners = {s.parent for s in doomed if s.kind == Kind.METHOD} - nodes
        already = self._hierarchy.unimplemented(owners)
        for class_, methods in self._hierarchy.unimplemented(owners, without=nodes).items():
            if class_ not in already:
                reason = f"would not implement the abstract method `{methods[0].qualname}`"
                plan.edits.append(Edit(class_.id, class_.path, class_.line, reason))
                plan.broken.append(Broken(class_.id, class_.path, class_.line, reason))
        return plan

    def rename(self) -> Plan:
        named = self._target.symbols
        family = self._family(named)
        plan = Plan(Target(family, []), self._relatives(family, named), self._namesakes(family, ()), [], [])
        registered = {each.node for each in self._declared_in(named) if each.line != named[0].line}
        for site in self._sites(family, ignoring=registered):
            if _carries(site):
                plan.checks.append(_edit(site))
                continue
            if site.edge.kind == EdgeKind.OVERRIDES or not self._has_name(site):
                continue
            if self._is_guess(site):
                plan.checks.append(_edit(site, ", probably"))
                plan.may_break.append(_broken(site, "would be renamed"))
                continue
            plan.edits.append(_edit(site))
            is_served = self._is_inherited(site.used, ()) or self._may_do_without(site, [site.used.node])
            if site.used in named and not is_served and not _defines(site):
                failing = plan.may_break if self._may_be_supplied(site.used, ()) else plan.broken
                failing.append(_broken(site, "would be renamed"))
        return plan

    def signature(self) -> Plan:
        named = self._callables()
        family = self._family(named)
        plan = Plan(Target(family, []), self._relatives(family, named), self._namesakes(family, ()), [], [])
        for site in self._sites(family, ignoring=()):
            if site.edge.kind in (EdgeKind.IMPORTS, EdgeKind.OVERRIDES) or site.user.name in EXPORT_LISTS:
                continue
            if self._is_guess(site):
                plan.checks.append(_edit(site, ", probably"))
                plan.may_break.append(_broken(site, "would need other arguments"))
            elif site.edge.kind == EdgeKind.CALLS or site.used.flags & Flag.CONSTRUCTOR:
                plan.edits.append(_edit(site))
                if site.used in named:
                    plan.broken.append(_broken(site, "would need other arguments"))
            else:
                plan.checks.append(_edit(site, " as a value, to be called elsewhere"))
        return plan

    def _declared_in(self, symbols: list[Symbol]) -> list[Symbol]:
        """The routes and messages that go with their handlers, as a decorator's do."""
        code = [each for each in symbols if each.kind not in Kind.RESOURCES]
        return [
            each
            for each in self._graph.resources(ENDPOINTS)
            if any(s.path == each.path and s.start_line <= each.line <= s.end_line for s in code)
        ]

    @cached_property
    def _named_uses(self) -> dict[tuple[int, int, int], Use]:
        """By user, line and target."""
        return {(use.node, use.line, each): use for use in join(self._graph).uses for each in use.targets}

    def _named_use(self, site: _Site) -> Use | None:
        is_joined = site.edge.kind >= EdgeKind.WIRED
        return self._named_uses.get((site.user.node, site.edge.line, site.used.node)) if is_joined else None

    def _may_do_without(self, site: _Site, lost: Collection[int]) -> bool:
        """As with a default, or with `SELECT *`."""
        if use := self._named_use(site):
            return use.is_optional or not all(target in lost for target in use.targets)
        return site.used.kind in Kind.RESOURCES and site.used.kind != Kind.PACKAGE

    def _callables(self) -> list[Symbol]:
        """A class's signature is its constructor's; without one, as for a record, it is the class's own."""
        found = []
        for symbol in self._target.symbols:
            if symbol.kind == Kind.CLASS:
                members = self._hierarchy.members([symbol.node])
                found += [member for member in members if member.flags & Flag.CONSTRUCTOR] or [symbol]
            elif symbol.kind in Kind.CALLABLE or self._graph.edges_into([symbol.node], [EdgeKind.CALLS]):
                found.append(symbol)
            else:
                raise CodeIntelError(f"{symbol.id} is a {symbol.kind}, which has no signature to change")
        return found

    def _family(self, symbols: list[Symbol]) -> list[Symbol]:
        """With the methods that they override and that override them, which must keep in step."""
        graph, kinds = self._graph, [EdgeKind.OVERRIDES]
        nodes = closure(
            (symbol.node for symbol in symbols),
            lambda level: chain(*graph.uses_of(level, kinds), *graph.used_by(level, kinds)),
        )
        relatives = sorted(set(graph.symbols(nodes).values()) - set(symbols), key=lambda s: s.id)
        return [*symbols, *relatives]

    def _relatives(self, family: list[Symbol], named: list[Symbol]) -> list[Edit]:
        reason = "overrides it or is overridden with it, and must keep in step"
        return [Edit(s.id, s.path, s.line, reason) for s in family if s not in named]

    def _sites(self, used: list[Symbol], ignoring: Collection[int]) -> Iterator[_Site]:
        """Calls first, as they say the most of a line that has several uses."""
        by_node = {symbol.node: symbol for symbol in used}
        edges = [e for e in self._graph.edges_into(by_node, ALL_KINDS) if e.source not in ignoring]
        users = self._graph.symbols({edge.source for edge in edges})
        for edge in sorted(
            edges, key=lambda edge: (edge.kind, by_node[edge.target].id, users[edge.source].id)
        ):
            symbol = by_node[edge.target]
            if (edge.source, edge.line) != (symbol.parent, symbol.line):  # a class "uses" its own fields
                yield _Site(users[edge.source], symbol, edge)

    def _namesakes(self, symbols: list[Symbol], ignoring: Collection[int]) -> list[Edit]:
        return [
            Edit(user.id, user.path, use.line, _possible_use(use.name))
            for use, user, _ in namesake_uses(self._graph, symbols)
            if user.node not in ignoring
        ]

    def _is_guess(self, site: _Site) -> bool:
        uses = (
            self._graph.unresolved_from([site.user.node]) if site.edge.confidence != Confidence.EXACT else ()
        )
        return any(use.name == site.used.name and use.guessed for use in uses)

    def _is_inherited(self, member: Symbol, without: Collection[int]) -> bool:
        """Whether its users would get an inherited namesake instead."""
        if not _leaves_its_class(member, without) or member.flags & Flag.CONSTRUCTOR:
            return False
        inherited = self._hierarchy.members(self._hierarchy.lineage(member.parent) - {member.parent})
        return any(other.name == member.name and other.node not in without for other in inherited)

    def _may_be_supplied(self, member: Symbol, without: Collection[int]) -> bool:
        """By a library's base class, or as a constructor that may take the same arguments."""
        return _leaves_its_class(member, without) and (
            bool(member.flags & Flag.CONSTRUCTOR)
            or self._hierarchy.is_open(self._graph.symbol(member.parent), member)
        )

    def _has_name(self, site: _Site) -> bool:
        """A use through an alias or a variable lacks it, and survives a rename."""
        if site.used.kind in Kind.RESOURCES:  # a route that is asked for by its name may get another path
            use = self._named_use(site)
            return use.key.startswith(site.used.kind) if use else site.user.kind not in Kind.RESOURCES
        if site.used.kind == Kind.MODULE or site.used.flags & Flag.IMPLICIT:
            return True
        line = self._lines(site.user.path)[site.edge.line - 1 : site.edge.line]
        if site.edge.kind == EdgeKind.INHERITS:  # the edge is on the class's name, and its bases may follow
            line = self._lines(site.user.path)[site.edge.line - 1 : site.user.end_line]
        return not line or re.search(rf"(?<!\w){re.escape(site.used.name)}(?!\w)", " ".join(line)) is not None


def _read_lines(root: Path, path: str) -> list[str]:
    from codeintel.indexing.extraction import lines_of

    try:
        return lines_of(path, (root / path).read_bytes())
    except (OSError, CodeIntelError):
        return []


def _leaves_its_class(symbol: Symbol, lost: Collection[int]) -> bool:
    """Whether it is a member of a class that stays."""
    return symbol.kind in (Kind.METHOD, Kind.FIELD) and symbol.parent not in lost


def _possible_use(name: str) -> str:
    is_member = not ids.is_resource(name)
    return f"uses .{name} on a receiver of unknown type" if is_member else f"uses {describe_unresolved(name)}"


def _carries(site: _Site) -> bool:
    """Whether the user is a route or a column, which changes with the field and does not fail."""
    is_data = site.used.kind == Kind.FIELD or bool(site.used.flags & Flag.PROPERTY)
    return is_data and site.user.kind in (Kind.ROUTE, Kind.COLUMN)


def _defines(site: _Site) -> bool:
    """Whether it is the assignment that makes an inline field."""
    is_at_definition = (site.user.path, site.edge.line) == (site.used.path, site.used.line)
    return site.edge.kind == EdgeKind.WRITES and is_at_definition


def _action(site: _Site) -> str:
    verb = "calls" if site.used.flags & Flag.CONSTRUCTOR else VERBS[site.edge.kind]
    name = ids.name_of(site.used.id) if site.used.kind in Kind.RESOURCES else site.used.qualname
    return f"{role_of(site.edge.kind, site.user, site.used) or verb} `{name or site.used.path}`"


def _edit(site: _Site, remark: str = "") -> Edit:
    return Edit(site.user.id, site.user.path, site.edge.line, _action(site) + remark)


def _broken(site: _Site, fate: str) -> Broken:
    return Broken(site.user.id, site.user.path, site.edge.line, f"{_action(site)}, which {fate}")
