"""`sql`."""

from itertools import groupby
from typing import Final

from codeintel.features.sql.results import SqlFinding, SqlVerdict
from codeintel.model.wording import count, some
from codeintel_cli.views.document import Document, Item, Layout, Section, Verdict
from codeintel_cli.views.lessons import relevant
from codeintel_cli.views.rows import line_item, not_shown

_MAX_FINDINGS: Final = 15
_MAX_LESSONS: Final = 8


def sql(result: SqlVerdict, _: Layout) -> Document:
    word, style = ("Passed", "green") if result.passed else ("Refused", "red")
    found = count(len(result.findings), "finding") if result.findings else "no findings"
    rules = f"{count(result.rules, 'rule')} on {some(result.tables)}; " if result.tables else ""
    yield Verdict(word, f": {found} ({rules}read as {result.dialect})", style)
    shown = result.findings[:_MAX_FINDINGS]
    for (rule, lesson, remedy), group in groupby(shown, lambda each: (each.rule, each.lesson, each.remedy)):
        first, *_rest = alike = list(group)
        title, notes = f"{lesson} {first.title}" if lesson else "", [f"To pass: {remedy}."] if remedy else []
        yield Section(rule, title, [*map(_item, alike)], quote=first.body or "", notes=notes)
    quoted = {each.lesson for each in shown}
    lessons = [each for each in result.lessons if each.id not in quoted]
    if lessons:
        yield Section("Lessons", entries=[relevant(each, True) for each in lessons[:_MAX_LESSONS]])
    left_out = {"finding": len(result.findings) - len(shown), "lesson": len(lessons[_MAX_LESSONS:])}
    yield from not_shown(left_out, "Use --format json.")


def _item(finding: SqlFinding) -> Item:
    advice = f"; did you mean `{finding.nearest}`?" if finding.nearest else ""
    return line_item(finding.line, finding.message + advice)
