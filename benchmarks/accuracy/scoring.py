"""Gets each tool's answers and hands them to the scorers."""

import functools
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from suite import peers
from suite.corpora import checkout
from suite.harness import output_of
from suite.sampling import US, Standings
from suite.tools import LEAN, OURS, PEERS, Entrant

from accuracy import peer_graphs
from accuracy.dead import DeadScore, Listed
from accuracy.graph import GraphScore
from accuracy.selection import SelectionScore
from accuracy.truth import Definition, Truth
from codeintel import Project

_VULTURE_LINE = re.compile(r"(?m)^(.+?):(\d+): unused (?:function|method|class|property) '(\w+)'")
_VULTURE_STATUSES = (0, 1, 3)  # nothing; a file that does not parse; findings

Score = GraphScore | SelectionScore | DeadScore


def score_tasks(
    corpus: str, repository: Path, tasks: list[str], rivals: list[str] | None, mistakes: int
) -> Iterator[tuple[str, Standings]]:
    """`rivals` is None for all of them."""
    if not {"graph", "selection", "dead"} & set(tasks):
        return
    truth = Truth(corpus, repository)
    for task, tool, score in _scores(truth, tasks, [*PEERS, "vulture"] if rivals is None else rivals):
        for line in score.mistakes(mistakes if tool == US else 0):
            print(line)
        yield task, {tool: score.figures()}


def _scores(truth: Truth, tasks: list[str], rivals: list[str]) -> Iterator[tuple[str, str, Score]]:
    for tool in (OURS, *(peer for name, peer in PEERS.items() if name in rivals and peer != LEAN)):
        selects = "selection" in tasks and tool.name in (US, "colby")
        if "graph" not in tasks and not selects:
            continue
        with checkout(truth.root) as root:
            entrant = Entrant(tool, root)
            entrant.build()
            if "graph" in tasks:
                yield "graph", tool.name, GraphScore(truth, _export(entrant))
            if selects and tool == OURS:
                for name, direct in ((US, False), (f"{US} --direct", True)):
                    select = functools.partial(_our_tests, Project(root, refresh=False), direct)
                    yield "selection", name, SelectionScore(truth, select)
            elif selects:
                yield "selection", tool.name, SelectionScore(truth, functools.partial(_colby_tests, entrant))
    if "dead" in tasks:
        yield "dead", US, DeadScore(truth, _our_dead)
        if "vulture" in rivals:
            yield "dead", "vulture", DeadScore(truth, _vulture_dead)


def _export(entrant: Entrant) -> Any:
    tool = entrant.tool
    if tool == OURS:
        return json.loads(entrant.output("export", "--format", "json"))
    python = peers.PYTHON if tool.package == peers.CRG else sys.executable
    return json.loads(
        output_of(python, "-P", peer_graphs.__file__, tool.name, entrant.root, env=tool.environment())
    )


def _our_tests(project: Project, direct: bool, function: Definition) -> list[str]:
    return [test.path for test in project.tests(f"{function.path}:{function.line}", direct=direct).tests]


def _colby_tests(colby: Entrant, function: Definition) -> Any:
    return _affected_by_file(colby, function.path)


@functools.cache
def _affected_by_file(colby: Entrant, path: str) -> Any:
    return json.loads(colby.output("affected", path, "--json"))["affectedTests"]


def _our_dead(root: Path) -> list[Listed]:
    return [Listed(finding.path, finding.name, finding.line) for finding in Project(root).dead().dead]


def _vulture_dead(root: Path) -> list[Listed]:
    vulture = peers.VULTURE
    text = output_of(vulture.installed(), ".", cwd=root, env=vulture.environment(), ok=_VULTURE_STATUSES)
    return [Listed(path, name, int(line)) for path, line, name in _VULTURE_LINE.findall(text)]
