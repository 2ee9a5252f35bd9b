"""Test classes: what affects the class, such as its set-up, affects each test that runs in it."""

from collections.abc import Iterable

from graphstore.graph import Graph
from graphstore.model import EdgeKind
from graphstore.sheets import Sheets


class Suites:
    """Finds the tests of classes, inherited ones included. Each class is searched once."""

    def __init__(self, graph: Graph, sheets: Sheets) -> None:
        self._graph = graph
        self._sheets = sheets
        self._searched: set[int] = set()

    def tests(self, classes: Iterable[int]) -> dict[int, int]:
        """Each test, with one of `classes` that it runs in."""
        found: dict[int, int] = {}
        runs_in = {node: node for node in classes if node not in self._searched}
        while runs_in:
            self._searched.update(runs_in)
            self._sheets.read(runs_in)
            own_tests = self._sheets.own_tests
            found |= {test: heir for owner, heir in runs_in.items() for test in own_tests.get(owner, ())}
            inherits = list(self._graph.used_by(runs_in, [EdgeKind.INHERITS]))
            runs_in = {base: runs_in[heir] for heir, base in reversed(inherits) if base not in self._searched}
        return found
