"""From what was reached to the two lists."""

from collections import defaultdict
from collections.abc import Collection

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.liveness.reach import Reach
from codeintel.analysis.liveness.results import DeadCode, DeadSymbol, Why
from codeintel.model.wording import some
from codeintel_graphstore.graph import USES
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Edge, Symbol, source_order


def findings(code: Codebase, reach: Reach, tested: Collection[int], public: Collection[int]) -> DeadCode:
    """`tested` is all that was reached by the time that the tests had run."""
    dead = {symbol.node for symbol in reach.unreached()}
    uncertain = {
        node
        for node, cause in reach.causes.items()
        if cause.why and not (node in tested and _is_test_code(code.symbols[node]))
    }
    shown_dead, shown_uncertain = _outermost(code, dead), _outermost(code, uncertain)
    shown_uncertain = [s for s in shown_uncertain if s.kind != Kind.FIELD or s.flags & Flag.PRIVATE]
    edges: dict[int, list[Edge]] = defaultdict(list)
    for edge in code.graph.edges_into((s.node for s in shown_dead), [*USES, EdgeKind.IMPORTS]):
        if edge.source not in reach.without and edge.source in code.symbols:
            edges[edge.target].append(edge)
    users: dict[int, set[int]] = defaultdict(set)
    for source, target in code.graph.uses_of(s.node for s in shown_uncertain if s.node in public):
        if source not in reach.without and source in code.symbols:
            users[target].add(source)
    return DeadCode(
        [_dead(code, symbol, edges[symbol.node], dead) for symbol in shown_dead],
        [
            _uncertain(code, reach, symbol, users[symbol.node], symbol.node in public)
            for symbol in shown_uncertain
        ],
    )


def _is_test_code(symbol: Symbol) -> bool:
    return bool(symbol.in_test_file or symbol.flags & (Flag.TEST | Flag.FIXTURE))


def _outermost(code: Codebase, nodes: set[int]) -> list[Symbol]:
    """A class is listed once, in place of the members that its file holds."""
    symbols = (code.symbols[node] for node in nodes)
    return sorted(
        (symbol for symbol in symbols if symbol.parent and symbol.parent not in nodes), key=source_order
    )


def _outer_name(code: Codebase, node: int) -> str:
    symbol = code.symbols[node]
    while symbol.flags & Flag.LOCAL:
        symbol = code.symbols[symbol.parent]
    return symbol.qualname or symbol.path


def _is_inside(inner: Symbol, outer: Symbol) -> bool:
    return inner.path == outer.path and outer.start_line <= inner.line <= outer.end_line


def _dead(code: Codebase, symbol: Symbol, edges: list[Edge], dead: set[int]) -> DeadSymbol:
    sources = {code.symbols[edge.source] for edge in edges if edge.kind != EdgeKind.IMPORTS}
    users = sorted({_outer_name(code, user.node) for user in sources if not _is_inside(user, symbol)})
    imports = sorted(
        {
            (code.symbols[e.source].path, e.line)
            for e in edges
            if e.kind == EdgeKind.IMPORTS and e.source not in dead
        }
    )
    if users:
        reason = f"used only by dead code: {some(users, 1)}"
    else:
        reason = (
            "used only by itself" if sources else "imported, but never used" if imports else "nothing uses it"
        )
    sites = [f"{path}:{line}" for path, line in imports]
    return _finding(code, symbol, Why.UNREACHABLE, reason, bool(users), sites)


def _uncertain(code: Codebase, reach: Reach, symbol: Symbol, users: set[int], is_public: bool) -> DeadSymbol:
    why, reason, root = reach.causes[symbol.node]
    secondary = root not in (0, symbol.node)
    if is_public and why == Why.PUBLIC:
        outside = [user for node in users if not _is_inside(user := code.symbols[node], symbol)]
        secondary = not all(map(_is_test_code, outside)) or (secondary and not outside)
        if secondary:
            reason = "public, and used only by other such API"
        else:
            reason = "public, and only tests use it" if outside else "public, but nothing here uses it"
    elif secondary:
        reason = f"reached only through {_outer_name(code, root)} ({reason})"
    return _finding(code, symbol, why, reason, secondary, [])


def _finding(
    code: Codebase, symbol: Symbol, why: str, reason: str, secondary: bool, imports: list[str]
) -> DeadSymbol:
    members = [each for each in code.members.get(symbol.node, ()) if each.parent == symbol.node]
    apart = sorted((member for member in members if not _is_inside(member, symbol)), key=source_order)
    return DeadSymbol(
        *(symbol.id, symbol.path, symbol.line, symbol.name, symbol.kind, symbol.start_line, symbol.end_line),
        sum(each.end_line - each.start_line + 1 for each in (symbol, *apart)),
        why,
        reason,
        secondary,
        [*(f"{each.path}:{each.start_line}-{each.end_line}" for each in apart), *imports],
    )
