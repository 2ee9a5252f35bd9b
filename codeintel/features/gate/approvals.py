"""Approvals: a person's records, each bound to the edits that it covers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from codeintel.changes.diffs import Diff
from codeintel.features.gate.records import APPROVE, as_reason, read_records, write_record
from codeintel.features.gate.results import Approval, Edit, Finding, Verdict
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.store import Store
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.walks import follow
from codeintel_knowledge import events
from codeintel_knowledge.model import actor_kind


class Record(NamedTuple):
    actor: str
    reason: str
    edits: list[Edit]
    is_exact: bool  # if not, its digests are of the loose tokens


def approve(
    workspace: Workspace, judge: Callable[[], Verdict], reason: str, waive: bool, actor: str | None
) -> Approval:
    """Sign off those of the verdict's findings that a person may. `judge` is slow, so it is asked last."""
    if not (reason := as_reason(reason)):
        raise CodeIntelError("an approval needs a reason")
    findings, ways = judge().findings, ("approve", "waive") if waive else ("approve",)
    covered = [finding for finding in findings if finding.cleared_by in ways]
    records = write_approvals(workspace, covered, reason, actor) if covered else []
    return Approval(covered, records, [finding for finding in findings if finding.cleared_by not in ways])


def write_approvals(
    workspace: Workspace, findings: list[Finding], reason: str, actor: str | None
) -> list[str]:
    """One record for each lesson, so that its audit shows it. Returns their paths."""
    by_lesson: dict[str, list[Finding]] = {}
    for finding in findings:
        by_lesson.setdefault(finding.lesson or events.NO_LESSON, []).append(finding)
    paths = []
    with Store(workspace).writing(actor) as writer:
        if actor_kind(writer.actor) != "human":
            raise CodeIntelError(f"only a person approves, and this is {writer.actor}")
        if not writer.actor.partition(":")[2]:
            raise CodeIntelError("say who approves: set git's user.name, or pass --actor human:NAME")
        for lesson, covered in by_lesson.items():
            details: dict[str, Any] = {
                "reason": reason,
                "approved": [f"{finding.rule}: {finding.message}" for finding in covered],
                "edits": sorted({" ".join(edit[:3]) for finding in covered for edit in finding._edits}),
                "exact": True,
            }
            paths.append(write_record(workspace.root, writer, APPROVE, lesson, details))
            for finding in covered:
                finding.approved_by, finding.reason = writer.actor, reason
    return paths


class Approvals:
    """Those that a change adds."""

    def __init__(self, root: Path, diff: Diff) -> None:
        records, self.notes = read_records(root, diff, APPROVE, _read)
        self._all = _Approved(records)
        self._loose = _Approved([record for record in records if not record.is_exact])

    def apply_to(self, finding: Finding) -> None:
        records = [self._all.covering(e) or self._loose.covering(e.loose or e) for e in finding._edits]
        if finding.cleared_by != "fix" and records and all(records) and (record := records[-1]):
            finding.approved_by, finding.reason = record.actor, record.reason


class _Approved:
    def __init__(self, records: list[Record]) -> None:
        self._patches = {edit.patch: record for record in records for edit in record.edits}
        self._steps: dict[str, dict[str, Record]] = {}
        for record in records:
            for edit in record.edits:
                self._steps.setdefault(edit.before, {})[edit.after] = record

    def covering(self, edit: Edit) -> Record | None:
        """The approval of this very edit, or the last of several that lead to it one commit at a time."""
        if record := self._patches.get(edit.patch):
            return record
        steps = self._steps
        reached = follow([edit.before], steps)
        return next(
            (steps[old][edit.after] for old in sorted(reached) if edit.after in steps.get(old, ())), None
        )


def _read(details: dict[str, Any]) -> Record | None:
    if actor_kind(details["actor"]) != "human":
        return None
    edits = [Edit(before, after, patch) for before, after, patch in map(str.split, details["edits"])]
    return Record(details["actor"], str(details["reason"]), edits, "exact" in details)
