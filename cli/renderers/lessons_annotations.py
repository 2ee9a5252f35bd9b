from collections.abc import Iterator

from codeintel.lessons.reports import LessonsFor
from codeintel.lessons.results import RelevantLesson
from codeintel_cli.renderers.ci.annotation import Annotation, Level


def annotate(result: LessonsFor) -> Iterator[Annotation]:
    found = [(file, lesson) for file in result.files for lesson in file.lessons]
    for file, lesson in sorted(found, key=lambda pair: not pair[1].direct):
        yield annotation_of(lesson, file.path, file.lines.get(lesson.id, 1))


def annotation_of(lesson: RelevantLesson, path: str, line: int) -> Annotation:
    level: Level = "warning" if lesson.direct and (lesson.type == "pitfall" or lesson.pinned) else "notice"
    message = *lesson.body.split("\n"), f"({lesson.id}, {lesson.why})"
    return Annotation(level, "lesson", path, line, f"[{lesson.type}] {lesson.title}", message, lesson.id)
