"""A bar chart, as SVG: a row for each corpus, a column for each job, a bar for each tool."""

from collections.abc import Iterator
from html import escape

from suite.results import Results
from suite.sampling import US, Standings
from suite.tables import number, ordered
from suite.tools import PEERS

_COLUMNS = {"cold": "Cold index", "edit": "One-file update", "cli impact-typical": "impact of a function"}
_LEFT, _TOP = 190, 58
_COLUMN_WIDTH, _LONGEST_BAR = 230, 160
_LINE, _GAP = 17, 14
_STYLE = (
    "text{font:12px system-ui,sans-serif;fill:#1f2328}.head,.us text{font-weight:600}"
    "rect{fill:#afb8c1}.us rect{fill:#0969da}.paper{fill:#fff}"
)


def chart(results: Results) -> str:
    parts = [_text(12, 22, "Wall seconds; shorter is better. Each group of bars has its own scale.")]
    for column, title in enumerate(_COLUMNS.values()):
        parts.append(_text(_LEFT + column * _COLUMN_WIDTH, _TOP - 10, title, 'class="head"'))
    top = _TOP
    for corpus, cold in results.each("cold"):
        tools = [tool for tool in ordered(cold) if tool == US or tool in PEERS]
        parts.append(_text(12, top + 11, corpus, 'class="head"'))
        parts += (
            _text(_LEFT - 8, top + 11 + n * _LINE, tool, 'text-anchor="end"') for n, tool in enumerate(tools)
        )
        for column, task in enumerate(_COLUMNS):
            parts += _bars(results.of(corpus, task), tools, _LEFT + column * _COLUMN_WIDTH, top)
        top += len(tools) * _LINE + _GAP
    size = f'width="{_LEFT + len(_COLUMNS) * _COLUMN_WIDTH}" height="{top}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}><style>{_STYLE}</style><rect class="paper" {size}/>'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _bars(standings: Standings, tools: list[str], left: int, top: int) -> Iterator[str]:
    seconds = {tool: standings[tool]["wall"] for tool in tools if "wall" in standings.get(tool, {})}
    for tool, wall in seconds.items():
        y, length = (
            top + tools.index(tool) * _LINE,
            max(1, round(_LONGEST_BAR * wall / max(seconds.values()))),
        )
        bar = f'<rect x="{left}" y="{y}" width="{length}" height="{_LINE - 4}"/>'
        label = _text(left + length + 5, y + 11, number(wall))
        yield f'<g class="{"us" if tool == US else "peer"}">{bar}{label}</g>'


def _text(x: int, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(words)}</text>'
