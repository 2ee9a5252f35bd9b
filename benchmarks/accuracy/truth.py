"""A corpus's truth file, whose rows oracles/packing.py describes."""

import gzip
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

CALLABLE = ("function", "method", "constructor")
TEST_CODE = re.compile(r"(^|/)(tests?/|test_[^/]*$|conftest\.py$)")
_CONSTRUCTOR_NAMES = ("<init>", "constructor", "__init__")


class Definition(NamedTuple):
    id: int
    path: str
    name: str
    kind: str
    parent: int  # null for a module
    line: int
    spans: list[tuple[int, int]]
    flags: str


class Call(NamedTuple):
    source: int
    targets: list[int]
    line: int
    how: str
    also: list[int]


class Observed(NamedTuple):
    """What a traced run can refute about one caller."""

    names: set[str]  # every site with one of these names was seen to call
    through_super: set[str]
    closed: bool  # every site was


def truth_file(corpus: str) -> Path:
    return Path(__file__).parent / "truth" / f"{corpus}.jsonl.gz"


def reach(links: Mapping[int, set[int]], start: int) -> set[int]:
    found: set[int] = set()
    pending = [start]
    while pending:
        new = links.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def around(options: Iterable[Definition], line: int) -> list[Definition]:
    """Those whose span holds the line, innermost first."""
    hits = [(last - first, -d.id, d) for d in options for first, last in d.spans if first <= line <= last]
    return [definition for _, _, definition in sorted(hits)]


class Truth:
    def __init__(self, corpus: str, root: Path) -> None:
        self.root = root
        self.definitions: list[Definition] = []
        self.calls: list[Call] = []
        self.bases: dict[int, set[int]] = defaultdict(set)
        self.observed: dict[int, Observed] = {}
        self.mute: dict[int, set[str]] = {}
        self.ran: dict[str | None, set[int]] = {}  # by test file
        for line in gzip.decompress(truth_file(corpus).read_bytes()).splitlines():
            match json.loads(line):
                case ["meta", about]:
                    self.language: str = about["language"]
                    self.is_traced: bool = about["truth"] == "runtime"
                case ["def", *row]:
                    self.definitions.append(Definition(*row))
                case ["call", *row]:
                    self.calls.append(Call(*row))
                case ["override", method, base]:
                    self.bases[method].add(base)
                case ["observed", caller, names, through_super, closed]:
                    self.observed[caller] = Observed(set(names), set(through_super), closed)
                case ["mute", caller, names]:
                    self.mute[caller] = set(names)
                case ["ran", test_file, steps]:
                    self.ran[test_file] = set(itertools.accumulate(steps))
        self.in_file: dict[str, list[Definition]] = defaultdict(list)  # the module comes first
        self._named: dict[tuple[str, str], list[Definition]] = defaultdict(list)
        for definition in self.definitions:
            self.in_file[definition.path].append(definition)
            self._named[definition.path, definition.name].append(definition)
        self._lines: dict[str, list[str]] = {}
        self._words: dict[int, set[str]] = {}

    def ancestors(self, method: int) -> set[int]:
        return reach(self.bases, method)

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = (self.root / path).read_text("utf-8", "replace").split("\n")
        return self._lines[path]

    def words(self, id: int) -> set[str]:
        if id not in self._words:
            definition = self.definitions[id]
            lines = self.lines(definition.path)
            text = "\n".join(line for first, last in definition.spans for line in lines[first - 1 : last])
            self._words[id] = set(re.findall(r"[\w$]+", text))
        return self._words[id]

    def is_local(self, definition: Definition) -> bool:
        while definition.parent is not None:
            definition = self.definitions[definition.parent]
            if definition.kind in CALLABLE:
                return True
        return False

    def is_own(self, definition: Definition) -> bool:
        """Part of the project proper, and not nested in a function."""
        return not TEST_CODE.search(definition.path) and not self.is_local(definition)

    def executed(self) -> set[int]:
        """Functions that ran, and classes that were instantiated or of which a method ran."""
        ran = set[int]().union(*self.ran.values())
        owners = {self.definitions[id].parent for id in ran} | {t for c in self.calls for t in c.targets}
        return ran | {id for id in owners if self.definitions[id].kind == "class"}

    def label(self, id: int) -> str:
        definition = self.definitions[id]
        return f"{definition.name or 'top level'} ({definition.path}:{definition.line})"

    def find(
        self, path: str, name: str, line: int, end_line: int | None = None, kind: str | None = None
    ) -> Definition | None:
        """The definition that a tool means by a path, a name and a line."""
        if (path, name) not in self._named:  # Class.method, Type::method, method(int), Type<T>
            name = re.split(r"\.|::|#", re.sub(r"(?<=\w)(\(.*|<.*>|\[.*\])", "", name))[-1]
        options = self._named.get((path, name), [])
        if name in _CONSTRUCTOR_NAMES and not options:
            options = [d for d in self.in_file.get(path, ()) if d.kind == "constructor"]
        hits = around(options, line) or [d for d in options if line <= d.line <= (end_line or line)]
        return min(
            hits, key=lambda d: (d.kind == "class") != (kind == "class") and d.line != line, default=None
        )
