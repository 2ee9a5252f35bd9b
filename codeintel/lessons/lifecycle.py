"""Changing whether a lesson is live. None of this needs the code's graph."""

from collections.abc import Sequence
from datetime import date

from codeintel.indexing.workspace import Workspace
from codeintel.lessons.reports import Listing, listed
from codeintel.lessons.store import Store, finish_writing
from codeintel_knowledge.writer import LessonWriter


def forget(workspace: Workspace, lesson_id: str, reason: str, actor: str | None, day: date | None) -> Listing:
    with Store(workspace).writing(actor, day) as writer:
        derived = writer.forget(lesson_id, reason)
        report = list_afresh(writer, [lesson_id])
    report.warnings += [f"{name} was derived from it; see `codeintel lessons review`" for name in derived]
    return report


def revive(workspace: Workspace, lesson_id: str, reason: str, actor: str | None, day: date | None) -> Listing:
    with Store(workspace).writing(actor, day) as writer:
        writer.revive(lesson_id, reason)
        return list_afresh(writer, [lesson_id])


def promote(workspace: Workspace, lesson_id: str, actor: str | None, day: date | None) -> Listing:
    with Store(workspace).writing(actor, day) as writer:
        writer.promote(lesson_id)
        return list_afresh(writer, [lesson_id])


def list_afresh(writer: LessonWriter, lesson_ids: Sequence[str]) -> Listing:
    """The lessons as they are after a write."""
    library = writer.library
    library.index.refresh()
    return Listing([listed(library, library.get(name)) for name in lesson_ids], 0, finish_writing(writer))
