"""`lessons fix`: writing down what is certain. It never declares a lesson true of changed code."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import AnchorIndex
from codeintel.lessons.reports import Repair, Repairs
from codeintel.lessons.store import Store
from codeintel_knowledge.markdown import Editor
from codeintel_knowledge.model import KnowledgeError, Lesson, Link, Origin


class Plan(NamedTuple):
    lesson: Lesson
    write_id: bool
    moves: dict[Link, Link]
    stamps: dict[Link, Link]


def plan_repairs(anchor_index: AnchorIndex) -> Iterator[Plan]:
    own = [found for found in anchor_index.library.everything() if not found.lesson.space]
    live = [found.lesson.id for found in own if found.live]
    places = {(found.lesson, found.anchor): found for found in anchor_index.of(live)}
    # One that is not live needs its id too, or a new title would bring it back.
    lessons = [found.lesson for found in own]
    for lesson in sorted(lessons, key=lambda lesson: (lesson.path, lesson.line)):
        plan = Plan(lesson, not lesson.id_is_written and lesson.origin != Origin.RECORD, {}, {})
        for anchor in lesson.anchors:
            place = places.get((lesson.id, anchor.object))
            if place is None or place.status not in ("ok", "moved"):
                continue
            code = anchor.code or anchor_index.locator.fingerprint(place.target)
            if place.status == "moved":
                plan.moves[anchor] = anchor._replace(object=place.target, code=code)
            elif code != anchor.code:
                plan.stamps[anchor] = anchor._replace(code=code)
        if plan.write_id or plan.moves or plan.stamps:
            yield plan


def fix(workspace: Workspace, *, dry_run: bool) -> Repairs:
    with workspace.graph() as graph, Store(workspace).writing("system:fix") as writer, writer.exclusive():
        anchor_index = AnchorIndex(workspace.root, graph, writer.library, thorough=True)
        report = Repairs([], dry_run, writer.library.warnings())
        for _, group in itertools.groupby(
            list(plan_repairs(anchor_index)), key=lambda plan: plan.lesson.path
        ):
            plans = list(group)
            try:
                with writer.editing([plan.lesson for plan in plans], dry_run=dry_run) as editor:
                    repairs = [repair for plan in plans for repair in _apply(plan, editor, report.warnings)]
            except KnowledgeError as error:
                report.warnings.append(str(error))
            else:
                report.repairs += repairs
    return report


def _apply(plan: Plan, editor: Editor, warnings: list[str]) -> Iterator[Repair]:
    lesson, changes = plan.lesson, plan.moves | plan.stamps
    for line in sorted({anchor.line for anchor in changes}):
        anchors = [anchor for anchor in lesson.anchors if anchor.line == line]
        if not editor.replace_anchors(line, [changes.get(anchor, anchor) for anchor in anchors]):
            warnings.append(f"{lesson.path}:{line}: put each anchor on a line of its own, then fix again")
            continue
        for anchor in filter(changes.__contains__, anchors):
            moved = f"{anchor.object} is now {changes[anchor].object}"
            change = moved if anchor in plan.moves else f"fingerprinted {anchor.object}"
            yield Repair(lesson.id, lesson.path, line, change)
    if plan.write_id:
        editor.write_id(lesson)
        yield Repair(lesson.id, lesson.path, lesson.line, "wrote its id in")
