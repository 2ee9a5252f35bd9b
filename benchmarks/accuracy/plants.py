"""Adds unused private code to a Python corpus, for a tool to find."""

import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from accuracy.truth import Definition, Truth

# A pair calls each other and nothing else calls either. A twin has the name of live code elsewhere.
KINDS = ("function", "method", "class", "pair", "twin function", "twin method")
_EACH = 8
_TWIN_TRIES = 200
_VERBS = ("merge", "split", "build", "check", "trim", "gather", "expand", "pick", "order", "count")
_NOUNS = (
    "entries",
    "limits",
    "labels",
    "offsets",
    "weights",
    "columns",
    "markers",
    "batches",
    "ranges",
    "slots",
)
_BODY = "return [item for item in items if item]"


class Plant(NamedTuple):
    path: str
    name: str
    kind: str


class _Insertion(NamedTuple):
    after_line: int
    is_top_level: bool
    lines: list[str]


def plant(truth: Truth, root: Path) -> list[Plant]:
    """Edits the tree at `root`, always in the same way."""
    garden = _Garden(truth)
    plants: list[Plant] = []
    insertions = defaultdict(list)
    for kind in KINDS * _EACH:
        if site := garden.site_for(kind):
            host, name = site
            names, lines = garden.code_for(kind, name)
            plants += [Plant(host.path, name, kind) for name in names]
            insertions[host.path].append(_Insertion(host.spans[0][1], host.kind == "module", lines))
    for path, wanted in insertions.items():
        text = list(truth.lines(path))
        for insertion in sorted(wanted, reverse=True):
            text[insertion.after_line : insertion.after_line] = insertion.lines
        (root / path).write_text("\n".join(text) + "\n", "utf-8")
    return plants


def _function(name: str, body: str = _BODY) -> list[str]:
    return ["", "", f"def {name}(items):", f"    {body}"]


class _Garden:
    """The files and classes that ran, and so may take a plant."""

    def __init__(self, truth: Truth) -> None:
        self._truth, self._chance = truth, random.Random(1)
        executed = truth.executed()
        live = [d for d in truth.definitions if d.id in executed and truth.is_own(d)]
        files = {d.path for d in live if not d.path.endswith("__init__.py")}
        self._modules = [truth.in_file[path][0] for path in sorted(files)]
        self._classes = [d for d in live if d.path in files and self._is_plain_class(d)]
        headers = {d.id: " ".join(truth.lines(d.path)[d.line - 1 : d.line + 1]) for d in self._classes}
        self._classes_outside_hierarchies = [
            d
            for d in self._classes
            if re.match(r"class \w+:", headers[d.id])
            and not any(re.search(rf"\(.*\b{d.name}\b", header) for header in headers.values())
        ]
        # A twin's name is only ever used on self, so that no reader need wonder about a receiver.
        used_on_others = {
            name
            for path in truth.in_file
            for line in truth.lines(path)
            if "._" in line
            for name in re.findall(r"(?<!\bself)(?<!\bcls)(?<!super\(\))\.(_\w+)", line)
        }
        called = {call.targets[0] for call in truth.calls if call.how == "direct"}
        self._originals = [
            d
            for d in live
            if d.id in called and re.fullmatch(r"_[a-z]\w*", d.name) and d.name not in used_on_others
        ]
        self._taken = {d.name for d in truth.definitions}
        self._twins: set[tuple[str, str]] = set()

    def site_for(self, kind: str) -> tuple[Definition, str] | None:
        site = self._chance.choice(self._classes if kind == "method" else self._modules), self._new_name()
        if kind == "twin function":
            return self._twin("function", self._modules)
        if kind == "twin method":
            return self._twin("method", self._classes_outside_hierarchies)
        return site

    def code_for(self, kind: str, name: str) -> tuple[list[str], list[str]]:
        """The names that it defines, and its lines."""
        if kind == "class":
            name = "_" + name.title().replace("_", "")
            return [name], [
                "",
                "",
                f"class {name}:",
                "    def __init__(self, items):",
                "        self.items = items",
            ]
        if kind == "pair":
            other = self._new_name()
            recurse = "return items and {}(items[1:])".format
            return [name, other], _function(name, recurse(other)) + _function(other, recurse(name))
        if kind.endswith("method"):
            return [name], ["", f"    def {name}(self, items):", f"        {_BODY}"]
        return [name], _function(name)

    def _is_plain_class(self, definition: Definition) -> bool:
        return (
            definition.kind == "class"
            and len(definition.spans) == 1
            and definition.spans[0][1] > definition.line
            and self._truth.definitions[definition.parent].kind == "module"
            and self._truth.lines(definition.path)[definition.line - 1].startswith("class ")
        )

    def _new_name(self) -> str:
        pick = self._chance.choice
        while (name := f"_{pick(_VERBS)}_{pick(_NOUNS)}_{pick(_NOUNS)}") in self._taken:
            pass
        self._taken.add(name)
        return name

    def _twin(self, kind: str, hosts: list[Definition]) -> tuple[Definition, str] | None:
        """In a file that never says the name."""
        names = sorted({d.name for d in self._originals if d.kind == kind})
        for _ in range(_TWIN_TRIES if names and hosts else 0):
            name, host = self._chance.choice(names), self._chance.choice(hosts)
            module = self._truth.in_file[host.path][0]
            if name not in self._truth.words(module.id) and (host.path, name) not in self._twins:
                self._twins.add((host.path, name))
                return host, name
        return None
