"""Lessons as a report of a change shows them. Every `impact` loads this, so the rest is in reports.py."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass
class RelevantLesson:
    id: str
    type: str
    title: str
    state: str  # active, dormant or archived
    anchor: str | None  # as written in the lesson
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


class RelevantLessons(NamedTuple):
    lessons: list[RelevantLesson]  # the closest first
    withheld: int  # archived, or of another stage
    problems: list[str]  # lessons that can't be read, as `file:line: cause`
    unsearched: int = 0  # the farthest affected symbols, past the setting `max_affected`
    pitfalls: tuple[str, ...] = ()  # the ids of the direct ones, whether or not the stage shows them
