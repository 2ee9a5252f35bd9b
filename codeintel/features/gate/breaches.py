"""Where one graph breaks `only_from` or `never_reaches`, or may."""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.lookups import lookups_in_holder
from codeintel.analysis.implicit.rules import implicit_uses
from codeintel.analysis.implicit.uses import Strength, Way
from codeintel.analysis.namesakes import can_use, is_member, namesake_uses
from codeintel.analysis.neighbours import repeated_sites, uses_of
from codeintel.analysis.sql.columns import fields_of
from codeintel.changes.symbol_table import SymbolTable
from codeintel.features.gate.exemptions import Exemptions
from codeintel.features.gate.scopes import Scope
from codeintel.model import ids
from codeintel.resources.naming import wildcards
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Flag, Kind, is_resource
from codeintel_graphstore.records import Edge, Symbol, source_order
from codeintel_graphstore.walks import closure

_IsTest = Callable[[Symbol], bool]


class Breach(NamedTuple):
    user: str  # an id
    line: int
    used: str  # an id; if it is uncertain, the name that it uses
    message: str
    confidence: int = Confidence.POSSIBLE
    chain: tuple[str, ...] = ()
    remedy: str = ""  # if not the usual one for its rule

    @property
    def is_uncertain(self) -> bool:
        return self.confidence == Confidence.POSSIBLE


class BreachSearch(NamedTuple):
    breaches: list[Breach]
    # If a file that could not be analysed lies in `paths` or holds one of `names`, it may hide another.
    paths: Collection[str] = ()
    names: Collection[str] = ()


def outside_uses(
    code: Codebase, table: SymbolTable, anchors: Scope, allowed: Scope, *, tests: bool
) -> BreachSearch:
    graph, guarded = table.graph, anchors.symbols(table)
    fields = fields_of(graph, guarded.values())
    guarded |= fields
    definers = {*guarded, *(field.parent for field in fields.values())}
    exemptions = Exemptions(graph)
    is_test = exemptions.covers
    tests = tests or all(map(is_test, guarded.values()))

    def is_outside(user: Symbol) -> bool:
        if user.node in definers or is_resource(user.node):  # the code that declares a route is its user
            return False
        # A file called `checkout.py::x.py` would pass for a part of checkout.py.
        return ids.SEPARATOR in user.path or not allowed.covers(user.id)

    edges = uses_of(graph, guarded.values())
    symbols = graph.symbols({node for edge in edges for node in edge[:2]})
    held = repeated_sites(graph, edges)
    edges = [edge for edge in edges if is_outside(symbols[edge.source])]
    exempt = set() if tests else exemptions.run_only_by_tests(symbols[edge.source] for edge in edges)
    sites = {
        site: edge.confidence
        for edge in sorted(edges, key=lambda edge: -edge.confidence)
        if edge.source not in exempt and (site := (edge.source, edge.target, edge.line)) not in held
    }
    breaches = [
        Breach(symbols[user].id, line, symbols[used].id, f"{symbols[user].id} uses {symbols[used].id}", sure)
        for (user, used, line), sure in sites.items()
        # A construction is a use of the class and again of its constructor.
        if (user, symbols[used].parent, line) not in sites or not symbols[used].flags & Flag.CONSTRUCTOR
    ]
    seen = {(edge.source, symbols[edge.target].name, edge.line) for edge in edges}
    breaches += {
        (user.id, use.line, use.name): _possible_breach(user, use.line, symbol)
        for use, user, symbol in namesake_uses(graph, guarded.values())
        if is_outside(user) and (tests or not is_test(user)) and (user.node, use.name, use.line) not in seen
    }.values()
    lookups = [*implicit_uses(code, guarded.values(), Strength.LIKELY, ways=[Way.LOOKUP])]
    lookups += lookups_in_holder(code, guarded.values())
    lookers = graph.symbols({lookup.user for lookup in lookups})
    breaches += {
        (user, lookup.line, lookup.reason): Breach(user.id, lookup.line, message, f"{user.id} {message}")
        for lookup in reversed(lookups)
        if is_outside(user := lookers[lookup.user]) and (tests or not is_test(user))
        if can_use(user, lookup.symbol)
        and (message := f"{lookup.reason}, which could be {lookup.symbol.name}")
    }.values()
    return BreachSearch(
        sorted(breaches), names={symbol.name for symbol in guarded.values() if is_member(symbol)}
    )


def chains(table: SymbolTable, anchors: Scope, forbidden: Scope, *, tests: bool) -> BreachSearch:
    """One breach for each use by which a chain leaves the anchored code."""
    graph, ends = table.graph, forbidden.symbols(table)
    is_test = Exemptions(graph).covers
    guarded = {node: symbol for node, symbol in anchors.symbols(table).items() if node not in ends}
    if not tests:
        guarded = {node: symbol for node, symbol in guarded.items() if not is_test(symbol)} or guarded
    via = _routes(graph, ends, guarded, is_test)
    exits = {(node, via[node]) for node in guarded.keys() & via.keys()}
    exits |= {(user, used) for user, used in graph.used_by(guarded) if used in via or used in ends}
    routes = [[user, used] for user, used in exits if used not in guarded]
    for route in routes:
        while route[-1] not in ends:
            route.append(via[route[-1]])
    steps = graph.symbols({node for route in routes for node in route})
    breaches = [_chain(graph, [steps[node] for node in route]) for route in routes]

    # Past a chain that is known, a possible one adds nothing.
    below = graph.symbols(_reached(graph, guarded, avoiding={*via, *ends} - guarded.keys(), is_test=is_test))
    breaches += _possible_steps(graph, below, via.keys() - guarded.keys(), ends, is_test)
    return BreachSearch(sorted(set(breaches)), paths={symbol.path for symbol in below.values()})


def _possible_steps(
    graph: Graph, users: dict[int, Symbol], leading: Collection[int], ends: Collection[int], is_test: _IsTest
) -> Iterator[Breach]:
    """Unresolved uses that could be of an end, and such calls that could run a method leading to one."""
    uses = graph.unresolved_from(users)
    namesakes = sorted(filter(is_member, graph.named(*{use.name for use in uses})), key=source_order)
    final = {symbol.name: symbol for symbol in namesakes if symbol.node in ends}
    resources = [each for each in graph.resources() if each.node in ends]
    final |= {name: each for each in resources for name in wildcards(each)}
    onward = {s.name: s for s in namesakes if s.node in leading and s.kind == Kind.METHOD and not is_test(s)}
    for use in uses:
        has_no_edge = use.kind == EdgeKind.CALLS and not use.guessed
        used = final.get(use.name) or (onward.get(use.name) if has_no_edge else None)
        if used and can_use(users[use.source], used):
            yield _possible_breach(users[use.source], use.line, used)


def _reached(graph: Graph, starts: Collection[int], avoiding: Collection[int], is_test: _IsTest) -> set[int]:
    def step(nodes: Collection[int]) -> Iterator[int]:
        yield from (used for user, used in graph.used_by(nodes) if _leads_on(user, used, starts))
        overriders = graph.symbols({method for method, _ in graph.uses_of(nodes, [EdgeKind.OVERRIDES])})
        yield from (node for node, method in overriders.items() if not is_test(method))

    return closure(starts, lambda nodes: (node for node in step(nodes) if node not in avoiding))


def _leads_on(user: int, used: int, guarded: Collection[int]) -> bool:
    """A chain ends at a route or a message: to send a request is how one layer keeps out of another."""
    return not is_resource(user) or is_resource(used) or user in guarded


def _routes(
    graph: Graph, ends: Collection[int], guarded: Collection[int], is_test: _IsTest
) -> dict[int, int]:
    """For all that reaches `ends` without passing through `guarded`, the next step of its shortest chain."""
    via: dict[int, int] = {}
    dispatch, level = Dispatch(graph), graph.briefs(ends)
    while level:
        # A test's override never runs in the product.
        methods = [each for each in level if each.kind == Kind.METHOD]
        among_tests = graph.symbols(each.node for each in methods if each.in_test_file)
        methods = [m for m in methods if m.node not in among_tests or not is_test(among_tests[m.node])]
        users = dispatch.first_run(each.node for each in methods if not each.flags & Flag.CONSTRUCTOR)
        users |= graph.first_used([each.node for each in level])
        fresh = {user: used for user, used in users.items() if user not in via and user not in ends}
        fresh = {user: used for user, used in fresh.items() if _leads_on(user, used, guarded)}
        via |= fresh
        level = graph.briefs(node for node in fresh if node not in guarded)
    return via


def _chain(graph: Graph, route: list[Symbol]) -> Breach:
    first, last = route[0], route[-1]
    edges = [_use(graph, user, used) for user, used in pairwise(route)]
    lines = [*(edge.line for edge in edges), last.line]
    steps = [f"{s.path}:{line} {s.qualname or '(top level)'}" for s, line in zip(route, lines, strict=True)]
    message = f"{first.id} reaches {last.id} ({' -> '.join(each.qualname or each.path for each in route)})"
    return Breach(first.id, lines[0], route[1].id, message, max(e.confidence for e in edges), tuple(steps))


def _use(graph: Graph, user: Symbol, used: Symbol) -> Edge:
    direct = [edge for edge in graph.edges_from([user.node]) if edge.target == used.node]
    edges = direct or [edge for edge in uses_of(graph, [used]) if edge.source == user.node]
    return min(edges, key=lambda edge: (edge.confidence, edge.line))


def _possible_breach(user: Symbol, line: int, used: Symbol) -> Breach:
    what = "a computed name" if is_resource(used.node) else f".{used.name} on an unknown receiver"
    message = f"{user.id} uses {what}, which could be {used.id}"
    return Breach(user.id, line, f".{used.name}", message)
