"""Reads the templates of Go's standard library, for which Python has no lexer."""

import re
from typing import Final

from codeintel.resources.findings import HOLE
from codeintel.resources.templates.findings import SELF, UNKNOWN, Chain, UnreadableError
from codeintel.resources.templates.outline import STRING, Outline, blank, line_finder

_ACTION: Final = re.compile(
    rf"\{{\{{-?\s*(?:/\*.*?\*/[\s-]*|((?:{STRING}|`[^`]*`|[^{{}}])*+))\}}\}}", re.DOTALL
)
_TOKEN: Final = re.compile(rf"{STRING}|`[^`]*`|\)[\w.]*|[\w$.]+|:?=|\S")
_OPENING: Final = ("if", "range", "with", "define", "block")
_KEYWORDS: Final = (*_OPENING, "else", "end", "template", "break", "continue", "nil", "true", "false")


def read_go(text: str) -> Outline:
    outline, line_at = Outline(), line_finder(text)
    dots: list[Chain] = [(SELF,)]  # what `.` is, in each open block
    for action in _ACTION.finditer(text):
        if not (tokens := _TOKEN.findall(action[1] or "")):
            continue
        line = line_at(action.start())
        if tokens[0] in ("else", "end"):
            if len(dots) == 1:
                raise UnreadableError(f"line {line}: `{tokens[0]}` belongs to no block")
            dots.pop()
        keyword = tokens[1] if tokens[:2] == ["else", "with"] else tokens[0]
        value = _add_pipeline(outline, tokens, dots[-1], line)
        if keyword in ("template", "define", "block") and len(tokens) > 1:
            name = tokens[1][1:-1]
            if keyword != "template":
                outline.defines.add(name)
            if keyword != "define":
                (outline.includes if keyword == "template" else outline.optional).setdefault(name, line)
        if keyword in ("range", "with"):
            dots.append(value)
        elif keyword in (*_OPENING, "else"):
            dots.append((SELF,) if keyword == "define" else dots[-1])
    outline.includes = {name: line for name, line in outline.includes.items() if name not in outline.defines}
    outline.link_markup(_ACTION.sub(_as_markup, text))
    return outline


def _add_pipeline(outline: Outline, tokens: list[str], dot: Chain, line: int) -> Chain:
    """Returns its value."""
    start = next((at + 1 for at, token in enumerate(tokens) if token in (":=", "=")), 0)
    values: list[Chain] = []
    for token in tokens[start:]:
        root, *members = token.split(".")
        if token[0] in ".$)":
            chain = {"": dot, "$": (SELF,), ")": (UNKNOWN,)}.get(root, (root[1:],))
            values.append((*chain, *filter(None, members)))
            if any(members):
                outline.reads.setdefault(values[-1], line)
        elif root.isidentifier() and root not in _KEYWORDS:
            outline.functions.setdefault(f"function {root}", line)
            values.append((UNKNOWN,))
            if members:
                outline.reads.setdefault((UNKNOWN, *members), line)
    value = values[0] if values and "|" not in tokens else (UNKNOWN,)
    if start > 1:
        outline.bindings.add((tokens[start - 2][1:], value))
    return value


def _as_markup(action: re.Match[str]) -> str:
    """A function that is given a path, as in `{{ url "/feeds/%d" .ID }}`, is taken to make a link to it."""
    path = re.match(r'\w+\s+"(/[^"]*)"', action[1] or "")
    return blank(action[0]) + (re.sub(r"%\w", HOLE, path[1]) if path else "")
