"""The rules that lessons carry, as they are written."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from codeintel.features.gate.results import ClearedBy, Edit, Finding
from codeintel_knowledge.library import Library
from codeintel_knowledge.model import RULES, Lesson

ANCHORED: Final = "missing_anchor"  # the rule that any lesson has under the `missing_anchors` policy
RULE_WORDS: Final = re.compile("|".join(RULES).replace("_", "[-_ ]").encode(), re.IGNORECASE)


class Rule(NamedTuple):
    kind: str
    targets: tuple[str, ...]
    lesson: Lesson

    def __str__(self) -> str:
        return f"{self.kind}: {', '.join(self.targets) or 'true'}"

    def finding(
        self,
        place: tuple[str, int],
        message: str,
        remedy: str,
        cleared_by: ClearedBy,
        *edits: Edit,
        name: str = "",
    ) -> Finding:
        """One that quotes the lesson. It bears the rule's kind unless it has a `name` of its own."""
        lesson = self.lesson
        quoted = lesson.title, lesson.summary
        return Finding(
            name or self.kind, lesson.id, *place, message, remedy, cleared_by, *quoted, _edits=[*edits]
        )


def rules_in(library: Library) -> list[Rule]:
    """Those of the repository's own live lessons. Other spaces differ from one machine to the next."""
    lessons = [each.lesson for each in library.with_rules() if each.live and not each.lesson.space]
    return [rule for lesson in lessons for rule in _rules_of(lesson)]


def anchored_in(library: Library) -> list[Rule]:
    lessons = library.own_live_lessons()
    return [Rule(ANCHORED, (), lesson) for lesson in lessons if lesson.anchors and not lesson.rules]


def _rules_of(lesson: Lesson) -> Iterator[Rule]:
    """The places of `only_from` are alternatives. Any other target is a rule of its own."""
    if allowed := lesson.objects("only_from"):
        yield Rule("only_from", tuple(allowed), lesson)
    for kind, target in dict.fromkeys((link.predicate, link.object) for link in lesson.rules):
        if kind != "only_from":
            yield Rule(kind, () if kind == "needs_approval" else (target,), lesson)
