"""Lessons as a report of a change shows them. Every `impact` loads this, so the rest is in reports.py."""

from dataclasses import dataclass


@dataclass
class RelevantLesson:
    id: str
    type: str
    title: str
    state: str  # active, dormant or archived
    anchor: str | None  # as the lesson spells it
    anchor_status: str | None  # ok, changed, moved, ambiguous or missing
    why: str
    body: str
    direct: bool  # on a target, on something inside it, or on its class or file
    pinned: bool
    path: str  # where the lesson is written
    line: int
    subject: str | None = None  # the id or path through which it is near

    @property
    def caveats(self) -> list[str]:
        """Why it may no longer hold."""
        faded = [self.state] if self.state != "active" else []
        return faded + (
            [f"its code is {self.anchor_status}"] if self.anchor_status not in ("ok", None) else []
        )


class RelevantLessons:
    def __init__(
        self,
        lessons: list[RelevantLesson],
        withheld: int,
        problems: list[str],
        unsearched: int = 0,
        pitfalls: tuple[str, ...] = (),
    ) -> None:
        self.lessons = lessons  # the closest first
        self.withheld = withheld  # archived, or of another stage
        self.problems = problems  # lessons that can't be read, as `file:line: cause`
        self.unsearched = unsearched  # the farthest affected symbols, past the setting `max_affected`
        self.pitfalls = pitfalls  # the ids of the direct ones, whether or not the stage shows them
