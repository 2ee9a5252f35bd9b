"""Rules joined to the code: which are in force, which the change weakens, which have lost their hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from codeintel.features.gate.context import Context
from codeintel.features.gate.edits import pseudo_edit
from codeintel.features.gate.references import Reference, References
from codeintel.features.gate.results import Finding
from codeintel.features.gate.rule_sets import RuleSets
from codeintel.features.gate.rules import ANCHORED, STRUCTURE_RULES, Rule
from codeintel.features.gate.scopes import Scope
from codeintel_knowledge.model import COMMAND_RULE


@dataclass
class BoundRule:
    rule: Rule
    anchors: list[Reference]
    targets: list[Reference]
    of_base: bool  # the rule as the base has it, so its names mean what they meant there
    is_new: bool = False
    of_tip: bool = False  # only the named branch has it, so it may name code that this one lacks

    def scope(self, references: list[Reference], *, before: bool = False) -> Scope:
        if before:
            return Scope.of(each.before for each in references)
        return Scope.of(each.followed if self.of_base else each.after for each in references)

    def canonical(self, references: list[Reference]) -> set[object]:
        """Equal for two ways to name the same code, and for code before and after a rename."""
        parts: set[object] = set()
        for each in references:
            scope = each.followed if self.of_base or each.status == "moved" else each.after
            parts |= {part for part in scope if part.kind != "methods"} or {each.text}
        return parts

    def upholds(self, old: "BoundRule") -> bool:
        """Whether this rule is at least as strict as the old one, for the code that both guard."""
        until, old_until = (bound.rule.lesson.valid_until or "never" for bound in (self, old))
        if (self.rule.kind, self.rule.values) != (old.rule.kind, old.rule.values) or until < old_until:
            return False
        if self.rule.kind == "only_from":  # the anchors may use each other, so one more is one more user
            return self.canonical(self.targets + self.anchors) <= old.canonical(old.targets + old.anchors)
        return self.canonical(self.targets) == old.canonical(old.targets)


def bind_rules(rule_sets: RuleSets, references: References) -> tuple[list[BoundRule], list[BoundRule]]:
    """The rules of the changed side and the named branch; then those of the base that were weakened."""

    def bind(rule: Rule, of_base: bool) -> BoundRule:
        links = [] if rule.kind == COMMAND_RULE else rule.lesson.anchors
        anchors = [references.resolve(link.object, link.code) for link in links]
        return BoundRule(rule, anchors, [references.resolve(text) for text in rule.places], of_base)

    present = [bind(rule, False) for rule in rule_sets.rules]
    past = [bind(rule, True) for rule in rule_sets.base_rules if rule.kind != ANCHORED]
    for bound in present:
        bound.is_new = not _is_kept(bound, past)
    retired = [bound for bound in past if not _is_kept(bound, present)]
    later = [replace(bind(rule, False), of_tip=True) for rule in rule_sets.tip_rules]
    return present + [bound for bound in later if not _is_kept(bound, present + past)], retired


def _is_kept(bound: BoundRule, others: list[BoundRule]) -> bool:
    if bound.rule.kind == COMMAND_RULE:
        return any(other.upholds(bound) for other in others)
    kept = {each for other in others if other.upholds(bound) for each in other.canonical(other.anchors)}
    return bound.canonical(bound.anchors) <= kept


def retirement(bound: BoundRule, present: list[BoundRule]) -> Finding:
    def terms(each: BoundRule) -> tuple[object, ...]:
        names = [sorted(map(str, each.canonical(part))) for part in (each.anchors, each.targets)]
        return each.rule.kind, names, each.rule.lesson.valid_until, *each.rule.values

    rule, lesson = bound.rule, bound.rule.lesson
    successors = sorted(
        terms(other)
        for other in present
        if other.rule.kind == rule.kind
        and not other.of_tip
        and (
            other.rule.lesson.id == lesson.id
            or other.canonical(other.anchors) & bound.canonical(bound.anchors)
        )
    )
    anchors = ", ".join(anchor.text for anchor in bound.anchors) or "shell commands"
    return rule.finding(
        (lesson.path, lesson.line),
        f"the rule `{rule}` on {anchors} is {'weakened' if successors else 'retired'} by this change",
        "keep the rule as it was",
        "approve",
        pseudo_edit("rule_retired", terms(bound), successors),
        name="rule_retired",
    )


def lost_references(context: Context, bound: BoundRule) -> Iterator[Finding]:
    rule, lesson = bound.rule, bound.rule.lesson
    for reference in bound.anchors + bound.targets:
        text, status = reference.text, reference.status
        if status == "moved" and rule.kind != ANCHORED:
            context.notes.append(
                f"{lesson.id}: {text} has moved, and was followed; run `codeintel lessons fix`"
            )
        # A place that `only_from` allows may go: that allows less.
        is_allowance = rule.kind == "only_from" and reference not in bound.anchors
        problem = "is ambiguous" if status == "ambiguous" else None
        if status == "missing" and not is_allowance:
            problem = "is gone" if reference.before else "names nothing in the repository"
        elif _is_out_of_sight(context, bound, reference) and not is_allowance:
            problem = "is not indexed code, so its uses are unknown"
        if not problem or (bound.of_tip and not reference.before):
            continue
        is_lost_now = bool(reference.before) and reference.status != "ok"
        is_written_now = lesson.path in context.change.diff.paths if rule.kind == ANCHORED else bound.is_new
        message = f"{text} {problem}" + ("" if rule.kind == ANCHORED else f", so `{rule}` can't be enforced")
        if not (is_lost_now or is_written_now or context.whole):
            context.notes.append(f"{lesson.id}: already before this change, {message}")
            continue
        yield rule.finding(
            (lesson.path, lesson.line),
            message,
            "correct the name in the lesson, or retire it with `codeintel lessons forget`",
            "approve" if is_lost_now else "fix",
            *(
                edit
                for _, name in sorted(reference.followed)
                for edit in context.edits.to(name, ANCHORED, text)
            ),
            name=ANCHORED,
        )


def _is_out_of_sight(context: Context, bound: BoundRule, reference: Reference) -> bool:
    needs_graph = bound.rule.kind in STRUCTURE_RULES
    return needs_graph and reference.status == "ok" and not any(reference.after.each_symbol(context.after))
