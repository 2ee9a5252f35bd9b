"""Symbols whose names stand in the code's own strings, or may be built from them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from typing import Final, NamedTuple

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.lookups import Lookups, is_telling
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.analysis.namesakes import is_member
from codeintel.analysis.targets import module_name
from codeintel.languages import family_of
from codeintel.model import globs
from codeintel_graphstore.model import EdgeKind, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import NodeMark, Symbol
from codeintel_graphstore.walks import with_descendants

_FEW_NAMES: Final = 50  # SQLite finds so many among the strings faster than we can split them all


class _String(NamedTuple):
    module: Symbol
    qualifier: str  # what stands before the word in a dotted string


class _Strings:
    """The strings of the code that could be names, and the names in code that it holds as text."""

    def __init__(self, code: Codebase) -> None:
        self._graph = code.graph
        self._all: dict[int, dict[str, list[_String]]] = {}
        self._asked: dict[int, int] = defaultdict(int)
        self.naming_namesakes = cache(self._files_naming_namesakes)

    def _files_naming_namesakes(self, symbol: Symbol) -> set[int]:
        namesakes = (each.node for each in self._graph.named(symbol.name) if each.node != symbol.node)
        return {
            file_of(user)
            for user, _ in self._graph.uses_of(namesakes, [EdgeKind.REFERENCES, EdgeKind.WRITES])
        }

    def holding(self, kind: int, words: Collection[str]) -> dict[str, list[_String]]:
        """By word, for these at least."""
        if kind not in self._all:
            self._asked[kind] += len(words)
            if self._asked[kind] <= _FEW_NAMES:
                return self._by_word(self._graph.marks_holding(kind, words) if words else [], words)
            self._all[kind] = self._by_word(self._graph.marks(kind), None)
        return self._all[kind]

    def _by_word(self, marks: list[NodeMark], only: Collection[str] | None) -> dict[str, list[_String]]:
        modules = self._graph.symbols(mark.node for mark in marks)
        found: dict[str, list[_String]] = defaultdict(list)
        for node, _, text, _ in sorted(marks, key=lambda mark: modules[mark.node].path):
            plain = _String(modules[node], "")
            strings = text.replace(":", ".").split()
            if only is not None:
                whole = set(only).intersection(" ".join(strings).replace(".", " ").split())
                strings = list(
                    dict.fromkeys(each for word in sorted(whole) for each in strings if word in each)
                )
            for string in strings:
                if "." not in string:
                    found[string].append(plain)
                    continue
                for qualifier, word in pairwise(["", *string.split(".")]):
                    found[word].append(_String(plain.module, qualifier))
        return found


def _may_mean(module: Symbol, subject: Subject) -> bool:
    """What a definition says of itself goes with it."""
    symbol = subject.symbol
    if module.path == symbol.path and subject.has(Mark.SELF_NAMED):
        return False
    return family_of(module.language) == family_of(symbol.language)


def in_strings(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    strings = code.view(_Strings)
    subjects = [each for each in subjects if is_member(each.symbol) or each.symbol.kind == Kind.MODULE]
    words = {each.symbol.node: stem_of(each.symbol) for each in subjects}
    embedded, plain = (strings.holding(kind, set(words.values())) for kind in (Mark.EMBEDDED, Mark.STRING))
    for subject in subjects:
        symbol, word = subject.symbol, words[subject.symbol.node]
        for module, _ in embedded.get(word, ()) if symbol.parent else ():
            if _may_mean(module, subject):
                reason = f"named in a string or example in {module.path}"
                yield ImplicitUse(symbol, module.node, Way.STRING, Strength.LIKELY, reason, module.path, 1)
        for module, qualifier in plain.get(word, ()):
            if _may_mean(module, subject):
                is_meant = (
                    symbol.parent
                    and code.conventions(symbol.language).named_in_strings
                    and not (qualifier and _was_traced(code, module, qualifier, symbol))
                )
                strength = Strength.LIKELY if is_meant else Strength.REMOTE
                reason = f"its name is a string in {module.path}"
                yield ImplicitUse(symbol, module.node, Way.STRING, strength, reason, module.path, 1)


def stem_of(symbol: Symbol) -> str:
    return symbol.name if symbol.parent else symbol.name.partition(".")[0]


def _was_traced(code: Codebase, module: Symbol, qualifier: str, symbol: Symbol) -> bool:
    """Whether the file's dotted string was followed to another definition, as that of `mock.patch` is."""
    if f"{module_name(symbol.path)}.{symbol.qualname}".endswith(f"{qualifier}.{symbol.name}"):
        return False
    return file_of(module.node) in code.view(_Strings).naming_namesakes(symbol)


def in_built_strings(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """Where some lookup could be of any name, that name may have been put together elsewhere."""
    patterns = {each.pattern for each in code.view(Lookups).open if not each.pattern.strip("*_")}
    subjects = [each for each in subjects if is_member(each.symbol)] if patterns else []
    starts = {each.symbol.node: list(_starts(each.symbol.name, "*_*" in patterns)) for each in subjects}
    holding = code.view(_Strings).holding(Mark.STRING, {start for own in starts.values() for start in own})
    for subject in subjects:
        symbol = subject.symbol
        if not code.conventions(symbol.language).named_in_strings:
            continue
        found = [
            (module, f'a computed name may begin with "{start}", a string in {module.path}')
            for start in starts[symbol.node]
            for module, _ in holding.get(start, ())
        ]
        found += [
            (module, f'"{template}" in {module.path} may make its name')
            for template, module in code.view(_format_strings)
            if globs.names(template)(symbol.name)
        ]
        for module, reason in found:
            if family_of(module.language) == family_of(symbol.language):
                yield ImplicitUse(symbol, module.node, Way.STRING, Strength.POSSIBLE, reason, module.path, 1)


def _starts(name: str, is_joint_added: bool) -> Iterator[str]:
    """What a lookup could be given to build the name from: `_on_`, and `_on` where it adds the joint."""
    for joint in re.finditer(r"(?<=[^_]{2})_", name):
        stem = name[: joint.start()]
        yield f"{stem}_"
        if is_joint_added or (stem.startswith("_") and "_" in stem.lstrip("_")):
            yield stem


def _format_strings(code: Codebase) -> list[tuple[str, Symbol]]:
    """Format strings near an open lookup. One that makes a private name is not for people to read."""
    lookups = [each for each in code.view(Lookups).open if not each.pattern.strip("*_")]
    makers = {each.user.node for each in lookups}
    near = with_descendants(code.graph, {each.own_class for each in lookups} - {0})
    near |= {caller for caller, _ in code.graph.uses_of(makers)}
    beside, near = set(map(file_of, makers)), set(map(file_of, near))
    found = [
        (template, code.symbols[mark.node])
        for mark in code.graph.marks_on(map(module_of, beside | near))
        for template in (mark.text.split() if mark.kind == Mark.FORMAT else ())
        if is_telling(template) and (template[0] == "_" or file_of(mark.node) in beside)
    ]
    return sorted(found, key=lambda pair: (pair[1].path, pair[0]))
