"""The `lessons` commands that write."""

from datetime import date as Date
from typing import Annotated, TypedDict, Unpack

from codeintel import Project
from codeintel_cli.console.options import Format, parse_date
from codeintel_cli.console.parameters import Argument, Option
from codeintel_cli.formats import emit
from codeintel_cli.views import lessons as views
from codeintel_knowledge.model import PREDICATES, PREFIXES


def _text(flag: str, metavar: str, help: str) -> Option:
    return Option(flag, metavar=metavar, help=help)


LessonId = Annotated[str, Argument(metavar="ID", help="A lesson's id.")]
Actor = Annotated[
    str | None,
    _text(
        "--actor",
        "KIND:NAME",
        "Who writes: a human, agent or system. Default: $CODEINTEL_ACTOR, or git's user.",
    ),
]
Day = Annotated[
    Date | None, Option("--date", parser=parse_date, metavar="DATE", help="The day, if not today.")
]
Reason = Annotated[str, _text("--reason", "TEXT", "Why, for the audit log.")]


class Fields(TypedDict):
    """The options of both `add` and `update`."""

    type: Annotated[str | None, _text("--type", "TYPE", f"One of: {', '.join(PREFIXES)}.")]
    body: Annotated[str | None, _text("--body", "TEXT", "What to do, and why.")]
    applies_to: Annotated[
        list[str] | None,
        _text("--applies-to", "ANCHOR", "A symbol, resource, file, folder or glob. Repeatable."),
    ]
    kind: Annotated[
        str | None,
        _text("--kind", "KIND", "static (lasting), episodic (one event) or derived (from --source)."),
    ]
    confidence: Annotated[float | None, _text("--confidence", "X", "How sure the writer is, from 0 to 1.")]
    sources: Annotated[
        list[str] | None, _text("--source", "ID", "A lesson that this is derived from. Repeatable.")
    ]
    rationale: Annotated[str | None, _text("--rationale", "TEXT", "How it follows from its sources.")]
    extends: Annotated[
        list[str] | None, _text("--extends", "ID", "A lesson that this adds context to. Repeatable.")
    ]
    valid_until: Annotated[
        Date | None,
        Option("--valid-until", parser=parse_date, metavar="DATE", help="The last day that it holds."),
    ]
    only_from: Annotated[list[str] | None, _text("--only-from", "TARGET", "Rule: only this code may use it.")]
    never_reaches: Annotated[
        list[str] | None,
        _text("--never-reaches", "TARGET", "Rule: no chain of calls may lead from it to this."),
    ]
    changes_with: Annotated[
        list[str] | None, _text("--changes-with", "TARGET", "Rule: when it changes, this must change too.")
    ]
    needs_approval: Annotated[
        bool | None,
        Option(
            "--needs-approval/--no-needs-approval", help="Rule: a change to it needs `codeintel approve`."
        ),
    ]
    read_only: Annotated[
        bool | None, Option("--read-only/--no-read-only", help="Rule: no query writes the table or column.")
    ]
    filtered_by: Annotated[
        list[str] | None, _text("--filtered-by", "COLUMN", "Rule: queries restrict the table by this column.")
    ]
    never_selected: Annotated[
        bool | None, Option("--never-selected/--no-never-selected", help="Rule: no query returns the column.")
    ]
    guard_command: Annotated[
        list[str] | None,
        _text("--guard-command", "PATTERN", "Rule: a shell command like this needs a person. Repeatable."),
    ]


def add(
    project: Project,
    title: Annotated[str, Argument(metavar="TITLE", help="The lesson in one line.")],
    space: Annotated[
        str, _text("--space", "NAME", "Write it to this other store of lessons, not the repository's.")
    ] = "",
    actor: Actor = None,
    date: Day = None,
    format: Format = "text",
    **fields: Unpack[Fields],
) -> None:
    """Write a lesson down, and print its id.

    Example: codeintel lessons add "Resolve the path first" --type pitfall --applies-to locks.acquire
    """
    emit(views.written, project.add_lesson(title, space=space, actor=actor, date=date, **fields), format)


def update(
    project: Project,
    lesson_id: LessonId,
    title: Annotated[str | None, _text("--title", "TEXT", "The lesson in one line.")] = None,
    reason: Reason = "",
    actor: Actor = None,
    date: Day = None,
    format: Format = "text",
    **fields: Unpack[Fields],
) -> None:
    """Write the next version of a lesson, and print its id. Each option replaces what the lesson had.

    Example: codeintel lessons update PIT-7f3k2m --body "Use os.path.realpath."
    """
    written = project.update_lesson(lesson_id, title=title, reason=reason, actor=actor, date=date, **fields)
    emit(views.written, written, format)


def cite(
    project: Project,
    lesson_ids: Annotated[list[str], Argument(metavar="ID...", help="The lessons that were used.")],
    note: Annotated[str, _text("--note", "TEXT", "What for, for the audit log.")] = "",
    actor: Actor = None,
    date: Day = None,
    format: Format = "text",
) -> None:
    """Record that lessons were used and still hold. This is what keeps them from fading.

    Example: codeintel lessons cite PIT-7f3k2m
    """
    emit(views.listing, project.cite_lessons(*lesson_ids, note=note, actor=actor, date=date), format)


def forget(
    project: Project,
    lesson_id: LessonId,
    reason: Reason,
    actor: Actor = None,
    date: Day = None,
    format: Format = "text",
) -> None:
    """Retire a lesson. Nothing is deleted.

    Example: codeintel lessons forget PIT-7f3k2m --reason "We no longer use flock."
    """
    emit(views.listing, project.forget_lesson(lesson_id, reason=reason, actor=actor, date=date), format)


def revive(
    project: Project,
    lesson_id: LessonId,
    reason: Reason = "",
    actor: Actor = None,
    date: Day = None,
    format: Format = "text",
) -> None:
    """Bring back a lesson that was forgotten or has faded.

    Example: codeintel lessons revive PIT-7f3k2m
    """
    emit(views.listing, project.revive_lesson(lesson_id, reason=reason, actor=actor, date=date), format)


def promote(
    project: Project, lesson_id: LessonId, actor: Actor = None, date: Day = None, format: Format = "text"
) -> None:
    """Accept a proposed lesson.

    It also makes an episodic or derived lesson static.

    Example: codeintel lessons promote PIT-7f3k2m
    """
    emit(views.listing, project.promote_lesson(lesson_id, actor=actor, date=date), format)


def link(
    project: Project,
    lesson_id: LessonId,
    predicate: Annotated[str, Argument(metavar="PREDICATE", help=f"One of: {', '.join(PREDICATES)}.")],
    target: Annotated[str, Argument(metavar="OBJECT", help="An anchor, another lesson's id, or any text.")],
    actor: Actor = None,
    format: Format = "text",
) -> None:
    """Give a lesson another anchor, or relate it to something.

    Example: codeintel lessons link PIT-7f3k2m extends DEC-2b9q4x
    """
    emit(views.listing, project.link_lesson(lesson_id, predicate, target, actor=actor), format)


def fix(
    project: Project,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would change, and write nothing.")] = False,
    format: Format = "text",
) -> None:
    """Update the lessons whose code has moved or been renamed.

    It also gives lessons that were typed by hand their ids, and a fingerprint of their code.

    Example: codeintel lessons fix
    """
    emit(views.repairs, project.fix_lessons(dry_run=dry_run), format)


def harvest(
    project: Project,
    since: Annotated[str | None, _text("--since", "REV", "Read only the commits after this one.")] = None,
    commits: Annotated[
        int, Option("--commits", min=1, metavar="N", help="Read at most the latest N.")
    ] = 1000,
    format: Format = "text",
) -> None:
    """Make lessons from git's history.

    It reads `Lesson:` and `Pitfall:` trailers, reverts that give a reason, and repeated fixes.

    Example: codeintel lessons harvest
    """
    emit(views.harvest, project.harvest_lessons(since=since, commits=commits), format)
