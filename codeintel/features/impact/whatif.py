"""What deleting, renaming or re-signing a target would take, before anything is edited."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Final, TypeVar, get_args

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.reporting import uses_of_lost_names
from codeintel.analysis.implicit.texts import Texts
from codeintel.analysis.mentions import mentions_of
from codeintel.analysis.risk import RiskFactors
from codeintel.analysis.targets import Target
from codeintel.changes.broken import Broken
from codeintel.changes.symbol_table import SymbolTable
from codeintel.features.impact.analysis import analyse
from codeintel.features.impact.change_reports import Action, Approach, Edit, LeftDead, WhatIf
from codeintel.features.impact.plans import Plan, Planner
from codeintel.features.impact.report import Impact
from codeintel.indexing.workspace import Workspace
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.repositories.others import Others

_LEVELS: Final = ("none", "low", "unknown", "medium", "high")  # from the least risky

_Row = TypeVar("_Row", Edit, Broken)


def what_if(
    workspace: Workspace,
    graph: Graph,
    target: Target,
    actions: Sequence[Action],
    *,
    depth: int | None = None,
    stage: str | None = None,
    as_of: date | None = None,
    others: "Others | None" = None,
) -> WhatIf:
    """The target's own report, with an approach for each action. Its risk is that of the riskiest."""
    if not actions or not set(actions) <= set(get_args(Action)):
        raise CodeIntelError(f"name one or more approaches of: {', '.join(get_args(Action))}")
    planner = Planner(workspace, graph, target)
    carry = others.carry if others else None
    report = analyse(workspace, graph, target, depth=depth, stage=stage, as_of=as_of, carry=carry)
    lessons = {lesson.id: lesson for lesson in report.lessons}
    approaches = []
    for action in dict.fromkeys(actions):
        plan: Plan = getattr(planner, action)()
        lost = [] if action == "signature" else [*plan.target.symbols, *plan.target.members]
        own = analyse(
            workspace,
            graph,
            plan.target,
            depth=depth,
            stage=stage,
            as_of=as_of,
            old_names=partial(uses_of_lost_names, Codebase(workspace, graph), lost) if lost else list,
            revise=_weighing(action, plan),
            carry=partial(carry, foresee=partial(_broken_in, action, target)) if carry else None,
        )
        lessons |= {lesson.id: lesson for lesson in own.lessons if lesson.id not in lessons}
        left_dead = _left_dead(workspace, graph, target, others) if action == "delete" else []
        approaches.append(_approach(action, plan, own, left_dead, Texts(workspace.root, graph)))
    report.lessons = list(lessons.values())
    report.broken = _one_a_site(row for approach in approaches for row in approach.broken)
    report.risk = max(
        (approach.risk for approach in approaches), key=lambda risk: (_LEVELS.index(risk.level), risk.score)
    )
    return WhatIf(**vars(report), approaches=approaches)


def _broken_in(
    action: Action, target: Target, workspace: Workspace, graph: Graph
) -> tuple[list[Broken], list[Broken]]:
    """What would fail and what might, in another graph that has the same symbols."""
    table = SymbolTable(graph)
    symbols, members = ([s for each in part if (s := table.get(each.id))] for part in target[:2])
    plan: Plan = getattr(Planner(workspace, graph, Target(symbols, members)), action)()
    return _one_a_site(plan.broken), _may_break(plan)


def _may_break(plan: Plan) -> list[Broken]:
    certain = {(row.path, row.line) for row in plan.broken}
    return [row for row in _one_a_site(plan.may_break) if (row.path, row.line) not in certain]


def _weighing(action: str, plan: Plan) -> Callable[[RiskFactors], RiskFactors]:
    """A rename's and a signature's sites have a mechanical fix; a deletion's have none."""

    def revise(factors: RiskFactors) -> RiskFactors:
        if action == "delete":
            return factors._replace(broken=len(_one_a_site(plan.broken)), may_fail=bool(_may_break(plan)))
        if action == "rename":  # once its sites are edited, no behaviour has changed
            return factors._replace(near=factors.direct, near_unresolved=0, is_far_reaching=False)
        return factors

    return revise


def _approach(
    action: Action, plan: Plan, impact: Impact, left_dead: list[LeftDead], texts: Texts
) -> Approach:
    edits = _one_a_site(plan.edits)
    edited = {(edit.path, edit.line) for edit in edits}
    implicit = [Edit(use.path, use.path, use.line, use.message) for use in impact.gaps]
    checks = [row for row in _one_a_site([*plan.checks, *implicit]) if (row.path, row.line) not in edited]
    lessons = [lesson.id for lesson in impact.lessons]
    renamed = plan.target.symbols if action == "rename" else []
    known = (
        edited | {(each.path, each.line) for each in checks} | {(each.path, each.line) for each in renamed}
    )
    mentions = mentions_of(texts, (each.id for each in renamed), known)
    approach = Approach(
        action,
        impact.risk,
        edits,
        checks,
        mentions,
        [*_one_a_site(plan.broken), *impact.broken],  # the latter lie in other repositories
        _may_break(plan),
        impact.tests,
        lessons,
        left_dead,
        {},
    )
    approach.counts = {name: len(rows) for name, rows in vars(approach).items() if isinstance(rows, list)}
    return approach


def _left_dead(workspace: Workspace, graph: Graph, target: Target, others: "Others | None") -> list[LeftDead]:
    from codeintel.analysis.liveness.analysis import left_dead

    deleted = [s.node for s in target.symbols if s.kind not in Kind.RESOURCES]
    left = left_dead(Codebase(workspace, graph), deleted, others.uses_in(graph) if others else None)
    return [
        LeftDead(finding.id, finding.path, finding.line, certain)
        for findings, certain in ((left.dead, True), (left.uncertain, False))
        for finding in findings
    ]


def _one_a_site(rows: Iterable[_Row]) -> list[_Row]:
    sites: dict[tuple[str, str, int], _Row] = {}
    for row in rows:
        sites.setdefault((getattr(row, "repository", ""), row.path, row.line), row)
    return [sites[key] for key in sorted(sites)]
