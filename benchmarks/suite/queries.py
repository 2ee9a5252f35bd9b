"""Each query as it is typed, as it is called from Python, and as it is sent over MCP."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from codeintel_graphstore.records import Symbol
from suite.sampling import Sample
from suite.scenario import Scenario

IMPACTS = ("impact-leaf", "impact-typical", "impact-hub")
NAMES = (
    *IMPACTS,
    *("diff", "tests", "dead", "check", "api", "review", "context", "find", "hotspots", "map", "export"),
    *("lessons-for", "lessons-search"),
)
_WORDS = "callers order"
_TASK = "read a file and report the error"


@dataclass(frozen=True)
class Query:
    words: tuple[str, ...]
    method: tuple[str, ...]  # of Project, then its arguments
    tool: tuple[str, dict[str, Any]] | None = None
    subject: Symbol | None = None  # if peers are asked for its impact too
    peers: dict[str, tuple[str, ...]] = field(default_factory=dict)
    statuses: tuple[int, ...] = (0,)


Ask = Callable[[Query], Sample]


def queries(scenario: Scenario) -> dict[str, Query]:
    typical = scenario.typical.function
    targets = {"targets": [typical.id]}
    impacts = {
        name: Query(("impact", s.id), ("impact", s.id), ("impact", {"targets": [s.id]}), subject=s)
        for name, s in zip(IMPACTS, (scenario.leaf, typical, scenario.hub), strict=True)
    }
    return impacts | {
        "diff": Query(
            ("impact", "--diff"),
            ("impact_of_diff",),
            ("impact", {"diff": "HEAD"}),
            peers={"optave": ("diff-impact", "--json")},
        ),
        "tests": Query(
            ("tests", typical.id),
            ("tests", typical.id),
            ("tests", targets),
            peers={"colby": ("affected", typical.path, "--json")},
        ),
        "dead": Query(("dead",), ("dead",), ("dead", {}), statuses=(0, 1)),
        "check": Query(("check", "--diff"), ("check", "HEAD"), ("check", {"diff": "HEAD"}), statuses=(0, 1)),
        "api": Query(("api", "--diff"), ("api",), statuses=(0, 1)),
        "review": Query(("review", "--diff"), ("review",), ("review", {})),
        "context": Query(("context", _TASK), ("context", _TASK), ("context", {"query": _TASK})),
        "find": Query(
            ("find", typical.name),
            ("find", typical.name),
            ("find", {"text": typical.name}),
            peers={"optave": ("where", typical.name, "--json"), "colby": ("query", typical.name, "--json")},
        ),
        "hotspots": Query(("hotspots",), ("hotspots",)),
        "map": Query(("map",), ("map",)),
        "export": Query(("export",), ("export",)),
        "lessons-for": Query(
            ("lessons", "for", typical.path),
            ("lessons_for", typical.path),
            ("lessons", {"targets": [typical.path]}),
        ),
        "lessons-search": Query(
            ("lessons", "search", _WORDS), ("search_lessons", _WORDS), ("lessons", {"search": _WORDS})
        ),
    }
