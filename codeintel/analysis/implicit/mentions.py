"""Symbols whose names stand in strings, templates, settings, scripts and code that could not be read."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from typing import Final, NamedTuple

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.lookups import Lookups, is_telling
from codeintel.analysis.implicit.texts import Mention
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.analysis.namesakes import called_name, is_member
from codeintel.analysis.targets import module_name
from codeintel.languages import family_of
from codeintel.model import globs
from codeintel_graphstore.model import EdgeKind, Kind, Mark, file_of, is_module, module_of
from codeintel_graphstore.records import File, NodeMark, Symbol
from codeintel_graphstore.walks import with_descendants

_FEW_NAMES: Final = 50  # SQLite finds so many among the strings faster than we can split them all


def problem_of(file: File) -> str:
    state = "was skipped" if file.state == "skipped" else "was only partly understood"
    return state + (f" ({file.problem})" if file.problem else "")


def _word(symbol: Symbol) -> str:
    """A Ruby name may end in a mark, which is no part of a word."""
    return called_name(symbol).rstrip("?!=")


def in_unread_code(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    families = {family_of(language) for language in {each.symbol.language for each in subjects}}
    for path in code.texts.unfetched()[:1]:
        reason = f"may be named in {path}, which this partial clone has not fetched"
        for subject in subjects:
            yield from subject.used(Way.UNREAD, Strength.LIKELY, reason, path, 1)
    incomplete = code.graph.incomplete_files()
    files = {each.path: each for each in incomplete if each.language and family_of(each.language) in families}
    if not files:
        return
    naming = code.texts.naming({_word(each.symbol) for each in subjects}, files)
    unsearched = [path for path in files if not code.texts.is_searchable(path)]
    for subject in subjects:
        symbol = subject.symbol
        if own := files.get(symbol.path):
            yield from subject.used(Way.UNREAD, Strength.LIKELY, f"its file {problem_of(own)}", own.path, 1)
        for path in dict.fromkeys([*(each.path for each in naming.get(_word(symbol), ())), *unsearched]):
            if path != symbol.path and family_of(files[path].language or "") == family_of(symbol.language):
                reason = f"may be used in {path}, which {problem_of(files[path])}"
                yield from subject.used(Way.UNREAD, Strength.LIKELY, reason, path, 1)


def mentions_of(code: Codebase, symbols: Collection[Symbol]) -> dict[Symbol, list[Mention]]:
    """The files beside the code that may mean each symbol by a word of theirs."""
    naming = code.named_in_text(set(map(_word, symbols)))
    return {
        symbol: [
            mention
            for mention in (naming.get(_word(symbol), ()) if symbol.parent else ())
            if not mention.language or mention.may_name(symbol.language)
            # A project file's own keys, such as `name` and `version`, mean nothing here.
            if not mention.is_project_file or mention.line_of(symbol.name, (".", ":"))
        ]
        for symbol in symbols
    }


def in_text(code: Codebase, subjects: list[Subject], only_sure: bool = False) -> Iterator[ImplicitUse]:
    """A template that reads it from an object, or settings that name it with its module, do use it."""
    naming = mentions_of(code, [each.symbol for each in subjects])
    for subject in subjects:
        if found := naming[symbol := subject.symbol]:
            is_plain = not (symbol.in_test_file or symbol.kind == Kind.FIELD)
            sure = next(
                (m for m in found if is_plain and not m.is_test and _is_qualified(code, symbol, m)), None
            )
            if only_sure and not sure:
                continue
            path, line = (sure or found[0]).path, (sure or found[0]).line_of(_word(symbol))
            strength = Strength.CERTAIN if sure else Strength.LIKELY
            yield from subject.used(Way.TEXT, strength, f"named in {path}:{line}", path, line)


def surely_in_text(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    return in_text(code, subjects, only_sure=True)


def in_markup(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """Markup may use it by a shorter name: a member after its class, and a class after a mark."""
    short = [(each, code.conventions(each.symbol.language).name_in_markup(each.symbol)) for each in subjects]
    named = [(subject, word) for subject, word in short if word]
    naming = code.named_in_text({word for _, word in named}) if named else {}
    for subject, word in named:
        owner = subject.owner if subject.symbol.kind != Kind.CLASS else None
        for mention in naming.get(word, ()):
            if line := mention.line_of(word, (f"{owner.name}.",) if owner else (":", "[", "{", "<")):
                reason = f"named as {word} in {mention.path}:{line}"
                yield from subject.used(Way.TEXT, Strength.LIKELY, reason, mention.path, line)
                break


def _is_qualified(code: Codebase, symbol: Symbol, mention: Mention) -> bool:
    if leads := code.conventions(symbol.language).leads_to_use(symbol, mention.path):
        return bool(mention.line_of(symbol.name, leads))
    if not is_module(symbol.parent):
        return symbol.name.encode(errors="replace") in mention.members_in_tags
    module = module_name(symbol.path).rpartition(".")[2]
    return bool(mention.line_of(symbol.name, (f"{module}.", f"{module}:")))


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
                is_telling = (
                    symbol.parent
                    and code.conventions(symbol.language).named_in_strings
                    and not (qualifier and _was_traced(code, module, qualifier, symbol))
                )
                strength, reason = (
                    Strength.LIKELY if is_telling else Strength.REMOTE,
                    "its name is a string in",
                )
                yield ImplicitUse(
                    symbol, module.node, Way.STRING, strength, f"{reason} {module.path}", module.path, 1
                )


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
            for template, module in code.view(_templates)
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


def _templates(code: Codebase) -> list[tuple[str, Symbol]]:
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
