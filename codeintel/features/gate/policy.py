"""The settings' policy: broken callers and API, dead code, and the sign-off that a risk calls for."""

import re
from collections.abc import Iterator

from codeintel.analysis.implicit.settings import DeadSettings
from codeintel.analysis.risk import Risk
from codeintel.changes.api.results import breaks_of
from codeintel.changes.inert import is_inert
from codeintel.changes.reshaping import reshaped_symbols
from codeintel.changes.results import changed_places
from codeintel.features.gate.context import Context, DeadIn, ImpactOf
from codeintel.features.gate.edits import Edited, pseudo_edit
from codeintel.features.gate.records import REVIEW, action_of
from codeintel.features.gate.results import ClearedBy, Finding
from codeintel.features.gate.rule_sets import RuleSets
from codeintel.features.gate.scopes import EVERYTHING
from codeintel.features.gate.settings import CheckSettings, reaches
from codeintel.languages import is_project_file, language_of
from codeintel.model import ids


def against_policy(
    context: Context, rule_sets: RuleSets, impact_of: ImpactOf, dead_in: DeadIn
) -> Iterator[Finding]:
    # What only the base forbids is approved along with the new settings.
    own = rule_sets.settings.section("check", CheckSettings)
    if context.policy.broken_callers:
        yield from _broken_callers(context, "waive" if own.broken_callers else "approve")
        yield from _lost_in_unread_files(context)
        yield from _broken_elsewhere(context)
    context.notes += context.others.warnings if context.others else ()
    context.notes += (
        f"{file.path} changed, and was not fully checked: {file.unanalysed}"
        for file in context.change.unanalysed
        if file.status != "deleted" and (language_of(file.path) or context.after.graph.file(file.path))
        if not is_project_file(file.path)
    )
    if context.policy.public_api and breaks_of(context.change.api):
        from codeintel.features.gate.public_api import unannounced_breaks

        yield from unannounced_breaks(context)
    if context.policy.dead_code:
        yield from _dead_code(context, dead_in, "waive" if own.dead_code else "approve")
    yield from _sign_offs(context, impact_of)


def _broken_callers(context: Context, cleared_by: ClearedBy) -> Iterator[Finding]:
    for site in context.change.broken:
        edits = context.edits.to(site.id, "broken_callers", site.id, site.reason)
        message, remedy = f"{site.id} will fail: {site.reason}", "update it to match"
        yield Finding("broken_callers", None, site.path, site.line, message, remedy, cleared_by, _edits=edits)


def _broken_elsewhere(context: Context) -> Iterator[Finding]:
    """Each lies on the change, since its site is no file here. A person may accept it, to mend it later."""
    changes, others = context.change.changes, context.others
    if not (others and changes.files):
        return

    def finding(used: list[str], message: str, remedy: str, *terms: object) -> Finding:
        first = changes.files[0].path, changes.files[0].first_changed_line
        place = next((places[name] for name in used if name in places), first)
        edits = [pseudo_edit("broken_elsewhere", *terms)]
        return Finding("broken_elsewhere", None, *place, message, remedy, "approve", _edits=edits)

    places, reshaped = changed_places(changes.symbols, changes.files), reshaped_symbols(context.change)
    for site, used in others.broken():
        message = f"{site.path}:{site.line} in {site.repository} will fail: {site.reason}"
        yield finding(
            used, message, f"keep what it uses, or update {site.repository} first", site.id, site.reason
        )
    for symbol, problem in others.unchecked(reshaped):
        message = f"`{ids.short(symbol.id)}` changes for its users, who could not be checked: {problem}"
        yield finding([symbol.id], message, "make that repository readable", sorted(e.id for e in reshaped))


def _lost_in_unread_files(context: Context) -> Iterator[Finding]:
    """No use can be proved to fail while a file is only partly read. But its text shows that a name went."""
    unread = {file.old_path for file in context.change.unanalysed}
    files = {file.old_path: file for file in context.change.diff.files if file.old_path in unread}
    for site in context.change.at_risk:
        if not (file := files.get(ids.path_of(site.used))) or not ids.key_of(site.used):
            continue
        name = ids.name_of(site.used)
        word = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(name.encode(errors="replace")))
        if len(word.findall(file.after or b"")) < len(word.findall(file.before or b"")):
            message = f"{site.id} may fail: it uses `{name}`, which seems gone from {file.path}"
            remedy = f"update it to match, or make {file.path} readable"
            edits = context.edits.to(site.id, "broken_callers", site.id, site.used)
            yield Finding(
                "broken_callers", None, site.path, site.line, message, remedy, "approve", _edits=edits
            )


def _dead_code(context: Context, dead_in: DeadIn, cleared_by: ClearedBy) -> Iterator[Finding]:
    diff = context.change.diff
    contents = diff.unstaged_contents(context.root)
    dead = dead_in(context.change.present, contents, context.others)
    if dead and not context.whole:

        def dead_in_base() -> list[str]:
            base = contents | diff.base_contents()
            return [each.id for each in dead_in(context.before.graph, base, context.others)]

        settings = context.workspace.settings.section("dead", DeadSettings)
        question = settings, context.others and context.others.version()
        old = set(map(context.now, context.of_base(question, dead_in_base)))
        dead = [each for each in dead if old.isdisjoint(ids.with_holders(each.id))]
    for each in dead:
        message = f"{each.id} is {'' if context.whole else 'newly '}dead: {each.reason}"
        remedy, edits = "delete it, or name it in `dead.entry_points`", [pseudo_edit("dead_code", each.id)]
        cleared_by = "fix" if context.whole and cleared_by == "waive" else cleared_by
        yield Finding("dead_code", None, each.path, each.line, message, remedy, cleared_by, _edits=edits)


def _sign_offs(context: Context, impact_of: ImpactOf) -> Iterator[Finding]:
    """The approval and the review that the change's risk calls for, and any review that it failed."""
    policy, risk = context.policy, Risk("none", 0.0, [])
    edited: list[Edited] = []
    if (policy.approve_risk, policy.review_risk) != ("never", "never"):
        edited = [e for e in context.edits.within(EVERYTHING, EVERYTHING) if _may_run(ids.path_of(e.name))]
        risk = impact_of(context.change, context.others).risk if edited else risk
    if reaches(risk.level, policy.approve_risk):
        path, edits = ids.path_of(edited[0].name), [context.edits.of(each, "risk") for each in edited]
        message = f"the risk of this change is {risk.level}, which needs approval: {'; '.join(risk.reasons)}"
        yield Finding("risk", None, path, edited[0].line, message, "split it up", "approve", _edits=edits)
    is_required = reaches(risk.level, policy.review_risk)
    if is_required or REVIEW in map(action_of, context.change.diff.paths):
        from codeintel.features.gate.reviews import against_reviews

        yield from against_reviews(context, risk if is_required else None)


def _may_run(path: str) -> bool:
    """Code may lie among the housekeeping, as a release script does in .github/."""
    return not is_inert(path) or language_of(path) is not None
