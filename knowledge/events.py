"""Events: one small file each, so that branches merge without conflict. They are the audit log.

All that bears on a lesson's state is in the file's name. So listing a folder reads its events,
and a folder that has not changed holds no news. The contents say who and why.
"""

from typing import Final, NamedTuple

from codeintel_knowledge.sources import EVENTS

NO_LESSON: Final = "-"
NAME_PATTERN: Final = r"([0-9]{4}-[0-9]{2}-[0-9]{2})_([0-9a-f]{1,40})_([a-z]+)_([A-Za-z0-9._-]+)\.json"


class Event(NamedTuple):
    """Events of one lesson sort in the order that they happened."""

    token: str  # the time in hexadecimal nanoseconds, then a few digits that make it unique
    date: str
    action: str  # add, update, cite, touch, link, forget, revive, promote; or the gate's
    lesson: str
    space: str = ""
    path: str = ""


def make_token(time_ns: int, unique: str) -> str:
    return f"{max(time_ns, 0):016x}{unique[:6]}"


def time_of(event: Event) -> int:
    return int(event.token[:16], 16)


def path_for(event: Event) -> str:
    return f"{EVENTS}/{event.date[:7]}/{event.date}_{event.token}_{event.action}_{event.lesson}.json"
