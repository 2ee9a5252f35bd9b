"""The Python API. Each method imports its feature late, since a query's time is mostly imports."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from codeintel.model.errors import CodeIntelError
from codeintel.model.interpreter import collector_paused
from codeintel.project_lessons import ProjectLessons

if TYPE_CHECKING:
    from datetime import date as Date

    from codeintel.analysis.liveness.results import DeadCode, DeadSymbol
    from codeintel.analysis.search import Matches
    from codeintel.changes.analysed_diff import AnalysedDiff
    from codeintel.changes.api.results import ApiReport
    from codeintel.changes.diffs import Diff
    from codeintel.changes.reviewed import Outcome
    from codeintel.features.context.results import Context
    from codeintel.features.gate.results import Approval, RecordedReview, Verdict
    from codeintel.features.guard.results import GuardVerdict
    from codeintel.features.impact.change_reports import Action, DiffImpact, WhatIf
    from codeintel.features.impact.navigate import Callees, Callers, Chain
    from codeintel.features.impact.report import Impact
    from codeintel.features.overview.export import Export
    from codeintel.features.overview.hotspots import Hotspots
    from codeintel.features.overview.packages import PackageMap
    from codeintel.features.review.results import ReviewBrief
    from codeintel.features.setup.results import Setup
    from codeintel.features.sql.results import SqlVerdict
    from codeintel.features.tests.report import Selection
    from codeintel.features.watch.watcher import WatchEvent
    from codeintel.indexing.results import IndexStatus, IndexUpdate
    from codeintel.repositories.others import Others
    from codeintel_graphstore.graph import Graph


class Project(ProjectLessons):
    """A repository to ask questions of: `Project(root).impact("Store.get")`.

    Every question first brings the index up to date, unless `refresh=False`. A target is anything that
    the command line takes as one. An `actor` is `KIND:NAME`, where the kind is human, agent or system;
    it defaults to $CODEINTEL_ACTOR, then to git's user.
    """

    def init(
        self,
        *tools: str,
        source: str | None = None,
        dry_run: bool = False,
        confirm: Callable[[Setup], bool] = lambda _: True,
    ) -> Setup:
        """Set up these agents and CI services, or else those that the repository uses.

        CI gets codeintel from `source`, as `URL@COMMIT`. `confirm` sees the plan before anything is written.
        """
        from codeintel.features.setup.plan import set_up

        return set_up(self.root, tools, source, lambda plan: confirm(plan) and not dry_run)

    # The index

    def index(self, full: bool = False) -> IndexUpdate:
        """Bring the index up to date; with `full`, parse every file again."""
        from codeintel.indexing.summary import describe_update

        started = time.perf_counter()
        index = self.open_index()
        with index.snapshot(full=full) as graph:
            return describe_update(index, graph, time.perf_counter() - started)

    def status(self) -> IndexStatus:
        """What is indexed, what was skipped and why, and how much is unresolved."""
        from codeintel.indexing.status import describe_index

        index = self.open_index()
        with self.graph() as graph:
            return describe_index(index, graph, self.refresh or index.is_current(graph))

    def watch(
        self, *, impact: bool = False, stop: threading.Event | None = None
    ) -> Generator[WatchEvent[DiffImpact], None, None]:
        """Keep the index current until `stop` is set: one event at the start, then one for each change.

        With `impact`, an event holds the blast radius of the definitions that the save changed.
        """
        from codeintel.features.watch.watcher import Watcher

        with contextlib.ExitStack() as cleanup:
            saves = None
            if impact:
                from codeintel.features.watch.saves import Saves

                saves = cleanup.enter_context(contextlib.closing(Saves(self, self._full_impact_of)))
            yield from Watcher(self, stop or threading.Event(), saves).events()

    # Symbols and changes

    @collector_paused()
    def impact(
        self,
        *targets: str,
        depth: int | None = None,
        limit: int | None = None,
        stage: str | None = None,
        budget: int | None = None,
        as_of: Date | None = None,
        brief: bool = False,
    ) -> Impact:
        """What a change to the targets affects. `budget` is in tokens of the result's JSON.

        `brief` is much quicker for a hub. It keeps what the short text needs: the first few direct dependents
        of each kind, importers only if there are none of those, and no `unresolved_in_radius`.
        """
        from codeintel.analysis.opening import graph_for
        from codeintel.analysis.targets import resolve_all
        from codeintel.features.impact.analysis import analyse
        from codeintel.features.impact.found import add_found_for_target

        _require_positive(depth=depth, limit=limit, budget=budget)
        with graph_for(self, targets) as graph:
            target = resolve_all(graph, self.root, targets)
            with self._others() as others:
                carry = others.carry if others else None
                report = analyse(
                    self, graph, target, depth=depth, stage=stage, as_of=as_of, carry=carry, brief=brief
                )
            add_found_for_target(self, report, target, stage, as_of)
        return report.cut_to(limit, budget)

    def callers(self, target: str, *, limit: int | None = None) -> Callers:
        """What calls, refers to, extends or overrides the target, with the sites."""
        from codeintel.analysis.opening import graph_for
        from codeintel.analysis.targets import resolve
        from codeintel.features.impact.navigate import callers

        _require_positive(limit=limit)
        with graph_for(self, [target]) as graph:
            return callers(graph, self, resolve(graph, self.root, target), limit)

    def callees(self, target: str, *, limit: int | None = None) -> Callees:
        """What the target calls, refers to or extends, with the sites."""
        from codeintel.analysis.opening import graph_for
        from codeintel.analysis.targets import resolve
        from codeintel.features.impact.navigate import callees

        _require_positive(limit=limit)
        with graph_for(self, [target]) as graph:
            return callees(graph, resolve(graph, self.root, target), limit)

    def path(self, source: str, target: str) -> Chain:
        """The shortest chain of uses by which `source` reaches `target`."""
        from codeintel.analysis.opening import graph_for
        from codeintel.analysis.targets import resolve
        from codeintel.features.impact.navigate import chain

        with graph_for(self, [source, target]) as graph:
            ends = resolve(graph, self.root, source), resolve(graph, self.root, target)
            return chain(graph, self, *ends, (source, target))

    def find(self, text: str = "", *, kind: str | None = None, limit: int | None = None) -> Matches:
        """Symbols, files and resources with `text` in their name, the best first; or all of a `kind`."""
        from codeintel.analysis.search import find

        _require_positive(limit=limit)
        with self.graph() as graph:
            return find(graph, text, kind, limit)

    def context(
        self, *words: str, budget: int | None = None, render: Callable[[Context], str] | None = None
    ) -> Context:
        """The code that the words are about, or a target, with its source, callers, tests and lessons.

        For a file or folder, its outline. `budget` is in tokens of what `render` writes, by default JSON.
        """
        from codeintel.analysis.opening import graph_for
        from codeintel.features.context.gathering import USUAL_BUDGET, gather
        from codeintel.model.serialize import to_json
        from codeintel.model.trimming import largest_within

        _require_positive(budget=budget)
        tokens = budget or USUAL_BUDGET
        with graph_for(self, words) as graph:
            draft = gather(self, graph, words, budget)
            return largest_within(tokens, draft.cut, draft.sizes(usual=not budget), render or to_json)

    @collector_paused()
    def impact_of_diff(
        self,
        revision: str | None = None,
        *,
        staged: bool = False,
        depth: int | None = None,
        limit: int | None = None,
        stage: str | None = None,
        budget: int | None = None,
        as_of: Date | None = None,
    ) -> DiffImpact:
        """What the working tree, or what is staged, changes since HEAD or its merge base with `revision`."""
        from codeintel.changes.analysed_diff import analyse_diff

        _require_positive(depth=depth, limit=limit, budget=budget)
        with analyse_diff(self, revision, staged) as change:
            return self._full_impact_of(change, depth=depth, stage=stage, as_of=as_of).cut_to(limit, budget)

    def api(self, revision: str | None = None, *, staged: bool = False) -> ApiReport:
        """What a diff does to a library's public names. It is faster than `impact_of_diff`."""
        from codeintel.changes.api.releases import api_report

        return api_report(self, revision, staged)

    @collector_paused()
    def what_if(
        self,
        *targets: str,
        actions: Sequence[Action] = ("delete", "rename", "signature"),
        depth: int | None = None,
        limit: int | None = None,
        stage: str | None = None,
        budget: int | None = None,
        as_of: Date | None = None,
    ) -> WhatIf:
        """What each way of changing the targets would take, side by side."""
        from codeintel.analysis.opening import graph_for
        from codeintel.analysis.targets import resolve_all
        from codeintel.features.impact.found import add_found_for_target
        from codeintel.features.impact.whatif import what_if

        _require_positive(depth=depth, limit=limit, budget=budget)
        with graph_for(self, targets) as graph:
            target = resolve_all(graph, self.root, targets)
            with self._others() as others:
                report = what_if(
                    self, graph, target, actions, depth=depth, stage=stage, as_of=as_of, others=others
                )
            add_found_for_target(self, report, target, stage, as_of)
        return report.cut_to(limit, budget)

    @collector_paused()
    def tests(
        self,
        *targets: str,
        diff: str | None = None,
        staged: bool = False,
        direct: bool = False,
        coverage: str | os.PathLike[str] | None = None,
        runner: str | None = None,
        limit: int | None = None,
        top: int | None = None,
    ) -> Selection:
        """The tests to run for some targets, for the changes since `diff` ("HEAD", say) or for those staged.

        The likeliest to fail come first, and `top` keeps only so many. `direct` keeps those with a call
        chain. `coverage` is a coverage.py data file with per-test contexts, relative to the root.
        `runner` keeps the tests that this runner can run.
        """
        from codeintel.features.tests import subjects
        from codeintel.features.tests.selector import Selector

        if bool(targets) == (diff is not None or staged):
            raise CodeIntelError("name some targets, or else use --diff or --staged")
        _require_positive(limit=limit, top=top)
        recording = Path(self.root, coverage) if coverage is not None else None
        with subjects.named(self, targets) if targets else subjects.changed(self, diff, staged) as subject:
            selector = Selector(self, subject, runner)
            selector.select(direct=direct, coverage=recording)
            selection = selector.result(limit, top)
            with self._others(subject.diff, top, direct) as others:
                if others:
                    found = others.carry_from(subject.graph, subject.seeds).repositories
                    selection.repositories = [each.limited(limit) for each in found]
                    selection.notes += others.warnings
            return selection

    # The whole repository

    def dead(
        self, *paths: str, baseline: str | os.PathLike[str] | None = None, limit: int | None = None
    ) -> DeadCode:
        """What no entry point reaches, in these files and folders or everywhere, less the baseline's.

        Paths are relative to the root. `baseline` takes the place of the one in the settings.
        """
        from codeintel.features.dead.search import dead_code

        _require_positive(limit=limit)
        with self._others() as others:
            return dead_code(self, paths, baseline, others).limited(limit)

    def update_dead_baseline(self, baseline: str | os.PathLike[str] | None = None) -> None:
        """Accept all of today's dead code, so that only what is added later is reported."""
        from codeintel.features.dead.search import update_baseline

        with self._others() as others:
            update_baseline(self, baseline, others)

    def hotspots(self, *paths: str, limit: int | None = None) -> Hotspots:
        """The riskiest symbols in these files and folders, or anywhere."""
        from codeintel.features.overview.hotspots import hotspots

        def find_dead() -> set[str]:
            from codeintel.features.dead.search import dead_in

            with self._others() as others:
                return {each.id for each in dead_in(self, graph, {}, others)}

        _require_positive(limit=limit)
        with self.graph() as graph:
            return hotspots(self, graph, paths, limit, find_dead)

    def map(self, *paths: str, depth: int | None = None, tests: bool = False) -> PackageMap:
        """Packages, their dependencies and cycles. A package is a folder at most `depth` below the root."""
        from codeintel.features.overview.packages import package_map

        _require_positive(depth=depth)
        with self.graph() as graph:
            return package_map(self, graph, paths, depth, tests)

    def export(self, *targets: str, depth: int = 1, possible: bool = False, lessons: bool = False) -> Export:
        """Every symbol and edge, or those within `depth` steps of the targets.

        `possible` links each unresolved use to each of its namesakes. `lessons` adds them as nodes.
        """
        from codeintel.analysis.opening import graph_for
        from codeintel.features.overview.export import export
        from codeintel.features.overview.lesson_graph import with_lessons

        _require_positive(depth=depth)
        with graph_for(self, targets) as graph:
            code = export(graph, self.root, targets, depth, possible=possible)
            return with_lessons(self, graph, code, whole=not targets) if lessons else code

    # The gate

    def check(self, diff: str | None = None, *, staged: bool = False) -> Verdict:
        """Enforce the lessons' rules and the settings' policy.

        With a revision as `diff`, or `staged`, only on what that change brings. With neither, on the
        whole repository and on what is not yet committed.
        """
        from codeintel.features.gate.judge import record

        verdict = self._judge(diff, staged)
        record(self, verdict)
        return verdict

    def approve(
        self,
        reason: str,
        diff: str | None = None,
        *,
        staged: bool = False,
        waive: bool = False,
        actor: str | None = None,
    ) -> Approval:
        """Sign off what a change needs approved. `waive` adds the findings that may be false alarms."""
        from codeintel.features.gate.approvals import approve

        return approve(self, partial(self._judge, diff or "HEAD", staged), reason, waive, actor)

    def review(
        self,
        diff: str | None = None,
        *,
        staged: bool = False,
        budget: int | None = None,
        render: Callable[[ReviewBrief], str] | None = None,
    ) -> ReviewBrief:
        """All that a reviewer needs to attack a change. `budget` is in tokens of `render`, or of the JSON."""
        from codeintel.changes.analysed_diff import analyse_diff
        from codeintel.features.gate.reviews import reviews_of
        from codeintel.features.review.brief import write_brief
        from codeintel.features.review.budget import within
        from codeintel.model.serialize import to_json

        _require_positive(budget=budget)
        fresh = self._fresh()
        with analyse_diff(fresh, diff, staged) as change:
            report = fresh._full_impact_of(change)
            brief = write_brief(fresh, change, report, reviews_of(fresh, change), budget)
        return within(brief, budget, render or to_json) if budget else brief

    def record_review(
        self,
        verdict: Outcome,
        reason: str,
        diff: str | None = None,
        *,
        staged: bool = False,
        change: str | None = None,
        actor: str | None = None,
    ) -> RecordedReview:
        """Pass or fail a change. With a brief's `change`, it is refused if that has been edited since."""
        from codeintel.changes.analysed_diff import analyse_diff
        from codeintel.features.gate.reviews import write_review

        fresh = self._fresh()
        with analyse_diff(fresh, diff, staged) as analysed:
            return write_review(fresh, analysed, verdict, reason, actor, change)

    def validate_sql(self, statement: str, *, dialect: str | None = None) -> SqlVerdict:
        """Whether some SQL may run, by the schema and the rules on its tables and columns. It is not run."""
        from codeintel.features.sql.validate import validate

        return validate(self._fresh(), statement, dialect)

    def guard(self, command: str, *, cwd: str | os.PathLike[str] | None = None) -> GuardVerdict:
        """Whether a shell command needs a person. It is not run. It starts in `cwd`, or the folder opened."""
        from codeintel.features.guard.judge import guard

        return guard(self, command, Path(os.path.realpath(self.start / (cwd or ""))))

    def _fresh(self) -> Project:
        """The same project, but never with `refresh=False`: a stale index could let anything through."""
        if self.refresh:
            return self
        return Project(self.root, progress=self.progress, repositories=self.repositories)

    def _judge(self, diff: str | None, staged: bool) -> Verdict:
        from codeintel.features.gate.judge import judge

        fresh = self._fresh()
        return judge(fresh, diff, staged, fresh._impact_of, fresh._dead_in, fresh._others)

    # What the gate and the watcher ask of other features

    def _impact_of(self, change: AnalysedDiff, others: Others | None, **options: Any) -> DiffImpact:
        from codeintel.features.impact.diff import report_on

        return report_on(self, change, others=others, **options)

    def _full_impact_of(self, change: AnalysedDiff, **options: Any) -> DiffImpact:
        """With the tests to run first, what none reaches, and the found lessons."""
        from codeintel.features.impact.found import add_found_for_diff
        from codeintel.features.impact.report import FIRST_TESTS
        from codeintel.features.tests.selector import Selector
        from codeintel.features.tests.subjects import of_change

        with self._others(change.diff) as others:
            report = self._impact_of(change, others, **options)
        selector = Selector(self, of_change(change))
        selector.select()
        report.add_tests(selector.first_tests(FIRST_TESTS), selector.untested())
        add_found_for_diff(self, report, change, options.get("stage"), options.get("as_of"))
        return report

    def _dead_in(
        self, graph: Graph, contents: Mapping[str, bytes | None], others: Others | None
    ) -> list[DeadSymbol]:
        from codeintel.features.dead.search import dead_in

        return dead_in(self, graph, contents, others)

    def _others(
        self, diff: Diff | None = None, top: int | None = None, direct: bool = False
    ) -> AbstractContextManager[Others | None]:
        if not (self.repositories or self.settings.repositories):
            return contextlib.nullcontext()
        from codeintel.features.tests.elsewhere import tests_of_users
        from codeintel.repositories.others import open_others

        return open_others(self, diff, partial(tests_of_users, top=top, direct=direct))


def _require_positive(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise CodeIntelError(f"{name} must be at least 1, not {number}")
