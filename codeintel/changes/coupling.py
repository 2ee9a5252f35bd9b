"""Co-change: the files that usually change with these. It finds coupling that no call graph sees."""

import os
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from codeintel.changes.history import read_history
from codeintel.changes.results import CoChange
from codeintel.indexing.workspace import Workspace


@dataclass(frozen=True)
class ImpactSettings:
    co_change_commits: int = 3  # twice is coincidence
    co_change_share: float = 0.5

    def __post_init__(self) -> None:
        if self.co_change_commits < 1:
            raise ValueError("`co_change_commits` must be at least 1")
        if not 0 < self.co_change_share <= 1:
            raise ValueError("`co_change_share` must be above 0 and at most 1")


def missing_partners(
    workspace: Workspace, changed: Mapping[str, str], present: Collection[str]
) -> list[CoChange]:
    """The usual partners of `changed` that are not `present`, the most constant first.

    `changed` maps each file's name in the history to its name now.
    """
    settings = workspace.settings.section("impact", ImpactSettings)
    partners: dict[str, Counter[str]] = {}
    for paths in read_history(workspace).changes if changed else ():
        for path in changed.keys() & paths:
            partners.setdefault(path, Counter()).update(paths)
    found = [
        CoChange(partner, changed[path], together, counts[path])
        for path, counts in partners.items()
        for partner, together in counts.items()
        if together >= max(settings.co_change_commits, settings.co_change_share * counts[path])
        and partner not in present
        and os.path.lexists(workspace.root / partner)
    ]
    strongest: dict[str, CoChange] = {}
    for row in sorted(found, key=lambda r: (-r.together / r.commits, -r.together, r.path, r.changes_with)):
        strongest.setdefault(row.path, row)
    return list(strongest.values())
