"""The verdicts given in this checkout, for `lessons audit`. They are not tracked: a check changes no file."""

import contextlib
import json
import time
from datetime import date
from pathlib import Path
from typing import Any, Final, NamedTuple

from codeintel.gate.results import Verdict
from knowledge.events import make_token

_FILE: Final = "verdicts.jsonl"
_LISTED: Final = 20  # findings of one verdict


class Logged(NamedTuple):
    token: str  # as an event's
    date: str
    lessons: list[str]
    details: dict[str, Any]


def log_verdict(cache: Path, verdict: Verdict) -> None:
    findings = [f"{each.rule} at {each.path}:{each.line}" for each in verdict.findings]
    details = {"verdict": "passed" if verdict.passed else "failed", "scope": verdict.scope}
    extras = {"base": verdict.base, "findings": findings[:_LISTED], "approved": len(verdict.approved)}
    entry = {
        "token": make_token(time.time_ns(), ""),
        "date": date.today().isoformat(),
        "lessons": sorted({each.lesson for each in verdict.findings + verdict.approved if each.lesson}),
        "details": details | {key: value for key, value in extras.items() if value},
    }
    with open(cache / _FILE, "a", encoding="ascii") as file:
        file.write(json.dumps(entry) + "\n")


def read_verdicts(cache: Path, as_of: date | None = None) -> list[Logged]:
    verdicts = []
    with contextlib.suppress(FileNotFoundError):
        for line in (cache / _FILE).read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError):  # a line that a crash cut short
                verdicts.append(Logged(**json.loads(line)))
    return [each for each in verdicts if each.date <= (as_of or date.max).isoformat()]
