"""Finding symbols by part of their name, and names near a misspelt one."""

import re
from dataclasses import dataclass
from fnmatch import translate
from typing import Final

from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind, module_of
from codeintel_graphstore.records import Symbol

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
    if not wanted:
        raise CodeIntelError("give part of a name to search for")
    pattern = re.compile(translate(wanted if "*" in wanted or "?" in wanted else f"*{wanted}*"))
    fixed_part = max(re.split(r"[*?]", wanted.partition("[")[0]), key=len)
    named = graph.named(*(name for name in graph.names([fixed_part]) if pattern.match(name.casefold())))
    found = [s for s in named if s.kind != Kind.MODULE and all(word in s.id.casefold() for word in context)]
    found += _files_matching(graph, text)
    found = [symbol for symbol in found if kind in (None, symbol.kind)]

    def closeness(symbol: Symbol) -> tuple[bool, bool, bool, bool, int, str]:
        name = symbol.name.casefold()
        exact = f".{symbol.qualname}".endswith(f".{text}") or symbol.id == text
        return (
            not exact,
            name != wanted,
            symbol.in_test_file,
            not name.startswith(wanted),
            len(name),
            symbol.id,
        )

    shown = [Match.of(symbol) for symbol in sorted(found, key=closeness)[:limit]]
    return Matches(text, shown, len(found) - len(shown), [] if found else near_names(graph, text))


def near_names(graph: Graph, text: str) -> list[str]:
    """The ids and paths that a target which matches nothing may have been meant as."""
    from difflib import get_close_matches

    text = re.sub(r":\d[\d:-]*$", "", text.strip())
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

    def closeness(symbol: Symbol) -> tuple[int, int, bool, str]:
        shared = len(set(context) & set(_words(symbol.id)))
        return -shared, close.index(symbol.name.casefold()), symbol.in_test_file, symbol.id

    return [symbol.id for symbol in sorted(symbols, key=closeness)[:MAX_SUGGESTIONS]]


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
