from codeintel.lessons.reports import LessonsFor
from codeintel.lessons.results import RelevantLesson
from codeintel.model.wording import count
from codeintel_cli.renderers.ci.markdown import Table, code, document, text


def render(result: LessonsFor) -> str:
    files = [file for file in result.files if file.lessons]
    found = sorted(((file, each) for file in files for each in file.lessons), key=lambda p: not p[1].direct)
    rows = [(code(file.path), *cells(lesson)) for file, lesson in found]
    subject = f"{count(len(result.lessons), 'lesson')} on {count(len(files), 'file')}"
    return document(
        [
            f"## {subject if rows else 'No lessons on these files'}",
            Table("By file", ("File", "Lesson", "Why it is shown"), rows),
            withheld(result.withheld),
        ]
    )


def cells(lesson: RelevantLesson) -> tuple[str, str]:
    body = f"<br>{text(lesson.body)}" if lesson.body else ""
    headline = f"**{text(lesson.title)}** ({lesson.type}, {code(lesson.id)})"
    return headline + body, text("; ".join(filter(None, [lesson.why, *lesson.caveats])))


def withheld(number: int) -> str:
    return f"_Withheld: {count(number, 'lesson')} archived or of another stage._" if number else ""
