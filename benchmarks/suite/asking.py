"""Times the queries through the command line, the Python API and MCP."""

import functools
from collections.abc import Callable, Iterator

from suite.harness import git
from suite.made_up_lessons import fill
from suite.mcp_session import mcp_session
from suite.python_session import python_session
from suite.queries import Query, queries
from suite.race import Race
from suite.sampling import US, Pace, Sample, Standings, interleave

LESSONS = 200
_RULE = "- **Changed with care**\n  - applies_to: {0.typical.function.id}\n  - never_reaches: {0.leaf.path}\n"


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
    for interface, session in (("api", python_session), ("mcp", mcp_session)):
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
    functions = [editable.function for editable in (race.scenario.typical, *race.scenario.branch)]
    fill(race.project, functions, LESSONS, event_count=0)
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
        if query.subject and entrant.tool.impact:
            blanks = {"root": entrant.root, "path": query.subject.path, "name": query.subject.name}
            words = tuple(word.format(**blanks) for word in entrant.tool.impact.split())
        if words:
            jobs[name] = functools.partial(entrant.time, *words)
    return _race_warm(jobs, race.pace)
