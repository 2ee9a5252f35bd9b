"""The implicit uses that a report on some symbols shows. Each is a reason not to call a change safe."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.mentions import problem_of
from codeintel.analysis.implicit.rules import implicit_uses
from codeintel.analysis.implicit.strings import stem_of
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.analysis.namesakes import can_use
from codeintel.model import ids
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind, file_of, is_module
from codeintel_graphstore.records import File, Symbol, source_order

if TYPE_CHECKING:
    from codeintel.indexing.difference import Difference

# A thorough search of a larger graph would keep a query waiting for over five seconds.
MAX_SYMBOLS: Final = 200_000

_KINDS: Final = {
    **dict.fromkeys((Way.UNREAD, Way.ALIAS), "unparsed"),
    Way.IMPORT: "import",
    Way.STRING: "string",
    **dict.fromkeys((Way.LOOKUP, Way.MODULE), "dynamic"),
    **dict.fromkeys((Way.MAIN, Way.LANGUAGE), "implicit"),
    **dict.fromkeys((Way.PART, Way.BASE, Way.DECORATOR, Way.FRAMEWORK), "framework"),
}
# These matter however many users are known. The rest would make nearly every change look unknown.
_BESIDE_USERS: Final = (Way.UNREAD, Way.LOOKUP, Way.MAIN, Way.LANGUAGE, Way.IMPORT)
_IN_PLACE_OF_USERS: Final = (Way.PART, Way.BASE, Way.DECORATOR, Way.FRAMEWORK, Way.STRING, Way.ALIAS)


@dataclass
class ReportedUse:
    kind: str  # unparsed, dynamic, implicit, chain, import, framework, string, outside or unanalysed
    path: str
    line: int
    message: str


def quick_uses(code: Codebase, symbols: Collection[Symbol], files: Iterable[File] = ()) -> list[ReportedUse]:
    """What the index alone shows. `files` are those named as targets, which may hold no symbol at all."""
    ordered = sorted((each for each in symbols if each.kind not in Kind.RESOURCES), key=source_order)
    unused = _without_users(code.graph, ordered)
    uses = [*implicit_uses(code, ordered, Strength.LIKELY, ways=_BESIDE_USERS)]
    uses += implicit_uses(code, unused, Strength.POSSIBLE, ways=_IN_PLACE_OF_USERS, first_only=True)
    unread = [
        ReportedUse("unparsed", file.path, 1, f"the target's file {problem_of(file)}")
        if file.language
        else ReportedUse("unparsed", file.path, 1, "this is a project file, whose effects are not traced")
        for file in files
        if not file.language or file.state == "skipped"
    ]
    return unread + _rows(code, uses, {symbol.node for symbol in ordered})


def thorough_uses(code: Codebase, symbols: Iterable[Symbol]) -> list[ReportedUse]:
    """The last word on "nothing uses it". This takes the whole graph, so ask it last."""
    judged = list(filter(_is_judged, symbols))
    used = {used for user, used in code.graph.uses_of(symbol.node for symbol in judged) if user != used}
    if not (asked := [symbol for symbol in judged if symbol.node not in used]):
        return []
    if code.graph.has_more_symbols_than(MAX_SYMBOLS):
        reason = "in a repository this large, only `codeintel dead` looks for users outside the code"
        return [
            ReportedUse("outside", each.path, each.line, f"{ids.short(each.id)}: {reason}") for each in asked
        ]

    from codeintel.analysis.implicit.kept import kept_search

    def search(code: Codebase) -> tuple[list[ReportedUse], None]:
        uses = implicit_uses(code, asked, Strength.POSSIBLE, thorough=True, first_only=True)
        return _rows(code, uses, ()), None

    rows = kept_search(code, "implicit-uses", [symbol.id for symbol in asked], search, _carried)
    return [ReportedUse(**row) for row in rows]


def _carried(rows: list[dict[str, Any]], _: None, difference: "Difference") -> list[dict[str, Any]]:
    return [
        row | {"line": difference.line(row["path"], row["line"]), "message": difference.text(row["message"])}
        for row in rows
    ]


def uses_of_lost_names(code: Codebase, symbols: Collection[Symbol]) -> list[ReportedUse]:
    """For what a diff deletes, renames or moves. `code` has the graph before it and the files after."""
    lost = {symbol.node for symbol in symbols}
    asked = [
        each for each in symbols if _is_judged(each) and (each.parent not in lost or is_module(each.parent))
    ]
    is_small = not code.graph.has_more_symbols_than(MAX_SYMBOLS)

    def remains(use: ImplicitUse) -> bool:
        if use.way in (Way.PART, Way.IMPORT) or use.user in lost:
            return False
        return use.way != Way.STRING or not use.path or code.texts.has_word(use.path, stem_of(use.symbol))

    first: dict[Symbol, ImplicitUse] = {}
    for use in filter(remains, implicit_uses(code, asked, Strength.POSSIBLE, thorough=is_small)):
        first.setdefault(use.symbol, use)
    return _rows(code, first.values(), lost)


def broken_chains(code: Codebase, dependents: Collection[Symbol]) -> Iterator[ReportedUse]:
    """Dependents such as `toString` or a comparator, whose own callers leave no call site."""
    methods = sorted((s for s in dependents if s.kind in (Kind.METHOD, Kind.FUNCTION)), key=source_order)
    unused = _without_users(code.graph, methods)
    uses = [*implicit_uses(code, methods, Strength.LIKELY, ways=[Way.LANGUAGE])]
    for use in implicit_uses(code, unused, Strength.POSSIBLE, ways=[Way.PART, Way.BASE, Way.FRAMEWORK]):
        symbol = use.symbol
        # If only a framework makes its objects, nothing in the repository lies beyond it.
        made_by = EdgeKind.REFERENCES if symbol.flags & Flag.CONSTRUCTOR else EdgeKind.CALLS
        says_so = use.way == Way.BASE and symbol.flags & (Flag.OVERRIDE | Flag.MAY_IMPLEMENT)
        if says_so or (
            symbol.kind == Kind.METHOD and use.user and any(code.graph.uses_of([use.user], [made_by]))
        ):
            uses.append(use)
    for method in sorted({use.symbol for use in uses}, key=source_order):
        message = f"{method.qualname} depends on it, and is run by the language or a library"
        yield ReportedUse("chain", method.path, method.line, message)


def _rows(code: Codebase, uses: Iterable[ImplicitUse], changing: Collection[int]) -> list[ReportedUse]:
    """One for each place that holds evidence."""
    rows: dict[tuple[object, ...], ReportedUse] = {}
    for use in uses:
        symbol, name = use.symbol, use.symbol.qualname or use.symbol.path
        if use.way in (Way.LOOKUP, Way.MODULE):
            if not can_use(code.graph.symbol(use.user), symbol):
                continue
            message = f"{use.reason}, which could be {symbol.name}"
        elif (use.way == Way.IMPORT and use.user in changing) or (
            use.way == Way.PART and not _is_made(code, use)
        ):
            continue
        else:
            message = f"{name}: {use.reason}"
        path, line = (use.path, use.line) if use.path else (symbol.path, symbol.line)
        row = ReportedUse(_KINDS.get(use.way, "outside"), path, line, message)
        rows.setdefault((row.kind, path, line, use.way == Way.STRING and name), row)
    return list(rows.values())


def _is_made(code: Codebase, use: ImplicitUse) -> bool:
    """Whether it is the constructor of a class that is in use. The radius itself has nested functions."""
    return bool(use.symbol.flags & Flag.CONSTRUCTOR) and any(code.graph.uses_of([use.user]))


def _without_users(graph: Graph, symbols: list[Symbol]) -> list[Symbol]:
    """Those that no production code uses, so that something else must, if anything does."""
    fields = {(each.parent, each.node) for each in symbols if each.kind == Kind.FIELD}
    methods = (each for each in symbols if each.kind == Kind.METHOD)
    sites = graph.users_by_kind(each.node for each in symbols)
    uses = [(used, [*filter(used.__ne__, users)]) for used, _, _, users in sites]
    uses += [(method, [edge.source]) for edge, method in Dispatch(graph).uses(methods)]
    is_test = cache(lambda file: graph.files_by_id([file])[0].is_test)

    @cache
    def files_of_users() -> set[int]:
        return {file_of(user) for used, users in uses for user in users if (user, used) not in fields}

    def counts(user: int, used: int) -> bool:
        if (user, used) in fields:  # declaring a field is no use of it
            return False
        return not is_test(file_of(user)) or (is_test(file_of(used)) and file_of(used) in files_of_users())

    used = {used for used, users in uses if any(counts(user, used) for user in users)}
    return [each for each in symbols if each.node not in used and not each.flags & Flag.TEST]


def _is_judged(symbol: Symbol) -> bool:
    """Tests and their classes are run, not used. A hook beside them is used like any other function."""
    if symbol.flags & (Flag.LOCAL | Flag.TEST | Flag.RESOURCE):
        return False
    return not symbol.in_test_file or symbol.kind == Kind.FUNCTION
