"""Single lines of source."""

from collections.abc import Iterable, Mapping
from typing import Final

from codeintel.indexing.extraction import lines_of
from codeintel.indexing.sources import read_source, source_of
from codeintel.indexing.workspace import Workspace
from codeintel.model.wording import clip
from codeintel_graphstore.graph import Graph

MAX_QUOTE: Final = 200  # characters; a minified file is all one line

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
        if file.path not in wanted or not file.language:
            continue
        content = staged.get(file.path)
        source = (
            read_source(root, file.path, limit) if content is None else source_of(file.path, content, limit)
        )
        if source and not source.problem and source.digest == digests.get(file.path):
            lines = lines_of(file.path, source.content)
            numbers = sorted(number for number in wanted[file.path] if 0 < number <= len(lines))
            quotes[file.path] = {number: clip(lines[number - 1].strip(), MAX_QUOTE) for number in numbers}
    return quotes
