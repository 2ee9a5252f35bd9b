"""The part of `Project` that reads and writes lessons.

An `actor` is `KIND:NAME`, where the kind is human, agent or system. It defaults to
$CODEINTEL_ACTOR, then to git's user.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from codeintel.workspace import Workspace

if TYPE_CHECKING:
    from datetime import date as Date

    from codeintel.lessons import reports
    from codeintel.lessons.authoring import Author
    from codeintel.lessons.placements import Placements
    from knowledge.curator import Curator
    from knowledge.library import Library


class Lessons(Workspace):
    # Retrieval: live lessons only, unless `history` is set

    def lessons_for(
        self, *targets: str, stage: str | None = None, as_of: Date | None = None
    ) -> reports.LessonsFor:
        """The lessons about these files, folders or symbols, closest first and per file."""
        from codeintel.lessons.lookup import lessons_for

        with self.placed_lessons(as_of) as placements:
            return lessons_for(placements, targets, stage)

    def lessons_for_diff(
        self,
        revision: str | None = None,
        *,
        staged: bool = False,
        stage: str | None = None,
        as_of: Date | None = None,
    ) -> reports.LessonsFor:
        """The lessons on what has changed since HEAD, or since the merge base of `revision`, per file."""
        from codeintel.changes.diffs import read_diff
        from codeintel.changes.symbols import compare
        from codeintel.lessons.lookup import lessons_for_changes

        changes = compare(read_diff(self.root, revision, staged=staged).files, self.settings.index)
        with self.placed_lessons(as_of) as placements:
            return lessons_for_changes(placements, changes, stage)

    def list_lessons(
        self,
        *,
        history: bool = False,
        type: str | None = None,
        state: str | None = None,
        stage: str | None = None,
        limit: int | None = None,
        as_of: Date | None = None,
    ) -> reports.Listing:
        from codeintel.lessons.browsing import list_lessons

        with self.library(as_of) as library:
            return list_lessons(
                library, history=history, lesson_type=type, state=state, stage=stage, limit=limit
            )

    def search_lessons(
        self, text: str, *, history: bool = False, limit: int | None = None, as_of: Date | None = None
    ) -> reports.Listing:
        """Everything stored that holds these words, reference material and archives included."""
        from codeintel.lessons.browsing import search_lessons

        with self.library(as_of) as library:
            return search_lessons(library, text, history=history, limit=limit)

    def brief(
        self, *, stage: str | None = None, budget: int | None = None, as_of: Date | None = None
    ) -> reports.Brief:
        """What to know at a stage of work. `budget` is in tokens of the result's JSON."""
        from codeintel.lessons.browsing import brief

        with self.library(as_of) as library:
            return brief(library, stage, budget)

    # Inspection

    def show_lesson(self, lesson_id: str, *, as_of: Date | None = None) -> reports.Shown:
        from codeintel.lessons.inspection import show

        with self.placed_lessons(as_of) as placements:
            return show(placements, lesson_id)

    def audit_lessons(
        self, lesson_id: str | None = None, *, limit: int | None = None, as_of: Date | None = None
    ) -> reports.Audit:
        """Every event and every verdict given in this checkout, or those of one lesson's versions."""
        from codeintel.gate.verdicts import read_verdicts
        from codeintel.lessons.inspection import audit

        with self.library(as_of) as library:
            return audit(library, lesson_id, limit, read_verdicts(self.cache_dir, as_of))

    def export_lessons(self, *, as_of: Date | None = None) -> reports.Archive:
        from codeintel.lessons.inspection import export

        with self.library(as_of) as library:
            return export(library)

    def review_lessons(self, *, limit: int | None = None, as_of: Date | None = None) -> reports.Review:
        """The lessons that are stale, lost, conflicting, proposed or about to fade."""
        from codeintel.lessons.review import review

        with self.placed_lessons(as_of, thorough=True) as placements:
            return review(placements, limit)

    # Writing

    def add_lesson(
        self,
        title: str,
        *,
        actor: str | None = None,
        date: Date | None = None,
        space: str = "",
        **fields: Any,
    ) -> reports.Written:
        """`fields` are those of `authoring.Draft`: `type`, `body`, `applies_to`, `only_from` and so on."""
        from codeintel.lessons.authoring import Draft

        with self._author(actor, date) as author:
            return author.add(Draft(title, **fields), space)

    def update_lesson(
        self,
        lesson_id: str,
        *,
        reason: str = "",
        actor: str | None = None,
        date: Date | None = None,
        **fields: Any,
    ) -> reports.Written:
        """Write a new version, which has a new id. `fields` are as for `add_lesson`."""
        from codeintel.lessons.authoring import Draft

        with self._author(actor, date) as author:
            return author.update(lesson_id, Draft(**fields), reason)

    def cite_lessons(
        self, *lesson_ids: str, note: str = "", actor: str | None = None, date: Date | None = None
    ) -> reports.Listing:
        """Record that these were used, and hold for their code as it is now."""
        with self._author(actor, date) as author:
            return _afterwards(author.curator, author.cite(lesson_ids, note))

    def link_lesson(
        self, lesson_id: str, predicate: str, target: str, *, actor: str | None = None
    ) -> reports.Listing:
        with self._author(actor, None) as author:
            author.link(lesson_id, predicate, target)
            return _afterwards(author.curator, [lesson_id])

    def forget_lesson(
        self, lesson_id: str, *, reason: str, actor: str | None = None, date: Date | None = None
    ) -> reports.Listing:
        """Retire a lesson. The result's warnings name those derived from it."""
        with self.curator(actor, date) as curator:
            derived = curator.forget(lesson_id, reason)
            report = _afterwards(curator, [lesson_id])
        report.warnings += [f"{name} was derived from it; see `codeintel lessons review`" for name in derived]
        return report

    def revive_lesson(
        self, lesson_id: str, *, reason: str = "", actor: str | None = None, date: Date | None = None
    ) -> reports.Listing:
        with self.curator(actor, date) as curator:
            curator.revive(lesson_id, reason)
            return _afterwards(curator, [lesson_id])

    def promote_lesson(
        self, lesson_id: str, *, actor: str | None = None, date: Date | None = None
    ) -> reports.Listing:
        with self.curator(actor, date) as curator:
            curator.promote(lesson_id)
            return _afterwards(curator, [lesson_id])

    def fix_lessons(self, *, dry_run: bool = False) -> reports.Repairs:
        """Rewrite anchors that have moved, and give hand-typed lessons their ids and fingerprints."""
        from codeintel.lessons.placements import Placements
        from codeintel.lessons.repair import fix

        with self._author("system:fix", None) as author, author.curator.exclusive():
            placements = Placements(self.root, author.graph, author.library, thorough=True)
            return fix(placements, author.curator, dry_run=dry_run)

    def harvest_lessons(self, *, since: str | None = None, commits: int = 1000) -> reports.Harvest:
        """Learn from the latest `commits` of HEAD that come after the revision `since`."""
        from codeintel.lessons.harvest import HARVESTER, Harvester

        with self._author(HARVESTER, None) as author:
            return Harvester(self, author.graph, author.curator).harvest(commits, since)

    # The parts, for features that build on lessons

    def library(self, as_of: Date | None = None) -> AbstractContextManager[Library]:
        from codeintel.lessons.store import Store

        return Store(self).reading(as_of)

    def curator(self, actor: str | None = None, date: Date | None = None) -> AbstractContextManager[Curator]:
        from codeintel.lessons.store import Store

        return Store(self).writing(actor, date)

    @contextmanager
    def placed_lessons(self, as_of: Date | None = None, *, thorough: bool = False) -> Iterator[Placements]:
        """The lessons, and where their anchors lie in the graph."""
        from codeintel.lessons.placements import Placements
        from graphstore.graph import Graph

        with self.reading() as connection, self.library(as_of) as library:
            yield Placements(self.root, Graph(connection), library, thorough=thorough)

    @contextmanager
    def _author(self, actor: str | None, date: Date | None) -> Iterator[Author]:
        from codeintel.lessons.authoring import Author
        from graphstore.graph import Graph

        with self.reading() as connection, self.curator(actor, date) as curator:
            yield Author(self.root, Graph(connection), curator)


def _afterwards(curator: Curator, lesson_ids: Sequence[str]) -> reports.Listing:
    from codeintel.lessons.reports import Listing, listed, warnings_of

    library = curator.library
    library.index.refresh()
    return Listing([listed(library, library.get(name)) for name in lesson_ids], 0, warnings_of(library))
