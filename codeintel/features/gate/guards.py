"""Rules joined to the code: which are in force, which the change weakens, which have lost their hold."""

from collections.abc import Iterator
from dataclasses import dataclass

from codeintel.changes.findings import path_of
from codeintel.features.gate.case import Case
from codeintel.features.gate.charters import Charters
from codeintel.features.gate.edits import fact
from codeintel.features.gate.references import Reference, References
from codeintel.features.gate.results import Finding
from codeintel.features.gate.rules import ANCHORED, Rule
from codeintel.features.gate.scopes import Scope


@dataclass
class Guard:
    rule: Rule
    anchors: list[Reference]
    targets: list[Reference]
    of_base: bool  # the rule as the base has it, so its names mean what they meant there
    is_new: bool = False

    def scope(self, references: list[Reference], *, before: bool = False) -> Scope:
        if before:
            return Scope.of(each.before for each in references)
        return Scope.of(each.followed if self.of_base else each.after for each in references)

    def meaning(self, references: list[Reference]) -> set[object]:
        """Equal for two spellings of the same code, and for code before and after a rename."""
        meant: set[object] = set()
        for each in references:
            scope = each.followed if self.of_base or each.status == "moved" else each.after
            meant |= {part for part in scope if part.kind != "methods"} or {each.text}
        return meant

    def upholds(self, old: "Guard") -> bool:
        """Whether it asks at least as much of the code that both guard."""
        until, old_until = (guard.rule.lesson.valid_until or "never" for guard in (self, old))
        if self.rule.kind != old.rule.kind or until < old_until:
            return False
        if self.rule.kind == "only_from":  # the anchors may use each other, so one more is one more user
            return self.meaning(self.targets + self.anchors) <= old.meaning(old.targets + old.anchors)
        return self.meaning(self.targets) == old.meaning(old.targets)


def guards_of(charters: Charters, references: References) -> tuple[list[Guard], list[Guard]]:
    """The changed side's, and those of the base that it does not keep in full."""

    def bind(rule: Rule, of_base: bool) -> Guard:
        anchors = [references.resolve(link.object, link.code) for link in rule.lesson.anchors]
        return Guard(rule, anchors, [references.resolve(text) for text in rule.targets], of_base)

    present = [bind(rule, False) for rule in charters.rules]
    past = [bind(rule, True) for rule in charters.base_rules if rule.kind != ANCHORED]
    for guard in present:
        guard.is_new = not _is_kept(guard, past)
    return present, [guard for guard in past if not _is_kept(guard, present)]


def _is_kept(guard: Guard, others: list[Guard]) -> bool:
    kept = {each for other in others if other.upholds(guard) for each in other.meaning(other.anchors)}
    return guard.meaning(guard.anchors) <= kept


def retirement(guard: Guard, present: list[Guard]) -> Finding:
    def terms(each: Guard) -> tuple[object, ...]:
        names = [sorted(map(str, each.meaning(part))) for part in (each.anchors, each.targets)]
        return each.rule.kind, names, each.rule.lesson.valid_until

    rule, lesson = guard.rule, guard.rule.lesson
    heirs = sorted(
        terms(other)
        for other in present
        if other.rule.kind == rule.kind
        and (other.rule.lesson.id == lesson.id or other.meaning(other.anchors) & guard.meaning(guard.anchors))
    )
    anchors = ", ".join(anchor.text for anchor in guard.anchors)
    return rule.finding(
        (lesson.path, lesson.line),
        f"the rule `{rule}` on {anchors} is {'weakened' if heirs else 'retired'} by this change",
        "keep the rule as it was",
        "approve",
        fact("rule_retired", terms(guard), heirs),
        name="rule_retired",
    )


def lost_references(case: Case, guard: Guard) -> Iterator[Finding]:
    rule, lesson = guard.rule, guard.rule.lesson
    for reference in guard.anchors + guard.targets:
        text, status = reference.text, reference.status
        if status == "moved" and rule.kind != ANCHORED:
            case.notes.append(f"{lesson.id}: {text} has moved, and was followed; run `codeintel lessons fix`")
        # A place that `only_from` allows may go: that allows less.
        is_allowance = rule.kind == "only_from" and reference not in guard.anchors
        problem = "is ambiguous" if status == "ambiguous" else None
        if status == "missing" and not is_allowance:
            problem = "is gone" if reference.before else "names nothing in the repository"
        elif _is_out_of_sight(case, guard, reference) and not is_allowance:
            problem = "is not indexed code, so its uses are unknown"
        if not problem:
            continue
        is_lost_now = bool(reference.before) and reference.status != "ok"
        is_written_now = lesson.path in case.change.diff.paths if rule.kind == ANCHORED else guard.is_new
        message = f"{text} {problem}" + ("" if rule.kind == ANCHORED else f", so `{rule}` can't be enforced")
        if not (is_lost_now or is_written_now or case.whole):
            case.notes.append(f"{lesson.id}: already before this change, {message}")
            continue
        yield rule.finding(
            (lesson.path, lesson.line),
            message,
            "correct the name in the lesson, or retire it with `codeintel lessons forget`",
            "approve" if is_lost_now else "fix",
            *(edit for _, name in sorted(reference.followed) for edit in case.edits.to(name, ANCHORED, text)),
            name=ANCHORED,
        )


def _is_out_of_sight(case: Case, guard: Guard, reference: Reference) -> bool:
    needs_graph = guard.rule.kind in ("only_from", "never_reaches")
    return needs_graph and reference.status == "ok" and not any(reference.after.each_symbol(case.after))


def unapproved_edits(case: Case, guard: Guard) -> Iterator[Finding]:
    """For `needs_approval` and `changes_with`."""
    rule, edits = guard.rule, case.edits
    guarded = list(edits.within(guard.scope(guard.anchors, before=True), guard.scope(guard.anchors)))
    suffix, remedy = ", which needs approval", "undo the edit"
    if rule.kind == "changes_with":
        partners = edits.within(guard.scope(guard.targets, before=True), guard.scope(guard.targets))
        if guarded and {edited for edited in partners if edited.is_certain}.difference(guarded):
            return
        suffix, remedy = f", but {rule.targets[0]} did not change", f"update {rule.targets[0]} too"
    for edited in guarded:
        place = path_of(edited.name), edited.line
        edit = edits.of(edited, rule.kind, *rule.targets)
        yield rule.finding(place, f"{edited.name} {edited.what}{suffix}", remedy, "approve", edit)


def escapes(case: Case, guard: Guard) -> Iterator[Finding]:
    """Code that is moved out from under `only_from` could be used from anywhere afterwards."""
    before, after = guard.scope(guard.anchors, before=True), guard.scope(guard.anchors)
    for edited in case.edits.within(before, Scope()):
        if edited.name != edited.old_name and not after.covers(edited.name) and case.after.get(edited.name):
            yield guard.rule.finding(
                (path_of(edited.name), edited.line),
                f"{edited.name} {edited.what}, out of the code that `{guard.rule}` guards",
                "move it back",
                "approve",
                case.edits.of(edited, "escape"),
            )
