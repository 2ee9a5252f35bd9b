"""Narrowing a report to some files and folders."""

from collections.abc import Sequence
from pathlib import Path

from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.graph import Graph


def files_in(graph: Graph, root: Path, places: Sequence[str]) -> set[str] | None:
    """The paths of the indexed files there. No places means no narrowing, which is None."""
    if not places:
        return None
    from codeintel.analysis.targets import resolve

    paths: set[str] = set()
    for place in places:
        if not (files := resolve(graph, root, place).files):
            raise CodeIntelError(f"`{place}` is a symbol; give a file or a folder")
        paths.update(file.path for file in files)
    return paths
