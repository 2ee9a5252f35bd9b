"""The routes, columns and keys that no live code uses. The outside world may, so none of them is dead."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.analysis.liveness.results import DeadSymbol, Why
from codeintel_graphstore.graph import USES
from codeintel_graphstore.model import EdgeKind, Kind, file_of, module_of
from codeintel_graphstore.records import Symbol, source_order

_READS: Final = [kind for kind in (*USES, EdgeKind.LINKS) if kind not in EdgeKind.WRITING]
# What its users do, and who else may.
_WORDING: Final = {
    Kind.ROUTE: ("requests", "a browser or another program"),
    Kind.COLUMN: ("reads", "a library or another user of the database"),
    Kind.ENV: ("reads", "a library or a script"),
    Kind.SETTING: ("reads", "the framework or a library"),
}


def served(code: Codebase) -> Iterator[ImplicitUse]:
    """A route keeps its handlers alive, as long as the code that declares it is."""
    routes = {each.node: each for each in code.graph.resources([Kind.ROUTE])}
    functions: dict[int, list[Symbol]] = defaultdict(list)
    for each in code.symbols.values() if routes else ():
        if each.kind in Kind.CALLABLE:
            functions[file_of(each.node)].append(each)
    declarers = {}
    for node, route in routes.items():
        around = (each for each in functions[file_of(node)] if each.line < route.line <= each.end_line)
        declarers[node] = max(
            around, key=lambda each: each.line, default=code.symbols[module_of(file_of(node))]
        )
    for route_node, handler in code.graph.used_by(routes):
        if handler in code.symbols and code.symbols[handler].parent:
            user = declarers[route_node].node
            yield ImplicitUse(code.symbols[handler], user, Way.ENTRY, Strength.CERTAIN, "handles a route")


def unused_resources(code: Codebase, dead: Container[int]) -> list[DeadSymbol]:
    graph = code.graph
    resources = {each.node: each for each in graph.resources(_WORDING)}
    readers: dict[int, set[int]] = defaultdict(set)
    for user, used in graph.uses_of(resources, _READS):
        readers[used].add(user)
    # A model's field only stands for its column, which is read where the field is.
    for column, node in graph.used_by(node for node, each in resources.items() if each.kind == Kind.COLUMN):
        if (field := code.symbols.get(node)) and field.kind == Kind.FIELD:
            readers[column] |= {user for user, _ in graph.uses_of([node], _READS)}
            readers[column] |= {use.source for use in graph.unresolved_named([field.name])}
            readers[column] -= {column, node, field.parent}
    by_name = graph.unresolved_named(map(_of_any_table, resources.values()))
    maybe_read = {use.name for use in by_name if use.source not in dead}
    return [
        _finding(each, is_secondary=bool(readers[each.node]))
        for each in sorted(resources.values(), key=source_order)
        if all(user in dead for user in readers[each.node]) and not each.in_test_file
        if _of_any_table(each) not in maybe_read
    ]


def _of_any_table(column: Symbol) -> str:
    """The name of an unresolved use of it, where the row's table is not known."""
    return f"{column.kind}:*.{column.id.rpartition('.')[2]}"


def _finding(resource: Symbol, is_secondary: bool) -> DeadSymbol:
    (verb, others), line = _WORDING[resource.kind], resource.line
    reason = f"{'only dead code' if is_secondary else 'nothing here'} {verb} it, but {others} may"
    place = resource.id, resource.path, line, resource.name, resource.kind, line, line, 1
    return DeadSymbol(*place, Why.OUTSIDE, reason, is_secondary, [])
