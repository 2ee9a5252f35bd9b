"""A second opinion on "nothing uses it": what keeps a symbol off the list of dead code."""

from collections.abc import Iterable, Iterator
from typing import Final

from codeintel.analysis.gaps import Gap
from codeintel.analysis.liveness.cached import dead_code_in
from codeintel.analysis.liveness.results import Finding, Why
from codeintel.indexing.workspace import Workspace
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind
from codeintel_graphstore.records import Symbol

# Searching a larger graph would keep a query waiting for over five seconds.
MAX_SYMBOLS: Final = 200_000

_TOO_LARGE: Final = "in a repository this large, only `codeintel dead` looks for those outside the code"
_ENTERED: Final = "a template, a settings file, a framework or the packaging may use it"
_REASONS: Final = {
    Why.PUBLIC: "a library's public names may be used elsewhere",
    Why.TESTS: "what is given its class may use it",
}


def unseen_users(workspace: Workspace, graph: Graph, symbols: Iterable[Symbol]) -> Iterator[Gap]:
    """For those that no code is known to use. This takes the whole graph, so ask it last."""
    judged = list(filter(_is_judged, symbols))
    used = {used for user, used in graph.uses_of(symbol.node for symbol in judged) if user != used}
    asked = [symbol for symbol in judged if symbol.node not in used]
    if not asked:
        return
    if graph.has_more_symbols_than(MAX_SYMBOLS):
        for symbol in asked:
            yield Gap(
                "outside", symbol.path, symbol.line, f"{symbol.qualname} has no known user; {_TOO_LARGE}"
            )
        return
    result = dead_code_in(workspace, graph)
    listed = {finding.id: finding for finding in (*result.dead, *result.uncertain)}
    for symbol in asked:
        finding = _covering(symbol, listed)
        if finding and finding.why == Why.UNREACHABLE:
            continue
        reason = (
            _REASONS.get(finding.why, f"is not safe to delete: {finding.reason}") if finding else _ENTERED
        )
        yield Gap("outside", symbol.path, symbol.line, f"{symbol.qualname} has no known user, but {reason}")


def _is_judged(symbol: Symbol) -> bool:
    """Tests and their classes are run, not used. A hook beside them is used like any other function."""
    if not symbol.parent or symbol.kind == Kind.FIELD or symbol.flags & (Flag.LOCAL | Flag.TEST):
        return False
    return not symbol.in_test_file or symbol.kind == Kind.FUNCTION


def _covering(symbol: Symbol, listed: dict[str, Finding]) -> Finding | None:
    """A class is listed in place of its members."""
    name = symbol.id
    while name not in listed and "." in name.removeprefix(symbol.path):
        name = name.rpartition(".")[0]
    return listed.get(name)
