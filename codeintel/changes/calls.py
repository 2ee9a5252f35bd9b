"""The calls that the linker does not check against new parameters.

They go through a decorator or a value, or to a constructor that is made from a class's fields.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import Final, NamedTuple

from codeintel.analysis.namesakes import called_name
from codeintel.analysis.neighbours import uses_of
from codeintel.changes import file_uses
from codeintel.changes.broken import MISFIT, Broken
from codeintel.changes.hierarchy import Hierarchy
from codeintel.changes.results import AtRisk, SymbolChange
from codeintel.changes.sides import Sides
from codeintel.changes.symbols import is_field, own_words
from codeintel.indexing.outline import Outlined
from codeintel.languages import language_of
from codeintel.languages.traits import EXPORT_LISTS, traits_of
from codeintel.model.facts import SPREAD, FileFacts, Mode
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Flag, Kind, Mark, file_of
from codeintel_graphstore.records import Edge, Symbol
from codeintel_graphstore.walks import with_descendants

_Call = tuple[int, tuple[str, ...]]  # the number of positional arguments, and the names of the others
_MAY_CALL: Final = (EdgeKind.CALLS, EdgeKind.REFERENCES)
_KEYWORDS: Final = (b"interface", b"record")


class _Parameters(NamedTuple):
    positional: list[str]
    named: set[str]
    required: set[str]
    rests: int = 0  # the modes of those that take any number
    is_whole: bool = False  # a call without names must give every one, as a Go literal must
    style: tuple[bool, bool] = (False, False)  # whether it is awaited, and read like a field


def unchecked_calls(sides: Sides, read: Callable[[str], str]) -> Iterator[AtRisk | Broken]:
    graph = sides.after.graph
    edited = {change.id for change in sides.changes.symbols if change.edited}
    calls_in = cache(lambda file: _calls_in(sides.facts(file)))
    for change, symbol in sides.changed():
        if not (both := _parameters(sides, change, symbol)) or not _may_fail(both, None, False):
            continue
        is_class = symbol.kind == Kind.CLASS
        callees = graph.symbols(with_descendants(graph, [symbol.node])) if is_class else {symbol.node: symbol}
        edges = [edge for edge in uses_of(graph, callees.values()) if edge.kind in _MAY_CALL]
        users = graph.symbols({edge.source for edge in edges})
        called = {(edge.source, edge.line) for edge in edges if edge.kind == EdgeKind.CALLS}
        for edge in edges:
            user, name = users[edge.source], called_name(callees.get(edge.target, symbol))
            if user.qualname in EXPORT_LISTS:  # which names it without calling it
                continue
            is_edited, calls = user.id in edited, calls_in(file_of(user.node)).get((edge.line, name), [])
            if both[1].is_whole and not calls and _has_positional_literal(read(user.path), edge.line, name):
                calls = [(1, ())]
            if not calls and edge.line in file_uses.lines_of_strings(sides.facts(file_of(user.node))):
                continue
            if calls:
                fails = any(_may_fail(both, call, is_edited) for call in calls)
            elif is_class and (edge.source, edge.line) not in called:
                fails = not is_edited and bool(both[1].required - both[0].required)
            else:
                fails = not is_edited
            if fails and (lacking := _lacking(sides, symbol, both, edge, calls)):
                reason = f"{MISFIT} `{symbol.qualname}`, which needs `{lacking}`"
                yield Broken(user.id, user.path, edge.line, reason)
            elif fails:
                part = "signature" if symbol.kind in Kind.CALLABLE else "fields"
                reason = f"uses `{symbol.qualname}`, whose {part} changed"
                yield AtRisk(user.id, user.path, edge.line, reason, change.old_id or change.id)


def _has_positional_literal(text: str, line: int, name: str) -> bool:
    """The facts hold no literals."""
    rest = text.split("\n", line - 1)[-1]
    found = re.search(rf"""\b{re.escape(name)}(\s+\w+\s*=?\s*)?\{{[\s{{]*+(?![}}./]|[\w"]+:)""", rest)
    return found is not None and "\n" not in rest[: found.start()]


def _may_fail(both: Sequence[_Parameters], call: _Call | None, is_edited: bool) -> bool:
    """Whether a call that suited the old parameters may not suit the new. None stands for any call.

    Only the difference counts, as a decorator or a base class may bring parameters of its own.
    """
    old, new = both
    if old.style != new.style and not is_edited:
        return True
    needed, lost = new.required - old.required, old.named - new.named
    if call is None or SPREAD in call[1]:
        is_longer = new.is_whole and len(new.positional) != len(old.positional)
        is_shifted = new.positional[: len(old.positional)] != old.positional
        return bool(needed or lost or old.rests & ~new.rests or is_shifted or is_longer)
    count, names = call
    if lost.intersection(names):
        return True
    if is_edited:
        return bool(needed.difference(names, new.positional[:count]))
    is_too_much = count > len(new.positional) or not new.named.issuperset(names)
    if needed.difference(names, old.positional[:count]) or (is_too_much and old.rests & ~new.rests):
        return True
    if count and (new.is_whole or old.required.difference(names, old.positional[:count])):
        return old.positional != new.positional
    return old.positional[:count] != new.positional[: min(count, len(old.positional))]


def _lacking(
    sides: Sides, class_: Symbol, both: Sequence[_Parameters], edge: Edge, calls: list[_Call]
) -> str | None:
    """A new field that a call certainly lacks."""
    graph, traits = sides.after.graph, traits_of(class_.language)
    makers = _makers(graph, class_) if class_.kind == Kind.CLASS else []
    is_direct = edge.target == class_.node and edge.confidence == Confidence.EXACT and len(calls) == 1
    if (
        len(makers) != 1
        or makers[0] not in traits.plain_constructors
        or not is_direct
        or SPREAD in calls[0][1]
    ):
        return None
    _, outlined = sides.versions[class_.id]
    if b"init" in outlined.own_tokens or any(each.name in traits.custom_creators for each in outlined.inner):
        return None
    (old, new), (count, names) = both, calls[0]
    return min((new.required - old.required).difference(names, new.positional[:count]), default=None)


def _parameters(sides: Sides, change: SymbolChange, symbol: Symbol) -> list[_Parameters]:
    """Before and after; or nothing, if they can't have changed."""
    versions = sides.versions.get(change.id, ())
    factories = {each.encode() for each in traits_of(symbol.language).class_factories}
    if symbol.kind not in Kind.CALLABLE and versions and not any(each.inner for each in versions):
        made = [
            _made_by_factory(each.own_tokens) for each in versions if factories.intersection(each.own_tokens)
        ]
        if len(made) == 2:
            return made
    if symbol.kind != Kind.CLASS:
        return (
            _with_renames(*map(_declared, versions))
            if versions and symbol.kind in (Kind.FUNCTION, Kind.METHOD)
            else []
        )
    if not versions:
        return []
    traits, makers = traits_of(symbol.language), _makers(sides.after.graph, symbol)
    kinds = ["", *makers, *(word.decode() for word in _KEYWORDS if word in versions[1].own_tokens)]
    patterns = [field for maker, field in traits.field_constructors if any(re.match(maker, k) for k in kinds)]
    if not patterns:
        return []
    if traits.plain_constructors and any(
        each.definition.flags & Flag.CONSTRUCTOR for each in versions[1].inner
    ):
        return []
    return [_fields(each, patterns, traits.positional_literals) for each in versions]


def _with_renames(old: _Parameters, new: _Parameters) -> list[_Parameters]:
    """A parameter that only changed its name is the same one to a call that gives it by its place."""
    pairs = zip(old.positional, new.positional, strict=False)
    renames = {was: now for was, now in pairs if was not in new.positional and now not in old.positional}
    if len(old.positional) > len(new.positional):
        renames = {}
    positional = [renames.get(name, name) for name in old.positional]
    return [old._replace(positional=positional, required={renames.get(n, n) for n in old.required}), new]


def _makers(graph: Graph, class_: Symbol) -> list[str]:
    """The decorators and library bases of a class and its ancestors."""
    marks = graph.marks_on(Hierarchy(graph).lineage(class_.node))
    return [mark.text for mark in marks if mark.kind in (Mark.DECORATOR, Mark.FOREIGN_BASE)]


def _declared(function: Outlined) -> _Parameters:
    rests, parameters = Mode.REST | Mode.KEYWORD_REST, function.definition.parameters
    modes = {name or str(place): mode for place, (name, mode, _) in enumerate(parameters) if not mode & rests}
    has_names = traits_of(language_of(function.file.path)).names_arguments
    heading = takewhile(lambda token: token != function.name.encode(), function.own_tokens)
    return _Parameters(
        [name for name, mode in modes.items() if not mode & Mode.KEYWORD_ONLY],
        {
            n
            for n, mode in modes.items()
            if mode & Mode.KEYWORD_ONLY or (has_names and not mode & Mode.POSITIONAL_ONLY)
        },
        {name for name, mode in modes.items() if not mode & Mode.OPTIONAL},
        sum({mode & rests for _, mode, _ in parameters}),
        style=(
            bool(function.definition.flags & Flag.ASYNC) or b"async" in heading,
            bool(function.definition.flags & Flag.PROPERTY),
        ),
    )


def _fields(class_: Outlined, required: list[str], is_whole: bool) -> _Parameters:
    words = {field.name: own_words(field) for field in class_.inner if is_field(field)}
    needed = {name for name, text in words.items() if any(re.search(each, text) for each in required)}
    return _Parameters(list(words), set(words), needed, 0, is_whole)


def _made_by_factory(tokens: list[bytes]) -> _Parameters:
    """From `namedtuple("Point", "x y", defaults=[0])`."""
    end = tokens.index(b"defaults") if b"defaults" in tokens else len(tokens)
    strings = [token[1:] for token in tokens[:end] if token.startswith(b'"')]
    names = re.findall(r"\w+", b" ".join(strings[1:]).decode(errors="replace"))
    optional = tokens[end:].count(b",") + 1 if tokens[end:] else 0
    return _Parameters(names, set(names), set(names[: max(len(names) - optional, 0)]))


def _calls_in(facts: FileFacts) -> dict[tuple[int, str], list[_Call]]:
    found: dict[tuple[int, str], list[_Call]] = {}
    for line, name, count, names in file_uses.calls(facts):
        found.setdefault((line, name), []).append((count - len(names), names))
    return found
