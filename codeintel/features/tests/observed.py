"""What a recorded test run says about the code as it is now, and where it can't be trusted."""

import ast
import os
import re
from collections import defaultdict
from collections.abc import Set
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.analysis.targets import module_name
from codeintel.features.tests.catalogue import Catalogue, Run
from codeintel.features.tests.recording import Recording
from codeintel_graphstore.model import Flag, Kind
from codeintel_graphstore.records import Symbol

# What runs once for many tests, so that a recording credits only the first of them.
_SHARED: Final = (
    rb"""@[\w.]*cache\b|\bscope\s*=\s*["'](?!function)"""
    rb"|def (setUp(Class|Module|TestData)|setup_(class|module))\b"
)


class Sighting(NamedTuple):
    runs: set[Run]
    is_whole: bool  # no other recorded test can depend on the symbol


class _Source(NamedTuple):
    bodies: dict[tuple[str, int], int]  # for the name and line of each `def`, the line of its first statement
    ran: dict[int, int]  # see Recording.lines


def _has_code(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """A body that is only a docstring or `...` runs no line, so its calls leave no record."""
    return not all(
        isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant) for each in function.body
    )


class Observations:
    def __init__(self, recording: Recording, root: Path, catalogue: Catalogue) -> None:
        self._recording = recording
        self._root = root
        self._catalogue = catalogue
        self._sources: dict[str, _Source | None] = {}
        self._changed: dict[str, bool] = {}
        self._texts: dict[str, list[bytes]] = {}

    def of(self, symbol: Symbol) -> Sighting | None:
        """The tests that ran a function. None for other symbols, or if its file is not as recorded."""
        if symbol.kind not in (Kind.FUNCTION, Kind.METHOD) or symbol.flags & Flag.TEST:
            return None
        source = self._source(symbol.path)
        if not source or (symbol.name, symbol.line) not in source.bodies:
            return None
        # One bit for each line of its body.
        body = (1 << symbol.end_line + 1) - (1 << source.bodies[symbol.name, symbol.line])
        by_context = [self._runs[context] for context, lines in source.ran.items() if lines & body]
        # Code that ran outside any test, as on import, may have shaped every test.
        return Sighting({run for runs in by_context for run in runs}, all(by_context))

    @cached_property
    def recorded(self) -> set[Run]:
        """The tests that the recording knows."""
        return {run for runs in self._runs.values() for run in runs}

    def has_changed(self, path: str) -> bool:
        if path not in self._changed:
            try:
                self._changed[path] = os.stat(self._root / path).st_mtime_ns > self._recording.made_ns
            except OSError:
                self._changed[path] = True
        return self._changed[path]

    def hides_runs(self, symbol: Symbol, runs: Set[Run]) -> bool:
        """Whether it ran in one of these tests on behalf of others, as a cache or a wide fixture does."""
        if not runs or (symbol.start_line == symbol.line and not symbol.flags & Flag.FIXTURE):
            return False
        if not re.search(_SHARED, b"".join(self._lines(symbol.path)[symbol.start_line - 1 : symbol.line])):
            return False
        sighting = self.of(symbol)
        return sighting is None or not runs.isdisjoint(sighting.runs)

    def _lines(self, path: str) -> list[bytes]:
        if path not in self._texts:
            self._texts[path] = (
                [] if self.has_changed(path) else (self._root / path).read_bytes().splitlines(True)
            )
        return self._texts[path]

    def _source(self, path: str) -> _Source | None:
        if path not in self._sources:
            is_usable = self._recording.measures(path) and not self.has_changed(path)
            self._sources[path] = self._read(path) if is_usable else None
        return self._sources[path]

    def _read(self, path: str) -> _Source | None:
        """A recording holds no digests and a copied one has a new date, so check that it fits the file."""
        try:
            tree = ast.parse(b"".join(self._lines(path)))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        ran, everything = self._recording.lines(path), 0
        for lines in ran.values():
            everything |= lines
        functions = [
            node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        ]
        defined = [node.lineno for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        code = sum(1 << at for at, line in enumerate(self._lines(path), 1) if line.strip()[:1] not in b"#")
        ran_no_code = everything & ~code & ~0b11  # an empty module is recorded as line 0 or 1
        if ran_no_code or not all(everything >> line & 1 for line in defined):
            self._changed[path] = True
            return None
        return _Source(
            {(node.name, node.lineno): node.body[0].lineno for node in functions if _has_code(node)}, ran
        )

    @cached_property
    def _runs(self) -> dict[int, list[Run]]:
        """By context. pytest-cov writes `path::name[case]|phase`, and coverage.py a dotted name."""
        by_name: dict[str, list[tuple[str, Run]]] = defaultdict(list)
        for path, runs in self._catalogue.by_path.items():
            module = module_name(path)
            for run in runs:
                by_name[run.name.rpartition(".")[2]].append((f".{module}.{run.name}", run))
        found = {}
        for context, text in self._recording.contexts.items():
            text = re.sub(r"(?s)\[.*|\|(setup|run|teardown)$", "", text).rpartition("|")[2]
            dotted = "." + re.sub(r"\.py::|::|/", ".", text)
            candidates = by_name.get(dotted.rpartition(".")[2], ())
            found[context] = [run for name, run in candidates if name.endswith(dotted)]
        return found
