"""From words or targets to a draft of the answer."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Final

from codeintel.analysis.resources import code_behind
from codeintel.analysis.source_lines import SourceLines
from codeintel.analysis.targets import Target
from codeintel.features.context import surroundings
from codeintel.features.context.draft import LAST_USUAL_TURN, Draft, Entry
from codeintel.features.context.excerpts import lines_by_need, signature
from codeintel.features.context.questions import target_in
from codeintel.features.context.ranking import rank
from codeintel.features.context.terms import terms_of_question
from codeintel.features.context.word_index import WordIndex, with_word_index
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.found.focus import Focus
from codeintel.lessons.found.gathering import gather as gather_found
from codeintel.lessons.join import lessons_for_impact
from codeintel.lessons.results import RelevantLessons
from codeintel.model.errors import CodeIntelError
from codeintel.model.wording import clip
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind
from codeintel_graphstore.records import Symbol

USUAL_BUDGET: Final = 2000
_MAX_ECHO: Final = 100  # characters of the question that the answer repeats
# The tokens of budget for which one more is prepared: a row of an outline, a match, a match in detail.
_PER_ROW, _PER_MATCH, _PER_DETAIL = 4, 100, 600
_FEWEST_MATCHES: Final = 5  # so many get a row before any gets more
# For each list, the turn of its first row and the turns between rows.
_OF_TARGET: Final = {"lines": (0, 0.25), "callers": (2, 2.5), "tests": (5, 15), "callees": (12, 6)}
_OF_MATCH: Final = {"lines": (0, 1), "callers": (10, 10), "tests": (15, 20)}
_MATCH_PACE, _DETAIL_PACE = 15, 8


def gather(workspace: Workspace, graph: Graph, words: Sequence[str], budget: int | None) -> Draft:
    words = [word.encode(errors="replace").decode() for word in words]  # SQLite takes no stray byte
    text = " ".join(" ".join(words).split())
    if not text:
        raise CodeIntelError("give some words, or a target such as Store.get or app/store.py")
    gathering = _Gathering(workspace, graph, text, budget)
    target = target_in(workspace.root, graph, words)
    if target is None:
        return gathering.matches()
    if target.files and any(each.kind not in Kind.RESOURCES for each in target.members):
        return gathering.outline(target)
    return gathering.targets(target)


class _Gathering:
    def __init__(self, workspace: Workspace, graph: Graph, text: str, budget: int | None) -> None:
        self._workspace, self._graph, self._text = workspace, graph, text
        self._sources = SourceLines(workspace, graph)
        self._rows = (budget or USUAL_BUDGET) // _PER_ROW + 1
        self._most = _FEWEST_MATCHES + 2 + (budget or 0) // _PER_MATCH
        self._detailed = 2 + (budget or 0) // _PER_DETAIL

    def matches(self) -> Draft:
        entries, total = with_word_index(self._workspace, self._graph, self._sources, self._search)
        first = [entry.symbol for entry in entries[:_FEWEST_MATCHES]]
        return self._draft("words", entries, total, self._lessons(first, first[:1], first[:1]))

    def _search(self, index: WordIndex) -> tuple[list[Entry], int]:
        scores, total, weights = rank(self._workspace, self._graph, index, self._text)
        weigh, best = partial(index.weigh, weights=weights), max(scores.values(), default=0)
        entries: list[Entry] = []
        listed = list(islice(scores, self._most))
        for symbol in listed:
            source, at = self._sources.of(symbol.path), len(entries)
            beside = (each for each in listed if each.path == symbol.path and each != symbol)
            taken = {each.line for each in beside if each.kind != Kind.MODULE}
            lines = lines_by_need(self._graph, symbol, source, weigh, taken)
            # Beside the line of its name goes one that matches better, if there is one.
            own, *other = weigh([source[number - 1] for number in lines[:2]]) or [0]
            if symbol.kind == Kind.MODULE and lines and taken and (not own or lines[0] in taken):
                total -= 1  # the file has nothing to add to the matches in it
                continue
            has_better = any(each > own for each in other) and lines[1] not in taken
            turn = max(at + 1 - _FEWEST_MATCHES, 0) * _MATCH_PACE
            entries.append(entry := Entry(symbol, turn, lines, least=1 + has_better))
            if at < self._detailed:
                # The further it is behind the best, the later it gets more than a row.
                delay = 2 * LAST_USUAL_TURN * (1 - scores[symbol] / best) + at * _DETAIL_PACE
                entry.paces = {name: (first + delay, step) for name, (first, step) in _OF_MATCH.items()}
                self._surround(entry, list(weights))
        return entries, total

    def targets(self, target: Target) -> Draft:
        graph = self._graph
        served = [each for each in target.symbols if each.kind in (Kind.ROUTE, Kind.MESSAGE)]
        handlers = [code for each in served for code in code_behind(graph, each)]
        symbols = list(dict.fromkeys([*target.symbols, *handlers]))
        entries = []
        for at, symbol in enumerate(symbols[: self._most]):
            lines = lines_by_need(graph, symbol, self._sources.of(symbol.path), None)
            entries.append(entry := Entry(symbol, at, lines, least=1, paces=dict(_OF_TARGET)))
            self._surround(entry, terms_of_question(symbol.name))
            entry.uses["callees"] = [] if symbol in served else surroundings.callees(graph, symbol)
        covered = [*symbols, *target.members]
        return self._draft("target", entries, len(symbols), self._lessons(covered, symbols, covered))

    def outline(self, target: Target) -> Draft:
        """Where there is not room for all, the outer definitions come first, and the public ones."""
        hidden = Flag.LOCAL | Flag.INLINE
        listed = [each for each in target.members if not each.flags & hidden and each.kind != Kind.COLUMN]

        def turn(symbol: Symbol) -> float:
            is_minor = bool(symbol.flags & Flag.PRIVATE) + (symbol.kind in (Kind.FIELD, Kind.CONSTANT))
            is_minor += bool(symbol.in_test_file)
            return min(5 * (symbol.qualname.count(".") + is_minor), LAST_USUAL_TURN)

        entries = []
        for symbol in sorted(listed, key=turn)[: self._rows]:
            lines = signature(symbol, self._sources.of(symbol.path))
            entries.append(Entry(symbol, turn(symbol), lines, least=len(lines)))
        covered = [*target.symbols, *target.members]
        central = covered if target.folder is None else []  # a folder's past fixes say nothing of its layout
        return self._draft("outline", entries, len(listed), self._lessons(covered, [], central))

    def _surround(self, entry: Entry, terms: list[str]) -> None:
        callers, tests = surroundings.callers_and_tests(self._graph, entry.symbol, terms)
        entry.uses = {"callers": callers, "tests": tests}

    def _lessons(self, on: list[Symbol], calling: list[Symbol], central: list[Symbol]) -> RelevantLessons:
        """The written ones `on` some symbols and on what is called, then those found in the `central`."""
        workspace, graph = self._workspace, self._graph
        called = {used for _, used in graph.used_by(each.node for each in calling)}
        callees = sorted(graph.symbols(called).values(), key=lambda each: each.id)
        written = lessons_for_impact(workspace, graph, on, {}, callees)
        found = gather_found(workspace, Focus(workspace.root, graph, central))
        return written._replace(lessons=[*written.lessons, *found.lessons])

    def _draft(self, mode: str, entries: list[Entry], total: int, lessons: RelevantLessons) -> Draft:
        return Draft(clip(self._text, _MAX_ECHO), mode, entries, total, lessons, self._sources)
