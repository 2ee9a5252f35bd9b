"""What a diff does to resources, and to the code that uses anything by name."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial

from codeintel.changes.broken import Broken
from codeintel.changes.effects import Effects, ExtraEdge
from codeintel.changes.renames import take_equal
from codeintel.changes.results import AtRisk, How, SymbolChange
from codeintel.changes.rewired import declaring_lines
from codeintel.changes.sides import Sides
from codeintel.languages import is_document
from codeintel.model import ids
from codeintel.resources.joining import Join, Use, join
from codeintel_graphstore.graph import ALL_KINDS
from codeintel_graphstore.model import Confidence, EdgeKind, Kind, file_of, is_resource
from codeintel_graphstore.records import Symbol


class Rewiring:
    """The two sides' resources, compared."""

    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._before, self._after = join(sides.before.graph), join(sides.after.graph)
        self._old, self._new = sides.before.resources, sides.after.resources
        self._edited = {file.path: file.lines for file in sides.changes.files if not file.cosmetic}
        self._declarations = cache(partial(declaring_lines, sides.after.graph))
        self._old_targets = _targets(self._before, sides.now)
        self._new_targets = _targets(self._after, lambda symbol: symbol)
        self._gone = [each for name, each in self._old.items() if name not in self._new]
        self._come = [each for name, each in self._new.items() if name not in self._old]
        self._renamed = dict(take_equal(self._gone, self._come, self._id_before))
        # What is served by the same code as before has only changed its name.
        for details in (2, 1, 0):
            self._renamed.update(take_equal(self._gone, self._come, partial(self._role, details)))
        self._lost = {old.node: old for old in (*self._gone, *self._renamed)}

    def add_to(self, effects: Effects) -> None:
        effects.changes.symbols += self._changes()
        effects.removed += ((self._placed(old), "") for old in self._gone)
        effects.extra_edges += [*self._old_uses(), *self._writers()]
        # In a file that was only partly read, a declaration may well be there still.
        is_sure = not any(
            file.unanalysed and not is_document(file.path) and self._sides.after.in_file(file.path)
            for file in effects.changes.files
        )
        for user, use, lost, fails in (*((*each, True) for each in self._unmet()), *self._diverted()):
            site = user.id, user.path, use.line, self._reason(use, lost)
            if is_sure and fails:
                effects.broken.append(Broken(*site))
            else:
                effects.at_risk.append(AtRisk(*site, lost.id))

    def _id_before(self, resource: Symbol) -> str:
        """A migration says outright what it renames."""
        return next(filter(self._old.__contains__, self._after.former_ids.get(resource.id, ())), resource.id)

    def _role(self, details: int, resource: Symbol) -> Hashable:
        """The routes of one handler are told apart by their methods, and then by their parameters."""
        targets = (self._new_targets if resource.id in self._new else self._old_targets)[resource.id]
        code = frozenset(filter(ids.key_of, targets))
        traits = resource.id.partition(" ")[0], resource.id.count("{")
        return (resource.kind, code, traits[:details]) if code else None

    def _changes(self) -> Iterator[SymbolChange]:
        for old in self._gone:
            yield _change("deleted", self._placed(old), None)
        for new in self._come:
            yield _change("added", None, new)
        for old, new in self._renamed.items():
            yield _change("renamed", old, new)
        for name, new in self._new.items():
            if name in self._old and (self._is_redeclared(new) or self._is_repointed(name)):
                yield _change("changed", self._old[name], new)

    def _is_repointed(self, name: str) -> bool:
        return self._old_targets[name] != self._new_targets[name]

    def _is_redeclared(self, resource: Symbol) -> bool:
        """As when a column gets another type, or a key another value. Some lie only at their first use."""
        if not any(first <= resource.line <= last for first, last in self._edited.get(resource.path, ())):
            return False
        return resource.line in self._declarations(file_of(resource.node))

    def _placed(self, old: Symbol) -> Symbol:
        module = self._sides.now(self._before.graph.symbol(old.parent))
        return old._replace(path=module.path) if module else old

    def _old_uses(self) -> Iterator[ExtraEdge]:
        """Whoever used a resource that went depends on that still, or on what it has become."""
        graph, sides = self._before.graph, self._sides
        lost = {node: self._renamed.get(old, old).id for node, old in self._lost.items()}
        edges = graph.edges_into(lost, ALL_KINDS)
        users = graph.symbols({edge.source for edge in edges})
        for edge in edges:
            old = users[edge.source]
            if is_resource(old.node):
                yield ExtraEdge(self._renamed.get(old, old).id, lost[edge.target], *edge[2:])
            elif user := sides.now(old):
                line = sides.line_now(old, edge.line) or user.line
                yield ExtraEdge(user.id, lost[edge.target], edge.kind, line, edge.confidence)

    def _writers(self) -> Iterator[ExtraEdge]:
        """Whatever writes to a table may have to fill its new column."""
        graph = self._after.graph
        for new in self._come:
            if new.kind == Kind.COLUMN and (table := self._new.get(ids.holder_of(new.id))):
                edges = graph.edges_into([table.node], [EdgeKind.WIRED_WRITES])
                users = graph.symbols({edge.source for edge in edges})
                for edge in edges:
                    yield ExtraEdge(users[edge.source].id, new.id, edge.kind, edge.line, Confidence.LIKELY)

    def _unmet(self) -> Iterator[tuple[Symbol, Use, Symbol]]:
        """Each use that has nothing left to lead to, with its user and with what its key led to."""
        before = self._before
        # Of the things that one key led to, one that went explains most.
        found = sorted((e for e in before.uses if e.targets), key=lambda use: use.targets[0] in self._lost)
        met = {use.key: use.targets[0] for use in found}
        uses = [*self._after.uses, *self._unseen_now()]
        unmet = [use for use in uses if not (use.targets or use.is_optional) and use.key in met]
        # One key may mean different things in two places, and have led nowhere from here already.
        failed = [use for use in before.uses if not use.targets and use.key in met]
        old = before.graph.symbols({*(use.node for use in failed), *(met[use.key] for use in unmet)})
        known = {(user.node, use.key) for use in failed if (user := self._sides.now(old[use.node]))}
        users = self._after.graph.symbols({use.node for use in unmet})
        for use in unmet:
            if (use.node, use.key) not in known:
                yield users[use.node], use, old[met[use.key]]

    def _diverted(self) -> Iterator[tuple[Symbol, Use, Symbol, bool]]:
        """Each request that lost its route and still fits another, and whether it will fail there."""
        routes = {node for node, old in self._lost.items() if old.kind == Kind.ROUTE}
        cut = [use for use in self._before.uses if use.targets and routes.issuperset(use.targets)]
        users = self._before.graph.symbols({use.node for use in cut})
        after: dict[tuple[int, str], list[Use]] = defaultdict(list)
        for use in self._after.uses if cut else ():
            if use.targets and not use.is_optional and use.key.startswith(f"{Kind.ROUTE}:"):
                after[use.node, use.key].append(use)
        for was in cut:
            if user := self._sides.now(users[was.node]):
                line, same = self._sides.line_now(users[was.node], was.line), after[user.node, was.key]
                for use in [each for each in same if each.line == line] or same[:]:
                    same.remove(use)
                    if (fails := self._fails(was, use)) is not None:
                        yield user, use, self._lost[was.targets[0]], fails

    def _fails(self, was: Use, use: Use) -> bool | None:
        """For a request that lost its route: True if it will fail, False if it may, None if it is served."""
        lost = [self._lost[node] for node in was.targets]
        now = {self._after.result.nodes[node][0] for node in use.targets}
        heirs = now & {self._renamed[old].id for old in lost if old in self._renamed}
        added, path = now & {each.id for each in self._come}, _path(lost[0].id)
        if use.is_likely and not was.is_likely:
            # A client's base may have gained the prefix too, and a computed segment may be a new route's.
            is_prefixed = any(_path(each).endswith(path) for each in heirs | added)
            return not (is_prefixed or (added and "{}" in use.key))
        if heirs or added:
            return None
        # As when a view's own `get` goes, and its base's is left to answer.
        code = self._old_targets[lost[0].id]
        for name in now:
            if code == self._new_targets[name] or (_path(name) == path and code & self._new_targets[name]):
                return None
        # The handler that gets the request may have been taught to serve it.
        edited = {each.id for each in self._sides.changes.symbols if each.kind in Kind.CALLABLE}
        return lost[0] in self._renamed or all(edited.isdisjoint(self._new_targets[name]) for name in now)

    def _unseen_now(self) -> Iterator[Use]:
        """With the last route or table gone, nothing looks for their uses. These are still in the code."""
        gone = {old.node for old in self._gone}
        seen = {(use.node, use.line) for use in self._after.uses}
        uses = [use for use in self._before.uses if use.targets and gone.issuperset(use.targets)]
        users = self._before.graph.symbols({use.node for use in uses})
        for use in uses:
            user, line = self._sides.now(users[use.node]), self._sides.line_now(users[use.node], use.line)
            if user and line and (user.node, line) not in seen:
                yield use._replace(node=user.node, line=line, targets=())

    def _reason(self, use: Use, lost: Symbol) -> str:
        kind, _, name = use.key.partition(":")
        if kind == Kind.ROUTE:
            links = self._before.graph.edges_into([lost.node], [EdgeKind.LINKS])
            is_link = any(edge.source == use.node for edge in links)
            action = f"{'links to' if is_link else 'requests'} `{ids.name_of(lost.id)}`"
        elif name and kind.isidentifier():
            action = f"uses the {kind} `{name}`"
        else:
            action = f"uses {use.key}" if "`" in use.key else f"uses `{use.key}`"
        if use.misfit:
            return f"{action}, whose handler now {use.misfit}"
        now = (
            self._renamed.get(lost) if kind == lost.kind and is_resource(lost.node) else self._sides.now(lost)
        )
        if now is None or now.id == lost.id:
            return f"{action}, which was removed"
        return f"{action}, which is now `{ids.name_of(now.id) or now.id}`"


def _path(route: str) -> str:
    return ids.unspelled(route).partition(" ")[2].rstrip("/")


def _change(how: How, old: Symbol | None, new: Symbol | None) -> SymbolChange:
    resource = new or old
    assert resource
    lines, old_lines = ([(each.line, each.line)] if each else [] for each in (new, old))
    place = resource.id, resource.path, resource.line, resource.kind
    return SymbolChange(*place, how, old.id if old else None, how != "renamed", lines, old_lines)


def _targets(joined: Join, now: Callable[[Symbol], Symbol | None]) -> dict[str, set[str]]:
    """What each resource depends on, by the ids that those have `now`."""
    nodes = joined.result.nodes
    pairs = {(source, target) for source, target, _, _ in joined.result.edges if source in nodes}
    symbols = joined.graph.symbols({target for _, target in pairs})
    names = {node: (now(symbol) or symbol).id for node, symbol in symbols.items()}
    targets: dict[str, set[str]] = defaultdict(set)
    for source, target in pairs:
        targets[nodes[source][0]].add(names[target])
    return targets
