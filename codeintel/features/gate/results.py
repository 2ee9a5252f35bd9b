"""What `check` and `approve` answer, and what recording a review does."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from codeintel.changes.reviewed import Review

# What clears a finding: only a fix, a person's approval, or an approval that says `--waive`.
ClearedBy = Literal["fix", "approve", "waive"]


class Edit(NamedTuple):
    """What an approval is bound to, as digests."""

    before: str
    after: str
    patch: str  # of the difference alone, which a rebase leaves as it is
    loose: "Edit | None" = None  # the same from coarser tokens, which stored records without `exact` hold


@dataclass
class Finding:
    rule: str
    lesson: str | None
    path: str
    line: int
    message: str
    remedy: str
    cleared_by: ClearedBy = "fix"
    title: str | None = None  # the lesson's
    body: str | None = None
    chain: list[str] = field(default_factory=list)  # each step as `path:line name`
    approved_by: str | None = None
    reason: str | None = None  # the approver's
    _edits: list[Edit] = field(default_factory=list, repr=False)


@dataclass
class Verdict:
    passed: bool
    findings: list[Finding]
    approved: list[Finding]
    rules: int  # how many were enforced
    scope: str  # "repository", "working tree" or "staged"
    base: str | None  # the commit compared against
    notes: list[str]  # what did not fail the check, but should be known
    _options: str = field(default="", repr=False)  # that name the same change to another command


@dataclass
class Approval:
    approved: list[Finding]
    records: list[str]  # the files written, to be committed with the change
    remaining: list[Finding]  # what an approval does not clear


@dataclass
class RecordedReview(Review):
    record: str  # the file written, to be committed with the change
    still_failing: list[Review]  # earlier verdicts on this change that this one does not lift
