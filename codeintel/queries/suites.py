"""Test classes: what affects the class, such as its set-up, affects each test that runs in it."""

from collections.abc import Iterable, Iterator

from graphstore.graph import Graph
from graphstore.model import EdgeKind
from graphstore.sheets import Sheets


class Suites:
    """Finds the tests of classes, inherited ones included. Each class is searched once."""

    def __init__(self, graph: Graph, sheets: Sheets) -> None:
        self._graph = graph
        self._sheets = sheets
        self._searched: set[int] = set()

    def tests(self, classes: Iterable[int]) -> Iterator[tuple[int, list[int]]]:
        """Each of `classes` with tests that run in it. A test is given once."""
        runs_in = {node: node for node in classes if node not in self._searched}
        while runs_in:
            self._searched.update(runs_in)
            self._sheets.read(runs_in)
            for owner, heir in runs_in.items():
                if tests := self._sheets.own_tests.get(owner):
                    yield heir, tests
            inherits = list(self._graph.used_by(runs_in, [EdgeKind.INHERITS]))
            runs_in = {base: runs_in[heir] for heir, base in reversed(inherits) if base not in self._searched}
