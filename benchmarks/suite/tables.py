"""The long tables, as rows of text under a row of headings."""

import math
from collections.abc import Callable, Iterator

from suite import queries
from suite.corpora import CORPORA
from suite.results import Results
from suite.sampling import FLOOR, NOT_COMPILED, US, Figures, Standings
from suite.targets import TARGETS, Target
from suite.tools import PEERS

Rows = Iterator[list[str]]

NOTHING = "-"
UPDATES = {"refresh": "No change", "edit": "One edit", "switch": "Branch switch"}
_INTERFACES = {"cli": "Command line", "api": "Python", "mcp": "MCP"}
_ORDER = [US, NOT_COMPILED, f"{US} --direct", *PEERS, "vulture", FLOOR]


def ordered(standings: Standings) -> list[str]:
    return sorted(standings, key=lambda tool: (_ORDER.index(tool) if tool in _ORDER else len(_ORDER), tool))


def number(value: float) -> str:
    """To three figures, and to a thousandth at most."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def precision_and_recall(figures: Figures) -> tuple[float, float]:
    return figures["right"] / (figures["right"] + figures["false"] or 1), figures["found"] / figures[
        "expected"
    ]


def _cost(figures: Figures | None) -> str:
    if not figures or "failed" in figures:
        return "failed" if figures else NOTHING
    memory = f"{figures['mb']:,}" if figures["mb"] else NOTHING
    return f"{number(figures['wall'])} / {number(figures['cpu'])} / {memory}"


def _verdict(target: Target, figure: float | None) -> str:
    if figure is None:
        return NOTHING
    shown = "failed," if math.isnan(figure) else f"{figure:.2f}{target.unit}"
    if not target.reaches(figure, target.must):
        return f"**{shown} missed**"
    return f"{shown} {'goal met' if target.reaches(figure, target.goal) else 'met'}"


def targets(results: Results) -> Rows:
    names = [name for name in results.corpora() if any(t.figure(results, name) is not None for t in TARGETS)]
    if names:
        yield ["Target", "Must reach (goal)", *names]
    for target in TARGETS if names else ():
        bound = f"{'≥' if target.is_floor else '≤'} {target.must}{target.unit} ({target.goal}{target.unit})"
        verdicts = [_verdict(target, target.figure(results, name)) for name in names]
        yield [target.title + ("" if set(verdicts) - {NOTHING} else " (**not measured**)"), bound, *verdicts]


def corpora(results: Results) -> Rows:
    yield ["Repository", "Release", "Files", "Lines", "Leaf, typical function, most-used symbol"]
    for name, extent in results.each("extent"):
        release = f"{CORPORA[name].package} {CORPORA[name].version}" if name in CORPORA else NOTHING
        subjects = results.of(name, "subjects").get(US, {})
        named = ", ".join(f"`{subjects[query].partition('::')[2]}`" for query in queries.IMPACTS if subjects)
        yield [name, release, f"{extent[US]['files']:,}", f"{extent[US]['lines']:,}", named or NOTHING]


def indexing(results: Results) -> Rows:
    yield ["Repository", "Tool", "First index", "Runs", "Index MB", *UPDATES.values()]
    for name in results.corpora():
        cold, *updates = (results.of(name, task) for task in ("cold", *UPDATES))
        for place, tool in enumerate(ordered({tool: {} for task in (cold, *updates) for tool in task})):
            built = cold.get(tool, {})
            size = number(built["index_mb"]) if "index_mb" in built else NOTHING
            costs = (_cost(update.get(tool)) for update in updates)
            yield ["" if place else name, tool, _cost(built), str(built.get("runs", NOTHING)), size, *costs]


def scaling(results: Results) -> Rows:
    yield ["Repository", "One copy", "Ten copies"]
    for name, standings in results.each("scaling"):
        yield [name, *(_cost(standings[size]) for size in ordered(standings))]


def asking(results: Results) -> Rows:
    yield ["Repository", "Query", "First, s", *_INTERFACES.values(), "Peers' command lines, s"]
    for name in results.corpora():
        label = name
        for query in queries.NAMES:
            by_interface = [results.of(name, f"{interface} {query}") for interface in _INTERFACES]
            if any(by_interface):
                typed = by_interface[0]
                first = number(typed[US]["first"]) if "first" in typed.get(US, {}) else NOTHING
                peers = ", ".join(
                    f"{tool} {_cost(typed[tool]).partition(' ')[0]}" for tool in ordered(typed) if tool != US
                )
                yield [label, query, first, *(_cost(each.get(US)) for each in by_interface), peers or NOTHING]
                label = ""


def _by_tool(results: Results, task: str, cell: Callable[[Figures], str]) -> Rows:
    scored = dict(results.each(task))
    tools = ordered({tool: {} for standings in scored.values() for tool in standings})
    yield ["Repository", *tools]
    for name, standings in scored.items():
        cells = (cell(standings[tool]) if tool in standings else NOTHING for tool in tools)
        yield [f"{name} ({CORPORA[name].language})" if task == "graph" else name, *cells]


def graph(results: Results) -> Rows:
    def cell(figures: Figures) -> str:
        precision, recall = precision_and_recall(figures)
        return f"{precision:.3f} / {recall:.3f} / {2 * precision * recall / (precision + recall or 1):.3f}"

    return _by_tool(results, "graph", cell)


def selection(results: Results) -> Rows:
    ideals = [
        "Ideal",
        *(f"1 at {next(iter(s.values()))['ideal_share']:.0%}" for _, s in results.each("selection")),
    ]
    rows = _by_tool(results, "selection", "{0[recall]:.3f} at {0[share]:.0%}".format)
    return ([*row, ideal] for row, ideal in zip(rows, ideals, strict=True))


def dead(results: Results) -> Rows:
    return _by_tool(results, "dead", "{0[ran]} of {0[listed]} ran; {0[found]} of {0[planted]} found".format)
