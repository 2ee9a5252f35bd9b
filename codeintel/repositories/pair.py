"""This repository and one other, and what a change here reaches there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from codeintel.analysis.implicit.texts import Texts
from codeintel.changes.broken import Broken
from codeintel.indexing.workspace import Workspace
from codeintel.repositories.crossings import Crossings
from codeintel.repositories.finding import Found
from codeintel.repositories.joint import Joint
from codeintel.repositories.results import Elsewhere
from codeintel_graphstore.model import EdgeKind, Kind
from codeintel_graphstore.radius import Radius
from codeintel_graphstore.records import Symbol, source_order

if TYPE_CHECKING:
    from codeintel.changes.diffs import Diff


class Reached(NamedTuple):
    rows: list[Elsewhere]  # nearest first
    users: dict[Symbol, list[int]]  # those from which a change spreads, with the lines of their uses
    depths: dict[int, int]  # of the rest, from those


class Pair:
    """Its graphs stay open until `cleanup` closes."""

    def __init__(self, ours: Workspace, other: Found, diff: "Diff | None", cleanup: ExitStack) -> None:
        self.name, self.ours = other.name, ours
        self.theirs = Workspace(other.root, refresh=ours.refresh, progress=ours.progress)
        self.theirs.root = other.root  # which may be a folder of a repository that holds us both
        self.their_graph = cleanup.enter_context(self.theirs.graph())
        self.their_texts = Texts(other.root, self.their_graph)
        self.joint = Joint(ours, self.theirs)
        self.joint_graph = cleanup.enter_context(self.joint.graph())
        self.change = None  # the diff, as analysed in the joint index
        if diff:
            from codeintel.changes.analysed_diff import analyse_diff

            self.change = cleanup.enter_context(
                analyse_diff(self.joint, staged=diff.side == "staged", diff=diff)
            )
            self.joint_graph = self.change.graph

    @cached_property
    def crossings(self) -> Crossings:
        return Crossings(self.joint_graph, self.their_graph)

    def used_at(self, site: Broken) -> list[str]:
        """The ids of ours that a site uses, with files last."""
        found = (e.used for e in self.crossings.all if (e.user.path, e.line) == (site.path, site.line))
        return [each.id for each in sorted(found, key=lambda each: not each.qualname)]

    def reached(self, depths: Mapping[str, int], failing: Sequence[Broken]) -> Reached:
        """What depends on the ids in `depths`. It spreads through the other repository's own graph."""
        first = next(iter(depths), "")  # stands for the change, where no edge says which part of it is used
        if self.change:  # some resources are seen only with both sides at hand
            changed = self.change.target.symbols
            depths = {**depths, **{each.id: 0 for each in changed if each.kind in Kind.RESOURCES}}
        rows: dict[int, Elsewhere] = {}
        users: dict[Symbol, list[int]] = defaultdict(list)
        crossings = sorted(self.crossings.into(depths), key=lambda e: (depths[e[1]], e[0].line, e[1]))
        using = {each.user.path for each, _ in crossings if each.edge.kind != EdgeKind.IMPORTS}
        for (user, line, _, edge), via in crossings:
            # Beside a use, an import says nothing.
            if edge.kind != EdgeKind.IMPORTS or user.path not in using:
                rows.setdefault(user.node, self._row(user, line, depths[via] + 1, via, is_direct=True))
            if edge.kind not in (EdgeKind.IMPORTS, EdgeKind.LINKS):
                users[user].append(line)
        for site in failing:
            if symbol := self.crossings.their_symbols.get(site.id):
                via = next(iter(self.used_at(site)), first)
                rows.setdefault(symbol.node, self._row(symbol, site.line, 1, via, is_direct=True))
                users[symbol].append(site.line)
        radius = Radius(self.their_graph, sorted(users, key=source_order))
        for level in radius.levels():
            symbols = self.their_graph.symbols(level.nodes)
            for node, before in zip(level.nodes, level.via(), strict=True):
                each, inner = symbols[node], rows[before]
                rows.setdefault(node, self._row(each, each.line, inner.depth + 1, inner.id, is_direct=False))
        ordered = sorted(rows.values(), key=lambda row: (row.depth, row.in_test_file, source_order(row)))
        return Reached(ordered, users, {node: depth for node, depth in radius.depths().items() if depth})

    def _row(self, symbol: Symbol, line: int, depth: int, via: str, *, is_direct: bool) -> Elsewhere:
        in_tests = bool(symbol.in_test_file)
        return Elsewhere(self.name, symbol.id, symbol.path, line, depth, via, is_direct, in_tests)
