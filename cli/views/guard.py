"""`guard`."""

from itertools import groupby
from typing import Final

from codeintel.features.guard.results import GuardVerdict
from codeintel.model.wording import count
from codeintel_cli.views.document import Document, Layout, Section, Verdict
from codeintel_cli.views.rows import line_item

_MAX_FINDINGS: Final = 10


def guard(result: GuardVerdict, _: Layout) -> Document:
    if result.passed:
        yield Verdict("Passed", ": it fits no pattern that needs a person", "green")
        return
    yield Verdict("Needs a person", f": {count(len(result.findings), 'finding')}", "red")
    shown = result.findings[:_MAX_FINDINGS]
    for (rule, lesson), group in groupby(shown, lambda each: (each.rule, each.lesson)):
        first, *_rest = alike = list(group)
        title = f"{lesson} {first.title}" if lesson else ""
        yield Section(rule, title, [line_item(e.line, e.message) for e in alike], quote=first.body or "")
    if left_out := len(result.findings) - len(shown):
        yield f"Not shown: {count(left_out, 'finding')}. Use --format json."
