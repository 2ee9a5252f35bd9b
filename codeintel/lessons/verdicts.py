"""The verdicts given in this checkout, for `lessons audit`. They are not tracked: a check changes no file."""

import contextlib
import json
import time
from datetime import date
from pathlib import Path
from typing import Any, Final, NamedTuple

from codeintel_knowledge.events import make_token

_FILE: Final = "verdicts.jsonl"


class LoggedVerdict(NamedTuple):
    token: str  # as an event's
    date: str
    lessons: list[str]
    details: dict[str, Any]


def log_verdict(cache: Path, lessons: list[str], details: dict[str, Any]) -> None:
    entry = LoggedVerdict(make_token(time.time_ns(), ""), date.today().isoformat(), lessons, details)
    with open(cache / _FILE, "a", encoding="ascii") as file:
        file.write(json.dumps(entry._asdict()) + "\n")


def read_verdicts(cache: Path, as_of: date | None = None) -> list[LoggedVerdict]:
    verdicts = []
    with contextlib.suppress(FileNotFoundError):
        for line in (cache / _FILE).read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError):  # a line that a crash cut short
                verdicts.append(LoggedVerdict(**json.loads(line)))
    return [each for each in verdicts if each.date <= (as_of or date.max).isoformat()]
