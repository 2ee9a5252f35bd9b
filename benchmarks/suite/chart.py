"""A bar chart, as SVG: a row for each corpus with peers, a column for each job, a bar for each tool."""

from collections.abc import Iterator
from html import escape

from suite.comparison import WALL, match
from suite.results import Results
from suite.sampling import US, Standings
from suite.tables import number, ordered
from suite.tools import PEERS

_COLUMNS = {
    "cold": "First index",
    "edit": "Update after one edit",
    "cli impact-typical": "impact of a function",
    "cli diff": "impact --diff",
}
_KEY = {"us": "codeintel is fastest", "us lost": "a peer is faster", "peer": "peers"}
_LEFT, _TOP = 200, 84
_COLUMN_WIDTH, _LONGEST_BAR = 185, 130
_LINE, _GAP = 17, 14
_STYLE = (
    "text{font:12px system-ui,sans-serif;fill:#1f2328}.head,.us text{font-weight:600}"
    "rect{fill:#afb8c1}.us rect{fill:#0969da}.lost rect{fill:#d4690a}"
    "line{stroke:#d8dee4}.paper{fill:#fff}"
)


def chart(results: Results) -> str:
    parts = [_text(12, 22, "Seconds; shorter is better. Each group of bars has its own scale.")]
    parts += (_bar(12 + n * 170, 32, 13, words, style) for n, (style, words) in enumerate(_KEY.items()))
    width = _LEFT + len(_COLUMNS) * _COLUMN_WIDTH
    for column, title in enumerate(_COLUMNS.values()):
        parts.append(_text(_LEFT + column * _COLUMN_WIDTH, _TOP - 14, title, 'class="head"'))
    top = _TOP
    for corpus, cold in results.each("cold"):
        tools = [tool for tool in ordered(cold) if tool == US or tool in PEERS]
        if tools == [US]:
            continue
        parts.append(f'<line x1="12" x2="{width - 12}" y1="{top - 8}" y2="{top - 8}"/>')
        parts.append(_text(12, top + 11, corpus, 'class="head"'))
        parts += (
            _text(_LEFT - 8, top + 11 + n * _LINE, tool, 'text-anchor="end"') for n, tool in enumerate(tools)
        )
        for column, task in enumerate(_COLUMNS):
            parts += _bars(results.of(corpus, task), tools, _LEFT + column * _COLUMN_WIDTH, top)
        top += len(tools) * _LINE + _GAP
    size = f'width="{width}" height="{top}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}><style>{_STYLE}</style><rect class="paper" {size}/>'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _bars(standings: Standings, tools: list[str], left: int, top: int) -> Iterator[str]:
    seconds = {tool: standings[tool]["wall"] for tool in tools if "wall" in standings.get(tool, {})}
    outcome = match(standings, WALL)
    ours = "us lost" if outcome and outcome.is_lost else "us"
    for tool, wall in seconds.items():
        y = top + tools.index(tool) * _LINE
        length = max(1, round(_LONGEST_BAR * wall / max(seconds.values())))
        yield _bar(left, y, length, number(wall), ours if tool == US else "peer")


def _bar(x: int, y: int, length: int, label: str, style: str) -> str:
    bar = f'<rect x="{x}" y="{y}" width="{length}" height="{_LINE - 4}"/>'
    return f'<g class="{style}">{bar}{_text(x + length + 5, y + 11, label)}</g>'


def _text(x: int, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(words)}</text>'
