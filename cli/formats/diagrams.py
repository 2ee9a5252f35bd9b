"""Boxes and arrows as DOT and as Mermaid. A name is only ever a label, escaped by the format's rules."""

import re
from typing import Final

from codeintel_cli.console.terminal import neutralise, warn
from codeintel_cli.views.diagram import Diagram

MERMAID_MAX_EDGES: Final = 500  # its default `maxEdges`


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
