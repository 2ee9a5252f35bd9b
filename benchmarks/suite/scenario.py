"""What is edited and asked about in a corpus. The same graph always gives the same choice."""

import itertools
import random
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from codeintel import Project
from codeintel_graphstore.graph import USES, Graph
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Symbol
from suite.harness import BenchmarkError

TYPICAL_USERS = 20
BRANCH_FILES = 50
BRANCH_RENAMES = 10
_HUB_CANDIDATES = 1000  # some of them are in tests
_USERS = f"SELECT target, count(DISTINCT source) FROM edges WHERE kind IN {tuple(USES)} GROUP BY target"
# Peers are asked by bare name, and some match any part of one, so it must not be short either.
_FUNCTIONS_WITHOUT_NAMESAKES = f"""
    SELECT id FROM nodes WHERE length(name) >= 8 GROUP BY name
    HAVING count(*) = 1 AND kind IN {(Kind.FUNCTION, Kind.METHOD)}
"""
_STATEMENTS = {
    "python": "probe_{0} = {0}",
    "typescript": "const probe_{0} = {0};",
    "javascript": "const probe_{0} = {0};",
    "go": "_ = {0}",
    "rust": "let _ = {0};",
    "kotlin": "val probe_{0} = {0}",
    "ruby": "probe_{0} = {0}",
    "php": "$probe_{0} = {0};",
}
_C_STATEMENT = "int probe_{0} = {0};"


class Editable(NamedTuple):
    function: Symbol
    before_line: int  # counted from 0
    indent: bytes

    def add_statement(self, root: Path, number: int) -> None:
        statement = _STATEMENTS.get(self.function.language, _C_STATEMENT).format(number)
        lines = (root / self.function.path).read_bytes().split(b"\n")
        lines.insert(self.before_line, self.indent + statement.encode())
        (root / self.function.path).write_bytes(b"\n".join(lines))

    def rename(self, root: Path) -> None:
        file, name = root / self.function.path, self.function.name.encode()
        file.write_bytes(re.sub(rb"\b%s\b" % re.escape(name), name + b"Renamed", file.read_bytes()))


@dataclass(frozen=True)
class Scenario:
    typical: Editable  # used by about TYPICAL_USERS definitions
    leaf: Symbol  # used by the fewest
    hub: Symbol  # used by the most
    branch: list[Editable]  # each in a file of its own

    def make_branch_edits(self, root: Path) -> None:
        for number, editable in enumerate(self.branch):
            editable.add_statement(root, number)
            if number < BRANCH_RENAMES:
                editable.rename(root)


def choose(project: Project) -> Scenario:
    with project.graph() as graph:
        connection = graph._connection  # these rankings are of no use to the product
        users = Counter(dict(connection.execute(_USERS)))
        functions = _outside_tests(
            graph, (node for (node,) in connection.execute(_FUNCTIONS_WITHOUT_NAMESAKES))
        )
        most_used = _outside_tests(graph, (node for node, _ in users.most_common(_HUB_CANDIDATES)))
    nearest = sorted(functions, key=lambda s: (abs(users[s.node] - TYPICAL_USERS), s.kind))
    typical = next(filter(None, (_editable(project.root, function) for function in nearest)), None)
    if typical is None:
        raise BenchmarkError(f"{project.root.name} has no function with a name of its own that can be edited")
    one_a_file = list({s.path: s for s in functions if users[s.node]}.values())
    random.Random(0).shuffle(one_a_file)
    editable = filter(None, (_editable(project.root, function) for function in one_a_file))
    return Scenario(
        typical,
        leaf=min(functions, key=lambda s: (users[s.node], s.kind)),
        hub=max(most_used, key=lambda s: users[s.node]),
        branch=list(itertools.islice(editable, BRANCH_FILES)),
    )


def _outside_tests(graph: Graph, nodes: Iterable[int]) -> list[Symbol]:
    symbols = (s for s in graph.symbols(nodes).values() if s.kind != Kind.MODULE and not s.in_test_file)
    return sorted(symbols, key=lambda symbol: symbol.id)


def _editable(root: Path, function: Symbol) -> Editable | None:
    """A statement can safely go before a closing `return`, in any language."""
    lines = (root / function.path).read_bytes().split(b"\n")
    last = function.end_line - 1
    if lines[last].strip() in (b"}", b"end"):
        last -= 1
    closing = re.match(rb"(\s+)return\b", lines[last])
    return Editable(function, last, closing[1]) if closing and last >= function.line else None
