"""The lessons that bear on a change. With no lessons, it loads next to nothing."""

from collections.abc import Mapping, Sequence
from datetime import date

from codeintel.lessons.results import Joined
from codeintel.lessons.store import Store, plain_errors
from codeintel.workspace import Workspace
from graphstore.graph import Graph
from graphstore.records import Symbol


def lessons_for_impact(
    workspace: Workspace,
    graph: Graph,
    targets: Sequence[Symbol],
    affected: Mapping[int, int],
    callees: Sequence[Symbol],
    *,
    stage: str | None = None,
    as_of: date | None = None,
    gone: Sequence[str] = (),
) -> Joined:
    """`affected` maps nodes to depths. `gone` has the ids and paths, not in the graph, that change too."""
    store = Store(workspace)
    with plain_errors():
        store.policy.types_at(stage)
    if store.is_empty:
        return Joined([], 0, [])

    from codeintel.lessons.placements import Placements
    from codeintel.lessons.ranking import Surroundings, rank

    with store.reading(as_of) as library:
        placements = Placements(workspace.root, graph, library)
        surroundings = Surroundings(targets, gone)
        surroundings.add_affected(placements.holders_among(affected), affected)
        surroundings.add_callees(callees)
        return rank(placements, surroundings, stage, project_wide=stage is not None)
