"""Every figure on which a peer beats us."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import NamedTuple

from suite import queries
from suite.results import Results
from suite.sampling import FLOOR, US, Figures, Standings
from suite.tables import UPDATES, Rows, number, precision_and_recall


class _Measure(NamedTuple):
    name: str
    read: Callable[[Figures], float]
    show: Callable[[float], str] = number
    more_is_better: bool = False


_COSTS = (
    _Measure("wall s", itemgetter("wall")),
    _Measure("CPU s", itemgetter("cpu")),
    _Measure("memory MB", itemgetter("mb"), "{:,}".format),
)
_FIRST = _Measure("first s", lambda figures: figures["first" if "first" in figures else "wall"])
_SHARE = "{:.4f}".format
_TASKS: dict[str, tuple[str, tuple[_Measure, ...]]] = {
    "cold": ("Cold index", (*_COSTS, _Measure("index MB", itemgetter("index_mb")))),
    **{task: (title, _COSTS) for task, title in UPDATES.items()},
    **{f"cli {query}": (query, (_FIRST, *_COSTS)) for query in queries.NAMES},
    "graph": (
        "Call graph",
        (
            _Measure(
                "precision", lambda figures: precision_and_recall(figures)[0], _SHARE, more_is_better=True
            ),
            _Measure("recall", lambda figures: precision_and_recall(figures)[1], _SHARE, more_is_better=True),
        ),
    ),
    "selection": (
        "Test selection",
        (
            _Measure("recall", itemgetter("recall"), _SHARE, more_is_better=True),
            _Measure("share selected", itemgetter("share"), _SHARE),
        ),
    ),
    "dead": (
        "Dead code",
        (
            _Measure("listed but ran", itemgetter("ran"), str),
            _Measure("plants found", itemgetter("found"), str, more_is_better=True),
        ),
    ),
}


def losses(results: Results) -> Rows:
    yield ["Corpus", "Task", "Ours against the best peer's"]
    for corpus in results.corpora():
        for task, (title, measures) in _TASKS.items():
            if lost := "; ".join(_lost(results.of(corpus, task), measures)):
                yield [corpus, title, lost]


def _lost(standings: Standings, measures: tuple[_Measure, ...]) -> Iterator[str]:
    peers = {
        tool: figures
        for tool, figures in standings.items()
        if not tool.startswith((US, FLOOR)) and "failed" not in figures
    }
    if not peers or US not in standings:
        return
    if "failed" in standings[US]:
        yield "we failed"
        return
    for measure in measures:
        best = max if measure.more_is_better else min
        ours = measure.read(standings[US])
        theirs, peer = best((measure.read(figures), tool) for tool, figures in peers.items())
        if best(ours, theirs) != ours:
            yield f"{measure.name} {measure.show(ours)} against {measure.show(theirs)} ({peer})"
