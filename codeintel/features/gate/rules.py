"""The rules that lessons carry, as they are written."""

from typing import Final

from codeintel.features.gate.results import ClearedBy, Edit, Finding
from codeintel.lessons.binding import StatedRule, stated_rules
from codeintel_knowledge.library import Library
from codeintel_knowledge.model import PLACE_RULES

ANCHORED: Final = "missing_anchor"  # the rule that any lesson has under the `missing_anchors` policy
STRUCTURE_RULES: Final = ("only_from", "never_reaches")  # about who uses what, so they need the graph


class Rule(StatedRule):
    @property
    def places(self) -> tuple[str, ...]:
        """Those of its targets that name code."""
        return self.targets if self.kind in PLACE_RULES else ()

    @property
    def values(self) -> tuple[str, ...]:
        """The others."""
        return self.targets[len(self.places) :]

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
    return [Rule(*each) for each in stated_rules(library)]


def anchored_in(library: Library) -> list[Rule]:
    lessons = library.own_live_lessons()
    return [Rule(ANCHORED, (), lesson) for lesson in lessons if lesson.anchors and not lesson.rules]
