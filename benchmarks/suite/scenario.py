"""What is edited and asked about in a corpus. The same graph always gives the same choice."""

import itertools
import random
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness import BenchmarkError

from codeintel import Project
from graphstore.graph import USES
from graphstore.model import Kind
from graphstore.records import Symbol

TYPICAL_USERS = 20
BRANCH_FILES = 50
BRANCH_RENAMES = 10
_SHORTEST_NAME = 8  # some peers match any part of a name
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
_BODY_OPENS = re.compile(rb".*(\)[^(=]*|=> )\{\s*|\{\s*")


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
    with project.graph() as graph, project.reading() as connection:
        symbols = [s for s in graph.all_symbols() if s.kind != Kind.MODULE]
        counting = (
            "SELECT target, count(DISTINCT source) FROM edges"
            f" WHERE kind IN ({', '.join(map(str, USES))}) GROUP BY target"
        )
        users = Counter(dict(connection.execute(counting)))
    namesakes = Counter(symbol.name for symbol in symbols)
    symbols = sorted((s for s in symbols if not s.in_test_file), key=lambda symbol: symbol.id)
    # Peers are asked by bare name, so it must be the only one.
    functions = [
        s
        for s in symbols
        if s.kind in (Kind.FUNCTION, Kind.METHOD) and namesakes[s.name] == 1 and len(s.name) >= _SHORTEST_NAME
    ]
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
        hub=max(symbols, key=lambda s: users[s.node]),
        branch=list(itertools.islice(editable, BRANCH_FILES)),
    )


def _editable(root: Path, function: Symbol) -> Editable | None:
    lines = (root / function.path).read_bytes().split(b"\n")
    for at in range(function.line, function.end_line):
        if function.language in ("python", "ruby"):
            last = re.match(rb"(\s+)return\b", lines[at])
            if last and at == function.end_line - 1 - (function.language == "ruby"):
                return Editable(function, at, last[1])
        elif _BODY_OPENS.fullmatch(lines[at - 1]):
            return Editable(function, at, b"    ")
    return None
