"""Filling a repository with many lessons and events."""

import random
from datetime import date, timedelta
from pathlib import Path

from codeintel import Project
from codeintel.lessons.anchor_index import open_anchor_index
from codeintel_graphstore.records import Symbol
from codeintel_knowledge import events
from codeintel_knowledge.ids import derived_id
from codeintel_knowledge.markdown import file_name, render
from codeintel_knowledge.model import PREFIXES, Lesson, Link

HISTORY_DAYS = 730


def fill(project: Project, symbols: list[Symbol], lesson_count: int, event_count: int) -> None:
    """Anchors are 90% symbols, 9% files and 1% folders or globs. One lesson in ten also mentions a name."""
    chance = random.Random(0)
    written = {}
    with open_anchor_index(project) as anchor_index:
        for number in range(lesson_count):
            symbol, lesson_type = chance.choice(symbols), chance.choice(list(PREFIXES))
            folder = symbol.path.rpartition("/")[0] or "."
            choices = [symbol.id, symbol.path, f"{folder}/", f"{folder}/*.py"]
            (anchor,) = chance.choices(choices, [90, 9, 0.5, 0.5])
            mention = f" See `{chance.choice(symbols).name}`." if chance.random() < 0.1 else ""
            lesson = Lesson(
                id=derived_id(lesson_type, str(number)),
                type=lesson_type,
                title=f"What we learned about {symbol.name}, number {number}",
                body=f"Check the callers before this changes: the order of its steps matters.{mention}",
                date=(date.today() - timedelta(chance.randrange(HISTORY_DAYS))).isoformat(),
                links=(Link("applies_to", anchor, anchor_index.locator.fingerprint(anchor)),),
            )
            written[lesson.id] = date.fromisoformat(lesson.date)
            write(project.root / ".lessons" / file_name(lesson), render(lesson))
    names = list(written)
    for number in range(event_count):
        name = chance.choice(names)
        day = written[name] + timedelta(chance.randint(0, (date.today() - written[name]).days))
        event = events.Event(events.make_token(number, "0"), day.isoformat(), "cite", name)
        write(project.root / events.path_for(event), '{"actor": "human"}\n')


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
