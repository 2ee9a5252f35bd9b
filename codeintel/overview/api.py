"""The part of `Project` that looks at the repository as a whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.lessons.api import Lessons
from codeintel.queries.api import Queries, require_positive

if TYPE_CHECKING:
    from codeintel.overview.export import Export
    from codeintel.overview.hotspots import Hotspots
    from codeintel.overview.packages import PackageMap


class Overview(Lessons, Queries):
    def hotspots(self, *paths: str, limit: int | None = None) -> Hotspots:
        """The riskiest symbols in these files and folders, or anywhere."""
        from codeintel.overview.hotspots import hotspots
        from codeintel.queries.places import files_in

        require_positive(limit=limit)
        with self.graph() as graph:
            return hotspots(self, graph, files_in(graph, self.root, paths), limit)

    def map(self, *paths: str, depth: int | None = None, tests: bool = False) -> PackageMap:
        """Packages, their dependencies and cycles. A package is a folder at most `depth` below the root."""
        from codeintel.overview.packages import PackageMap, package_map
        from codeintel.queries.places import files_in
        from codeintel.remembering import Answer, remembered

        require_positive(depth=depth)
        with self.graph() as graph:
            only = files_in(graph, self.root, paths)

            def work() -> Answer:
                return Answer(package_map(graph, only, depth, tests), [])

            given = only and sorted(only), depth, tests
            return PackageMap.from_plain(remembered(self, graph, "overview-map", given, work))

    def export(self, *targets: str, depth: int = 1, possible: bool = False, lessons: bool = False) -> Export:
        """Every symbol and edge, or those within `depth` steps of the targets.

        `possible` links each unresolved use to each of its namesakes. `lessons` adds them as nodes.
        """
        from codeintel.overview.export import export, surroundings
        from codeintel.queries.targets import resolve_all

        require_positive(depth=depth)
        with self.graph() as graph:
            only = None
            if targets:
                target = resolve_all(graph, self.root, targets)
                only = surroundings(graph, {each.node for each in (*target.symbols, *target.members)}, depth)
            code = export(graph, possible=possible, only=only)
            if not lessons:
                return code
            from codeintel.overview.joined import with_lessons

            with self.placed_lessons() as placements:
                return with_lessons(code, placements, whole=not targets)
