"""Walking back from a change to the tests: along call chains to any length, then along implicit uses."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Final, NamedTuple

from codeintel.analysis.blocks import first_uses
from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.texts import is_page
from codeintel.features.tests.blocks import blocks_entered
from codeintel.features.tests.catalogue import Catalogue, Run
from codeintel.features.tests.links import IMPORTED, LAUNCHED, Link, Links, Step
from codeintel.features.tests.report import Evidence
from codeintel.model import globs, ids
from codeintel.model.blocks import FILE
from codeintel.model.wording import count
from codeintel_graphstore.model import EdgeKind, Kind, file_of, is_module, module_of
from codeintel_graphstore.radius import Radius
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.usage import importers_of
from codeintel_graphstore.walks import closure

# Code whose nearest tests are far away is reached only by long ways, so the search goes this much further.
PAST_NEAREST_TESTS: Final = 3
FEW_FILES: Final = 0.005  # of test files; in a large suite one stray test is not yet "the nearest"
# A walk whose implicit uses added fewer symbols than this has met no hub, and goes on however long it is.
NARROW_WALK: Final = 60
# Past this many symbols, telling a file's tests apart takes longer than it is worth.
WIDE_WALK: Final = 3000
CENTRAL_SHARE: Final = 0.7  # of test files; past it, implicit uses add nearly all the others anyway
NEARLY_ALL: Final = 0.9  # likewise, once some implicit uses have been followed


class Cause(NamedTuple):
    evidence: str
    depth: int | None
    reason: str


class _Arrival(NamedTuple):
    depth: int
    via: int  # the next node toward the change
    implied: Step | None = None  # the first implicit step on the way from the change
    implied_at: int = 0  # the node that this step led from
    launches: bool = False  # it gets to `via` by starting a program


def _through(what: str, cause: Cause) -> Cause:
    """The cause of a test that is one step further than `what`, which has this cause."""
    if cause.evidence == Evidence.POSSIBLE:
        return cause._replace(depth=(cause.depth or 0) + 1)
    return Cause(Evidence.CHAIN, (cause.depth or 0) + 1, f"{what} {cause.reason}")


def _weakness(cause: Cause) -> tuple[bool, int | None]:
    return cause.evidence == Evidence.POSSIBLE, cause.depth


class Trace:
    """All that depends on some symbols, or might. `steps` says how each node was reached."""

    def __init__(
        self, code: Codebase, catalogue: Catalogue, seeds: Collection[Symbol], *, until_tested: bool = False
    ) -> None:
        """`until_tested` stops at the nearest tests, and takes no step for which there is no evidence."""
        self._until_tested = until_tested
        self._code = code
        self._graph = code.graph
        self._catalogue = catalogue
        self._seeds = {seed.node for seed in seeds}
        self.steps = {seed.node: _Arrival(0, seed.node) for seed in sorted(seeds, key=lambda seed: seed.id)}
        self.was_cut_short = False
        self.naming_files: set[str] = set()  # templates and settings that lead to what was reached
        self._names: dict[int, str] = {seed.node: seed.id for seed in seeds}
        self._languages = {seed.language for seed in seeds}
        self._all_the_rest: list[Run] = []
        self._near: set[int] = set()
        self._taken_whole: set[int] = set()  # files
        # Each implicit step into a file of blocks, with its cost: one file has many tests to be reached.
        self._into_blocks: dict[Link, int] = {}
        self._radius = radius = Radius(code.graph, seeds, links=False)
        for level in radius.levels():
            # Many symbols are reached through one, and can share its step.
            vias = level.via()
            steps = {via: _Arrival(level.depth, via) for via in set(vias)}
            self.steps.update(zip(level.nodes, map(steps.__getitem__, vias), strict=True))
            if until_tested and any(map(self._runs_at, level.nodes)):
                break

    def widen(self, max_steps: int) -> None:
        """Add what might reach the change, up to `max_steps` past the end of a call chain."""
        if self._is_central(CENTRAL_SHARE):
            return
        implicit = Links(self._code, self._catalogue, set(map(file_of, self._seeds)), self.steps)
        self.naming_files = implicit.naming_files
        if not self._catalogue.by_path:
            # With no test to stop at, the search would go through everything. A file that names the
            # change may still be a test, in a language that is not read.
            list(implicit.from_beside(list(self._graph.symbols(islice(self.steps, NARROW_WALK)).values())))
            return
        self._follow_imports()
        known = len(self.steps)
        self._near = set(self.steps) if known <= NARROW_WALK else self._seeds
        horizon = None
        tested: set[str] = set()
        waiting: dict[int, dict[int, _Arrival]] = defaultdict(dict)  # by their cost
        searched = 0  # how many of the steps were sought in the files beside the code
        distance, fresh = 0, dict(self.steps)
        while True:
            if horizon is None:
                tested.update(run.path for node in fresh for run in self._runs_at(node))
                if tested and self._until_tested:
                    return
                if len(tested) > FEW_FILES * len(self._catalogue.by_path):
                    horizon = max(max_steps, distance + PAST_NEAREST_TESTS)
            self._spread(list(fresh), distance, implicit, waiting)
            is_wide = len(self.steps) - known > NARROW_WALK
            limit = horizon if horizon and is_wide else math.inf
            if min(waiting, default=math.inf) >= limit + 1:
                self._arrive(implicit.from_libraries(self.steps), set(), 0, waiting)
            if not waiting and not tested:  # "no test" is a claim that the search was complete
                reached = list(self._graph.symbols(islice(self.steps, searched, None)).values())
                searched = len(self.steps)
                self._arrive([*implicit.from_beside(reached)], set(), distance, waiting)
            if not waiting:
                return
            distance = min(waiting)
            fresh = {node: step for node, step in waiting.pop(distance).items() if node not in self.steps}
            if fresh and distance > limit:
                self.was_cut_short = True
                self._into_blocks = {link: cost for link, cost in self._into_blocks.items() if cost <= limit}
                return
            self.steps |= fresh
            if len(fresh) > NARROW_WALK and self._is_central(NEARLY_ALL):
                return

    def tests(self, *, chains_only: bool = False) -> dict[Run, Cause]:
        """Each test that was reached, with the best reason for it."""
        catalogue = self._catalogue
        found = self._blocks(chains_only)
        groups: list[tuple[int, list[Run]]] = []
        chained = (
            step for node, step in self.steps.items() if node in catalogue.by_node and not step.implied
        )
        vias = {step.via for step in chained}
        self._names.update(zip(vias, self._radius.ids(vias), strict=True))
        chain = cache(self._chain)  # many tests share a step
        for node, step in self.steps.items():
            if node in catalogue.blocks:
                continue
            runs = catalogue.by_node.get(node)
            if runs and not step.implied:
                cause = chain(step)
                for run in runs:
                    found.setdefault(run, cause)
            elif not chains_only and (runs := self._runs_at(node)):
                groups.append((node, runs))
        groups = [(node, runs) for node, runs in groups if not all(run in found for run in runs)]
        self._name({self.steps[node].implied_at or node for node, _ in groups})
        for node, runs in sorted(groups, key=lambda group: self.steps[group[0]].depth):
            cause = self._possibility(node, self.steps[node])
            for run in runs:
                found.setdefault(run, cause)
        if chains_only:
            return found
        rest = Cause(Evidence.POSSIBLE, None, "most test files may reach it, so any test might")
        return dict.fromkeys(self._all_the_rest, rest) | self._only_importing(found) | found

    def reached_by_tests(self) -> set[int]:
        """Those of the steps that lie on a way from a test."""
        steps = self.steps

        def forward(level: set[int]) -> Iterator[int]:
            yield from (steps[node].via for node in level)
            yield from (used for _, used in self._graph.used_by(level) if used in steps)

        return closure(filter(self._runs_at, steps), forward)

    def _blocks(self, chains_only: bool) -> dict[Run, Cause]:
        """The tests that are blocks, by the lines at which their files were reached."""
        steps, catalogue = self.steps, self._catalogue
        files = {module: blocks for module, blocks in catalogue.blocks.items() if module in steps}
        ways = [
            (module, at, self._from(used))
            for module, uses in first_uses(self._code, files, steps).items()
            for at, used in uses.items()
        ]
        guesses = blocks_entered(self._code, files, [link for link in self._into_blocks if link[0] in files])
        ways += [(module, at, self._from(used, step)) for (module, at), (used, step) in guesses.items()]
        for module in files.keys() - ({module for module, _, _ in ways} - self._seeds):
            lines = catalogue.edited_blocks.get(module, [FILE])
            ways += [(module, files[module].at(line), steps[module]) for line in lines]
        ways = [way for way in ways if not (chains_only and way[2].implied)]
        self._name(node for _, _, step in ways for node in (step.via, step.implied_at) if node)
        found: dict[Run, Cause] = {}
        for module, at, step in ways:
            cause = self._possibility(module, step) if step.implied else self._chain(step)
            is_target = not step.depth and module not in catalogue.edited_blocks  # as a whole
            inside = files[module].tests_in(at)
            for test in files[module].with_shared_state(inside):
                run = catalogue.by_block[module][test]
                between = "its set-up" if inside[0] <= test <= inside[-1] else "a test that shares its state"
                how = cause if test == at or is_target else _through(between, cause)
                found[run] = min(found.get(run, how), how, key=_weakness)
        return found

    def _from(self, used: int, implied: Step | None = None) -> _Arrival:
        """One step on from a node that was reached."""
        before = self.steps[used]
        first = (before.implied, before.implied_at) if before.implied else (implied, used)
        return _Arrival(before.depth + 1, used, *first, implied is LAUNCHED)

    def _is_central(self, share: float) -> bool:
        """Whether so much of a large suite leads to it that the rest is not worth sifting."""
        if len(self.steps) < WIDE_WALK:
            return False
        runs, paths = self._suite
        reached = {self._catalogue.files[file].path for file in set(map(file_of, self.steps))}
        if len(paths & reached) > share * len(paths):
            self._all_the_rest = runs
        return bool(self._all_the_rest)

    @cached_property
    def _suite(self) -> tuple[list[Run], set[str]]:
        """The tests that could run the seeds' languages, and their files."""
        runs = [run for language in sorted(self._languages) for run in self._catalogue.under("", language)]
        return runs, {run.path for run in runs}

    def _spread(
        self, nodes: list[int], distance: int, implicit: Links, waiting: dict[int, dict[int, _Arrival]]
    ) -> None:
        steps = self.steps
        tests, blocks = self._catalogue.tests, self._catalogue.blocks
        nodes = self._coarsen([node for node in nodes if node not in tests and node not in blocks])
        symbols = self._graph.symbols(nodes)
        # A variable only passes a value on, so reading one is no further step. Nor is a route or a template.
        variables = {
            node
            for node, each in symbols.items()
            if each.kind in (Kind.CONSTANT, Kind.FIELD, Kind.ROUTE) or is_page(each.path)
        }
        links: list[tuple[int, int, Step | None]] = list(
            implicit.into(self._code.subjects(map(symbols.__getitem__, nodes)), self._near)
        )
        # The users of what a call chain reached are known already.
        uses = self._graph.uses_of([node for node in nodes if steps[node].implied])
        links += [
            (user, used, None)
            for user, used in uses
            if user not in steps and (user, used) not in implicit.registrations
        ]
        self._arrive(links, variables, distance, waiting)

    def _arrive(
        self,
        links: Iterable[tuple[int, int, Step | None]],
        variables: set[int],
        distance: int,
        waiting: dict[int, dict[int, _Arrival]],
    ) -> None:
        steps, in_tests = self.steps, self._catalogue.test_code
        blocks = self._catalogue.blocks
        for user, used, implied in links:
            if (user in steps and user not in blocks) or file_of(user) in self._taken_whole:
                continue
            if self._until_tested and implied and not implied.is_evidence:
                continue
            if file_of(used) not in in_tests:
                cost = implied.cost if implied else int(used not in variables)
            elif file_of(user) in in_tests:
                cost = 0  # within test code a chain is near its end, and is always followed there
            else:
                continue
            if implied and user in blocks:
                self._into_blocks.setdefault((user, used, implied), distance + cost)
            if user not in steps:
                arrivals = waiting[distance + cost]
                if user not in arrivals or steps[used].depth + 1 < arrivals[user].depth:
                    arrivals[user] = self._from(used, implied)

    def _coarsen(self, nodes: list[int]) -> list[int]:
        """Once a walk is wide, take whole each test file that it enters and that no other file uses."""
        if len(self.steps) < WIDE_WALK:
            return nodes
        kept, leaves = [], self._catalogue.leaves
        for node in nodes:
            if (file := file_of(node)) not in leaves or module_of(file) in self._catalogue.blocks:
                kept.append(node)
            elif file not in self._taken_whole:
                self._taken_whole.add(file)
                step = self.steps[node]
                self.steps.setdefault(module_of(file), step._replace(depth=step.depth + 1))
        return kept

    def _follow_imports(self) -> None:
        """Top-level code that changed, or that calls the change, can stop any import of its file."""
        modules = [node for node in self._seeds if is_module(node)]
        callers = set(self._graph.uses_of(self._seeds, [EdgeKind.CALLS])) - self._graph.registrations()
        modules += sorted({caller for caller, _ in callers if is_module(caller)})
        followed = set(modules)
        while modules:
            importers = [*importers_of(self._graph, map(file_of, modules)), *self._inside_packages(modules)]
            modules = []
            for importer, file in importers:
                before = self.steps[module_of(file)]
                origin = before.implied_at or module_of(file)
                self.steps.setdefault(importer, _Arrival(before.depth + 1, module_of(file), IMPORTED, origin))
                if importer in self._catalogue.blocks:
                    self._into_blocks[importer, module_of(file), IMPORTED] = 0
                if is_module(importer) and importer not in followed:
                    followed.add(importer)
                    modules.append(importer)

    def _inside_packages(self, modules: Iterable[int]) -> Iterable[tuple[int, int]]:
        """A file such as __init__.py runs before any other in its folder and below."""
        for file in (self._catalogue.files[file_of(module)] for module in modules):
            folder, _, name = file.path.rpartition("/")
            runner = self._catalogue.runner_of(file)
            if runner and globs.names(*runner.set_up_files)(name):
                inside = self._graph.files_under(folder)
                yield from (
                    (module_of(other.id), file.id)
                    for other in inside
                    if other.language == file.language
                    and other.state != "skipped"
                    and other.is_test >= file.is_test
                )

    def _only_importing(self, found: Collection[Run]) -> dict[Run, Cause]:
        """Test files that import a target by name, though no test of theirs is seen to use it."""
        paths = {run.path for run in found}
        more: dict[Run, Cause] = {}
        for importer, seed in self._graph.uses_of(sorted(self._seeds), [EdgeKind.IMPORTS]):
            path = self._catalogue.files[file_of(importer)].path
            if path not in paths:
                cause = Cause(Evidence.POSSIBLE, 1, f"its file imports {ids.short(self._names[seed])}")
                more |= dict.fromkeys(self._catalogue.by_path.get(path, ()), cause)
        return more

    def _runs_at(self, node: int) -> list[Run]:
        if not is_module(node):
            return self._catalogue.by_node.get(node, [])
        return self._catalogue.run_with(self._catalogue.files[file_of(node)])

    def _chain(self, step: _Arrival) -> Cause:
        if not step.depth:
            return Cause(Evidence.CHANGED, 0, "is part of the change")
        if step.via not in self._names:
            self._name([step.via])
        used = ids.short(self._names[step.via])
        reason = f"{count(step.depth, 'step')} from it, through {used}" if step.depth > 1 else f"uses {used}"
        return Cause(Evidence.CHAIN, step.depth, reason)

    def _possibility(self, node: int, step: _Arrival) -> Cause:
        if step.implied:
            reason = step.implied.wording.format(ids.short(self._names[step.implied_at]))
        else:
            reason = (
                f"code in {self._names[node]} uses it" if step.depth else f"{self._names[node]} runs first"
            )
        return Cause(Evidence.POSSIBLE, step.depth, reason)

    def _name(self, nodes: Iterable[int]) -> None:
        self._names |= {brief.node: brief.id for brief in self._graph.briefs(set(nodes) - self._names.keys())}
