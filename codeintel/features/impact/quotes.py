"""The source at a site: its line, and the rest of a call that goes on below."""

import re
from collections.abc import Iterable, Mapping, Sequence
from textwrap import dedent
from typing import Final

from codeintel.analysis.secrets import may_be_quoted
from codeintel.indexing.extraction import lines_of
from codeintel.indexing.sources import read_source, source_of
from codeintel.indexing.workspace import Workspace
from codeintel.model.wording import clip
from codeintel_graphstore.graph import Graph

MAX_QUOTE: Final = 200  # characters of a line; a minified file is all one
MAX_LINES: Final = 6
# Strings and comments are matched only so that the brackets in them are passed over. Braces don't count,
# since most open a block that is no part of the call.
_BRACKET: Final = re.compile(r"""([][()])|(["'`])(?:\\.|(?!\2)[^\\])*\2|(?<!\S)(?:#|//) .*""")

Quotes = dict[str, dict[int, str]]  # by path and line


def quote(
    workspace: Workspace, graph: Graph, places: Iterable[tuple[str, int]], staged: Mapping[str, bytes | None]
) -> Quotes:
    """Only from files that are as they were indexed, so that a line is never shown under another's number.

    `staged` stands in for what is on disk.
    """
    wanted: dict[str, set[int]] = {}
    for path, line in places:
        wanted.setdefault(path, set()).add(line)
    root, limit, digests = str(workspace.root), workspace.settings.index.max_file_bytes, graph.digests()
    quotes: Quotes = {}
    for file in graph.files():
        if file.path not in wanted or not file.language or not may_be_quoted(file.path):
            continue
        content = staged.get(file.path)
        source = (
            read_source(root, file.path, limit) if content is None else source_of(file.path, content, limit)
        )
        if source and not source.problem and source.digest == digests.get(file.path):
            lines = lines_of(file.path, source.content)
            numbers = sorted(number for number in wanted[file.path] if 0 < number <= len(lines))
            quotes[file.path] = {number: _call_at(lines, number - 1) for number in numbers}
    return quotes


def _call_at(lines: Sequence[str], first: int) -> str:
    """Up to the line that closes the brackets which the first one opens."""
    taken, depth = [], 0
    for line in lines[first : first + MAX_LINES]:
        text = line.strip()
        taken.append(line[: len(line) - len(line.lstrip())] + clip(text, MAX_QUOTE))
        if len(text) > MAX_QUOTE:
            break
        for bracket, _ in _BRACKET.findall(text):
            if bracket:
                depth = depth + 1 if bracket in "([" else max(depth - 1, 0)
        if not (depth or text.endswith("\\")):
            break
    else:
        taken[-1] += " …"
    return dedent("\n".join(taken)).strip()
