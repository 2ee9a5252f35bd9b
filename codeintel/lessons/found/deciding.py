"""A person's decision on a found lesson. It is written to `.lessons/`, and so holds for the whole team."""

from datetime import date

from codeintel.indexing.workspace import Workspace
from codeintel.lessons.authoring import Draft, open_author
from codeintel.lessons.found.catalog import Entry, entry_of, is_found_id, row_of
from codeintel.lessons.found.gathering import origin_of
from codeintel.lessons.harvest import MAX_ANCHORS
from codeintel.lessons.lifecycle import list_afresh
from codeintel.lessons.reports import Listing
from codeintel.lessons.store import LessonError, Store, finish_writing
from codeintel.model.wording import some
from codeintel_knowledge.model import Link
from codeintel_knowledge.writer import LessonWriter


def write_down(workspace: Workspace, lesson_id: str, actor: str | None, day: date | None) -> Listing:
    entry = entry_of(workspace, lesson_id)
    lesson = entry.lesson
    if entry.status == "superseded":
        raise LessonError(f"{lesson.id} is written down already; `codeintel lessons list --all` shows it")
    with open_author(workspace, actor, day) as author:
        _require_person(author.writer, "promote")
        draft = Draft(
            lesson.title,
            lesson.type,
            f"{lesson.body} From {lesson.provenance}.".strip(),
            [each.lstrip("/") for each in entry.anchors[:MAX_ANCHORS]],
            kind="static",
            changes_with=lesson.changes_with,
        )
        written = author.add(draft)
        author.writer.link(written.id, Link("produced_by", origin_of(lesson)))
        report = list_afresh(author.writer, [written.id])
    if lesson.changes_with:
        report.warnings.append(
            f"`check` now fails if {lesson.anchor} changes without {some(lesson.changes_with)}"
        )
    return report


def dismiss(
    workspace: Workspace, lesson_id: str, reason: str, actor: str | None, day: date | None
) -> Listing:
    entry = entry_of(workspace, lesson_id)
    if not reason.strip():
        raise LessonError("forgetting a lesson needs a reason")
    if entry.status == "forgotten":
        raise LessonError(f"{entry.lesson.id} is already forgotten")
    return _record(workspace, entry._replace(status="forgotten"), "forget", reason, actor, day)


def restore(
    workspace: Workspace, lesson_id: str, reason: str, actor: str | None, day: date | None
) -> Listing:
    entry = entry_of(workspace, lesson_id)
    if entry.status != "forgotten":
        raise LessonError(f"{entry.lesson.id} is not forgotten")
    return _record(workspace, entry._replace(status="live"), "revive", reason, actor, day)


def _record(
    workspace: Workspace, entry: Entry, action: str, reason: str, actor: str | None, day: date | None
) -> Listing:
    with Store(workspace).writing(actor, day) as writer:
        _require_person(writer, action)
        name = entry.lesson.id
        writer.record(
            action, name, {"reason": reason, "title": entry.lesson.title}, after=writer.library.events([name])
        )
        return Listing([row_of(entry)], 0, finish_writing(writer))


def require_written(workspace: Workspace, *lesson_ids: str) -> None:
    if name := next((each for each in lesson_ids if is_found_id(workspace, each)), None):
        raise LessonError(
            f"{name} was found and not written; a person can run `codeintel lessons promote {name}`"
        )


def _require_person(writer: LessonWriter, action: str) -> None:
    if not writer.policy.may_promote(writer.actor):
        raise LessonError(
            f"{writer.actor} may not {action} a found lesson; only {some(writer.policy.promoters)} may"
        )
