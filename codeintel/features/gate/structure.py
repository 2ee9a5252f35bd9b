"""Of the breaches of `only_from`, `never_reaches` or a rule on data, those that a change must answer for."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.features.gate.bound_rules import BoundRule
from codeintel.features.gate.breaches import Breach, BreachSearch, chains, outside_uses
from codeintel.features.gate.context import Context
from codeintel.features.gate.results import ClearedBy, Finding
from codeintel.features.gate.scopes import Part, Scope
from codeintel.indexing.discovery import Selection
from codeintel.languages import family_of, is_unread_code, language_of
from codeintel.model import ids
from codeintel.model.wording import count, some
from codeintel_graphstore.model import Confidence
from codeintel_knowledge.model import DATA_RULES

# A likely use may be our mistake, and a possible one often is.
_CLEARED_BY: Final[dict[int, ClearedBy]] = {
    Confidence.EXACT: "fix",
    Confidence.LIKELY: "waive",
    Confidence.POSSIBLE: "approve",
}


def broken_structure(
    context: Context, bound: BoundRule, find: Callable[..., BreachSearch] | None = None
) -> Iterator[Finding]:
    """`find` searches one side of the change for a rule on data, as `_search` does for the other two."""
    find = find or _search
    search = find(context, bound, before=False)
    breaches = [breach for breach in search.breaches if context.policy.unresolved or not breach.is_uncertain]
    new = _new(context, bound, breaches, find) if breaches and context.change.diff.files else []
    old = sorted(set(breaches).difference(new))
    for breach in [*new, *_hidden(context, bound, search)]:
        yield _finding(context, bound, breach, "approve" if bound.of_base else _CLEARED_BY[breach.confidence])
    if bound.rule.kind == "never_reaches":
        yield from _reaching_what_moved(context, bound, {breach[:3] for breach in breaches})
    if bound.of_base:
        return
    certain = [breach for breach in old if not breach.is_uncertain]
    if bound.is_new or context.whole:
        # A new rule may start from code that breaks it, if a person agrees.
        yield from (_finding(context, bound, b, "fix" if context.whole else "approve") for b in certain)
    elif certain:
        context.notes.append(_note(bound, f"was already broken in {count(len(certain), 'place')}", certain))
    if context.whole and (uncertain := [breach for breach in old if breach.is_uncertain]):
        context.notes.append(
            _note(bound, f"can't be verified for {count(len(uncertain), 'unresolved use')}", uncertain)
        )


def _reaching_what_moved(context: Context, bound: BoundRule, known: set[Any]) -> Iterator[Finding]:
    """New chains to code that this change takes out of the target. That may be the right way to share it."""
    was, now = bound.scope(bound.targets, before=True), bound.scope(bound.targets)
    moved = Scope(
        Part.of(change.id)
        for change in context.change.changes.symbols
        if change.change in ("moved", "renamed") and was.covers(change.old_id) and not now.covers(change.id)
    )
    if not moved:
        return
    search = chains(context.after, bound.scope(bound.anchors), moved, tests=context.policy.tests)
    breaches = [each for each in search.breaches if not each.is_uncertain and each[:3] not in known]
    for breach in _new(context, bound, breaches) if breaches else ():
        message = f"{breach.message}, which this change moves out of the target"
        yield _finding(context, bound, breach._replace(message=message), "approve")


def _search(context: Context, bound: BoundRule, *, before: bool) -> BreachSearch:
    scopes = bound.scope(bound.anchors, before=before), bound.scope(bound.targets, before=before)
    side, tests = context.before if before else context.after, context.policy.tests
    if bound.rule.kind == "only_from":
        return outside_uses(Codebase(context.workspace, side.graph), side, *scopes, tests=tests)
    return chains(side, *scopes, tests=tests)


def _new(
    context: Context, bound: BoundRule, breaches: list[Breach], find: Callable[..., BreachSearch] = _search
) -> list[Breach]:
    """Those that the base lacks. Of several alike, the ones on changed lines are taken to be the new."""
    scopes = [sorted(bound.scope(part, before=True)) for part in (bound.anchors, bound.targets)]

    def search_base() -> list[tuple[str, str]]:
        return [(breach.user, breach.used) for breach in find(context, bound, before=True).breaches]

    past = context.of_base((str(bound.rule), scopes), search_base)
    spare = Counter((context.now(user), context.now(used)) for user, used in past)
    new = []
    for breach in sorted(breaches, key=lambda each: context.is_changed(ids.path_of(each.user), each.line)):
        spare[breach.user, breach.used] -= 1
        if spare[breach.user, breach.used] < 0:
            new.append(breach)
    return new


def _hidden(context: Context, bound: BoundRule, search: BreachSearch) -> Iterator[Breach]:
    """Changed source that the graph lacks, in whole or in part, and that may break the rule."""
    selection = Selection(context.workspace.settings.index)
    insiders = bound.scope(bound.anchors + bound.targets)
    families = {family_of(each.language) for each in bound.scope(bound.anchors).each_symbol(context.after)}
    for file, source in zip(context.change.changes.files, context.change.diff.files, strict=True):
        path, content = file.path, source.after
        if content is None:
            continue
        if language_of(path, content):
            if not selection.takes_file(path):
                if any(name.encode() in content for name in search.names):
                    context.notes.append(
                        f"{path} is excluded by the settings, so `{bound.rule}` was not checked there"
                    )
                continue
            problem = file.unanalysed or (None if context.after.graph.file(path) else "it is not indexed")
        else:
            is_code = selection.takes_folder(path) and is_unread_code(path, content, families)
            problem = "no reader takes this kind of file" if is_code else None
        if not problem or file.is_unanalysed_only_before:
            continue
        if bound.rule.kind != "never_reaches":
            text = content.replace(b"\0", b"")  # without its zero bytes, UTF-16 reads as ASCII
            matters = bool(source.opaque) or any(name.encode() in text for name in search.names)
            matters &= not insiders.covers(path) and (
                context.policy.tests or not context.exemptions.covers_file(path)
            )
        else:
            matters = path in search.paths
        if matters or bound.scope(bound.anchors).touches(path):
            yield Breach(path, file.first_changed_line, "", f"{path} changed, but {problem}")


def _finding(context: Context, bound: BoundRule, breach: Breach, cleared_by: ClearedBy) -> Finding:
    rule = bound.rule
    if breach.is_uncertain:
        message = f"{breach.message}, so `{rule}` can't be verified"
        remedy = "make the use plain, as with a type annotation" if breach.used else "make the file readable"
    elif rule.kind == "only_from":
        message = f"{breach.message}, which may be used only from {', '.join(rule.targets)}"
        remedy = "go through the code that is allowed to use it"
    elif rule.kind in DATA_RULES:
        message, remedy = breach.message, breach.remedy
    else:
        message, remedy = f"{breach.message}, against `{rule}`", "break the chain"
    edits = [] if cleared_by == "fix" else context.edits.to(breach.user, str(rule), breach.user, breach.used)
    finding = rule.finding(
        (context.path_of(breach.user), breach.line), message, breach.remedy or remedy, cleared_by, *edits
    )
    finding.chain = list(breach.chain)
    return finding


def _note(bound: BoundRule, what: str, breaches: list[Breach]) -> str:
    places = some([f"{ids.path_of(breach.user)}:{breach.line}" for breach in breaches])
    return f"{bound.rule.lesson.id}: `{bound.rule}` {what}: {places}"
