"""One edge a line, for grep."""

from collections.abc import Iterator

from codeintel.features.overview.export import Export
from codeintel_cli.terminal import Line


def render(graph: Export) -> Iterator[Line]:
    return (f"{e.source}\t{e.kind}\t{e.target}\t{e.line}\t{e.confidence}" for e in graph.edges)
