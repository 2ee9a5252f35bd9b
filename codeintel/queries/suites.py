"""Test classes: what affects the class, such as its set-up, affects each test that runs in it."""

from collections.abc import Iterable, Iterator

from graphstore.graph import Graph
from graphstore.model import EdgeKind, Flag, file_of


class Suites:
    """Finds the tests of classes, inherited ones included. Each class is searched once."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._searched: set[int] = set()
        self._files: set[int] = set()
        self._own_tests: dict[int, list[int]] = {}

    def tests(self, classes: Iterable[int]) -> Iterator[tuple[int, int]]:
        """Each test, with one of `classes` that it runs in."""
        runs_in = {node: node for node in classes if node not in self._searched}
        while runs_in:
            self._searched.update(runs_in)
            self._load({file_of(node) for node in runs_in} - self._files)
            for owner, heir in runs_in.items():
                for test in self._own_tests.get(owner, ()):
                    yield test, heir
            inherits = list(self._graph.used_by(runs_in, [EdgeKind.INHERITS]))
            runs_in = {base: runs_in[heir] for heir, base in reversed(inherits) if base not in self._searched}

    def _load(self, files: set[int]) -> None:
        self._files |= files
        for test, owner in self._graph.parents_of_flagged(files, Flag.TEST):
            self._own_tests.setdefault(owner, []).append(test)
