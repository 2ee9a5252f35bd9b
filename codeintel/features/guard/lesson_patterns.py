"""The patterns that lessons add, with those of the lessons that can't be read."""

import os
import re
from collections.abc import Iterator
from itertools import product
from typing import Final

from codeintel.features.guard.calls import program_name
from codeintel.features.guard.patterns import fits_lesson, is_like
from codeintel.features.guard.results import GuardFinding
from codeintel.features.guard.shell import Step
from codeintel.lessons.binding import stated_rules
from codeintel_knowledge.library import Library
from codeintel_knowledge.model import COMMAND_RULE, KnowledgeError, Problem
from codeintel_knowledge.sources import STORE

_KEY: Final = r"(?i)guard(?:ed|s)?[-_ \\]*(?:command|pattern)"


def by_lessons(steps: list[Step], library: Library) -> Iterator[GuardFinding]:
    rules = [rule for rule in stated_rules(library) if rule.kind == COMMAND_RULE]
    for step, (kind, (pattern,), lesson) in product(steps, rules):
        if fits_lesson(pattern, step.call):
            message = f"{step.quoted} fits the pattern `{pattern}`"
            # With a wildcard, what was taken for a program may be an argument, which must not be logged.
            program = step.call.program if step.call.program in pattern.lower() else ""
            quoted = lesson.title, lesson.summary
            yield GuardFinding(kind, lesson.id, "command", step.line, message, program, *quoted)


def by_unreadable_lessons(steps: list[Step], library: Library) -> Iterator[GuardFinding]:
    """A pattern that can't be read still names its program, so any command of that program might fit it."""
    for problem in library.problems():
        words = _possible_programs(library, problem)
        if step := next((s for s in steps if any(is_like(s.call.program, word) for word in words)), None):
            message = f"{step.quoted} may fit a pattern that can't be read: {problem}"
            yield GuardFinding("unreadable_lesson", None, "command", step.line, message)


def _possible_programs(library: Library, problem: Problem) -> set[str]:
    """Every word of the problem's file, if that seems to hold a pattern."""
    if os.path.isabs(problem.path):  # in another space, whose rules don't bind
        return set()
    try:
        content = library.index.source.read("", problem.path)
    except KnowledgeError:
        return {"*"} if problem.path.startswith(STORE) else set()
    text = content.replace(b"\0", b"").decode(errors="replace")  # so that UTF-16 reads as ASCII
    # For a misspelt key, the message gives the right one.
    if not re.search(_KEY, f"{text} {problem.message}"):
        return set()
    return set(map(program_name, re.findall(r"""[^\s`'",:|]+""", text))) - {""}
