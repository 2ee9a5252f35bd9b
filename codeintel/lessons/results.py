"""Lessons as a report of a change shows them. Every `impact` loads this, so the rest is in reports.py."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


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


@dataclass(kw_only=True)
class FoundLesson(RelevantLesson):
    """One that was read from history, a comment or a rule file. Its words are quoted, and bind nothing."""

    source: str  # a commit's hash, or `path:line`
    anchor_status: str | None = "ok"
    direct: bool = False
    pinned: bool = False
    effect: Literal["undoes", "rewrites"] | None = None  # what the diff does to the lines of a fix
    date: str | None = None  # of a commit
    issue: str | None = None
    tests: list[str] = field(default_factory=list)  # those that came with a fix
    same_as: list[str] = field(default_factory=list)  # other commits that made the same fix
    changes_with: list[str] = field(default_factory=list)  # what a comment says must be kept in step
    # These two are left out of JSON. The worth is about 1 if it is plainly about the change.
    _worth: float = field(default=0.0, compare=False)
    _tests: Sequence[tuple[str, list[str]]] = field(default=(), compare=False, repr=False)

    @property
    def provenance(self) -> str:
        """Its source, in words."""
        if not self.date:
            return self.source
        commit = ", ".join(filter(None, (f"commit {self.source[:10]}", self.date, self.issue)))
        return commit + "".join(f"; tested by {test}" for test in self.tests[:1])


def commit_origin(commit: str) -> str:
    """The `produced_by` of a lesson written from a commit. It keeps that fix from being found again."""
    return f"commit {commit[:12]}"


def is_undone(lesson: RelevantLesson) -> bool:
    """Whether it is a past fix that the diff undoes."""
    return isinstance(lesson, FoundLesson) and lesson.effect == "undoes"


class RelevantLessons(NamedTuple):
    lessons: list[RelevantLesson]  # the closest first
    withheld: int  # archived, or of another stage
    problems: list[str]  # lessons that can't be read, as `file:line: cause`
    unsearched: int = 0  # the farthest affected symbols, past the setting `max_affected`
    pitfalls: tuple[str, ...] = ()  # the ids of the direct ones, whether or not the stage shows them
