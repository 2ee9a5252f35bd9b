"""The part of `Project` that asks about a change: one that was made, or one that might be."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.queries.api import Queries, require_positive

if TYPE_CHECKING:
    from collections.abc import Sequence
    from datetime import date

    from codeintel.changes.reports import Action, DiffImpact, WhatIf


class Changing(Queries):
    def impact_of_diff(
        self,
        revision: str | None = None,
        *,
        staged: bool = False,
        depth: int | None = None,
        limit: int | None = None,
        stage: str | None = None,
        budget: int | None = None,
        as_of: date | None = None,
    ) -> DiffImpact:
        """What the working tree, or what is staged, changes since HEAD or its merge base with `revision`."""
        from codeintel.changes.impact import report_on
        from codeintel.changes.study import study

        require_positive(depth=depth, limit=limit, budget=budget)
        with study(self, revision, staged) as change:
            return report_on(self, change, depth=depth, stage=stage, as_of=as_of).cut_to(limit, budget)

    def what_if(
        self,
        *targets: str,
        actions: Sequence[Action] = ("delete", "rename", "signature"),
        depth: int | None = None,
        limit: int | None = None,
        stage: str | None = None,
        budget: int | None = None,
        as_of: date | None = None,
    ) -> WhatIf:
        """What each way of changing the targets would take, side by side."""
        from codeintel.changes.whatif import what_if
        from codeintel.queries.targets import resolve_all

        require_positive(depth=depth, limit=limit, budget=budget)
        with self.graph() as graph:
            target = resolve_all(graph, self.root, targets)
            report = what_if(self, graph, target, actions, depth=depth, stage=stage, as_of=as_of)
        return report.cut_to(limit, budget)
