"""Approvals: events in the lessons' audit log, each bound to the edits that it covers.

Nothing here can tell who really wrote one. That is for review of `.lessons/` to establish.
"""

import json
import os
import posixpath
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final, NamedTuple

from codeintel.changes.diffs import Diff
from codeintel.changes.log import ever_deleted
from codeintel.features.gate.edits import digest, pseudo_edit
from codeintel.features.gate.results import Edit, Finding
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.store import Store, still_ignored
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.walks import follow
from codeintel_knowledge import events
from codeintel_knowledge.model import actor_kind
from codeintel_knowledge.sources import EVENTS

ACTION: Final = "approve"


class Record(NamedTuple):
    actor: str
    reason: str
    edits: list[Edit]
    is_exact: bool  # if not, its digests are of the loose tokens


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
        if still_ignored(workspace.root, [events.path_for(events.Event("0", writer.day, ACTION, "-"))]):
            raise CodeIntelError(f"git ignores {EVENTS}/, so an approval could not be committed")
        for lesson, covered in by_lesson.items():
            token = events.make_token(time.time_ns(), os.urandom(3).hex())
            details: dict[str, Any] = {
                "reason": reason,
                "approved": [f"{finding.rule}: {finding.message}" for finding in covered],
                "edits": sorted({" ".join(edit[:3]) for finding in covered for edit in finding._edits}),
                "exact": True,
            }
            details["checksum"] = _checksum(f"{writer.day}_{token}", {"actor": writer.actor, **details})
            paths.append(writer.record(ACTION, lesson, details, token=token).path)
            for finding in covered:
                finding.approved_by, finding.reason = writer.actor, reason
    return paths


class Approvals:
    """Those that a change adds. One that the base has was spent on an earlier change."""

    def __init__(self, root: Path, diff: Diff) -> None:
        self._diff = diff
        self.notes: list[str] = []
        self._records: list[Record] = []
        added = [file for file in diff.files if file.status == "added" and _is_approval(file.path)]
        spent = _removed_earlier(root, diff) if added else set()
        for file in added:
            if _stamp(file.path) in spent:
                self.notes.append(f"{file.path} is ignored: it was spent on a change that was reverted")
            elif record := _read(file.path, file.after or b""):
                self._records.append(record)
            else:
                self.notes.append(f"{file.path} is ignored: it is not as `approve` wrote it")
        self._all = _Approved(self._records)
        self._loose = _Approved([record for record in self._records if not record.is_exact])

    def tampering(self) -> Iterator[Finding]:
        for file in self._diff.files:
            before, after = ((side or b"").split() for side in (file.before, file.after))
            if before and _is_approval(file.old_path) and (before != after or file.path != file.old_path):
                message = f"the record of an earlier approval was {file.status}"
                edits = [pseudo_edit(file.old_path, file.path, after)]
                yield Finding("audit_log", None, file.path, 1, message, "restore it", "approve", _edits=edits)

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


def _removed_earlier(root: Path, diff: Diff) -> set[str]:
    """The stamps of the approvals that the base's branch once had. Reverting a revert brings one back."""
    commits = [commit for commit in (diff.base, diff.tip) if commit]
    return set(map(_stamp, ever_deleted(root, commits, EVENTS))) if commits else set()


def _stamp(path: str) -> str:
    return "_".join(posixpath.basename(path).split("_")[:2])


def _is_approval(path: str) -> bool:
    """As the audit log would list it: an approval can't be hidden from that, or from its owners."""
    folder, name = posixpath.split(path)
    found = re.fullmatch(events.NAME_PATTERN, name)
    return posixpath.dirname(folder) == EVENTS and found is not None and found[3] == ACTION


def _read(path: str, content: bytes) -> Record | None:
    try:
        details = json.loads(content)
        checksum = details.pop("checksum")
        if checksum != _checksum(_stamp(path), details) or actor_kind(details["actor"]) != "human":
            return None
        edits = [Edit(before, after, patch) for before, after, patch in map(str.split, details["edits"])]
        return Record(details["actor"], str(details["reason"]), edits, "exact" in details)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _checksum(stamp: str, details: dict[str, Any]) -> str:
    """Shows that a record was edited or copied. It is no signature."""
    return digest(stamp, sorted(details.items()))
