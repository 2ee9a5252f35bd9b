"""Boxes and arrows as DOT and as Mermaid. A name is only ever a label, escaped by the format's rules."""

import re
from typing import Final, NamedTuple

from codeintel.features.overview.export import Export
from codeintel.features.overview.packages import PackageMap
from codeintel_cli.terminal import neutralise, warn

MERMAID_MAX_EDGES: Final = 500  # its default `maxEdges`


class Box(NamedTuple):
    key: str
    lines: tuple[str, ...]
    is_note: bool = False


class Arrow(NamedTuple):
    source: str
    target: str
    label: str
    is_dashed: bool = False
    is_red: bool = False


class Diagram(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]


def of_graph(graph: Export) -> Diagram:
    """One arrow for all the sites of one kind between two symbols, dashed unless one is exact."""
    boxes = []
    for node in graph.nodes:
        title = getattr(node, "title", None)
        lines = (node.id, title) if title else (node.qualname, node.path) if node.qualname else (node.path,)
        boxes.append(Box(node.id, lines, is_note=bool(title)))
    exact = {(edge.source, edge.target, edge.kind) for edge in graph.edges if edge.confidence == "exact"}
    links = dict.fromkeys((edge.source, edge.target, edge.kind) for edge in graph.edges)
    return Diagram(boxes, [Arrow(*link, is_dashed=link not in exact) for link in links])


def of_packages(result: PackageMap) -> Diagram:
    """The arrows of cycles are red."""
    knots = {name: number for number, cycle in enumerate(result.cycles) for name in cycle.packages}
    return Diagram(
        [Box(package.name, (package.name,)) for package in result.packages],
        [
            Arrow(
                each.source,
                each.target,
                str(each.uses),
                is_red=knots.get(each.source, -1) == knots.get(each.target),
            )
            for each in result.dependencies
        ],
    )


def as_dot(diagram: Diagram) -> str:
    lines = ["digraph codeintel {", "  rankdir=LR;", "  node [shape=box];"]
    for box in diagram.boxes:
        # Graphviz reads entities in a label.
        label = _dot_text(*(line.replace("&", "&amp;") for line in box.lines))
        lines.append(f"  {_dot_text(box.key)} [label={label}{', shape=note' * box.is_note}];")
    for arrow in diagram.arrows:
        style = ", style=dashed" * arrow.is_dashed + ", color=red" * arrow.is_red
        ends = f"{_dot_text(arrow.source)} -> {_dot_text(arrow.target)}"
        lines.append(f"  {ends} [label={_dot_text(arrow.label)}{style}];")
    return "\n".join([*lines, "}"])


def _dot_text(*lines: str) -> str:
    escaped = (neutralise(line).replace("\\", "\\\\").replace('"', '\\"') for line in lines)
    return '"' + "\\n".join(escaped) + '"'


def as_mermaid(diagram: Diagram) -> str:
    if len(diagram.arrows) > MERMAID_MAX_EDGES:
        warn(
            f"Mermaid draws at most {MERMAID_MAX_EDGES} edges by default, not {len(diagram.arrows):,}; "
            "name a target, lower --depth, or use --format dot"
        )
    keys = {box.key: f"n{number}" for number, box in enumerate(diagram.boxes)}
    lines = ["flowchart LR"]
    for box in diagram.boxes:
        lines.append(f"  {keys[box.key]}{'>' if box.is_note else '['}{_mermaid_text(*box.lines)}]")
    for arrow in diagram.arrows:
        shaft = "-.->" if arrow.is_dashed else "-->"
        lines.append(f"  {keys[arrow.source]} {shaft}|{_mermaid_text(arrow.label)}| {keys[arrow.target]}")
    if red := [str(number) for number, arrow in enumerate(diagram.arrows) if arrow.is_red]:
        lines.append(f"  linkStyle {','.join(red)} stroke:red")
    return "\n".join(lines)


def _mermaid_text(*lines: str) -> str:
    """Labels are read as HTML and Markdown, where even `__init__` would turn bold."""
    special = r"[^\w ./,()-]|(?<![^\W_])_|_(?![^\W_])"
    return (
        '"'
        + "<br>".join(re.sub(special, lambda m: f"#{ord(m[0])};", neutralise(line)) for line in lines)
        + '"'
    )
