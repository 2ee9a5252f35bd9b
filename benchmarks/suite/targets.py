"""What we set out to reach, and how each corpus's figures stand against it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from suite import queries
from suite.results import Results
from suite.sampling import FLOOR, NOT_COMPILED, US, Standings
from suite.scaling import ONCE, TENFOLD
from suite.tools import LEAN, PEERS

FAILED = float("nan")  # meets no bound
Measure = Callable[[Results, str], float | None]
_AS_INSTALLED = tuple(name for name in PEERS if name != LEAN.name)


@dataclass(frozen=True)
class Target:
    title: str
    must: float
    goal: float
    measure: Measure
    unit: str = "x"
    only_on: str | None = None

    @property
    def is_floor(self) -> bool:
        return self.goal > self.must

    def figure(self, results: Results, corpus: str) -> float | None:
        return self.measure(results, corpus) if self.only_on in (None, corpus) else None

    def reaches(self, figure: float, bound: float) -> bool:
        return figure >= bound if self.is_floor else figure <= bound


def best_of(standings: Standings, tools: tuple[str, ...], key: str) -> float | None:
    return min((standings[tool][key] for tool in tools if key in standings.get(tool, {})), default=None)


def _ratio(task: str, key: str, over: tuple[str, ...], under: tuple[str, ...]) -> Measure:
    def measure(results: Results, corpus: str) -> float | None:
        standings = results.of(corpus, task)
        if any("failed" in figures for tool, figures in standings.items() if tool not in PEERS):
            return FAILED
        above, below = best_of(standings, over, key), best_of(standings, under, key)
        return above / below if above and below else None

    return measure


def _worst(tasks: list[str], key: str, results: Results, corpus: str, *, scale: float = 1) -> float | None:
    ours = [standings[US] for task in tasks if (standings := results.of(corpus, task))]
    if any("failed" in figures for figures in ours):
        return FAILED
    return max(figures[key] * scale for figures in ours) if len(ours) == len(tasks) else None


def _lead(task: str, peers: tuple[str, ...] = tuple(PEERS)) -> Measure:
    return _ratio(task, "wall", peers, (US,))


_QUERIES = [f"cli {name}" for name in queries.NAMES if name != "export"]
_IMPACTS = [f"cli {name}" for name in queries.IMPACTS]

TARGETS = (
    Target("First index: lead over the fastest peer as installed", 2, 3, _lead("cold", _AS_INSTALLED)),
    Target("First index: lead over optave-lean", 1.3, 2, _lead("cold", (LEAN.name,))),
    Target(
        "First index, not compiled: lead over the fastest peer as installed",
        1.5,
        2,
        _ratio("cold", "wall", _AS_INSTALLED, (NOT_COMPILED,)),
    ),
    Target("First index: CPU against the bare parse", 3.5, 2.5, _ratio("cold", "cpu", (US,), (FLOOR,))),
    Target("Update after one edit: lead over the fastest peer", 3, 10, _lead("edit")),
    Target("`impact` of a leaf: lead over the fastest peer", 1.5, 3, _lead("cli impact-leaf")),
    Target("`impact` of a typical function: the same", 1.5, 3, _lead("cli impact-typical")),
    Target("`impact` of the most-used symbol: the same", 1.5, 3, _lead("cli impact-hub")),
    Target("Index size against the smallest peer's", 1, 0.5, _ratio("cold", "index_mb", (US,), tuple(PEERS))),
    Target("Peak memory against optave-lean", 1.2, 0.5, _ratio("cold", "mb", (US,), (LEAN.name,))),
    Target("Slowest query but `export`, repeated", 1, 0.3, partial(_worst, _QUERIES, "wall"), " s", "django"),
    Target(
        "The same, first asked after an edit", 0.6, 0.3, partial(_worst, _QUERIES, "first"), " s", "django"
    ),
    Target("Ten times the code: time", 12, 10, _ratio("scaling", "wall", (TENFOLD,), (ONCE,))),
    Target("Ten times the code: memory", 10, 4, _ratio("scaling", "mb", (TENFOLD,), (ONCE,))),
    Target("The kernel: first index", 200, 120, partial(_worst, ["cold"], "wall"), " s", "linux"),
    Target("The kernel: peak memory", 8, 4, partial(_worst, ["cold"], "mb", scale=1e-3), " GB", "linux"),
    Target(
        "The kernel: `impact` of a typical function",
        1.5,
        0.5,
        partial(_worst, _IMPACTS[1:2], "wall"),
        " s",
        "linux",
    ),
    Target(
        "The kernel: the slowest of the three `impact`s",
        1.5,
        0.5,
        partial(_worst, _IMPACTS, "wall"),
        " s",
        "linux",
    ),
)
