"""Times the queries through the command line, the Python API and MCP."""

import contextlib
import functools
import multiprocessing
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from anyio.from_thread import start_blocking_portal
from harness import BenchmarkError, cost_of, git
from lessons import fill
from mcp import Client, StdioServerParameters

from codeintel import Project
from suite.queries import Query, queries
from suite.race import Race
from suite.sampling import US, Pace, Sample, Standings, interleave
from suite.stopwatch import sampling_memory
from suite.tools import LEAN, OURS

LESSONS = 200
_RULE = "- **Changed with care**\n  - applies_to: {0.typical.function.id}\n  - never_reaches: {0.leaf.path}\n"

Ask = Callable[[Query], Sample]


def time_queries(race: Race, interfaces: list[str], names: list[str]) -> Iterator[tuple[str, Standings]]:
    """With lessons and a rule committed, and one function edited but not committed."""
    chosen = {name: query for name, query in queries(race.scenario).items() if name in names}
    _add_lessons(race)
    for entrant in race.entrants.values():
        race.scenario.typical.add_statement(entrant.root, 0)
    race.settle()
    if "cli" in interfaces:
        for name, query in chosen.items():
            yield f"cli {name}", _on_the_command_line(race, query)
    for interface, session in (("api", _python_session), ("mcp", _mcp_session)):
        if interface in interfaces:
            with session(race.project.root) as ask:
                for name, query in chosen.items():
                    if query.tool or interface == "api":
                        yield (
                            f"{interface} {name}",
                            _race_warm({US: functools.partial(ask, query)}, race.pace),
                        )


def _add_lessons(race: Race) -> None:
    root = race.project.root
    fill(race.project, LESSONS, event_count=0)
    (root / ".lessons/rules.md").write_text(_RULE.format(race.scenario), "utf-8")
    git(root, "add", "-f", ".lessons")
    git(root, "commit", "-qm", "Add lessons")
    race.project.list_lessons()


def _race_warm(jobs: dict[str, Callable[[], Sample]], pace: Pace) -> Standings:
    """We keep some answers until the code changes, so our first asking is recorded apart."""
    first = interleave(jobs, Pace(1, 0))
    standings = interleave(jobs, pace)
    if "wall" in first[US]:
        standings[US]["first"] = first[US]["wall"]
    return standings


def _on_the_command_line(race: Race, query: Query) -> Standings:
    jobs: dict[str, Callable[[], Sample]] = {
        US: functools.partial(race.entrants[US].time, *query.words, ok=query.statuses)
    }
    for name, entrant in race.entrants.items():
        words = query.peers.get(name)
        if query.subject and entrant.tool.impact and entrant.tool != LEAN:
            blanks = {"root": entrant.root, "path": query.subject.path, "name": query.subject.name}
            words = tuple(word.format(**blanks) for word in entrant.tool.impact.split())
        if words:
            jobs[name] = functools.partial(entrant.time, *words)
    return _race_warm(jobs, race.pace)


@functools.cache
def _project_at(root: Path) -> Project:
    return Project(root)


def _call(root: Path, method: str, *arguments: str) -> tuple[float, float]:
    return cost_of(lambda: getattr(_project_at(root), method)(*arguments))


@contextlib.contextmanager
def _python_session(root: Path) -> Iterator[Ask]:
    """In a process of its own, so that the memory is that of a program which only asks."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        process = psutil.Process(worker.submit(os.getpid).result())

        def ask(query: Query) -> Sample:
            with sampling_memory(process) as memory:
                wall, cpu = worker.submit(_call, root, *query.method).result()
            return Sample(wall, cpu, max(memory))

        yield ask


@contextlib.contextmanager
def _mcp_session(root: Path) -> Iterator[Ask]:
    program, *words = OURS.command("-C", str(root), "mcp")
    client = Client(StdioServerParameters(command=program, args=words))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        (server,) = (child for child in psutil.Process().children() if child.cmdline()[-1:] == ["mcp"])

        def ask(query: Query) -> Sample:
            assert query.tool
            with sampling_memory(server) as memory:
                cpu, started = sum(server.cpu_times()[:4]), time.perf_counter()
                answer = portal.call(client.call_tool, *query.tool)
                wall, cpu = time.perf_counter() - started, sum(server.cpu_times()[:4]) - cpu
            if answer.is_error:
                raise BenchmarkError(f"{query.tool} failed: {answer.content}")
            return Sample(wall, cpu, max(memory))

        yield ask
