"""The rules and settings that bind a change: its own, its base's, and those of the named branch."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.changes.diffs import Diff
from codeintel.features.gate.rules import Rule, anchored_in, rules_in
from codeintel.features.gate.settings import CheckSettings
from codeintel.indexing import git
from codeintel.indexing.sources import read_file
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.binding import RULE_WORDS, require_readable
from codeintel.lessons.store import Store, library_of
from codeintel.model.errors import CodeIntelError
from codeintel.model.settings import PYPROJECT_FILE, SETTINGS_FILE, Settings, SettingsError
from codeintel_knowledge.library import Library
from codeintel_knowledge.policy import Policy
from codeintel_knowledge.sources import EVENTS, MAX_FILE_BYTES, STORE, Role, role_of

SETTINGS_FILES: Final = (SETTINGS_FILE, PYPROJECT_FILE)


class RuleSets(NamedTuple):
    base_settings: Settings | None  # None if they can't be read, which the change must be able to mend
    settings: Settings
    policy: CheckSettings  # the strictest of them
    base_rules: list[Rule]
    tip_rules: list[Rule]  # none, if the named branch has not changed its lessons since the base
    rules: list[Rule]
    warnings: list[str]

    @property
    def every_rule(self) -> list[Rule]:
        return [*self.rules, *self.base_rules, *self.tip_rules]


def read_rule_sets(workspace: Workspace, diff: Diff, left_out: Collection[str]) -> RuleSets:
    """What a sparse checkout has `left_out` is read from git."""
    root = workspace.root
    is_staged = diff.side == "staged"
    is_stored = is_staged or any(name in left_out for name in SETTINGS_FILES)
    settings = _stored_settings(root, "") if is_stored else workspace.settings
    base_settings = settings if diff.paths.isdisjoint(SETTINGS_FILES) else _readable_settings(root, diff.base)
    policy = settings.section("check", CheckSettings)
    policy = policy.strictest((base_settings or Settings()).section("check", CheckSettings))
    old, new = ((each or Settings()).section("lessons", Policy) for each in (base_settings, settings))
    tip_rules: list[Rule] = []
    if diff.base and diff.tip:
        later = git.fields(root, "diff-tree", "-r", "--name-only", "--relative", diff.base, diff.tip)
        is_changed = any(name in later for name in SETTINGS_FILES)
        tip_settings = (_readable_settings(root, diff.tip) if is_changed else base_settings) or Settings()
        policy = policy.strictest(tip_settings.section("check", CheckSettings))
        at_tip = tip_settings.section("lessons", Policy)
        if at_tip != old or any(role_of(path, at_tip) for path in later):
            tip_rules = rules_in(library_of(_lesson_files(root, diff.tip, at_tip), at_tip))

    def read(library: Library) -> tuple[list[Rule], list[str]]:
        anchored = anchored_in(library) if policy.missing_anchors else []
        return rules_in(library) + anchored, require_readable(library)

    if is_stored or any(role_of(path, new) for path in left_out):
        contents = _lesson_files(root, diff.base, new) | diff.contents()
        rules, warnings = read(library_of({p: c for p, c in contents.items() if c is not None}, new))
    else:
        with Store(workspace).reading() as library:
            rules, warnings = read(library)
    _refuse_unsound(root, rules)
    warnings += _stray_rules(root, diff, new, rules)
    base_rules = rules
    if old != new or any(path == STORE or role_of(path, old) for path in diff.paths):
        base_rules = rules_in(library_of(_lesson_files(root, diff.base, old), old))
    return RuleSets(base_settings, settings, policy, base_rules, tip_rules, rules, warnings)


def _readable_settings(root: Path, commit: str | None) -> Settings | None:
    try:
        settings = _stored_settings(root, commit) if commit else Settings()
        settings.section("check", CheckSettings)
        settings.section("lessons", Policy)
    except SettingsError:
        return None
    return settings


def _stored_settings(root: Path, commit: str) -> Settings:
    """With no commit, those that are staged."""
    return Settings.from_text(*git.read_blobs(root, [f"{commit}:./{name}" for name in SETTINGS_FILES]))


def _lesson_files(root: Path, commit: str | None, policy: Policy) -> dict[str, bytes]:
    files, blobs = {}, {}
    for entry in git.fields(root, "ls-tree", "-r", commit) if commit else ():
        header, _, path = entry.partition("\t")
        if (role := role_of(path, policy)) == Role.EVENTS:
            files[path] = b""  # its name says all that bears on a rule
        elif role:
            blobs[path] = header.split()[2]
    contents = git.read_blobs(root, list(blobs.values())) if blobs else []
    for path, content in zip(blobs, contents, strict=True):
        if content is None:
            raise git.GitError(f"can't read {path} at {commit}, so its rules are unknown; fetch that commit")
        files[path] = content
    return files


def _stray_rules(root: Path, diff: Diff, policy: Policy, known: list[Rule]) -> Iterator[str]:
    """Rules in files of the store that are not read as lessons. It is an error for a change to bring one."""
    changed = {path: content for path, content in diff.contents().items() if path.startswith(f"{STORE}/")}
    paths = set(changed)
    for folder, folders, names in os.walk(root / STORE):
        prefix = Path(folder).relative_to(root).as_posix()
        folders[:] = [name for name in folders if f"{prefix}/{name}" != EVENTS]
        paths.update(f"{prefix}/{name}" for name in names)
    in_force = {(str(rule), rule.lesson.title) for rule in known}  # an editor's backup repeats them
    for path in sorted(path for path in paths if not role_of(path, policy)):
        source = None if path in changed else read_file(os.fspath(root), path, MAX_FILE_BYTES)
        content = source.content if source else changed.get(path)
        if not content or b"\0" in content or not RULE_WORDS.search(content):
            continue
        for rule in rules_in(library_of({f"{STORE}/stray.md": content}, policy)):
            if (str(rule), rule.lesson.title) not in in_force:
                message = (
                    f"{path}:{rule.lesson.line}: the rule `{rule}` is not in force, as this file is not "
                    f"read for lessons; move it to {STORE}/rules.md, or put an example in a code fence"
                )
                if path in changed:
                    raise CodeIntelError(message)
                yield message


def _refuse_unsound(root: Path, rules: list[Rule]) -> None:
    for lesson in (rule.lesson for rule in rules if rule.lesson.rules):
        if lesson.lacks_anchor:
            raise CodeIntelError(f"{lesson.path}:{lesson.line}: this rule guards nothing; add `applies_to`")
    # Through a link, these could change while the diff shows nothing at their paths.
    for path in (*SETTINGS_FILES[:1], *(rule.lesson.path for rule in rules if rule.lesson.rules)):
        if os.path.islink(root / path):
            raise CodeIntelError(f"{path} is a symbolic link; the gate reads only plain files")
