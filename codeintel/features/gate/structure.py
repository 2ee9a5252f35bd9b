"""`only_from` and `never_reaches`: of their breaches, those that the change must answer for."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from codeintel.changes.findings import path_of
from codeintel.features.gate.breaches import Breach, Survey, chains, outside_uses
from codeintel.features.gate.case import Case
from codeintel.features.gate.guards import Guard
from codeintel.features.gate.results import Finding, Way
from codeintel.indexing.discovery import Selection
from codeintel.languages import is_test_path, language_of
from codeintel.model.wording import count, some
from codeintel_graphstore.model import Confidence

# A likely use may be our mistake, and a possible one often is.
_WAYS: Final[dict[int, Way]] = {
    Confidence.EXACT: "fix",
    Confidence.LIKELY: "waive",
    Confidence.POSSIBLE: "approve",
}


def broken_structure(case: Case, guard: Guard) -> Iterator[Finding]:
    survey = _survey(case, guard, before=False)
    breaches = [breach for breach in survey.breaches if case.policy.unresolved or not breach.is_doubt]
    new = _new(case, guard, breaches) if breaches and case.change.diff.files else []
    old = sorted(set(breaches).difference(new))
    for breach in [*new, *_hidden(case, guard, survey)]:
        yield _finding(case, guard, breach, "approve" if guard.of_base else _WAYS[breach.confidence])
    if guard.of_base:
        return
    certain = [breach for breach in old if not breach.is_doubt]
    if guard.is_new or case.whole:
        # A new rule may start from code that breaks it, if a person agrees.
        yield from (_finding(case, guard, b, "fix" if case.whole else "approve") for b in certain)
    elif certain:
        case.notes.append(_note(guard, f"was already broken in {count(len(certain), 'place')}", certain))
    if case.whole and (doubts := [breach for breach in old if breach.is_doubt]):
        case.notes.append(
            _note(guard, f"can't be verified for {count(len(doubts), 'unresolved use')}", doubts)
        )


def _survey(case: Case, guard: Guard, *, before: bool) -> Survey:
    find = outside_uses if guard.rule.kind == "only_from" else chains
    scopes = guard.scope(guard.anchors, before=before), guard.scope(guard.targets, before=before)
    return find(case.before if before else case.after, *scopes, tests=case.policy.tests)


def _new(case: Case, guard: Guard, breaches: list[Breach]) -> list[Breach]:
    """Those that the base lacks. Of several alike, the ones on changed lines are taken to be the new."""
    scopes = [sorted(guard.scope(part, before=True)) for part in (guard.anchors, guard.targets)]

    def survey_base() -> list[tuple[str, str]]:
        return [(breach.user, breach.used) for breach in _survey(case, guard, before=True).breaches]

    past = case.of_base((guard.rule.kind, scopes), survey_base)
    spare = Counter((case.now(user), case.now(used)) for user, used in past)
    hunks = {file.path: file.lines for file in case.change.changes.files}

    def is_on_changed_line(breach: Breach) -> bool:
        return any(first <= breach.line <= last for first, last in hunks.get(path_of(breach.user), ()))

    new = []
    for breach in sorted(breaches, key=is_on_changed_line):
        spare[breach.user, breach.used] -= 1
        if spare[breach.user, breach.used] < 0:
            new.append(breach)
    return new


def _hidden(case: Case, guard: Guard, survey: Survey) -> Iterator[Breach]:
    """Changed source that the graph lacks, in whole or in part, and that may break the rule."""
    selection = Selection(case.workspace.settings.index)
    insiders = guard.scope(guard.anchors + guard.targets)
    for file, source in zip(case.change.changes.files, case.change.diff.files, strict=True):
        path, content = file.path, source.after
        if content is None or not language_of(path) or not selection.takes_file(path):
            continue
        problem = file.unanalysed or (None if case.after.graph.file(path) else "it is not indexed")
        if not problem or problem.startswith("before the change"):
            continue
        if guard.rule.kind == "only_from":
            text = content.replace(b"\0", b"")  # without its zero bytes, UTF-16 reads as ASCII
            matters = bool(source.opaque) or any(name.encode() in text for name in survey.names)
            matters &= not insiders.covers(path) and (case.policy.tests or not is_test_path(path))
        else:
            matters = path in survey.paths or guard.scope(guard.anchors).touches(path)
        if matters or guard.scope(guard.anchors).touches(path):
            line = file.lines[0][0] if file.lines else 1
            yield Breach(path, line, "", f"{path} changed, but {problem}")


def _finding(case: Case, guard: Guard, breach: Breach, way: Way) -> Finding:
    rule = guard.rule
    if breach.is_doubt:
        message = f"{breach.message}, so `{rule}` can't be verified"
        remedy = "make the use plain, as with a type annotation" if breach.used else "make the file readable"
    elif rule.kind == "only_from":
        message = f"{breach.message}, which may be used only from {', '.join(rule.targets)}"
        remedy = "go through the code that is allowed to use it"
    else:
        message, remedy = f"{breach.message}, against `{rule}`", "break the chain"
    edits = [] if way == "fix" else case.edits.to(breach.user, str(rule), breach.user, breach.used)
    finding = rule.finding((path_of(breach.user), breach.line), message, remedy, way, *edits)
    finding.chain = list(breach.chain)
    return finding


def _note(guard: Guard, what: str, breaches: list[Breach]) -> str:
    places = some([f"{path_of(breach.user)}:{breach.line}" for breach in breaches])
    return f"{guard.rule.lesson.id}: `{guard.rule}` {what}: {places}"
