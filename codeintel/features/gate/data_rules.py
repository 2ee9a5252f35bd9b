"""`read_only`, `filtered_by` and `never_selected`, held against the code's queries."""

from collections.abc import Iterator
from functools import cache

from codeintel.analysis.sql.dialects import USUAL, dialects_of
from codeintel.analysis.sql.rules import DataRule, data_rule, why_unenforceable
from codeintel.features.gate.bound_rules import BoundRule
from codeintel.features.gate.breaches import BreachSearch
from codeintel.features.gate.context import Context
from codeintel.features.gate.queries import Queries
from codeintel.features.gate.results import Finding
from codeintel.features.gate.rules import ANCHORED
from codeintel.features.gate.structure import broken_structure
from codeintel.model.wording import count, some
from codeintel_graphstore.graph import Graph


def broken_data_rules(context: Context, bounds: list[BoundRule]) -> Iterator[Finding]:
    # Code that runs is in some dialect, if not always in the project's.
    dialects = list(dict.fromkeys([*dialects_of(context.workspace, context.after.graph), *USUAL]))

    @cache
    def queries_in(graph: Graph) -> Queries:
        return Queries(graph, dialects, tests=context.policy.tests)

    def search(context: Context, bound: BoundRule, *, before: bool) -> BreachSearch:
        graph = (context.before if before else context.after).graph
        rule = _rule(graph, bound, before)
        return BreachSearch(queries_in(graph).breaches(rule), names=rule.tables)

    graph = context.after.graph
    for bound in bounds:
        rule = _rule(graph, bound, before=False)
        if flaw := why_unenforceable(graph, rule):
            yield from _unenforceable(context, bound, flaw)
            continue
        yield from broken_structure(context, bound, search)
        unjudged = (at for at in queries_in(graph).unjudged(rule) if context.whole or context.is_changed(*at))
        if places := [f"{path}:{line}" for path, line in unjudged]:
            context.notes.append(
                f"{bound.rule.lesson.id}: `{bound.rule}` is not verified for "
                f"{count(len(places), 'query', 'queries')} through an ORM: {some(places)}"
            )


def _rule(graph: Graph, bound: BoundRule, before: bool) -> DataRule:
    anchors = [part.name for part in bound.scope(bound.anchors, before=before)]
    return data_rule(graph, bound.rule.kind, "".join(bound.rule.values), anchors)


def _unenforceable(context: Context, bound: BoundRule, flaw: str) -> Iterator[Finding]:
    """An anchor that is lost has a finding already."""
    if bound.of_base or bound.of_tip or any(each.status not in ("ok", "moved") for each in bound.anchors):
        return
    lesson, message = bound.rule.lesson, f"`{bound.rule}` can't be enforced, as {flaw}"
    if context.whole or bound.is_new or not _was_unenforceable(context, bound):
        yield bound.rule.finding(
            (lesson.path, lesson.line), message, "correct the lesson", "fix", name=ANCHORED
        )
    else:
        context.notes.append(f"{lesson.id}: already before this change, {message}")


def _was_unenforceable(context: Context, bound: BoundRule) -> bool:
    graph = context.before.graph
    return why_unenforceable(graph, _rule(graph, bound, before=True)) is not None
