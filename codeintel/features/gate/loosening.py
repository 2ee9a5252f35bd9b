"""Changes to the settings or the baseline that may let more through the gate. They need approval."""

import posixpath
from collections.abc import Iterator
from dataclasses import asdict

from codeintel.analysis.implicit.settings import DeadSettings
from codeintel.features.gate.context import Context
from codeintel.features.gate.edits import pseudo_edit
from codeintel.features.gate.results import Finding
from codeintel.features.gate.rule_sets import SETTINGS_FILES, RuleSets
from codeintel.features.gate.settings import CheckSettings
from codeintel.model.settings import Settings


def loosenings(context: Context, rule_sets: RuleSets) -> Iterator[Finding]:
    yield from _loosened_settings(context, rule_sets)
    if context.policy.dead_code:
        yield from _grown_baseline(context, rule_sets)


def _loosened_settings(context: Context, rule_sets: RuleSets) -> Iterator[Finding]:
    old, new = rule_sets.base_settings, rule_sets.settings
    if old is new:
        return
    policy = new.section("check", CheckSettings)
    own, both = asdict(policy), asdict(policy.strictest((old or Settings()).section("check", CheckSettings)))
    changes = [(f"check.{key}", was, own[key]) for key, was in both.items() if was != own[key]]
    if old is None:
        changes.append(("settings", "unreadable", (new.index, own)))
    else:
        # These decide what the gate sees at all.
        if new.index.exclude and new.index.exclude != old.index.exclude:
            changes.append(("exclude", list(old.index.exclude), list(new.index.exclude)))
        if new.index.include and new.index.include != old.index.include:
            changes.append(("include", list(old.index.include), list(new.index.include)))
        if new.index.max_file_bytes < old.index.max_file_bytes:
            changes.append(("max_file_bytes", old.index.max_file_bytes, new.index.max_file_bytes))
        if new.index.wrappers != old.index.wrappers:
            changes.append(("wrappers", asdict(old.index)["wrappers"], asdict(new.index)["wrappers"]))
        listed, kept = ([each.path for each in side.repositories] for side in (old, new))
        if set(listed) - set(kept):
            changes.append(("repositories", listed, kept))
        was, now = (asdict(each.section("dead", DeadSettings)) for each in (old, new))
        if old.section("check", CheckSettings).dead_code:
            changes += [(f"dead.{key}", was[key], now[key]) for key in was if was[key] != now[key]]
        elif (
            both["public_api"]
            and now["library"] is not True
            and was["library"] not in (False, now["library"])
        ):
            changes.append(("dead.library", was["library"], now["library"]))
    path = next(name for name in SETTINGS_FILES if name in context.change.diff.paths)
    for key, before, after in changes:
        message = f"`{key}` goes from {before} to {after}, which may let more through"
        yield _loosening(path, message, key, before, after)


def _grown_baseline(context: Context, rule_sets: RuleSets) -> Iterator[Finding]:
    baseline = rule_sets.settings.section("dead", DeadSettings).baseline
    was_on = rule_sets.base_settings and rule_sets.base_settings.section("check", CheckSettings).dead_code
    for file in context.change.diff.files if baseline and was_on else ():
        if file.path == posixpath.normpath(baseline or ""):
            old, new = ({n.strip(b" ,") for n in (s or b"").splitlines()} for s in (file.before, file.after))
            if added := sorted(new - old):
                yield _loosening(file.path, "the baseline accepts more dead code", added)


def _loosening(path: str, message: str, *terms: object) -> Finding:
    edits = [pseudo_edit("policy_changed", *terms)]
    return Finding("policy_changed", None, path, 1, message, "keep it as it was", "approve", _edits=edits)
