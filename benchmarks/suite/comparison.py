"""Our figures beside the best peer's: the headlines, and every figure on which we lose."""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from suite import queries
from suite.results import Results
from suite.sampling import FLOOR, US, Figures, Standings
from suite.tables import NOTHING, UPDATES, Rows, number, precision_and_recall

SHOWCASE = "django"  # the largest corpus on which both speed and accuracy are measured


class Measure(NamedTuple):
    name: str
    read: Callable[[Figures], float]
    show: Callable[[float], str]
    more_is_better: bool = False


class Match(NamedTuple):
    ours: str
    theirs: str  # with the peer's name
    is_lost: bool


def _seconds(value: float) -> str:
    return f"{number(value)} s"


_share = "{:.1%}".format
WALL = Measure("Time", itemgetter("wall"), _seconds)
_CPU = Measure("CPU time", itemgetter("cpu"), _seconds)
_FIRST = Measure("Time when first asked", lambda f: f["first" if "first" in f else "wall"], _seconds)
_MEMORY = Measure("Peak memory", itemgetter("mb"), "{:,} MB".format)
_SIZE = Measure("Size of the index", itemgetter("index_mb"), lambda value: f"{number(value)} MB")
_PRECISION = Measure("Precision", lambda f: precision_and_recall(f)[0], _share, more_is_better=True)
_RECALL = Measure("Recall", lambda f: precision_and_recall(f)[1], _share, more_is_better=True)
_COSTS = (WALL, _CPU, _MEMORY)

_TASKS: dict[str, tuple[str, tuple[Measure, ...]]] = {
    "cold": ("First index", (*_COSTS, _SIZE)),
    **{task: (title, _COSTS) for task, title in UPDATES.items()},
    **{f"cli {query}": (query, (_FIRST, *_COSTS)) for query in queries.NAMES},
    "graph": ("Call graph", (_PRECISION, _RECALL)),
    "selection": (
        "Test selection",
        (
            Measure("Recall", itemgetter("recall"), _share, more_is_better=True),
            Measure("Share selected", itemgetter("share"), _share),
        ),
    ),
    "dead": (
        "Dead code",
        (
            Measure("Listed, but ran", itemgetter("ran"), str),
            Measure("Planted code found", itemgetter("found"), str, more_is_better=True),
        ),
    ),
}
_HEADLINES = {
    "Real calls that are found": ("graph", _RECALL),
    "Reported calls that are real": ("graph", _PRECISION),
    "First index": ("cold", WALL),
    "Memory for the first index": ("cold", _MEMORY),
    "Size of the index": ("cold", _SIZE),
    "Update after one edit": ("edit", WALL),
    "Update after a branch switch": ("switch", WALL),
    "`impact` of a leaf": ("cli impact-leaf", WALL),
    "The same, when first asked": ("cli impact-leaf", _FIRST),
    "`impact` of a typical function": ("cli impact-typical", WALL),
    "`impact` of the most-used symbol": ("cli impact-hub", WALL),
    "`impact --diff`": ("cli diff", WALL),
    "`tests`": ("cli tests", WALL),
}


def match(standings: Standings, measure: Measure) -> Match | None:
    """None unless both we and a peer took part. A failure of ours is a loss."""
    peers = [
        (measure.read(figures), tool)
        for tool, figures in standings.items()
        if not tool.startswith((US, FLOOR)) and "failed" not in figures
    ]
    if not peers or US not in standings:
        return None
    best = max if measure.more_is_better else min
    theirs, peer = best(peers)
    rival = f"{measure.show(theirs)} ({peer})"
    if "failed" in standings[US]:
        return Match("failed", rival, is_lost=True)
    ours = measure.read(standings[US])
    return Match(measure.show(ours), rival, is_lost=best(ours, theirs) != ours)


def headlines(results: Results) -> Rows:
    yield ["", "codeintel, on Django", "The best peer, on Django", "Repositories where a peer is better"]
    for title, (task, measure) in _HEADLINES.items():
        matches = {name: m for name, standings in results.each(task) if (m := match(standings, measure))}
        if matches:
            lost = sum(each.is_lost for each in matches.values())
            ours, theirs, is_lost = matches.get(SHOWCASE, (NOTHING, NOTHING, False))
            pair = (
                [ours, f"**{theirs}**"] if is_lost else [ours if ours == NOTHING else f"**{ours}**", theirs]
            )
            yield [title, *pair, f"{lost} of {len(matches)}"]


def losses(results: Results) -> Rows:
    yield ["Repository", "Task", "Measure", "codeintel", "The best peer"]
    for corpus in results.corpora():
        for task, (title, measures) in _TASKS.items():
            for measure in measures:
                if (outcome := match(results.of(corpus, task), measure)) and outcome.is_lost:
                    yield [corpus, title, measure.name, outcome.ours, outcome.theirs]
