"""The sites in another repository that a change here breaks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from codeintel.changes.broken import Broken, BrokenElsewhere
from codeintel.indexing.answers import CachedAnswer
from codeintel.indexing.manifest import OTHER
from codeintel.indexing.workspace import Workspace
from codeintel.model import ids
from codeintel.repositories.crossings import MEMBERS, Crossings
from codeintel.repositories.pair import Pair
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Kind, Mark, file_of, module_of
from codeintel_graphstore.walks import closure

if TYPE_CHECKING:
    from codeintel.changes.analysed_diff import AnalysedDiff

# For a change that is not yet made: from the joint workspace and its graph, the sites that would fail,
# and those that might.
Foresee = Callable[[Workspace, Graph], tuple[Sequence[Broken], Sequence[Broken]]]


class Failures(NamedTuple):
    broken: list[BrokenElsewhere]
    at_risk: list[BrokenElsewhere]  # they may fail, though that can't be proved
    guarded: list[BrokenElsewhere]  # they would be one or the other, but allow for that


def failures(pair: Pair, foresee: Foresee | None = None) -> Failures:
    if foresee:
        certain, doubtful = foresee(pair.joint, pair.joint_graph)
        return _less_guarded(pair, _theirs(pair, certain), _theirs(pair, doubtful))
    if not (change := pair.change):
        return Failures([], [], [])

    def work() -> list[list[BrokenElsewhere]]:
        broken = _theirs(pair, change.broken)
        at_risk = _theirs(pair, (Broken(e.id, e.path, e.line, e.reason) for e in change.at_risk))
        sites = {(each.path, each.line): each for each in (*_cut_off(pair, change), *at_risk)}
        others = sorted(sites.keys() - {(each.path, each.line) for each in broken})
        return list(_less_guarded(pair, broken, [sites[key] for key in others]))

    key = pair.name, change.graph.version(), change.diff.side, change.diff.digest()
    kept = CachedAnswer(pair.joint, "failures", key).get(work)
    return Failures(*([BrokenElsewhere(**row) for row in rows] for rows in kept))


def _theirs(pair: Pair, sites: Iterable[Broken]) -> list[BrokenElsewhere]:
    return [
        BrokenElsewhere(
            site.id.removeprefix(OTHER), path, site.line, site.reason.replace(OTHER, ""), pair.name
        )
        for site in sites
        if (path := site.path.removeprefix(OTHER)) != site.path and pair.crossings.is_real(path, site.line)
    ]


def _cut_off(pair: Pair, change: "AnalysedDiff") -> list[BrokenElsewhere]:
    """The uses that led here and no longer do, as when a package, an export or a route gets another name."""
    symbols = change.changes.symbols
    renames = any(e.rebound or (e.kind == Kind.ROUTE and e.old_id != e.id) for e in symbols)
    if not (renames or change.diff.changes_a_manifest):
        return []
    from codeintel.indexing.overlay import overlay

    with closing(overlay(change.present, change.diff.base_contents())) as base:
        before = Crossings(base, pair.their_graph).all
    after = Crossings(change.present, pair.their_graph).all
    lines = {(each.user.node, each.line) for each in after}
    names = {(each.user.node, each.line, each.used.name) for each in after}
    unresolved = change.present.unresolved_named({each.used.name for each in before})
    users = change.present.symbols({use.source for use in unresolved})
    unknown = {(users[use.source].id.removeprefix(OTHER), use.name) for use in unresolved}
    return [
        BrokenElsewhere(user.id, user.path, line, f"uses `{name}`, which is no longer found there", pair.name)
        for user, line, used, edge in sorted(before, key=lambda each: bool(each.used.qualname))
        # A member is lost only with its definition, which the analysis of the diff has seen.
        if used.kind == Kind.ROUTE or (edge.confidence == Confidence.EXACT and used.kind not in MEMBERS)
        if (user.node, line) not in lines
        or ((user.id, used.name) in unknown and (user.node, line, used.name) not in names)
        if (name := ids.name_of(used.id) if used.kind in Kind.RESOURCES else ids.short(used.id))
    ]


def _less_guarded(pair: Pair, broken: list[BrokenElsewhere], at_risk: list[BrokenElsewhere]) -> Failures:
    """A guarded import covers the name's uses in its file, and in the files that take it from there."""
    if not (sites := broken + at_risk):
        return Failures([], [], [])
    from codeintel.repositories.guards import guarded, use_at

    sources = {path: pair.their_texts.read(path) for path in {each.path for each in sites}}
    lines = {path: source.split(b"\n") for path, source in sources.items()}
    held: set[tuple[str, int]] = set()
    optional: dict[str, set[str]] = defaultdict(set)  # by path, the names that guarded imports bind
    passed_on: set[tuple[str, str]] = set()  # paths and names
    for path, source in sources.items():
        for site, binds in guarded(path, source, [each for each in sites if each.path == path]):
            held.add((path, site.line))
            optional[path] |= binds
            for name in binds & {use_at(each).name for each in sites}:
                passed_on |= {(each, name) for each in _takers(pair, path, name) - {path}}

    def is_held(site: Broken) -> bool:
        use = use_at(site)
        if (site.path, site.line) in held or (site.path, use.name) in passed_on:
            return True
        line = b"".join(lines[site.path][site.line - 1 : site.line])
        return not use.imports(line) and (use.taken_from(line) or use.name) in optional[site.path]

    # A guarded import may set a flag, which the other ways to the same name then test.
    unsure = [each for each in broken if use_at(each).name in optional[each.path]]
    return Failures(
        [each for each in broken if not is_held(each) and each not in unsure],
        [each for each in (*unsure, *at_risk) if not is_held(each)],
        [each for each in sites if is_held(each)],
    )


def _takers(pair: Pair, path: str, name: str) -> set[str]:
    """The files that import this one, less those that take the name straight from another repository."""
    graph = pair.their_graph
    modules = closure(
        (each.node for each in pair.crossings.their_symbols.in_file(path).values() if not each.parent),
        lambda level: (module_of(file_of(user)) for user, _ in graph.uses_of(level, [EdgeKind.IMPORTS])),
    )
    modules -= {module_of(file_of(mark.node)) for mark in graph.marks_holding(Mark.FOREIGN_IMPORT, [name])}
    return {each.path for each in graph.symbols(modules).values()}
