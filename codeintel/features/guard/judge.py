"""Whether a shell command needs a person."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from codeintel.features.guard.files import destroyed_by
from codeintel.features.guard.patterns import built_in, effect_of, is_dry_run
from codeintel.features.guard.printing import ROOT
from codeintel.features.guard.results import GuardFinding, GuardVerdict
from codeintel.features.guard.shell import MAX_QUOTED, Shell, Step
from codeintel.features.guard.statements import drops_data
from codeintel.features.guard.syntax import Unreadable
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.store import Store, salvaging
from codeintel.model.errors import CodeIntelError
from codeintel.model.wording import clip, some

LOG_FILE: Final = "guard.log"


def guard(workspace: Workspace, command: str, folder: Path) -> GuardVerdict:
    """Judge a command that would start in `folder`. A verdict that asks is logged."""
    steps, findings = _read(command, folder, workspace.root)
    findings += (finding for step in steps for finding in _by_patterns(step, workspace.root))
    try:
        by_lessons, warnings = _by_lessons(workspace, steps)
        findings += by_lessons
    except CodeIntelError as error:
        findings += _by_salvaged_lessons(workspace, steps)
        if not findings:  # a missing rule might have asked
            raise
        warnings = [str(error)]
    distinct = {(each.line, each.rule, each.lesson, each.message): each for each in findings}
    findings = sorted(distinct.values(), key=lambda each: each.line)
    if findings:
        warnings += _log(workspace, findings)
    return GuardVerdict(not findings, findings, warnings)


def _read(command: str, folder: Path, root: Path) -> tuple[list[Step], list[GuardFinding]]:
    """The steps that do something, as far as they can be read."""
    known = {
        "PWD": folder,
        ROOT: root,
        "HOME": os.path.expanduser("~"),
        "TMPDIR": os.getenv("TMPDIR") or "/tmp",
    }
    shell, findings = Shell({name: [str(value)] for name, value in known.items()}), []
    try:
        if "\0" in command:
            raise Unreadable("it holds a NUL character")
        shell.run(command.removeprefix("\ufeff").replace("\r\n", "\n"))
    except Unreadable as error:
        findings.append(GuardFinding("unparsable", None, "command", error.line, str(error)))
    except RecursionError:
        findings.append(GuardFinding("unparsable", None, "command", 1, "it is nested too deeply"))
    return [step for step in shell.steps if not is_dry_run(step.call)], findings


def _by_patterns(step: Step, root: Path) -> Iterator[GuardFinding]:
    call = step.call
    rules = [pattern.rule for pattern in built_in(call.program) if pattern.fits(call)]
    rules += ["drop_data"] * drops_data(call) + ["unknown_command"] * step.is_hidden
    paths: dict[str, list[str]] = {rule: [] for rule in rules[:1]}
    for rule, path in dict.fromkeys(destroyed_by(call, root)):
        paths.setdefault(rule, []).append(clip(path, MAX_QUOTED))
    for rule, each in paths.items():
        message = f"{step.quoted} {effect_of(rule)}" + (f": {some(each)}" if each else "")
        yield GuardFinding(rule, None, "command", step.line, message, call.program)


def _by_lessons(workspace: Workspace, steps: list[Step]) -> tuple[list[GuardFinding], list[str]]:
    """The findings, and the warnings."""
    if (store := Store(workspace)).is_empty:
        return [], []
    from codeintel.features.guard.lesson_patterns import by_lessons
    from codeintel.lessons.binding import require_readable

    with store.reading() as library:
        return list(by_lessons(steps, library)), require_readable(library)


def _by_salvaged_lessons(workspace: Workspace, steps: list[Step]) -> list[GuardFinding]:
    """For when a lesson, the settings or the cache can't be read."""
    from codeintel.features.guard.lesson_patterns import by_lessons, by_unreadable_lessons

    with suppress(CodeIntelError), salvaging(workspace) as library:
        return list(by_lessons(steps, library)) or list(by_unreadable_lessons(steps, library))
    return []


def _log(workspace: Workspace, findings: list[GuardFinding]) -> list[str]:
    """Never an argument, which may be a secret. A failure is only a warning, so that the verdict stands."""
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    entries = dict.fromkeys(
        json.dumps({"time": now, "rule": each.rule, "lesson": each.lesson, "program": each.program}) + "\n"
        for each in findings
    )
    try:
        with open(workspace.cache_dir / LOG_FILE, "a", encoding="utf-8") as file:
            file.write("".join(entries))
    except (OSError, CodeIntelError) as error:
        return [f"the verdict was not logged: {error}"]
    return []
