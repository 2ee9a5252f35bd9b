"""Fills the generated parts of docs/benchmarks.md, and draws its chart."""

import re
from pathlib import Path

from suite import tables
from suite.chart import chart
from suite.losses import losses
from suite.results import Results

PAGE = Path(__file__).parents[2] / "docs/benchmarks.md"
CHART = PAGE.parent / "images/benchmarks.svg"
_PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_TABLES = (
    tables.targets,
    losses,
    tables.graph,
    tables.selection,
    tables.dead,
    tables.indexing,
    tables.scaling,
    tables.asking,
    tables.corpora,
)


def page(results: Results) -> str:
    parts = {"losses": "None in these figures.", "conditions": _conditions(results)} | _tables(results)
    return _PART.sub(
        lambda old: f"{old[1]}{parts.get(old[2], 'No figures.')}\n{old[3]}", PAGE.read_text("utf-8")
    )


def publish(results: Results) -> None:
    PAGE.write_text(page(results), "utf-8")
    CHART.parent.mkdir(exist_ok=True)
    CHART.write_text(chart(results), "utf-8")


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
    dates, machines = ({taken[key] for taken in results.conditions()} for key in ("date", "machine"))
    return f"Measured on {' and '.join(sorted(dates))}: {'; '.join(sorted(machines))}."
