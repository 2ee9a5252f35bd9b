"""The dead code of the working tree, kept between runs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.indexing.workspace import Workspace
from codeintel_graphstore.graph import Graph

if TYPE_CHECKING:
    from codeintel.analysis.liveness.results import DeadCode


def dead_code_in(workspace: Workspace, graph: Graph) -> DeadCode:
    """All of it, worked out only if something has changed since the last time."""
    from codeintel.analysis.liveness.results import DeadCode
    from codeintel.analysis.liveness.settings import DeadSettings
    from codeintel.indexing.answers import CachedAnswer

    settings = workspace.settings.section("dead", DeadSettings)
    consulted: list[str] = []

    def analyse() -> DeadCode:
        from codeintel.analysis.liveness.analysis import analysis_of
        from codeintel.analysis.liveness.texts import Texts
        from codeintel.indexing.manifest import Manifest

        texts = Texts(workspace.root)
        result = analysis_of(workspace, graph, texts).result()
        # A new template changes nothing in the index, but it does change its folder.
        consulted.extend([*texts.consulted, *Manifest.load(graph).folders])
        return result

    cached = CachedAnswer(workspace, "dead", (graph.version(), settings))
    return DeadCode.from_plain(cached.get(analyse, lambda: consulted))
