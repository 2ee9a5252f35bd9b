"""The part of `Project` that lets a change through, or does not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.deadcode.api import DeadCodeSearch
from codeintel.errors import CodeIntelError

if TYPE_CHECKING:
    from codeintel.gate.results import Approval, Verdict


class Gate(DeadCodeSearch):
    def check(self, diff: str | None = None, *, staged: bool = False) -> Verdict:
        """Enforce the lessons' rules and the settings' policy.

        With a revision as `diff`, or `staged`, only on what that change brings. With neither, on the
        whole repository and on what is not yet committed.
        """
        from codeintel.gate.verdicts import log_verdict

        verdict = self._judge(diff, staged)
        log_verdict(self.cache_dir, verdict)
        return verdict

    def approve(
        self,
        reason: str,
        diff: str | None = None,
        *,
        staged: bool = False,
        waive: bool = False,
        actor: str | None = None,
    ) -> Approval:
        """Sign off what a change needs approved. `waive` adds the findings that may be false alarms."""
        from codeintel.gate.approvals import write_approvals
        from codeintel.gate.results import Approval

        reason = " ".join(reason.encode(errors="replace").decode().split())
        if not reason:
            raise CodeIntelError("an approval needs a reason")
        findings = self._judge(diff or "HEAD", staged).findings
        ways = ("approve", "waive") if waive else ("approve",)
        covered = [finding for finding in findings if finding.cleared_by in ways]
        records = write_approvals(self, covered, reason, actor) if covered else []
        return Approval(covered, records, [finding for finding in findings if finding.cleared_by not in ways])

    def _judge(self, diff: str | None, staged: bool) -> Verdict:
        from codeintel.gate.judge import judge

        # A stale index could let anything through.
        return judge(self if self.refresh else Gate(self.root, progress=self.progress), diff, staged)
