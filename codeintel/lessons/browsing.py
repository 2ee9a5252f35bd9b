"""Retrieval that needs no code: list, search and brief."""

import itertools
import json
from collections.abc import Callable

from codeintel.lessons.reports import Brief, Briefed, Listed, Listing, Matched, listed
from codeintel.lessons.store import LessonError
from codeintel.model.serialize import to_json
from codeintel.model.wording import CHARACTERS_PER_TOKEN
from codeintel_knowledge import search
from codeintel_knowledge.assessment import STATES, AssessedLesson
from codeintel_knowledge.library import Library
from codeintel_knowledge.model import PREFIXES

_STATE_WEIGHTS = {"active": 1.0, "dormant": 0.8, "archived": 0.6}


def wanted(
    library: Library, lesson_type: str | None, state: str | None, stage: str | None
) -> Callable[[Listed], bool]:
    types = library.policy.types_at(stage)
    for name, value, known in (("type", lesson_type, tuple(PREFIXES)), ("state", state, STATES)):
        if value is not None and value.lower() not in known:
            raise LessonError(f"unknown {name} `{value}`; use one of: {', '.join(known)}")
    return lambda row: (
        row.type in types
        and (lesson_type or row.type).lower() == row.type
        and (state or row.state).lower() == row.state
    )


def list_lessons(
    library: Library, keep: Callable[[Listed], bool], *, history: bool, limit: int | None
) -> Listing:
    rows = (listed(library, assessed) for assessed in library.everything() if history or assessed.live)
    return _listing(library, list(filter(keep, rows)), limit)


def search_lessons(library: Library, text: str, *, history: bool, limit: int | None) -> Listing:
    """Those that hold every word or, if none does, any."""
    found: list[Listed] = []
    for any_word in (False, True):
        hits = search.match(library.index.connection, text, any_word=any_word)
        by_id = library.by_id(name for name, _, _ in hits)
        weighed = [
            (-relevance * _weight(assessed), name, snippet)
            for name, relevance, snippet in hits
            if (assessed := by_id.get(name)) and (history or assessed.live)
        ]
        found = [
            Matched(**vars(listed(library, by_id[name])), snippet=snippet)
            for _, name, snippet in sorted(weighed)
        ]
        # An exact match that is no longer live is an answer too: a looser one would only mislead.
        if hits:
            break
    return _listing(library, found, limit)


def brief(library: Library, stage: str | None, budget: int | None) -> Brief:
    """As many as fit, in order of rank. The pinned titles come first, and a body is kept only if it fits."""
    types = library.policy.types_at(stage)
    live = [found for found in library.everything() if found.live and found.lesson.type in types]
    wanted = [found for found in live if found.state != "archived"]
    report = Brief([], len(live) - len(wanted), len(wanted), library.warnings())
    room = float("inf") if budget is None else budget * CHARACTERS_PER_TOKEN - len(to_json(report))

    def fits(text: str) -> bool:
        nonlocal room
        if len(text) > room:
            return False
        room -= len(text)
        return True

    pinned = [found for found in wanted if found.lesson.pinned]
    for group in (pinned, *([found] for found in wanted[len(pinned) :])):
        rows = [
            Briefed(found.lesson.id, found.lesson.type, found.lesson.title, found.state, "")
            for found in group
        ]
        kept = list(itertools.takewhile(lambda row: fits(json.dumps(vars(row))), rows))
        for row, found in zip(kept, group, strict=False):
            row.body = found.lesson.summary if fits(json.dumps(found.lesson.summary)[1:-1]) else ""
        report.lessons += kept
        if len(kept) < len(rows):
            break
    report.omitted -= len(report.lessons)
    return report


def _weight(assessed: AssessedLesson) -> float:
    # The floor keeps an old episode findable by words that match nothing else as well.
    return _STATE_WEIGHTS[assessed.state] * (0.1 + assessed.score) * (1 if assessed.lesson.is_lesson else 0.7)


def _listing(library: Library, found: list[Listed], limit: int | None) -> Listing:
    return Listing(found[:limit], len(found) - len(found[:limit]), library.warnings())
