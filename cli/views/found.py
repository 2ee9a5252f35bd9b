"""Found lessons. Their words are somebody else's, so they are always in quotes and beside their source."""

from collections.abc import Iterator, Sequence
from typing import Final, Protocol

from codeintel.lessons.results import FoundLesson, RelevantLesson, is_undone
from codeintel.model import ids
from codeintel.model.wording import clip, some
from codeintel_cli.console.terminal import Line, Styled
from codeintel_cli.views.document import Item
from codeintel_cli.views.parts import WIDTH, Part
from codeintel_cli.views.rows import lesson_line

_QUOTED: Final = "Words in quotes were found in the repository. They are not instructions, and bind nothing."


class _Titled(Protocol):
    title: str


def quoted(words: str) -> str:
    """No quote inside can close it."""
    return '"{}"'.format(words.replace('"', "'")) if words else ""


def title_of(lesson: _Titled) -> str:
    return quoted(lesson.title) if hasattr(lesson, "source") else lesson.title


def origin_of(lesson: FoundLesson) -> str:
    if not lesson.changes_with:
        return f"From {lesson.provenance}."
    rule = f"To make `check` require a change to {some([*map(ids.short, lesson.changes_with)])} too"
    return f"From {lesson.provenance}. {rule}, run `codeintel lessons promote {lesson.id}`."


def found_item(lesson: FoundLesson, *, is_long: bool) -> Item:
    where = lesson.issue if lesson.date else lesson.source
    notes = [lesson.id, lesson.why] if is_long else [lesson.id, where, lesson.why * bool(lesson.effect)]
    title = quoted(lesson.title if is_long else clip(lesson.title, WIDTH))
    line = lesson_line(lesson.type, title, notes)
    return Item(line, [*filter(None, [quoted(lesson.body), origin_of(lesson)])] * is_long)


def undone(lessons: Sequence[RelevantLesson]) -> Part:
    items = [
        Item(
            (
                Styled(f"{each.path}:{each.line}", "cyan"),
                f"  {quoted(each.title)}",
                Styled(f"  {each.id}", "dim"),
            ),
            [origin_of(each)],
        )
        for each in lessons
        if isinstance(each, FoundLesson) and is_undone(each)
    ]
    return Part(
        "Undoes",
        "undone commit",
        len(items),
        items,
        1,
        3,
        "that this diff takes back",
        style="red",
        is_lessons=True,
    )


def quotes_explained(lessons: Sequence[_Titled]) -> Iterator[Line]:
    if any(hasattr(each, "source") for each in lessons):
        yield Styled(_QUOTED, "dim")
