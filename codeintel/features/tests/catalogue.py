"""Every test that a runner would run, and which of them a symbol stands for."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Final, NamedTuple

from codeintel.analysis.blocks import Edited, blocks_of
from codeintel.analysis.implicit.codebase import Codebase
from codeintel.languages import family_of
from codeintel.languages.runner import Runner, runners_of
from codeintel.model import globs, ids
from codeintel.model.blocks import Blocks
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import File, Symbol
from codeintel_graphstore.usage import all_tests, importers_of, used_from_outside
from codeintel_graphstore.walks import follow, steps_from

_END_OF_FILE: Final = 1 << 30


class Run(NamedTuple):
    """One test as its runner sees it. Runs sort into source order."""

    path: str
    line: int
    name: str  # empty if the whole file is the test
    # Its text in `path`, decorators included. An inherited test has only the line of its class.
    start_line: int = 1
    end_line: int = _END_OF_FILE
    suffix: str = ""  # of an overload

    @property
    def id(self) -> str:
        return ids.join(self.path, self.name + self.suffix)


_run_from: Final[Callable[[Iterable[object]], Run]] = partial(tuple.__new__, Run)  # `Run(...)` is slow


class Catalogue:
    def __init__(self, code: Codebase, preferred_runner: str | None) -> None:
        graph, root = code.graph, code.workspace.root
        self._code = code
        self.files = {file.id: file for file in graph.files() if file.language}
        self.by_path: dict[str, list[Run]] = defaultdict(list)
        # Under each test, and under each class that it runs in.
        self.by_node: dict[int, list[Run]] = defaultdict(list)
        self.test_code = {file.id for file in self.files.values() if file.is_test}
        self.tests: set[int] = set()  # the nodes
        self.blocks: dict[int, Blocks] = {}  # by the node of a file whose tests are blocks
        self.by_block: dict[int, dict[int, Run]] = {}  # likewise, and then by the block's index
        self.edited_blocks: Edited = {}  # the selector says which, for a diff
        self._graph = graph
        self._ids = {file.path: file.id for file in self.files.values()}
        self._preferred = preferred_runner
        self._runner_of: dict[int, Runner | None] = {}
        self._runners = {
            language: [runner(root) for runner in runners_of(language)]
            for language in sorted({file.language or "" for file in self.files.values()})
        }
        known = sorted({runner.name for runner in self.runners()})
        if preferred_runner and preferred_runner not in known:
            raise CodeIntelError(
                f"`{preferred_runner}` is not a runner for this repository; choose from: {', '.join(known)}"
            )
        self._add_named_tests()
        self._add_blocks()
        self._add_whole_files()
        self._add_configured_files()
        self.by_path, self.by_node = dict(self.by_path), dict(self.by_node)

    @cached_property
    def leaves(self) -> set[int]:
        """The files of tests that hold nothing for any other file."""
        files = {self._ids[path] for path in self.by_path} & self.test_code
        return files - used_from_outside(self._graph, files)

    @cached_property
    def total(self) -> int:
        return sum(map(len, self.by_path.values()))

    def is_test_code(self, node: int) -> bool:
        return file_of(node) in self.test_code

    def runners(self) -> list[Runner]:
        return [runner for runners in self._runners.values() for runner in runners]

    def file(self, path: str) -> File | None:
        return self.files.get(self._ids.get(path, 0))

    def runner_of(self, file: File) -> Runner | None:
        if file.id not in self._runner_of:
            runners = self._runners[file.language or ""]
            preferred = next((runner for runner in runners if runner.name == self._preferred), None)
            self._runner_of[file.id] = preferred or (
                runners[0].choose(runners, file.path) if runners else None
            )
        return self._runner_of[file.id]

    def runner_at(self, path: str) -> Runner | None:
        return self.runner_of(file) if (file := self.file(path)) else None

    def is_loaded(self, file: File) -> bool:
        """Whether a framework or a runner loads the file unasked, for any test: settings, routes."""
        runner = self.runner_of(file)
        return bool(
            (runner and runner.loads(file.path)) or self._code.known(file.language or "").loader_of(file.path)
        )

    def run_with(self, file: File) -> list[Run]:
        """The tests that can't start without this file's top level, whether or not they import it."""
        runner = self.runner_of(file)
        folder, _, name = file.path.rpartition("/")
        if (not file.is_test and self.is_loaded(file)) or (runner and runner.preloads(file.path)):
            return self.under("", file.language)
        if runner and file.is_test and globs.names(*runner.set_up_files)(name):
            return self.under(folder, file.language)
        if runner and runner.runs_whole_folders:
            return [run for run in self.under(folder, file.language) if run.path.rpartition("/")[0] == folder]
        return self.by_path.get(file.path, [])

    def under(self, folder: str, language: str | None = None) -> list[Run]:
        """The tests in a folder and below; with a language, those that could run code in it."""
        prefix = f"{folder}/" if folder else ""
        return [
            run
            for path, runs in self.by_path.items()
            if path.startswith(prefix) and (not language or self._family(path) == family_of(language))
            for run in runs
        ]

    def nearest_to(self, path: str, language: str | None = None) -> list[Run]:
        """The tests of the innermost folder around `path` that has any."""
        while path:
            path = path.rpartition("/")[0]
            if runs := self.under(path, language):
                return runs
        return []

    def _family(self, path: str) -> str:
        return family_of(self.files[self._ids[path]].language or "")

    def _add_named_tests(self) -> None:
        own: dict[int, list[tuple[int, Run]]] = defaultdict(list)  # by what holds them
        for node, parent, qualname, line, first, last, suffix in all_tests(self._graph):
            run = _run_from((self.files[file_of(node)].path, line, qualname, first, last, suffix))
            own[parent or node].append((node, run))
            if parent:
                self.tests.add(node)
        outer = self._outer_classes(
            holder for holder, tests in own.items() if tests[0][1].name.count(".") > 1
        )
        # By class, the holders of the tests that it passes on.
        passed_on: dict[int, list[int]] = defaultdict(list)
        for inner in own:
            for base in follow([inner], outer) if inner in outer else [inner]:
                passed_on[base].append(inner)
        subclasses = self._subclasses(passed_on)
        holders = self._graph.symbols({*passed_on, *subclasses})
        idle = self._idle(holders, subclasses)
        idle |= {inner for inner in outer if idle & follow([inner], outer)}
        for holder in holders.values():
            if holder.node in idle:
                continue
            runs = dict(own.get(holder.node, ()))
            if bases := subclasses.get(holder.node):
                defined = {run.name for run in runs.values()}
                inherited = ((b, inner, test) for b in bases for inner in passed_on[b] for test in own[inner])
                for base, inner, (node, run) in inherited:
                    nested = holders[inner].qualname.removeprefix(holders[base].qualname)
                    name = f"{holder.qualname}{nested}.{run.name.rpartition('.')[2]}"
                    if name not in defined:
                        runs[node] = Run(holder.path, holder.line, name, holder.line, holder.line)
                        if nested:
                            self.by_node[inner].append(runs[node])
            for node, run in runs.items():
                self.by_node[node].append(run)
            distinct = list(dict.fromkeys(runs.values()))
            if distinct:
                self.by_path[holder.path] += distinct
            if distinct and holder.kind != Kind.MODULE:
                self.by_node[holder.node] += distinct

    def _add_blocks(self) -> None:
        """The node of their file stands for them all."""
        self.blocks = blocks_of(self._graph, self.by_node)
        for module, blocks in self.blocks.items():
            path = self.files[file_of(module)].path
            runs = self.by_block[module] = {
                at: Run(path, block.line, blocks.keys[at], block.start_line, block.end_line)
                for at, block in enumerate(blocks.all)
                if block.is_test
            }
            self.by_path[path] = self.by_node[module] = list(runs.values())

    def _outer_classes(self, classes: Iterable[int]) -> dict[int, list[int]]:
        """The class round each of JUnit's nested ones, whose subclasses run it too."""

        def step(level: set[int]) -> Iterable[tuple[int, int]]:
            marks = self._graph.marks_on(level)
            return self._graph.parents(
                m.node for m in marks if (m.kind, m.text) == (Mark.DECORATOR, "Nested")
            )

        return steps_from(classes, step)

    def _subclasses(self, holders: Iterable[int]) -> dict[int, list[int]]:
        """Each class that inherits tests, with the ancestors that define them."""
        ancestors: dict[int, list[int]] = defaultdict(list)
        news = {holder: [holder] for holder in holders}
        while news:
            passed_on, news = news, defaultdict(list)
            for subclass, base in self._graph.uses_of(list(passed_on), [EdgeKind.INHERITS]):
                if fresh := [
                    each for each in passed_on[base] if each != subclass and each not in ancestors[subclass]
                ]:
                    ancestors[subclass] += fresh
                    news[subclass] += fresh
        return dict(ancestors)

    def _idle(self, holders: dict[int, Symbol], subclasses: dict[int, list[int]]) -> set[int]:
        """What holds tests but runs none: mixins, and helpers in files that the runner never searches."""
        files = [self.files[file] for file in {file_of(node) for node in holders}]
        unsearched = [f.id for f in files if (runner := self.runner_of(f)) and not runner.finds(f.path)]
        # A script that imports such a file, as setup.py may, does so to run it.
        importers = importers_of(self._graph, unsearched)
        helpers = {file for importer, file in importers if file_of(importer) in self.test_code}
        idle = {node for node in holders if file_of(node) in helpers}
        bases = {base for ancestors in subclasses.values() for base in ancestors}
        derived = {source for source, _ in self._graph.used_by(bases, [EdgeKind.INHERITS])}
        derived |= {mark.node for mark in self._graph.marks_on(bases) if mark.kind == Mark.FOREIGN_BASE}
        for base in map(holders.__getitem__, bases):
            runner = self.runner_of(self.files[file_of(base.node)])
            if base.flags & (Flag.ABSTRACT | Flag.INTERFACE) or (
                runner and runner.is_mixin(base.name, base.node in derived)
            ):
                idle.add(base.node)
        return idle

    def _add_whole_files(self) -> None:
        """Files of anonymous tests, and test files that could not be read in full."""
        for file in self.files.values():
            if not file.is_test or file.path in self.by_path or not (runner := self.runner_of(file)):
                continue
            unread = file.state != "ok" and runner.finds(file.path)
            if unread or runner.collects(file.path):
                self.by_path[file.path] = self.by_node[module_of(file.id)] = [Run(file.path, 1, "")]

    def _add_configured_files(self) -> None:
        """Which of such a file's symbols its tests run is not known, so each stands for the whole file."""
        languages = {name for name, own in self._runners.items() if any(e.has_configured_tests for e in own)}
        for file in (each for each in self.files.values() if each.language in languages):
            if (runner := self.runner_of(file)) and runner.holds_more_tests(file.path):
                runs = self.by_path[file.path]
                whole = next((run for run in runs if not run.name), Run(file.path, 1, ""))
                self.by_path[file.path] = list(dict.fromkeys([whole, *runs]))
                for symbol in self._graph.in_file(file.id):
                    if symbol.node not in self.tests:
                        self.by_node[symbol.node] = [whole, *self.by_node[symbol.node]]
