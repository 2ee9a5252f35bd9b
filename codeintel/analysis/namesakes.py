"""Possible uses: the receiver is unknown, and only the member's name matches."""

from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import dataclass

from codeintel.languages import DOCUMENT, family_of
from codeintel.model import ids
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind
from codeintel_graphstore.records import Symbol, UnresolvedUse, source_order


@dataclass
class PossibleUse:
    id: str
    path: str
    line: int  # of the use
    name: str


def can_use(user: Symbol, used: Symbol) -> bool:
    """Production code never uses test code, nor one family of languages the symbols of another."""
    if user.language == DOCUMENT:  # a template reads the members of what it is given
        return not used.in_test_file and used.kind in (Kind.METHOD, Kind.FIELD)
    is_shared = used.kind in Kind.RESOURCES or family_of(user.language) == family_of(used.language)
    return user.in_test_file >= used.in_test_file and is_shared


def is_member(symbol: Symbol) -> bool:
    """Whether `something.name` could mean it. A module, too, can be the unknown receiver."""
    if symbol.kind in (Kind.METHOD, Kind.FIELD):
        return not symbol.flags & Flag.CONSTRUCTOR
    return symbol.kind != Kind.MODULE and not symbol.flags & Flag.LOCAL


def called_name(symbol: Symbol) -> str:
    """A constructor is called by its class's name."""
    is_constructor = symbol.flags & Flag.CONSTRUCTOR and "." in symbol.qualname
    return symbol.qualname.split(".")[-2] if is_constructor else symbol.name


def less_held_columns(symbols: Iterable[Symbol]) -> list[Symbol]:
    """Whoever uses a column uses its table, which says all if it is among these too."""
    symbols = list(symbols)
    tables = {each.id for each in symbols if each.kind == Kind.TABLE}
    return [e for e in symbols if e.kind != Kind.COLUMN or ids.holder_of(e.id) not in tables]


def _names_of(symbol: Symbol) -> list[str]:
    if symbol.kind not in Kind.RESOURCES:
        return [symbol.name]
    from codeintel.resources.naming import wildcards

    return wildcards(symbol)


def describe_unresolved(name: str) -> str:
    """What an unresolved use of this name is, in words."""
    kind, _, rest = name.partition(":")
    if kind not in Kind.RESOURCES or not rest:
        return f".{name} on an unknown receiver"
    return f"{name}, whose name is computed" if rest.endswith("*") else f"a member that may be {name}"


def namesake_uses(
    graph: Graph, symbols: Iterable[Symbol], ignoring: Container[int] = ()
) -> Iterator[tuple[UnresolvedUse, Symbol, Symbol]]:
    """(use, user, symbol) for each unresolved use that could mean one of the symbols."""
    by_name: dict[str, list[Symbol]] = {}
    for symbol in filter(is_member, less_held_columns(symbols)):
        for name in _names_of(symbol):
            by_name.setdefault(name, []).append(symbol)
    uses = graph.unresolved_named(by_name)
    users = graph.symbols(node for node in {use.source for use in uses} if node not in ignoring)
    for use in (each for each in uses if each.source in users):
        user = users[use.source]
        for symbol in by_name[use.name]:
            if can_use(user, symbol):
                yield use, user, symbol


def possible_users(
    graph: Graph, symbols: Iterable[Symbol], *, ignoring: Collection[int]
) -> list[PossibleUse]:
    """One row for each user whose node is not in `ignoring`: production code first, in source order."""
    first: dict[Symbol, tuple[int, str]] = {}
    # One of each sort will do, where hundreds of namesakes would each be paired with every use.
    sorts = {
        (each.name, each.language, each.in_test_file, each.kind): each for each in filter(is_member, symbols)
    }
    for use, user, _ in namesake_uses(graph, sorts.values(), ignoring):
        first[user] = min((use.line, use.name), first.get(user, (use.line, use.name)))
    ordered = sorted(first, key=lambda user: (user.in_test_file, source_order(user)))
    return [PossibleUse(user.id, user.path, *first[user]) for user in ordered]
