"""Describing an update. It runs after every one, so it reads and imports little."""

from codeintel.indexing.index import Index
from codeintel.indexing.results import FileProblem, IndexUpdate
from codeintel_graphstore.graph import Graph


def describe_update(index: Index, graph: Graph, seconds: float) -> IndexUpdate:
    files, symbols = graph.size()
    skipped = problems(graph, "skipped")
    if index.outcome is None:
        return IndexUpdate(files, symbols, skipped=skipped, seconds=seconds)
    changes, relinked, rebuilt = index.outcome
    added, edited = ([job.path for job in jobs] for jobs in (changes.added, changes.edited))
    removed = list(changes.removed)
    return IndexUpdate(files, symbols, rebuilt, added, edited, removed, relinked, skipped, seconds)


def problems(graph: Graph, state: str) -> list[FileProblem]:
    return [FileProblem(f.path, f.problem or "") for f in graph.incomplete_files() if f.state == state]
