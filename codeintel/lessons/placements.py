"""Where each anchor lies in the graph, remembered so that a warm query resolves and parses nothing."""

from __future__ import annotations

import functools
import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codeintel.indexing.workspace import Workspace
from codeintel.lessons.store import Store
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import file_of
from codeintel_graphstore.records import Symbol
from codeintel_knowledge.library import EACH, Library
from codeintel_knowledge.standing import Standing

if TYPE_CHECKING:
    from codeintel.lessons.locating import Locator


class Placement(NamedTuple):
    """An anchor at one place. An ambiguous anchor has one for each candidate."""

    link: int
    lesson: str
    anchor: str  # as written
    implicit: bool
    stamp: str  # the fingerprint that the lesson holds
    kind: str  # symbol, file, folder, glob, or other for a file that is not indexed
    target: str  # an id, a path or `folder/`; for a glob, the folder that holds its matches
    status: str  # ok, moved, ambiguous or missing
    code: str | None  # the fingerprint now, once somebody has asked


class Placements:
    def __init__(self, root: Path, graph: Graph, library: Library, *, thorough: bool = False) -> None:
        """`thorough` resolves everything afresh, and looks for lost code however long that takes."""
        self.root = root
        self.graph = graph
        self.library = library
        self.thorough = thorough
        self._connection = library.index.connection
        if thorough or library.index.recall("placed") != self._version():
            from codeintel.lessons.placing import place_anchors

            with library.index.locked():
                place_anchors(library, self.locator)
                library.index.remember("placed", self._version())

    @functools.cached_property
    def locator(self) -> Locator:
        from codeintel.lessons.locating import Locator

        return Locator(self.root, self.graph, self.library.index, thorough=self.thorough)

    def at(self, targets: Iterable[str]) -> list[Placement]:
        return self._select(f"target IN {EACH}", json.dumps(list(targets)))

    def written_as(self, anchors: Iterable[str]) -> list[Placement]:
        return self._select(f"predicate = 'applies_to' AND object IN {EACH}", json.dumps(list(anchors)))

    def missing_from(self, paths: Iterable[str]) -> list[Placement]:
        return self._select(
            f"path IN {EACH} AND status = 'missing' AND target != ''", json.dumps(list(paths))
        )

    def paths_under(self, folder: str) -> list[str]:
        query = "SELECT DISTINCT path FROM placements WHERE substr(path, 1, length(?1)) = ?1 AND target != ''"
        return [path for (path,) in self._connection.execute(query, (folder,)) if path]

    def of(self, lessons: Iterable[str]) -> list[Placement]:
        return self._select(f"subject IN {EACH} AND target != ''", json.dumps(list(lessons)))

    def holders_among(self, nodes: Collection[int]) -> list[Symbol]:
        """Those that may bear a lesson. Few lessons should cost little, however wide the radius."""
        paths = {file.path: file.id for file in self.graph.files_by_id({file_of(node) for node in nodes})}
        query = f"SELECT DISTINCT path FROM placements WHERE path IN {EACH} AND target != ''"
        anchored = {paths[path] for (path,) in self._connection.execute(query, (json.dumps(list(paths)),))}
        return list(self.graph.symbols(node for node in nodes if file_of(node) in anchored).values())

    def with_code(self, placements: list[Placement]) -> list[Placement]:
        """The same, each with its present fingerprint if it has a stamp to compare that with."""
        if not any(map(_lacks_code, placements)):
            return placements
        with self.library.index.locked():
            return [self._with_code(found) if _lacks_code(found) else found for found in placements]

    def status(self, placement: Placement, standing: Standing) -> str:
        """Of a placement from `with_code`."""
        return (
            "changed"
            if placement.status == "ok" and self.is_changed(placement, standing)
            else placement.status
        )

    def is_changed(self, placement: Placement, standing: Standing) -> bool:
        """Since the lesson was written or last cited."""
        if not placement.stamp or not placement.code or placement.code == placement.stamp:
            return False
        return placement.code not in self.library.cited_code(standing).values()

    def _with_code(self, placement: Placement) -> Placement:
        if placement.kind == "other":  # the graph does not watch this file, so nothing is remembered
            code = self.locator.fingerprint(placement.target)
            status = "missing" if not code else "ok" if placement.status == "missing" else placement.status
            return placement._replace(code=code, status=status)
        code = self.locator.fingerprint(placement.target)
        self._connection.execute(
            "UPDATE placements SET code = ? WHERE link = ? AND target = ?",
            (code, placement.link, placement.target),
        )
        return placement._replace(code=code)

    def _select(self, clause: str, value: str) -> list[Placement]:
        query = f"""
            SELECT link, subject, object, predicate = 'mentions', l.code, kind, target, status, p.code
            FROM placements p JOIN links l ON l.id = p.link
            WHERE {clause} AND subject IS NOT NULL AND (expires = '' OR expires > ?)"""
        rows = self._connection.execute(query, (value, self.library.today.isoformat()))
        return list(map(Placement._make, rows))

    def _version(self) -> str:
        return f"{self.library.index.recall('generation')} {self.graph.version()}"


def _lacks_code(placement: Placement) -> bool:
    if placement.kind == "other":
        return True
    return placement.code is None and bool(placement.stamp) and placement.status in ("ok", "moved")


@contextmanager
def placed_lessons(
    workspace: Workspace, as_of: date | None = None, *, thorough: bool = False
) -> Iterator[Placements]:
    with workspace.graph() as graph, Store(workspace).reading(as_of) as library:
        yield Placements(workspace.root, graph, library, thorough=thorough)
