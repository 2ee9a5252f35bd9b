"""Test classes: what affects the class, such as its set-up, affects each test that runs in it."""

from collections.abc import Iterable, Iterator

from codeintel_graphstore.sheets import Sheets


class Suites:
    """Finds the tests of classes, inherited ones included. Each class is searched once."""

    def __init__(self, sheets: Sheets) -> None:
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
            bases = self._sheets.bases
            runs_in = {
                base: heir
                for owner, heir in reversed(runs_in.items())
                for base in reversed(bases.get(owner, ()))
                if base not in self._searched
            }
