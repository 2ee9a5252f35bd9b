"""The results file: for each corpus and task, each tool's figures and when they were taken."""

import datetime
import json
import os
import platform
import sysconfig
from pathlib import Path
from typing import Any

import psutil

from codeintel.linking import is_compiled
from suite.corpora import CORPORA
from suite.sampling import Figures, Standings

PUBLISHED = Path(__file__).parents[1] / "results.json"


class Results:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._corpora = self._read()

    def of(self, corpus: str, task: str) -> Standings:
        standings: Standings = self._corpora.get(corpus, {}).get(task, {}).get("tools", {})
        return standings

    def corpora(self) -> list[str]:
        """In the order of corpora.toml."""
        return [name for name in dict.fromkeys([*CORPORA, *self._corpora]) if name in self._corpora]

    def each(self, task: str) -> list[tuple[str, Standings]]:
        return [(name, standings) for name in self.corpora() if (standings := self.of(name, task))]

    def conditions(self) -> list[tuple[str, Figures]]:
        """Each task, with when and where it was measured."""
        return [(task, entry["taken"]) for tasks in self._corpora.values() for task, entry in tasks.items()]

    def record(self, corpus: str, task: str, standings: Standings, *, keep_others: bool = False) -> None:
        """Times replace all of the task's earlier ones, so that a ratio always comes from one run."""
        self._corpora = self._read()
        tools = (self.of(corpus, task) if keep_others else {}) | standings
        self._corpora.setdefault(corpus, {})[task] = {"taken": _now(), "tools": tools}
        self.path.write_text(json.dumps(self._corpora, indent=1, sort_keys=True) + "\n", "utf-8")

    def _read(self) -> dict[str, dict[str, Any]]:
        return json.loads(self.path.read_text("utf-8")) if self.path.exists() else {}


def _now() -> Figures:
    memory = psutil.virtual_memory().total / 2**30
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB"
    is_tuned = "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or "")
    python = f"Python {platform.python_version()} built {'with' if is_tuned else 'without'} PGO"
    return {
        "date": datetime.date.today().isoformat(),
        "machine": f"{machine}, {python}, codeintel {'compiled' if is_compiled() else 'not compiled'}",
    }
