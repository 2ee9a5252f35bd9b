"""The edits that a rule wants approved: those of the code that it guards, and those that get round it."""

from collections.abc import Iterator

from codeintel.features.gate.bound_rules import BoundRule
from codeintel.features.gate.context import Context
from codeintel.features.gate.edits import Edited
from codeintel.features.gate.references import Reference
from codeintel.features.gate.replacements import replacements, shadowing
from codeintel.features.gate.results import Finding
from codeintel.features.gate.scopes import Scope


def unapproved_edits(context: Context, bound: BoundRule) -> Iterator[Finding]:
    """For `needs_approval` and `changes_with`."""
    rule, edits = bound.rule, context.edits

    def edits_of(references: list[Reference]) -> Iterator[Edited]:
        now = bound.scope(references).with_definers(context.after)
        return edits.within(bound.scope(references, before=True), now)

    guarded = list(edits_of(bound.anchors))
    guarded += replacements(context, bound.scope(bound.anchors))
    suffix, remedy = ", which needs approval", "undo the edit"
    if rule.kind == "changes_with":
        partners = edits_of(bound.targets)
        if guarded and {edited for edited in partners if edits.is_real(edited)}.difference(guarded):
            return
        suffix, remedy = f", but {rule.targets[0]} did not change", f"update {rule.targets[0]} too"
    for edited in guarded:
        place = context.path_of(edited.name), edited.line
        edit = edits.of(edited, rule.kind, *rule.targets)
        yield rule.finding(place, f"{edited.name} {edited.what}{suffix}", remedy, "approve", edit)


def escapes(context: Context, bound: BoundRule) -> Iterator[Finding]:
    """Code that is moved out from under `only_from` could be used from anywhere afterwards."""
    before, after = bound.scope(bound.anchors, before=True), bound.scope(bound.anchors)
    for edited in context.edits.within(before, Scope()):
        if (
            edited.name != edited.old_name
            and not after.covers(edited.name)
            and context.after.get(edited.name)
        ):
            yield bound.rule.finding(
                (context.path_of(edited.name), edited.line),
                f"{edited.name} {edited.what}, out of the code that `{bound.rule}` guards",
                "move it back",
                "approve",
                context.edits.of(edited, "escape"),
            )


def stand_ins(context: Context, bound: BoundRule) -> Iterator[Finding]:
    """A file that is imported in place of restricted code could be used from anywhere."""
    restricted = bound.anchors if bound.rule.kind == "only_from" else bound.targets
    for edited in shadowing(context, bound.scope(restricted)):
        place, message = (context.path_of(edited.name), edited.line), f"{edited.name} {edited.what}"
        edit = context.edits.of(edited, "escape")
        yield bound.rule.finding(place, f"{message}, past `{bound.rule}`", "rename the file", "approve", edit)
