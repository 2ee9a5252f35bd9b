"""The part of `Project` that asks about symbols. A target is anything that the command line takes as one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from codeintel.errors import CodeIntelError
from codeintel.workspace import Workspace

if TYPE_CHECKING:
    from datetime import date

    from codeintel.queries.navigate import Callees, Callers, Chain
    from codeintel.queries.report import Impact
    from codeintel.queries.search import Matches
    from graphstore.graph import Graph


class Queries(Workspace):
    @contextmanager
    def graph(self) -> Iterator[Graph]:
        """The graph, up to date and unchanging while it is open."""
        from graphstore.graph import Graph

        with self.reading() as connection:
            yield Graph(connection)

    def impact(
        self,
        *targets: str,
        depth: int | None = None,
        limit: int | None = None,
        stage: str | None = None,
        budget: int | None = None,
        as_of: date | None = None,
    ) -> Impact:
        """What a change to the targets affects. `budget` is in tokens of the result's JSON."""
        from codeintel.queries.impact import analyse
        from codeintel.queries.targets import resolve_all

        require_positive(depth=depth, limit=limit, budget=budget)
        with self.graph() as graph:
            target = resolve_all(graph, self.root, targets)
            report = analyse(self, graph, target, depth=depth, stage=stage, as_of=as_of)
        return report.cut_to(limit, budget)

    def callers(self, target: str, *, limit: int | None = None) -> Callers:
        """What calls, refers to, extends or overrides the target, with the sites."""
        from codeintel.queries.navigate import callers
        from codeintel.queries.targets import resolve

        require_positive(limit=limit)
        with self.graph() as graph:
            return callers(graph, self, resolve(graph, self.root, target), limit)

    def callees(self, target: str, *, limit: int | None = None) -> Callees:
        """What the target calls, refers to or extends, with the sites."""
        from codeintel.queries.navigate import callees
        from codeintel.queries.targets import resolve

        require_positive(limit=limit)
        with self.graph() as graph:
            return callees(graph, resolve(graph, self.root, target), limit)

    def path(self, source: str, target: str) -> Chain:
        """The shortest chain of uses by which `source` reaches `target`."""
        from codeintel.queries.navigate import chain
        from codeintel.queries.targets import resolve

        with self.graph() as graph:
            ends = resolve(graph, self.root, source), resolve(graph, self.root, target)
            return chain(graph, *ends, (source, target))

    def find(self, text: str, *, kind: str | None = None, limit: int | None = None) -> Matches:
        """Symbols and files with `text` in their name, the best match first."""
        from codeintel.queries.search import find

        require_positive(limit=limit)
        with self.graph() as graph:
            return find(graph, text, kind, limit)


def require_positive(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise CodeIntelError(f"{name} must be at least 1, not {number}")
