"""The verdict on an anchor whose fingerprint has changed. A warm query loads only this of it."""

from collections.abc import Sequence
from typing import Final, NamedTuple

RULES_VERSION: Final = 3  # raise it when anchors are followed or judged differently, to empty the cache
MUCH: Final = 1 / 3  # of the code


class Drift(NamedTuple):
    share: float | None = None  # of the code, what differs; None if it can't be compared
    subject: float = 0  # how much what the lesson speaks of has changed, from 0 to 2
    gone: Sequence[str] = ()  # the lesson's words that the code no longer has
    touched: Sequence[str] = ()  # and those that are in changed statements
    lacks: str = ""  # why the code as it was can't be had
    extent: str = ""  # the share, in the terms in which it was measured

    @property
    def matters(self) -> bool:
        return self.share is None or self.share >= MUCH or self.subject > 0

    @property
    def weight(self) -> float:
        """The greater, the likelier that the lesson no longer holds."""
        return self.subject + (self.share or 0)
