"""Where a lesson stands on a given day: a pure function of its file, its events and the policy."""

from collections.abc import Sequence
from datetime import date
from typing import Final, NamedTuple

from codeintel_knowledge.events import Event
from codeintel_knowledge.model import LAYERS, Lesson, Origin
from codeintel_knowledge.policy import Policy

STATES: Final = ("active", "dormant", "archived")
_LAYER_ORDER: Final = {"meta": 0, "cognitive": 1, "operational": 2}
_REFRESHING: Final = frozenset({"cite", "touch", "revive", "promote"})


class AssessedLesson(NamedTuple):
    lesson: Lesson
    status: str  # live, proposed, forgotten, superseded, rejected or expired
    state: str
    kind: str  # promotion makes a lesson static
    refs: int
    last: str  # the day it was last used, if ever
    days_left: int | None  # until an active lesson goes dormant; None if it will not
    trust: float
    score: float
    events: Sequence[Event]
    successors: Sequence[str]

    @property
    def live(self) -> bool:
        return self.status == "live"

    @property
    def rank(self) -> tuple[int, int, float, str]:
        """Sorts the most important first."""
        return _LAYER_ORDER[LAYERS[self.lesson.type]], STATES.index(self.state), -self.score, self.lesson.id


def is_proposed(lesson: Lesson, events: Sequence[Event], policy: Policy) -> bool:
    waits = lesson.status == "proposed" or not policy.may_write(lesson.actor, lesson.kind)
    return waits and not any(event.action == "promote" for event in events)


def assess(
    lesson: Lesson, events: Sequence[Event], successors: Sequence[str], policy: Policy, today: date
) -> AssessedLesson:
    """`events` are in order, and hold none that had not yet happened."""
    refs, used, forgotten, kind = lesson.ref, "", False, lesson.kind
    for event in events:
        action = event.action
        if action in _REFRESHING and event.date > used:
            used = event.date
        if action == "cite":
            refs += 1
        elif action in ("forget", "revive"):
            forgotten = action == "forget"
        elif action == "promote":
            kind = "static"
    last = max(lesson.last, used)

    if successors or lesson.superseded_by:
        status = "superseded"
    elif forgotten:
        status = "forgotten"
    elif lesson.status in ("superseded", "rejected"):
        status = lesson.status
    elif lesson.valid_until and lesson.valid_until < today.isoformat():
        status = "expired"
    else:
        status = "proposed" if is_proposed(lesson, events, policy) else "live"

    if lesson.origin == Origin.ARCHIVE and not used and not lesson.rules:
        state, days_left = "archived", None
    else:
        state, days_left = _decay(lesson, refs, last, policy, today)
    trust = policy.trust_in(lesson.actor)
    score = lesson.confidence * trust * policy.weight_of(lesson.space)
    if kind == "episodic" and lesson.date:
        score *= 0.5 ** (max(_days_since(lesson.date, today), 0) / policy.half_life_days)
    return AssessedLesson(
        lesson, status, state, kind, refs, last, days_left, trust, score, events, successors
    )


def _decay(lesson: Lesson, refs: int, last: str, policy: Policy, today: date) -> tuple[str, int | None]:
    limit = policy.days_to_dormancy(lesson.type)
    if limit is None or not lesson.date or not lesson.is_lesson or lesson.rules:
        return "active", None
    if refs >= policy.veteran_refs:
        limit *= 2
    idle = _days_since(max(lesson.date, last), today)
    days_left = max(limit - idle, policy.grace_days - _days_since(lesson.date, today))
    if days_left > 0:
        return "active", days_left
    return "dormant" if idle < limit + policy.archive_after_days else "archived", None


def _days_since(day: str, today: date) -> int:
    return (today - date.fromisoformat(day)).days
