"""Fills the generated parts of the benchmark pages, and draws their chart."""

import re
from collections import defaultdict
from pathlib import Path

from suite import comparison, tables
from suite.chart import chart
from suite.results import Results

_DOCS = Path(__file__).parents[2] / "docs"
_PAGES = (_DOCS / "benchmarks.md", _DOCS / "benchmark-tables.md")
_CHART = _DOCS / "images/benchmarks.svg"
_PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_TABLES = (
    comparison.headlines,
    tables.targets,
    comparison.losses,
    tables.graph,
    tables.selection,
    tables.dead,
    tables.indexing,
    tables.scaling,
    tables.asking,
    tables.corpora,
)
_ACCURACY = {"graph", "selection", "dead"}


def documents(results: Results) -> dict[Path, str]:
    """What each page and the chart should hold."""
    parts = {"losses": "None in these figures.", "conditions": _conditions(results)} | _tables(results)

    def fill(old: re.Match[str]) -> str:
        return f"{old[1]}{parts.get(old[2], 'No figures.')}\n{old[3]}"

    return {page: _PART.sub(fill, page.read_text("utf-8")) for page in _PAGES} | {_CHART: chart(results)}


def publish(results: Results) -> None:
    for path, text in documents(results).items():
        path.write_text(text, "utf-8")


def tables_alone(results: Results) -> str:
    return "\n\n".join(f"## {name}\n\n{table}" for name, table in _tables(results).items())


def _tables(results: Results) -> dict[str, str]:
    filled = {}
    for table in _TABLES:
        lines = [f"| {' | '.join(row)} |" for row in table(results)]
        if len(lines) > 1:
            rule = "|" + "---|" * (lines[0].count("|") - 1)
            filled[table.__name__] = "\n".join([lines[0], rule, *lines[1:]])
    return filled


def _conditions(results: Results) -> str:
    measured = defaultdict(set)
    for task, taken in results.conditions():
        subject = "accuracy" if task in _ACCURACY else "ten copies" if task == "scaling" else "speed"
        measured[taken["date"], taken["machine"]].add(subject)
    rows = (f"| {', '.join(sorted(what))} | {' | '.join(when)} |" for when, what in sorted(measured.items()))
    return "\n".join(["| Figures for | Measured on | Machine |", "|---|---|---|", *rows])
