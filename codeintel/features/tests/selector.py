"""Weighs the kinds of evidence into one list of tests."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.changes.first_test import FirstTest
from codeintel.changes.inert import is_inert
from codeintel.changes.results import Untested
from codeintel.features.tests import untraced
from codeintel.features.tests.catalogue import Catalogue, Run
from codeintel.features.tests.commands import commands_for, left_out
from codeintel.features.tests.ranking import Ranking
from codeintel.features.tests.report import Evidence, SelectedTest, Selection
from codeintel.features.tests.settings import SelectionSettings
from codeintel.features.tests.subjects import Subject
from codeintel.features.tests.tracing import Cause, Trace
from codeintel.features.tests.untested import untested
from codeintel.indexing.workspace import Workspace
from codeintel.model.wording import count, some
from codeintel_graphstore.model import Flag, Mark, file_of, is_module, is_resource, module_of
from codeintel_graphstore.records import Symbol

# Where a search was cut short, a test that it did not reach is selected if it ranks among so many.
LIKELIEST: Final = 25
_ALIKE: Final = Cause(Evidence.POSSIBLE, None, "it has words or history in common with the change")


class Selector:
    """Collects tests, each with the first cause found for it; so add the best evidence first."""

    def __init__(self, workspace: Workspace, subject: Subject, runner: str | None = None) -> None:
        self._subject = subject
        self._code = Codebase(workspace, subject.graph)
        self._graph = subject.graph
        self._root = workspace.root
        self._settings = workspace.settings.section("tests", SelectionSettings)
        self._only = runner
        self.catalogue = Catalogue(self._code, runner or self._settings.runner)
        self._found: dict[Run, Cause] = {}
        self._notes: list[str] = []
        self._was_cut_short = False
        self._is_open_ended = False  # it was, and no recording says what lies beyond
        self._naming_files: set[str] = set()
        self._reached: set[int] = set()

    def select(self, *, direct: bool = False, coverage: Path | None = None) -> None:
        subject, seeds = self._subject, self._subject.seeds
        self._notes += subject.notes
        self.catalogue.edited_blocks = subject.edited_blocks
        coverage = coverage or (None if direct else self._usual_recording())
        opaque, prose = self._less_prose(subject.opaque)
        if coverage:
            self._add_observed(seeds, coverage, direct)
        else:
            self._add(self._trace(seeds, direct).tests(chains_only=direct))
            self._is_open_ended = self._was_cut_short
        self._graph.forget_walk()  # the ranking needs as much memory again
        if direct:
            if opaque:
                self._notes.append(
                    f"No call chain can lead to {some(opaque)}; leave out --direct to cover that."
                )
            return
        # A resource lies in a file without being all of it.
        files = {module_of(file_of(seed.node)) for seed in seeds if not seed.flags & Flag.RESOURCE}
        unseen = untraced.unrendered(
            self._graph, self.catalogue, files if self._found else files | self._reached
        )
        unseen += untraced.unread_keys(self._graph, self.catalogue, self._reached)
        unrendered, more_prose = self._less_prose([file.path for file in unseen])
        self._add_readers([*prose, *more_prose])
        self._add_untraced(seeds, opaque, unrendered)
        self._add_rules([*subject.paths, *(seed.id for seed in seeds)])

    def untested(self) -> list[Untested]:
        return untested(self._code, self.catalogue, self._subject.edited, self._settings.max_guessed_steps)

    def first_tests(self, most: int) -> list[FirstTest]:
        return [FirstTest(r.id, r.path, r.line, cause.reason) for r, cause in islice(self._ranked(), most)]

    def ranking(self) -> Ranking:
        """Of the tests that were found, and of those that a longer search might have found."""
        languages = {seed.language for seed in self._subject.seeds} if self._is_open_ended else ()
        beyond = (run for language in languages for run in self.catalogue.under("", language))
        return Ranking(self._code, self.catalogue, self._subject, dict.fromkeys(beyond, _ALIKE) | self._found)

    def _ranked(self) -> Iterator[tuple[Run, Cause]]:
        found = self._found
        for place, run in enumerate(self.ranking().order() if found else ()):
            if run in found or place < LIKELIEST:
                yield run, found.get(run, _ALIKE)

    def result(self, limit: int | None, top: int | None) -> Selection:
        catalogue, ranked = self.catalogue, list(self._ranked())
        total = catalogue.total
        is_partial = len(ranked) < total
        if self._only:
            paths = {
                path for path in {run.path for run, _ in ranked} if self._runner_name(path) == self._only
            }
            if others := sum(run.path not in paths for run, _ in ranked):
                self._notes.append(f"Left to other runners: {count(others, 'test')}.")
            ranked = [(run, cause) for run, cause in ranked if run.path in paths]
        apart: set[str] = set()
        for reason, files in left_out(catalogue, {run.path for run, _ in ranked}).items():
            self._notes.append(f"Not in the command, as {reason}: {some(files)}.")
            apart.update(files)
        ranked.sort(key=lambda pair: pair[0].path in apart)
        ranked, past_top = ranked[:top], len(ranked[top:]) if top else 0
        if past_top:
            more = count(past_top, "more test")
            self._notes.append(f"This is a quick check: {more} could fail. Leave out --top to run them.")
        tests = [SelectedTest(run.id, run.path, run.line, *cause) for run, cause in ranked[:limit]]
        if not catalogue.by_path:
            self._notes.append("No test was found in this repository.")
        if self._was_cut_short and is_partial:
            self._notes.append(
                "Long chains of implicit uses were not followed; see `max_guessed_steps` under [tests]."
            )
        return Selection(
            tests=tests,
            untested=self.untested(),
            commands=commands_for(catalogue, (run for run, _ in ranked if run.path not in apart), self._only),
            selected_files=len({run.path for run, _ in ranked}),
            total_tests=total,
            total_files=len(catalogue.by_path),
            notes=list(dict.fromkeys(self._notes)),
            past_top=past_top,
            omitted=len(ranked) - len(tests),
            unchanged=self._subject.unchanged,
        )

    def _less_prose(self, paths: Iterable[str]) -> tuple[list[str], list[str]]:
        """Those that the settings do not ignore, with the prose apart."""
        paths = [path for path in paths if not untraced.any_covers(self._settings.ignore, path)]
        return [path for path in paths if not is_inert(path)], list(filter(is_inert, paths))

    def _runner_name(self, path: str) -> str | None:
        runner = self.catalogue.runner_at(path)
        return runner.name if runner else None

    def _add(self, tests: dict[Run, Cause]) -> None:
        for run in tests.keys() - self._found.keys() if self._found else tests:
            self._found[run] = tests[run]

    def _add_all(self, runs: Iterable[Run], evidence: str, reason: str) -> None:
        self._add(dict.fromkeys(runs, Cause(evidence, None, reason)))

    def _trace(self, seeds: Collection[Symbol], direct: bool) -> Trace:
        trace = Trace(self._code, self.catalogue, seeds)
        if seeds and not direct:
            trace.widen(self._settings.max_guessed_steps)
        self._was_cut_short |= trace.was_cut_short
        self._naming_files |= trace.naming_files
        self._reached.update(node for node in trace.steps if is_module(node) or is_resource(node))
        return trace

    # Observed runs

    def _usual_recording(self) -> Path | None:
        """Settings are shared by checkouts that have recorded nothing yet."""
        if not (name := self._settings.coverage):
            return None
        if not (self._root / name).exists():
            self._notes.append(f"The graph alone was used, since there is no coverage file at {name}.")
            return None
        return self._root / name

    def _add_observed(self, seeds: Sequence[Symbol], file: Path, direct: bool) -> None:
        from codeintel.features.tests.observed import Observations
        from codeintel.features.tests.recording import open_recording
        from codeintel.features.tests.weighing import Weighing

        with open_recording(file, (file.path for file in self.catalogue.files.values())) as recording:
            observations = Observations(recording, self._root, self.catalogue)
            weighing = Weighing(
                self._graph, self.catalogue, observations, partial(self._trace, direct=direct)
            )
            self._add(weighing.tests(seeds, direct=direct))
            if not recording.has_repeats():
                self._add(self._trace(seeds, direct).tests(chains_only=direct))
                self._notes.append(
                    "The recording shows no code shared by tests, so it rules none out. "
                    "From Python 3.14, record with COVERAGE_CORE=ctrace."
                )
        paths = sorted({seed.path for seed in weighing.unobserved if not seed.in_test_file})
        if stale := [path for path in paths if observations.has_changed(path)]:
            self._notes.append(f"The graph was used for {some(stale)}, changed since coverage was recorded.")
        if unmeasured := [path for path in paths if not recording.measures(path) and path not in stale]:
            self._notes.append(f"The graph was used for {some(unmeasured)}, which coverage did not measure.")

    # What the graph can't follow

    def _add_readers(self, prose: Sequence[str]) -> None:
        """Documents matter to the code that names them, such as a test of a README's examples."""
        strings = self._graph.marks(Mark.STRING) if prose else []
        for path in prose:
            words = set(path.rpartition("/")[2].split(".")) - {""}
            readers = [mark.node for mark in strings if words.issubset(mark.text.replace(".", " ").split())]
            for node in readers:
                runs = self.catalogue.run_with(self.catalogue.files[file_of(node)])
                self._add_all(runs, Evidence.POSSIBLE, f"its code names {path}")

    def _add_untraced(
        self, seeds: Sequence[Symbol], opaque: Sequence[str], unrendered: Sequence[str]
    ) -> None:
        total = self.catalogue.total
        if len(self._found) < total:
            self._naming_files |= untraced.unread_languages(self._code, seeds)
        by_cause = {
            "is not code that can be traced": opaque,
            "could not be read, and may use the change": untraced.unread_users(
                self._code, self.catalogue, seeds
            ),
            "names the change, and is not code that can be traced": untraced.read_by_tests(
                self._naming_files, self._settings.ignore
            ),
            "is a template or a document that nothing is seen to render or read": unrendered,
            "is test code that nothing is seen to load": untraced.unloaded(
                self._graph, self.catalogue, seeds
            ),
        }
        for cause, paths in by_cause.items():
            for path in paths:
                if len(self._found) < total:
                    self._add_all(
                        untraced.could_touch(self.catalogue, path), Evidence.UNTRACED, f"{path} {cause}"
                    )
            if paths:
                self._notes.append(
                    f"{some(paths)}: this {cause}, so every test that it could touch is selected."
                )

    def _add_rules(self, changed: Sequence[str]) -> None:
        rules = [(pattern, "the settings always run it") for pattern in self._settings.always]
        for rule in self._settings.rules:
            if trigger := next((name for name in changed if untraced.any_covers(rule.when, name)), None):
                rules += [(pattern, f"the settings run it when {trigger} changes") for pattern in rule.run]
        for pattern, reason in rules:
            if not (runs := untraced.matching(self.catalogue, pattern)):
                self._notes.append(f"`{pattern}`, under [tests] in the settings, matches no test.")
            self._add_all(runs, Evidence.RULE, reason)
