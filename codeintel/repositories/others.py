"""All the other repositories of a query, and what they add to its report."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Final

from codeintel.analysis.risk import NEAR_DEPTH, RiskFactors
from codeintel.changes.broken import BrokenElsewhere
from codeintel.changes.first_test import FirstTest
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.join import lessons_for_impact
from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel.model.wording import count
from codeintel.repositories.failures import Foresee, failures
from codeintel.repositories.finding import find_repositories
from codeintel.repositories.pair import Pair
from codeintel.repositories.results import Elsewhere, OtherRepository
from codeintel.repositories.unseen import doubts, is_offered, unseen_uses
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind
from codeintel_graphstore.radius import Radius
from codeintel_graphstore.records import Symbol

if TYPE_CHECKING:
    from codeintel.analysis.liveness.reach import Cause
    from codeintel.changes.diffs import Diff

# From a repository and some of its symbols, each with the lines that matter, to tests and their commands.
TestsOf = Callable[[Workspace, Graph, Mapping[Symbol, list[int]]], tuple[list[FirstTest], list[str]]]
_UNREADABLE: Final = (CodeIntelError, OSError)


@dataclass
class Carried:
    """A change, carried across."""

    repositories: list[OtherRepository]
    elsewhere: list[Elsewhere] = field(default_factory=list)
    broken: list[BrokenElsewhere] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # why there may be more
    may_fail: bool = False
    warnings: list[str] = field(default_factory=list)

    def revise(self, factors: RiskFactors) -> RiskFactors:
        product = [row for row in self.elsewhere if not row.in_test_file]
        direct = [row.repository for row in product if row.depth == 1]
        broken = [row.repository for row in self.broken]
        near = [row.repository for row in product if row.depth <= NEAR_DEPTH]
        return factors._replace(
            direct=factors.direct + len(direct),
            near=factors.near + len(near),
            used=factors.used or bool(self.elsewhere),
            is_tested=factors.is_tested or any(each.tests for each in self.repositories),
            only_tests=factors.only_tests and not self.elsewhere,
            broken=factors.broken + len(broken),
            may_fail=factors.may_fail or self.may_fail,
            unknowns=[*self.doubts, *factors.unknowns],
            still_named=[*self.doubts, *factors.still_named],
            searched=tuple(each.name for each in self.repositories if not each.problem),
            direct_elsewhere=direct,
            near_elsewhere=near,
            broken_elsewhere=broken,
        )


class Others:
    def __init__(
        self, workspace: Workspace, diff: "Diff | None", tests_of: TestsOf, cleanup: ExitStack
    ) -> None:
        found, self.warnings = find_repositories(workspace)
        self.pairs: dict[str, Pair] = {}
        self.problems: dict[str, str] = {}  # by name
        self._paths = {each.name: _shown(each.root, workspace.root) for each in found}
        self._tests_of = tests_of
        for each in found:
            try:
                if each.problem:
                    self.problems[each.name] = each.problem
                else:
                    self.pairs[each.name] = Pair(workspace, each, diff, cleanup)
            except _UNREADABLE as error:
                self.problems[each.name] = f"can't be read: {error}"
        self.warnings += (f"{self._paths[n]} was not searched: it {why}" for n, why in self.problems.items())

    def version(self) -> object:
        """For the key of a cached answer."""
        return self.problems, {
            name: (self._paths[name], each.their_graph.version()) for name, each in self.pairs.items()
        }

    def doubts(self) -> Iterator[str]:
        """Why any public name may have uses that were not found."""
        yield from (f"{name} may use it, and {problem}" for name, problem in self.problems.items())
        yield from (doubt for pair in self.pairs.values() for doubt in doubts(pair))

    def broken(self) -> Iterator[tuple[BrokenElsewhere, list[str]]]:
        """Each site that the diff breaks, with the ids here that it uses."""
        for pair in self.pairs.values():
            yield from ((site, pair.used_at(site)) for site in failures(pair).broken)

    def unchecked(self, reshaped: Sequence[Symbol]) -> Iterator[tuple[Symbol, str]]:
        """For each repository that was not searched, the first of these that it may rely on, and why not."""
        for symbol in [*filter(is_offered, reshaped)][:1]:
            yield from ((symbol, f"{self._paths[name]} {why}") for name, why in self.problems.items())

    def carry_from(self, graph: Graph, changed: Sequence[Symbol]) -> Carried:
        radius = Radius(graph, changed)
        list(radius.levels())
        return self.carry(changed, radius, reshaped=())

    def carry(
        self,
        changed: Sequence[Symbol],
        radius: Radius,
        *,
        reshaped: Sequence[Symbol] | None = None,
        foresee: Foresee | None = None,
        stage: str | None = None,
        as_of: date | None = None,
    ) -> Carried:
        """`radius` has been walked. Only what is `reshaped`, by default all, can fail an unseen use."""
        by_node = radius.depths()
        depths = dict(zip(radius.ids(by_node), by_node.values(), strict=True))
        carried = Carried([OtherRepository(n, path, self.problems.get(n)) for n, path in self._paths.items()])
        is_handler = any(depth == 1 and ids.is_resource(name) for name, depth in depths.items())
        if is_handler or any(map(is_offered, changed)):
            carried.doubts += self.doubts()
        for other in (each for each in carried.repositories if not each.problem):
            pair = self.pairs[other.name]
            broken, at_risk, other.guarded = failures(pair, foresee)
            unseen = unseen_uses(pair, changed if reshaped is None else reshaped)
            sites = {(row.path, row.line): row for row, _ in unseen}
            settled = {(row.path, row.line) for row in (*broken, *at_risk, *other.guarded)}
            other.may_fail = [*at_risk, *(sites[key] for key in sorted(sites.keys() - settled))]
            reached = pair.reached(depths, [*broken, *at_risk])
            carried.broken += broken
            carried.elsewhere += reached.rows
            carried.may_fail |= bool(at_risk)
            if other.may_fail:
                carried.doubts.append(f"{count(len(other.may_fail), 'site')} in {other.name} may use it")
            if not reached.users:
                continue
            try:
                other.tests, other.commands = self._tests_of(pair.theirs, pair.their_graph, reached.users)
                other.lessons = lessons_for_impact(
                    pair.theirs,
                    pair.their_graph,
                    [*reached.users],
                    reached.depths,
                    [],
                    stage=stage,
                    as_of=as_of,
                ).lessons
            except _UNREADABLE as error:
                self.warnings.append(f"the tests or lessons of {other.path} can't be read: {error}")
        carried.elsewhere.sort(key=lambda row: (row.in_test_file, row.depth))
        carried.warnings = list(dict.fromkeys(self.warnings))
        return carried

    def uses_in(self, graph: Graph) -> "dict[int, Cause]":
        """For dead code: each node of ours that they use or may use, with the cause."""
        from codeintel.analysis.liveness.reach import ALIVE, Cause
        from codeintel.analysis.liveness.results import Why

        symbols = {
            each.id: each for each in (*graph.all_symbols(), *graph.resources()) if each.kind != Kind.MODULE
        }
        offered = [each for each in symbols.values() if is_offered(each)]

        def causes() -> Iterator[tuple[str, Cause]]:
            """The surest last."""
            for doubt in list(self.doubts())[:1]:
                yield from ((each.id, Cause(Why.PUBLIC, doubt, each.node)) for each in offered)
            for name, pair in self.pairs.items():
                for site, used in unseen_uses(pair, list(symbols.values())):
                    reason = f"{name} may use it, at {site.path}:{site.line}"
                    yield used.id, Cause(Why.IMPLICIT, reason, symbols[used.id].node)
            for pair in self.pairs.values():
                yield from ((each.used.id, ALIVE) for each in pair.crossings.all)

        return {symbols[name].node: cause for name, cause in causes() if name in symbols}


@contextmanager
def open_others(workspace: Workspace, diff: "Diff | None", tests_of: TestsOf) -> Iterator[Others]:
    with workspace.graph(), ExitStack() as cleanup:
        yield Others(workspace, diff, tests_of, cleanup)


def _shown(folder: os.PathLike[str], root: os.PathLike[str]) -> str:
    try:
        return min(os.path.relpath(folder, root), os.fspath(folder), key=len).replace(os.sep, "/")
    except ValueError:  # on another drive
        return os.fspath(folder)
