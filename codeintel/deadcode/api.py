"""The part of `Project` that finds dead code."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from codeintel.errors import CodeIntelError
from codeintel.queries.api import Queries, require_positive

if TYPE_CHECKING:
    from pathlib import Path

    from codeintel.deadcode.results import DeadCode
    from codeintel.deadcode.settings import DeadSettings
    from codeintel.workspace import Workspace
    from graphstore.graph import Graph


class DeadCodeSearch(Queries):
    def dead(
        self, *paths: str, baseline: str | os.PathLike[str] | None = None, limit: int | None = None
    ) -> DeadCode:
        """What no entry point reaches, in these files and folders or everywhere, less the baseline's.

        Paths are relative to the root. `baseline` takes the place of the one in the settings.
        """
        from codeintel.queries.places import files_in

        require_positive(limit=limit)
        with self.graph() as graph:
            only, result = files_in(graph, self.root, paths), dead_code_in(self, graph)
        if file := self._baseline_file(baseline):
            from codeintel.deadcode.baseline import read_baseline, without_accepted

            result = without_accepted(result, read_baseline(file))
        if only is not None:
            result = result.within(only)
        return result.limited(limit) if limit else result

    def update_dead_baseline(self, baseline: str | os.PathLike[str] | None = None) -> None:
        """Accept all of today's dead code, so that only what is added later is reported."""
        from codeintel.deadcode.baseline import write_baseline

        if not (file := self._baseline_file(baseline)):
            raise CodeIntelError(
                "say where the baseline goes, with --baseline FILE or the setting `dead.baseline`"
            )
        with self.graph() as graph:
            write_baseline(file, dead_code_in(self, graph))

    def _dead_settings(self) -> DeadSettings:
        from codeintel.deadcode.settings import DeadSettings

        return self.settings.section("dead", DeadSettings)

    def _baseline_file(self, given: str | os.PathLike[str] | None) -> Path | None:
        if given is not None:
            return self.root / given
        configured = self._dead_settings().baseline
        if configured and not (self.root / configured).resolve().is_relative_to(self.root):
            raise CodeIntelError(f"the setting `dead.baseline` must lie inside the repository: {configured}")
        return self.root / configured if configured else None


def dead_code_in(workspace: Workspace, graph: Graph) -> DeadCode:
    """All of it, worked out only if something has changed since the last time."""
    from codeintel.deadcode.results import DeadCode
    from codeintel.deadcode.settings import DeadSettings
    from codeintel.remembering import Answer, remembered

    settings = workspace.settings.section("dead", DeadSettings)

    def analyse() -> Answer:
        from codeintel.deadcode.analysis import analysis_of
        from codeintel.deadcode.texts import Texts
        from codeintel.indexing.manifest import Manifest

        texts = Texts(workspace.root)
        result = analysis_of(workspace, graph, texts).result()
        # A new template changes nothing in the index, but it does change its folder.
        return Answer(result, [*texts.consulted, *Manifest.load(graph.connection).folders])

    return DeadCode.from_plain(remembered(workspace, graph, "deadcode", settings, analyse))
