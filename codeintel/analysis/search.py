"""Finding symbols by part of their name, and names near a misspelt one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import translate
from typing import Final

from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind, module_of
from codeintel_graphstore.records import Symbol, source_order

MAX_SUGGESTIONS: Final = 5
MAX_COMPARED_NAMES: Final = 100_000
_SEPARATORS: Final = r"[\s.:/\\]+"


@dataclass
class Match:
    id: str
    kind: str
    name: str
    qualname: str
    path: str
    line: int
    end_line: int

    @classmethod
    def of(cls, symbol: Symbol) -> "Match":
        return cls(
            symbol.id, symbol.kind, symbol.name, symbol.qualname, symbol.path, symbol.line, symbol.end_line
        )


@dataclass
class Matches:
    text: str
    symbols: list[Match]  # the best first
    omitted: int
    suggestions: list[str]  # near names, when nothing matches


def find(graph: Graph, text: str, kind: str | None, limit: int | None) -> Matches:
    """The last word is looked for in names, and the words before it anywhere in the id."""
    *context, wanted = _words(text) or [""]
    prefix = text.partition(":")[0]
    if kind in Kind.RESOURCES or (kind is None and ids.is_resource(text)):
        return _matches(graph, text, _resources_matching(graph, text, [kind or prefix]), limit)
    if kind and not text:
        every = sorted((each for each in graph.all_symbols() if each.kind == kind), key=source_order)
        return _matches(graph, text, every, limit)
    if not wanted:
        raise CodeIntelError("give part of a name to search for, or a --kind to list")
    pattern = _pattern(wanted)
    fixed_part = max(re.split(r"[*?]", wanted.partition("[")[0]), key=len)
    named = graph.named(*(name for name in graph.names([fixed_part]) if pattern.match(name.casefold())))
    named = [each for each in named if each.kind not in (Kind.MODULE, *Kind.RESOURCES)]
    found = [s for s in named if all(word in s.id.casefold() for word in context)]
    found += _files_matching(graph, text)
    found += _resources_matching(graph, text, Kind.RESOURCES)
    found = [symbol for symbol in found if kind in (None, symbol.kind)]

    def closeness(symbol: Symbol) -> tuple[bool, bool, bool, bool, int, str]:
        is_resource = symbol.kind in Kind.RESOURCES
        name = (ids.name_of(symbol.id) if is_resource else symbol.name).casefold()
        exact = f".{name if is_resource else symbol.qualname}".endswith(f".{text}") or symbol.id == text
        return (
            not exact,
            name != wanted,
            symbol.in_test_file,
            not name.startswith(wanted),
            len(name),
            symbol.id,
        )

    return _matches(graph, text, sorted(found, key=closeness), limit)


def _pattern(wanted: str) -> re.Pattern[str]:
    """A glob must fit the whole name. Plain text may stand anywhere in it."""
    return re.compile(translate(wanted if "*" in wanted or "?" in wanted else f"*{wanted}*"))


def _matches(graph: Graph, text: str, found: list[Symbol], limit: int | None) -> Matches:
    shown = [Match.of(symbol) for symbol in found[:limit]]
    return Matches(
        text, shown, len(found) - len(shown), near_names(graph, text) if text and not found else []
    )


def _resources_matching(graph: Graph, text: str, kinds: Sequence[str]) -> list[Symbol]:
    """Those that the text names as a target; then those that hold it, with a path's methods together."""
    if not (resources := _resources(graph, kinds, only_direct=not text)):
        return []
    from codeintel.resources.naming import resources_named

    wanted = (ids.name_of(text) if ids.is_resource(text) else text).strip().casefold()
    fits = _pattern(wanted).match
    found = [each for each in resources if fits(ids.name_of(each.id).casefold())]
    found.sort(key=lambda each: each.id.partition(" /")[2])
    named = [each for each in resources_named(graph, text) if each.kind in kinds] if wanted else []
    return list(dict.fromkeys([*named, *found]))


def _resources(graph: Graph, kinds: Sequence[str], *, only_direct: bool = False) -> list[Symbol]:
    """Packages are read from their manifests, so only if nothing else is asked for."""
    if list(kinds) != [Kind.PACKAGE]:
        return graph.resources(kinds)
    from codeintel.dependencies.listing import package_symbols

    return package_symbols(graph, only_direct=only_direct)


def near_names(graph: Graph, text: str) -> list[str]:
    """The ids and paths that a target which matches nothing may have been meant as."""
    from difflib import get_close_matches

    text = re.sub(r":\d[\d:-]*$", "", text.strip())
    resources = _near_resources(graph, text)
    if ids.is_resource(text) or (resources and re.match(r"([A-Z]+ )?/", text)):
        return resources
    paths = [file.path for file in graph.files() if file.language]
    if not ids.key_of(text) and (
        "/" in text or text.rpartition(".")[2] in {p.rpartition(".")[2] for p in paths}
    ):
        by_tail = {"/".join(path.split("/")[-text.count("/") - 1 :]): path for path in paths}
        if close := get_close_matches(text, by_tail, MAX_SUGGESTIONS):
            return [by_tail[tail] for tail in close]
    *context, wanted = _words(text) or [""]
    spellings: dict[str, list[str]] = {}
    for name in _names_to_compare(graph, wanted):
        spellings.setdefault(name.casefold(), []).append(name)
    close = get_close_matches(wanted, spellings, MAX_SUGGESTIONS, cutoff=0.7)
    symbols = graph.named(*(name for folded in close for name in spellings[folded]))
    symbols = [each for each in symbols if each.kind not in Kind.RESOURCES]

    def closeness(symbol: Symbol) -> tuple[int, int, bool, str]:
        shared = len(set(context) & set(_words(symbol.id)))
        return -shared, close.index(symbol.name.casefold()), symbol.in_test_file, symbol.id

    return [*resources[:2], *(symbol.id for symbol in sorted(symbols, key=closeness))][:MAX_SUGGESTIONS]


def _near_resources(graph: Graph, text: str) -> list[str]:
    """A route may be typed without its method, and a column without its table."""
    from difflib import get_close_matches

    kinds, name = ([text.partition(":")[0]], ids.name_of(text)) if ids.is_resource(text) else (None, text)
    spellings: dict[str, list[str]] = {}
    for each in _resources(graph, kinds or Kind.RESOURCES):
        own = ids.name_of(ids.unspelled(each.id)).casefold()
        tail = re.split({Kind.COLUMN: r"\.", Kind.PACKAGE: "[/:]"}.get(each.kind, " "), own)[-1]
        for spelling in {own, tail}:
            spellings.setdefault(spelling, []).append(each.id)
    wanted = re.sub(r"(?<=/)(\{[^/]*\}|[:<][^/]*|\d+)", "{}", name.casefold())
    close = get_close_matches(wanted, spellings, MAX_SUGGESTIONS, cutoff=0.7 if kinds else 0.8)
    return list(dict.fromkeys(each for spelling in close for each in spellings[spelling]))[:MAX_SUGGESTIONS]


def _names_to_compare(graph: Graph, wanted: str) -> list[str]:
    """All of them, or in a huge index those with a third of the name intact, as two slips leave one."""
    if len(names := graph.names(most=MAX_COMPARED_NAMES)) < MAX_COMPARED_NAMES:
        return names
    third = max(len(wanted) // 3, 3)
    return graph.names([wanted[:third], wanted[third:-third] or wanted, wanted[-third:]])


def _files_matching(graph: Graph, text: str) -> list[Symbol]:
    """Files in whose own name the text ends, so that a folder's name does not list all it holds."""
    wanted = text.strip().replace("\\", "/").casefold()
    files = [
        file
        for file in graph.files_holding(wanted)
        if (at := file.path.casefold().rfind(wanted)) >= 0 and "/" not in file.path[at + len(wanted) :]
    ]
    return list(graph.symbols(module_of(file.id) for file in files).values())


def _words(text: str) -> list[str]:
    return [word for word in re.split(_SEPARATORS, text.removesuffix("()").casefold()) if word]
