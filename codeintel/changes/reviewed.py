"""The verdicts that reviewers gave on a change, as plain data."""

from dataclasses import dataclass
from typing import Final, Literal

Outcome = Literal["pass", "fail"]

SHORT_ID: Final = 8  # the digits of a change's id that a person sees and types


@dataclass
class Review:
    verdict: Outcome
    actor: str
    reason: str
    change: str  # the id of the change that it judges


@dataclass
class Reviewed:
    change: str  # the id of the change as it is now; a verdict on any other is void
    reviews: list[Review]  # oldest first
    records: list[str]  # their files and those of approvals, which are in the diff but not for review
    notes: list[str]  # on the records that are ignored
