"""Which code is really test code, and so is exempt from `only_from` and `never_reaches`."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from codeintel.languages import family_of, is_test_path, language_of
from codeintel.languages.traits import ONLY_FOR_TESTS
from codeintel.model.paths import folders_up
from codeintel_graphstore.graph import ALL_KINDS, Graph
from codeintel_graphstore.model import Flag, file_of
from codeintel_graphstore.records import File, Symbol
from codeintel_graphstore.walks import closure


class Exemptions:
    """A name such as `ab_test.py` or `spec/` proves nothing. The file must also hold tests, share its test
    folder with some, or be used by tests."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._holds_tests = cache(self._read_holds_tests)
        self._has_tests_under = cache(self._read_has_tests_under)
        self.covers_file = cache(self._is_test_file)

    def covers(self, symbol: Symbol) -> bool:
        if symbol.flags & (Flag.TEST | Flag.FOR_TESTS):
            return True
        return bool(symbol.in_test_file or is_test_path(symbol.path)) and self.covers_file(symbol.path)

    def run_only_by_tests(self, users: Iterable[Symbol]) -> set[int]:
        """A helper among the tests is no way round a rule: it counts if other code uses it."""
        graph, tests = self._graph, {user.node for user in users if self.covers(user)}
        above = closure(tests, lambda nodes: (user for user, _ in graph.uses_of(nodes, ALL_KINDS)))
        product = [node for node, symbol in graph.symbols(above).items() if not self.covers(symbol)]
        run = closure(product, lambda nodes: (n for _, n in graph.used_by(nodes, ALL_KINDS) if n in above))
        return tests - run

    def _is_test_file(self, path: str) -> bool:
        file = self._graph.file(path)
        if not (is_test_path(path) or (file and file.is_test)):
            return False
        if self._is_among_tests(path) or (file and self._holds_tests(file)):
            return True
        nodes = [symbol.node for symbol in self._graph.in_file(file.id)] if file else []
        users = {file_of(user) for user, _ in self._graph.uses_of(nodes, ALL_KINDS)}
        return any(map(self._holds_tests, self._graph.files_by_id(users)))

    def _is_among_tests(self, path: str) -> bool:
        language, extension = language_of(path), posixpath.splitext(path)[1]
        return re.search(ONLY_FOR_TESTS, path) is not None or any(
            is_test_path(f"{folder}/a{extension}") and self._has_tests_under(folder, family_of(language))
            for folder in folders_up(posixpath.dirname(path))
            if folder and language
        )

    def _read_has_tests_under(self, folder: str, family: str) -> bool:
        files = (file for file in self._graph.files_under(folder) if file.language)
        return any(family_of(file.language or "") == family and self._holds_tests(file) for file in files)

    def _read_holds_tests(self, file: File) -> bool:
        symbols = self._graph.in_file(file.id) if file.is_test else []
        return any(symbol.flags & (Flag.TEST | Flag.FIXTURE) for symbol in symbols)
