"""Where each anchor lies in the graph, remembered so that a warm query resolves and parses nothing."""

from __future__ import annotations

import functools
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codeintel.indexing.workspace import Workspace
from codeintel.lessons.drift import RULES_VERSION, Drift
from codeintel.lessons.store import Store
from codeintel.model import ids
from codeintel_graphstore.database import EACH
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import in_files, is_resource
from codeintel_graphstore.records import Symbol
from codeintel_knowledge.assessment import AssessedLesson
from codeintel_knowledge.library import Library

if TYPE_CHECKING:
    from codeintel.lessons.judging import Judge
    from codeintel.lessons.locating import Locator


class ResolvedAnchor(NamedTuple):
    """An anchor at one place. An ambiguous anchor has one for each candidate."""

    link: int
    lesson: str
    anchor: str  # as written
    implicit: bool
    stamp: str  # the fingerprint that the lesson holds
    kind: str  # symbol, resource, file, folder, glob, or other for a file that is not indexed
    target: str  # an id, a path or `folder/`; for a glob, the folder that holds its matches
    status: str  # ok, moved, ambiguous or missing
    code: str | None  # the fingerprint now, once somebody has asked
    regex: str | None  # of a glob, kept so that a warm query need not import pathspec


class AnchorIndex:
    def __init__(self, root: Path, graph: Graph, library: Library, *, thorough: bool = False) -> None:
        """`thorough` resolves everything afresh, and looks for lost code however long that takes."""
        self.root = root
        self.graph = graph
        self.library = library
        self.thorough = thorough
        self._connection = library.index.connection
        if thorough or library.index.recall("placed") != self._version():
            from codeintel.lessons.anchor_updates import update_anchors

            with library.index.locked():
                update_anchors(library, self.locator)
                library.index.remember("placed", self._version())

    @functools.cached_property
    def locator(self) -> Locator:
        from codeintel.lessons.locating import Locator

        return Locator(self.root, self.graph, self.library.index, thorough=self.thorough)

    @functools.cached_property
    def _judge(self) -> Judge:
        from codeintel.lessons.judging import Judge

        return Judge(self.locator.past)

    def at(self, targets: Iterable[str]) -> list[ResolvedAnchor]:
        return self._select(f"target IN {EACH}", json.dumps(list(targets)))

    def written_as(self, anchors: Iterable[str]) -> list[ResolvedAnchor]:
        """A package's name may be in either case."""
        names = list(anchors)
        if packages := {name.lower() for name in names if ids.is_package(name)}:
            names += [each for each in self._package_anchors if each.lower() in packages]
        return self._select(f"predicate = 'applies_to' AND object IN {EACH}", json.dumps(names))

    def missing_from(self, paths: Iterable[str]) -> list[ResolvedAnchor]:
        return self._select(
            f"path IN {EACH} AND status = 'missing' AND target != ''", json.dumps(list(paths))
        )

    def paths_under(self, folder: str) -> list[str]:
        query = "SELECT DISTINCT path FROM anchors WHERE substr(path, 1, length(?1)) = ?1 AND target != ''"
        return [path for (path,) in self._connection.execute(query, (folder,)) if path]

    def of(self, lessons: Iterable[str]) -> list[ResolvedAnchor]:
        return self._select(f"subject IN {EACH} AND target != ''", json.dumps(list(lessons)))

    def holders_among(self, nodes: Collection[int]) -> list[Symbol]:
        """Those that may bear a lesson. Few lessons should cost little, however wide the radius."""
        wanted = in_files(nodes, self._anchored_files)
        if self.has_resources:
            wanted += filter(is_resource, nodes)
        return list(self.graph.symbols(wanted).values())

    @functools.cached_property
    def _anchored_files(self) -> set[int]:
        paths = self._connection.execute("SELECT DISTINCT path FROM anchors WHERE target != ''")
        return self.graph.file_ids(path for (path,) in paths)

    @functools.cached_property
    def has_resources(self) -> bool:
        """Whether any anchor is on one."""
        query = """SELECT 1 FROM anchors
                   WHERE target != '' AND (kind = 'resource' OR (kind = 'glob' AND regex IS NULL))"""
        return self._connection.execute(query).fetchone() is not None

    def packages_used_by(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """Those that bear a lesson. The graph has no edges to them, so no others are looked for."""
        if not symbols or not (anchors := self._package_anchors):
            return []
        from codeintel.dependencies.listing import packages_used
        from codeintel.model.globs import covers

        return packages_used(self.graph, symbols, lambda name: any(covers(each, name) for each in anchors))

    @functools.cached_property
    def _package_anchors(self) -> list[str]:
        query = """SELECT DISTINCT iif(kind = 'glob', object, target) FROM anchors JOIN links l ON l.id = link
                   WHERE target != '' AND object GLOB 'package:*'"""
        return [each for (each,) in self._connection.execute(query)]

    def with_code(self, anchors: list[ResolvedAnchor]) -> list[ResolvedAnchor]:
        """The same, each with its present fingerprint if it has a stamp to compare that with."""
        if not any(map(_lacks_code, anchors)):
            return anchors
        with self.library.index.locked():
            return [self._with_code(found) if _lacks_code(found) else found for found in anchors]

    def status(self, resolved: ResolvedAnchor, assessed: AssessedLesson) -> str:
        """Of an anchor from `with_code`."""
        return "changed" if resolved.status == "ok" and self.drift(resolved, assessed) else resolved.status

    def drift(self, resolved: ResolvedAnchor, assessed: AssessedLesson) -> Drift | None:
        """The change since the lesson was written or last cited, if it is one that bears on the lesson."""
        if not resolved.stamp or not resolved.code or resolved.code == resolved.stamp:
            return None
        cited = self.library.cited_code(assessed)
        if resolved.code in cited.values():
            return None
        if resolved.kind not in ("symbol", "file"):
            return Drift()
        basis = f"{resolved.code} {cited}"
        query = "SELECT drift FROM drifts WHERE link = ? AND basis = ?"
        row = self._connection.execute(query, (resolved.link, basis)).fetchone()
        drift = Drift(*json.loads(row[0])) if row else None
        if drift is None or (self.thorough and drift.lacks):
            with self.library.index.locked():
                drift = self._judged(resolved, assessed, cited)
                row = resolved.link, basis, json.dumps(drift)
                self._connection.execute("REPLACE INTO drifts VALUES (?, ?, ?)", row)
        return drift if drift.matters else None

    def _judged(self, resolved: ResolvedAnchor, assessed: AssessedLesson, cited: dict[str, str]) -> Drift:
        lesson = assessed.lesson
        cited_on = max((event.date for event in assessed.events if event.action == "cite"), default="")
        # A cite has the anchor as it was written then, which `fix` may have changed since.
        written = {each.object for each in lesson.anchors} - {resolved.anchor}
        codes = [str(code) for anchor, code in cited.items() if anchor not in written]
        vouched = [*((code, cited_on) for code in codes), (resolved.stamp, lesson.date)]
        text = f"{lesson.title}\n{lesson.body}\n{lesson.rationale}"
        return self._judge.drift(resolved.anchor, resolved.target, text, vouched)

    def _with_code(self, resolved: ResolvedAnchor) -> ResolvedAnchor:
        code = self.locator.fingerprint(resolved.target)
        if resolved.kind == "other":  # the graph does not watch this file, so nothing is remembered
            if not self.locator.checkout.has_file(resolved.target):
                return resolved._replace(code=code, status="missing")
            return resolved._replace(
                code=code, status="ok" if resolved.status == "missing" else resolved.status
            )
        self._connection.execute(
            "UPDATE anchors SET code = ? WHERE link = ? AND target = ?",
            (code, resolved.link, resolved.target),
        )
        return resolved._replace(code=code)

    def _select(self, clause: str, value: str) -> list[ResolvedAnchor]:
        query = f"""
            SELECT link, subject, object, predicate = 'mentions', l.code, kind, target, status, p.code, regex
            FROM anchors p JOIN links l ON l.id = p.link
            WHERE {clause} AND subject IS NOT NULL AND (expires = '' OR expires > ?)"""
        rows = self._connection.execute(query, (value, self.library.today.isoformat()))
        return list(map(ResolvedAnchor._make, rows))

    def _version(self) -> str:
        return f"{RULES_VERSION} {self.library.index.recall('generation')} {self.graph.version()}"


def _lacks_code(resolved: ResolvedAnchor) -> bool:
    if resolved.kind == "other":
        return True
    return resolved.code is None and bool(resolved.stamp) and resolved.status in ("ok", "moved")


@contextmanager
def open_anchor_index(
    workspace: Workspace, as_of: date | None = None, *, thorough: bool = False
) -> Iterator[AnchorIndex]:
    with workspace.graph() as graph, Store(workspace).reading(as_of) as library:
        yield AnchorIndex(workspace.root, graph, library, thorough=thorough)
