"""From changed symbols to what they break, and to the dependents that no edge shows."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Final

from codeintel.changes.broken import IMPORTS, Broken
from codeintel.changes.calls import unchecked_calls
from codeintel.changes.cycles import failing_cycles
from codeintel.changes.diffs import Diff
from codeintel.changes.documents import account_for_documents, document_changes
from codeintel.changes.effects import Effects, ExtraEdge
from codeintel.changes.failures import Failures
from codeintel.changes.faults import new_faults
from codeintel.changes.headings import restricted_uses
from codeintel.changes.hierarchy import Hierarchy
from codeintel.changes.members import uses_of_lost_imports, uses_of_lost_members
from codeintel.changes.overrides import outgrown_overrides, stranded_overrides
from codeintel.changes.rebinding import users_of_names
from codeintel.changes.resources import Rewiring
from codeintel.changes.results import AtRisk, CodeChanges, Updated
from codeintel.changes.sides import Sides
from codeintel.changes.stale_uses import StaleUses
from codeintel.changes.strings import lost_names_in_strings
from codeintel.changes.symbols import Versions
from codeintel.model import ids
from codeintel_graphstore.graph import ALL_KINDS, Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Kind
from codeintel_graphstore.records import Symbol, source_order

_UNIMPLEMENTED: Final = "does not implement the abstract method"


def trace(
    diff: Diff, changes: CodeChanges, versions: Versions, graph: Graph, read: Callable[[str], str]
) -> Effects:
    """`graph` is that of the changed side, and `read` gives the text of its files."""
    effects = Effects(changes)
    changes.symbols += document_changes(changes.files, graph)
    with ExitStack() as copies:
        sides = Sides(diff, changes, versions, graph, copies)
        effects.extra_edges += _rebound(sides)
        if _loses_something(sides):
            _add_stale_uses(sides, effects)
        effects.broken += new_faults(sides, diff, effects.extra_edges, read)
        effects.broken += failing_cycles(sides, read)
        _add_unimplemented(sides, effects)
        _add_unchecked_uses(sides, effects, read)
        _add_uses_of_lost_names(sides, effects, read)
        effects.updated += _updated(sides)
        if sides.rewired or _loses_something(sides):
            Rewiring(sides).add_to(effects)
        account_for_documents(sides, diff, effects)
    return _tidy(effects)


def _add_stale_uses(sides: Sides, effects: Effects) -> None:
    stale = StaleUses(sides)
    effects.removed += _removed(sides)
    effects.extra_edges += (site.extra_edge for site in stale.sites)
    failures = Failures(stale)
    effects.broken += failures
    effects.at_risk += failures.possible()
    effects.broken += _imports_left_behind(sides)
    effects.updated += stale.updated


def _add_unimplemented(sides: Sides, effects: Effects) -> None:
    for class_, method in _newly_unimplemented(sides):
        reason = f"{_UNIMPLEMENTED} `{method.qualname}`"
        effects.broken.append(Broken(class_.id, class_.path, class_.line, reason))
        effects.extra_edges.append(
            ExtraEdge(class_.id, method.id, EdgeKind.INHERITS, class_.line, Confidence.EXACT)
        )


def _add_unchecked_uses(sides: Sides, effects: Effects, read: Callable[[str], str]) -> None:
    """Of what is still there, but must now be used in another way."""
    for site in unchecked_calls(sides, read):
        if isinstance(site, Broken):
            effects.broken.append(site)
        else:
            effects.at_risk.append(site)
    effects.at_risk += restricted_uses(sides, read)
    effects.at_risk += outgrown_overrides(sides)
    effects.at_risk += stranded_overrides(sides)


def _add_uses_of_lost_names(sides: Sides, effects: Effects, read: Callable[[str], str]) -> None:
    """Those that had no edge in the base either."""

    def add(site: AtRisk, used: str) -> None:
        effects.at_risk.append(site)
        effects.extra_edges.append(
            ExtraEdge(site.id, used, EdgeKind.REFERENCES, site.line, Confidence.LIKELY)
        )

    effects.at_risk += uses_of_lost_imports(sides)
    for site in uses_of_lost_members(sides):
        add(site, site.used)
    new_ids = {change.old_id: change.id for change in sides.changes.symbols}
    for site in lost_names_in_strings(sides, read):
        add(site, new_ids.get(site.used, ids.path_of(site.used)))


def _rebound(sides: Sides) -> Iterator[ExtraEdge]:
    for change, module in sides.changed():
        if change.rebound:
            yield from users_of_names(sides.after.graph, module, change.rebound)


def _loses_something(sides: Sides) -> bool:
    return any(
        change.change in ("deleted", "renamed", "moved")
        or (change.kind == Kind.CLASS and change.signature is not None)
        or sides.after.get(change.id) is None
        for change in sides.changes.symbols
    )


def _removed(sides: Sides) -> Iterator[tuple[Symbol, str]]:
    """What the changed side's graph lacks, outermost first."""
    missing = {c.old_id: c.id for c in sides.changes.symbols if c.old_id and sides.after.get(c.id) is None}
    symbols = [old._replace(id=name) for old_id, name in missing.items() if (old := sides.before.get(old_id))]
    parents = sides.before.graph.symbols({symbol.parent for symbol in symbols})
    for symbol in sorted(symbols, key=lambda symbol: (symbol.path, len(symbol.qualname), symbol.id)):
        parent = parents.get(symbol.parent)
        yield symbol, (sides.now(parent) or parent).id if parent else ""


def _imports_left_behind(sides: Sides) -> Iterator[Broken]:
    """The relative imports of a moved file that find nothing from its new place."""
    before, after = sides.before.graph, sides.after.graph
    for change, module in sides.changed():
        if module.kind != Kind.MODULE or change.change != "moved" or not change.old_id:
            continue
        old = {symbol.node: symbol for symbol in sides.before.in_file(change.old_id).values()}
        new = [symbol.node for symbol in sides.after.in_file(module.path).values()]
        found = {edge.line for edge in after.edges_from(new, [EdgeKind.IMPORTS])}
        for edge in before.edges_from(old, [EdgeKind.IMPORTS]):
            user, line = sides.now(old[edge.source]), sides.line_now(old[edge.source], edge.line)
            if (
                user
                and line
                and line not in found
                and (used := before.symbol(edge.target)).kind == Kind.MODULE
            ):
                yield Broken(
                    user.id, user.path, line, f"{IMPORTS} `{used.path}`, which is not found from here"
                )


def _newly_unimplemented(sides: Sides) -> Iterator[tuple[Symbol, Symbol]]:
    classes = set()
    for change in sides.changes.symbols:
        if change.change != "changed" or change.signature is not None:
            holders = {ids.holder_of(change.id), ids.holder_of(change.old_id or change.id)}
            classes |= {change.id} if change.kind == Kind.CLASS else holders
    found = [symbol for symbol in map(sides.after.get, classes) if symbol and symbol.kind == Kind.CLASS]
    lacking = Hierarchy(sides.after.graph).unimplemented(symbol.node for symbol in found)
    if not lacking:
        return
    old_ids = {change.id: change.old_id for change in sides.changes.symbols if change.old_id}
    old = (sides.before.get(old_ids.get(class_.id, class_.id)) for class_ in lacking)
    lacked = Hierarchy(sides.before.graph).unimplemented(class_.node for class_ in old if class_)
    already = {sides.now(class_) for class_ in lacked}  # so it was not meant to be instantiated
    for class_, methods in lacking.items():
        if class_ not in already:
            yield from ((class_, method) for method in methods)


def _updated(sides: Sides) -> Iterator[Updated]:
    existing = {
        symbol.node: (change, symbol) for change, symbol in sides.changed() if change.change != "added"
    }
    for edge in sorted(sides.after.graph.edges_into(existing, ALL_KINDS)):
        used = existing[edge.target][1]
        if edge.source in existing and edge.source not in (edge.target, used.parent):
            change, user = existing[edge.source]
            if change.edited and (
                edge.kind != EdgeKind.IMPORTS or existing[edge.target][0].old_id != used.id
            ):
                yield Updated(user.id, user.path, edge.line, used.id)


def _tidy(effects: Effects) -> Effects:
    """One row a site, in source order. The first reason found for a site is the most specific."""
    broken: dict[tuple[str, int, str], Broken] = {}
    for row in effects.broken:
        lacking = row.reason if row.reason.startswith(_UNIMPLEMENTED) else ""  # a class may lack several
        broken.setdefault((row.path, row.line, lacking), row)
    failing = {row.id for row in effects.broken}
    stale = {extra_edge[:2] for extra_edge in effects.extra_edges}
    updated: dict[tuple[str, str], Updated] = {}
    for user in sorted(effects.updated, key=lambda user: (user.path, user.line, user.target)):
        if user.id not in failing and (user.id, user.target) not in stale:
            updated.setdefault((user.id, user.target), user)
    effects.broken = [broken[key] for key in sorted(broken)]
    at_risk = {(row.path, row.line): row for row in reversed(effects.at_risk)}
    effects.at_risk = [at_risk[place] for place in sorted(at_risk.keys() - {key[:2] for key in broken})]
    effects.changes.symbols.sort(key=source_order)
    effects.updated = list(updated.values())
    effects.extra_edges = sorted(set(effects.extra_edges))
    return effects
