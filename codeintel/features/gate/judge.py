"""The verdict on a change, or on a whole repository."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from codeintel.changes.analysed_diff import analyse_diff
from codeintel.changes.diffs import Diff, read_diff
from codeintel.changes.empty import nothing_compared
from codeintel.features.gate.approvals import Approvals
from codeintel.features.gate.context import Context, DeadIn, ImpactOf, OthersOf, options_for
from codeintel.features.gate.loosening import loosenings
from codeintel.features.gate.policy import against_policy
from codeintel.features.gate.records import tampering
from codeintel.features.gate.results import Finding, Verdict
from codeintel.features.gate.rule_sets import RuleSets, read_rule_sets
from codeintel.features.gate.rules import ANCHORED, STRUCTURE_RULES
from codeintel.indexing import git
from codeintel.indexing.discovery import Selection
from codeintel.indexing.workspace import Workspace
from codeintel.languages import is_project_file, language_of
from codeintel.lessons.verdicts import log_verdict
from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel_knowledge.model import DATA_RULES

_LOGGED_FINDINGS = 20  # of one verdict


def judge(
    workspace: Workspace,
    revision: str | None,
    staged: bool,
    impact_of: ImpactOf,
    dead_in: DeadIn,
    others_of: OthersOf,
) -> Verdict:
    whole = revision is None and not staged
    diff = _uncommitted(workspace) if whole else read_diff(workspace.root, revision, staged=staged)
    left_out = set(git.left_out(workspace.root) if diff.base else ())
    rule_sets = read_rule_sets(workspace, diff, left_out)
    sources, notes = _sources_left_out(workspace.root, left_out, rule_sets)
    notes += [] if whole else nothing_compared(workspace.root, diff)
    approvals = Approvals(workspace.root, diff)
    with analyse_diff(workspace, staged=staged, diff=diff, left_out=sources) as change, ExitStack() as copies:
        context = Context(workspace, change, rule_sets.policy, whole, copies, left_out, _packages(rule_sets))
        context.others = copies.enter_context(others_of(diff))
        found = [
            *_against_rules(context, rule_sets),
            *against_policy(context, rule_sets, impact_of, dead_in),
            *loosenings(context, rule_sets),
            *tampering(diff),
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
        rules=_count(rule_sets),
        scope="repository" if whole else diff.side,
        base=diff.base,
        notes=list(dict.fromkeys([*notes, *approvals.notes, *context.notes, *rule_sets.warnings])),
        _options=options_for(diff),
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


def _sources_left_out(
    root: Path, left_out: set[str], rule_sets: RuleSets
) -> tuple[dict[str, bytes | None], list[str]]:
    """The code outside a sparse checkout, which rules and callers may be in; and a note if git lacks it."""
    selection = Selection(rule_sets.settings.index)
    paths = [
        p for p in sorted(left_out) if is_project_file(p) or (language_of(p) and selection.takes_file(p))
    ]
    try:
        contents = git.read_blobs(root, [f":./{path}" for path in paths]) if paths else []
    except git.GitError:
        contents = [None]
    if None not in contents:
        return dict(zip(paths, contents, strict=True)), []
    problem = "this partial clone lacks the code outside its sparse checkout"
    if any(rule.kind in (*STRUCTURE_RULES, *DATA_RULES) for rule in rule_sets.every_rule):
        raise CodeIntelError(f"{problem}, so its rules can't be checked; run `git sparse-checkout disable`")
    return {}, [f"{problem}, so callers there were not checked"]


def _packages(rule_sets: RuleSets) -> set[str]:
    """Those that the rules and the anchors name."""
    rules = rule_sets.every_rule
    anchors = (link.object for rule in rules for link in rule.lesson.anchors)
    return set(filter(ids.is_package, [*anchors, *(place for rule in rules for place in rule.places)]))


def _count(rule_sets: RuleSets) -> int:
    known = {(rule.lesson.id, str(rule)) for rule in rule_sets.rules + rule_sets.base_rules}
    later = [rule for rule in rule_sets.tip_rules if (rule.lesson.id, str(rule)) not in known]
    return sum(rule.kind != ANCHORED for rule in rule_sets.rules + later)


def _against_rules(context: Context, rule_sets: RuleSets) -> Iterator[Finding]:
    if not rule_sets.every_rule:
        return
    from codeintel.features.gate import bound_rules, guarded_edits
    from codeintel.features.gate.references import References
    from codeintel.features.gate.structure import broken_structure

    with closing(References(context)) as references:
        present, retired = bound_rules.bind_rules(rule_sets, references)
    yield from (bound_rules.retirement(bound, present) for bound in retired)
    for bound in present + retired:
        kind = bound.rule.kind
        if not bound.of_base:
            yield from bound_rules.lost_references(context, bound)
        if kind in ("needs_approval", "changes_with"):
            yield from guarded_edits.unapproved_edits(context, bound)
        if kind in STRUCTURE_RULES:
            yield from broken_structure(context, bound)
            yield from guarded_edits.stand_ins(context, bound)
        if kind == "only_from":
            yield from guarded_edits.escapes(context, bound)
    if on_data := [bound for bound in present + retired if bound.rule.kind in DATA_RULES]:
        from codeintel.features.gate.data_rules import broken_data_rules

        yield from broken_data_rules(context, on_data)


def _importance(finding: Finding) -> tuple[object, ...]:
    """What must be fixed comes before what a person may approve."""
    return finding.cleared_by == "approve", finding.lesson or "", finding.path, finding.line, finding.message
