"""The verdict on a change, or on a whole repository."""

from collections.abc import Iterator
from contextlib import ExitStack, closing

from codeintel.changes.diffs import Diff, read_diff
from codeintel.changes.study import study
from codeintel.features.gate.approvals import Approvals
from codeintel.features.gate.case import Case, DeadIn, ImpactOf
from codeintel.features.gate.charters import Charters, read_charters
from codeintel.features.gate.policy import against_policy
from codeintel.features.gate.results import Finding, Verdict
from codeintel.features.gate.rules import ANCHORED
from codeintel.indexing import git
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.verdicts import log_verdict

_LOGGED_FINDINGS = 20  # of one verdict


def judge(
    workspace: Workspace, revision: str | None, staged: bool, impact_of: ImpactOf, dead_in: DeadIn
) -> Verdict:
    whole = revision is None and not staged
    diff = _uncommitted(workspace) if whole else read_diff(workspace.root, revision, staged=staged)
    charters = read_charters(workspace, diff)
    approvals = Approvals(diff)
    with study(workspace, staged=staged, diff=diff) as change, ExitStack() as copies:
        case = Case(workspace, change, charters.policy, whole, copies)
        found = [
            *_against_rules(case, charters),
            *against_policy(case, charters, impact_of, dead_in),
            *approvals.tampering(),
        ]
    # The base's rule and the change's version of it often find the same thing.
    unique = {(each.rule, each.path, each.line, each.message, each.lesson): each for each in reversed(found)}
    findings = sorted(unique.values(), key=_importance)
    for finding in findings:
        approvals.apply_to(finding)
    failing = [finding for finding in findings if not finding.approved_by]
    return Verdict(
        passed=not failing,
        findings=failing,
        approved=[finding for finding in findings if finding.approved_by],
        rules=sum(rule.kind != ANCHORED for rule in charters.rules),
        scope="repository" if whole else diff.side,
        base=diff.base,
        notes=list(dict.fromkeys([*approvals.notes, *case.notes, *charters.warnings])),
    )


def record(workspace: Workspace, verdict: Verdict) -> None:
    findings = [f"{each.rule} at {each.path}:{each.line}" for each in verdict.findings[:_LOGGED_FINDINGS]]
    details = {"verdict": "passed" if verdict.passed else "failed", "scope": verdict.scope}
    extras = {"base": verdict.base, "findings": findings, "approved": len(verdict.approved)}
    lessons = sorted({each.lesson for each in verdict.findings + verdict.approved if each.lesson})
    log_verdict(
        workspace.cache_dir, lessons, details | {key: value for key, value in extras.items() if value}
    )


def _uncommitted(workspace: Workspace) -> Diff:
    """Outside git, and before the first commit, there is nothing to have changed from."""
    diff = read_diff(workspace.root) if git.work_tree(workspace.root) else None
    return diff if diff and diff.base else Diff(None, "working tree", [])


def _against_rules(case: Case, charters: Charters) -> Iterator[Finding]:
    if not charters.rules and not charters.base_rules:
        return
    from codeintel.features.gate import guards
    from codeintel.features.gate.references import References
    from codeintel.features.gate.structure import broken_structure

    with closing(References(case)) as references:
        present, retired = guards.guards_of(charters, references)
    yield from (guards.retirement(guard, present) for guard in retired)
    for guard in present + retired:
        kind = guard.rule.kind
        if not guard.of_base:
            yield from guards.lost_references(case, guard)
        if kind in ("needs_approval", "changes_with"):
            yield from guards.unapproved_edits(case, guard)
        if kind in ("only_from", "never_reaches"):
            yield from broken_structure(case, guard)
        if kind == "only_from":
            yield from guards.escapes(case, guard)


def _importance(finding: Finding) -> tuple[object, ...]:
    """What must be fixed comes before what a person may approve."""
    return finding.cleared_by == "approve", finding.lesson or "", finding.path, finding.line, finding.message
