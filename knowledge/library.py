"""Reading the store: lessons with their status, relations, lineage and events."""

import json
import os
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import chain
from typing import Any, Final, NamedTuple

from codeintel_graphstore.database import EACH
from codeintel_graphstore.walks import closure
from codeintel_knowledge.assessment import AssessedLesson, assess, is_proposed
from codeintel_knowledge.events import Event
from codeintel_knowledge.index import Index
from codeintel_knowledge.model import MENTIONS, RULES, KnowledgeError, Lesson, Link, Problem
from codeintel_knowledge.policy import Policy
from codeintel_knowledge.sources import Folders, Snapshot

_LINKS: Final = Lesson._fields.index("links")
_EVENTS: Final = """
    SELECT token, date, action, lesson, e.space, f.path || '/' || name
    FROM events e CROSS JOIN files f ON f.id = e.file"""


class Edge(NamedTuple):
    """A relation, from an entry's sub-bullet or from the YAML file."""

    subject: str
    predicate: str
    object: str
    space: str


class Library:
    def __init__(self, index: Index, policy: Policy, as_of: date | None = None) -> None:
        """What happened after `as_of` has not happened. Without it, a colleague's tomorrow counts too."""
        self.index = index
        self.policy = policy
        self.today = as_of or date.today()
        self._horizon = (as_of or date.max).isoformat()

    @classmethod
    def from_files(
        cls, files: Mapping[str, bytes], policy: Policy | None = None, as_of: date | None = None
    ) -> "Library":
        """The lessons in a mapping of relative paths to contents. `sources.role_of` says which matter."""
        policy = policy or Policy()
        index = Index(Snapshot(files, policy))
        index.refresh()
        return cls(index, policy, as_of)

    # Lessons

    def by_id(self, ids: Iterable[str]) -> dict[str, AssessedLesson]:
        lessons = self._lessons(f"id IN {EACH}", json.dumps(list(ids)))
        if not lessons:
            return {}
        successions = self.edges_to(lessons, "supersedes")
        later = self._lessons(f"id IN {EACH}", json.dumps([edge.subject for edge in successions]))
        history = self._history(later | lessons)
        successors: dict[str, list[str]] = {}
        for subject, _, target, space in successions:
            if (
                subject in later
                and subject != target
                and space in ("", lessons[target].space)
                and not is_proposed(later[subject], history.get(subject, ()), self.policy)
            ):
                successors.setdefault(target, []).append(subject)
        return {
            name: assess(lesson, history.get(name, ()), successors.get(name, ()), self.policy, self.today)
            for name, lesson in lessons.items()
        }

    def everything(self) -> list[AssessedLesson]:
        """Live or not, the most important first."""
        rows = self._rows("SELECT id FROM lessons WHERE id IS NOT NULL AND is_lesson")
        return sorted(self.by_id(name for (name,) in rows).values(), key=lambda found: found.rank)

    def own_live_lessons(self) -> list[Lesson]:
        """The repository's, and no other space's."""
        return [found.lesson for found in self.everything() if found.live and not found.lesson.space]

    def with_rules(self) -> list[AssessedLesson]:
        """Those that carry a rule, live or not, by id."""
        rows = self._rows(f"SELECT subject FROM links WHERE predicate IN {EACH}", json.dumps(RULES))
        found = self.by_id(name for (name,) in rows)
        return [found[name] for name in sorted(found) if found[name].lesson.rules]

    def unanchored_pinned(self) -> list[str]:
        """The principles and corrections that are about the whole project."""
        query = """SELECT id FROM lessons l WHERE type IN ('principle', 'correction') AND is_lesson
                   AND NOT EXISTS (SELECT 1 FROM links WHERE subject = l.id AND +predicate = 'applies_to')"""
        return [name for (name,) in self._rows(query)]

    def has(self, lesson_id: str) -> bool:
        return bool(self._rows("SELECT 1 FROM lessons WHERE id = ?", lesson_id))

    def get(self, lesson_id: str) -> AssessedLesson:
        """By id, in any letter case."""
        name = lesson_id.strip().strip("[]").encode(errors="replace").decode()
        if not self.has(name):
            matches = self._rows("SELECT id FROM lessons WHERE id = ? COLLATE NOCASE", name)
            name = matches[0][0] if len(matches) == 1 else name
        if found := self.by_id([name]).get(name):
            return found
        if self.has(name):
            raise KnowledgeError(f"{name} was written after {self.today}")
        import difflib

        known = [other for (other,) in self._rows("SELECT id FROM lessons WHERE id IS NOT NULL")]
        near = difflib.get_close_matches(name, known, 3, 0.8)
        advice = f"did you mean {' or '.join(near)}?" if near else "`codeintel lessons list --all` shows them"
        raise KnowledgeError(f"no lesson has the id `{name}`; {advice}")

    def lineage(self, lesson_id: str) -> list[AssessedLesson]:
        """Every version, earlier ones first."""
        versions = closure([lesson_id], lambda names: chain(*self._successions(names)))
        parents: dict[str, set[str]] = {name: set() for name in versions}
        for later, earlier in self._successions(versions):
            parents[later].add(earlier)
        ordered: list[str] = []
        while parents:
            ready = sorted(name for name, earlier in parents.items() if not earlier & parents.keys())
            ordered += ready or sorted(parents)  # hand edits can make a cycle
            parents = {name: earlier for name, earlier in parents.items() if ready and name not in ready}
        found = self.by_id(ordered)
        return [found[name] for name in ordered if name in found]

    def versions(self, lesson_id: str) -> list[str]:
        return [version.lesson.id for version in self.lineage(lesson_id)]

    def heads(self, assessed: AssessedLesson) -> list[AssessedLesson]:
        """The live versions that this one has become: itself, if it is live."""
        if not assessed.successors:
            return [assessed] if assessed.live else []
        return [version for version in self.lineage(assessed.lesson.id) if version.live]

    # Relations

    def edges_from(self, ids: Iterable[str], predicate: str | None = None) -> list[Edge]:
        clause = f"subject IN {EACH} AND " + ("+predicate = ?" if predicate else "+predicate != ?")
        return self._edges(clause, json.dumps(list(ids)), predicate or MENTIONS)

    def edges_to(self, ids: Iterable[str], predicate: str) -> list[Edge]:
        return self._edges(f"predicate = ? AND object IN {EACH}", predicate, json.dumps(list(ids)))

    def has_any(self, predicate: str) -> bool:
        return bool(self._rows("SELECT 1 FROM links WHERE predicate = ? LIMIT 1", predicate))

    def edges(self, *predicates: str) -> list[Edge]:
        return self._edges(f"predicate IN {EACH}", json.dumps(predicates))

    # Events

    def events(self, ids: Iterable[str] | None = None, *, action: str | None = None) -> list[Event]:
        """In order of time."""
        query = f"{_EVENTS} WHERE date <= ? AND action = coalesce(?, action)"
        values: list[object] = [self._horizon, action]
        if ids is not None:
            query += f" AND lesson IN {EACH}"
            values.append(json.dumps(list(ids)))
        return sorted(map(Event._make, self._rows(query, *values)))

    def details(self, event: Event) -> dict[str, Any]:
        """Who and why. An event whose file is damaged still counts, and says so here."""
        try:
            details = json.loads(self.index.source.read(event.space, event.path))
        except (KnowledgeError, ValueError, RecursionError) as error:
            return {"unreadable": f"{event.path}: {error}"}
        return details if isinstance(details, dict) else {"unreadable": f"{event.path}: not a JSON object"}

    def cited_code(self, assessed: AssessedLesson) -> dict[str, str]:
        """Each anchor's fingerprint when the lesson was last cited."""
        cited = next((event for event in reversed(assessed.events) if event.action == "cite"), None)
        code = self.details(cited).get("code") if cited else None
        return code if isinstance(code, dict) else {}

    # The files

    def problems(self) -> list[Problem]:
        rows = self._rows("SELECT space, path, line, message FROM problems ORDER BY 1, 2, 3")
        problems = [Problem(self.where(space, path), line, message) for space, path, line, message in rows]
        if isinstance(source := self.index.source, Folders):
            gone = [(name, root) for name, root in source.roots.items() if not os.path.isdir(root)]
            problems += [Problem(root, 1, f"the space `{name}` is not a folder") for name, root in gone]
        return problems

    def warnings(self) -> list[str]:
        return [str(problem) for problem in self.problems()]

    def where(self, space: str, path: str) -> str:
        """A path that a person can open: relative in the repository, absolute elsewhere."""
        source = self.index.source
        return os.path.join(source.roots[space], path) if space and isinstance(source, Folders) else path

    def _successions(self, ids: set[str]) -> list[tuple[str, str]]:
        """(later, earlier) for each two versions of which one is among these."""
        edges = self.edges_from(ids, "supersedes") + self.edges_to(ids, "supersedes")
        query = f"SELECT superseded_by, id FROM lessons WHERE id IN {EACH} OR superseded_by IN {EACH}"
        stated = self._rows(query, *[json.dumps(list(ids))] * 2)
        return [*((edge.subject, edge.object) for edge in edges), *filter(all, stated)]

    def _lessons(self, clause: str, *values: object) -> dict[str, Lesson]:
        # One JSON document for all the rows is far quicker to decode than one each.
        query = f"""SELECT group_concat('[' || json_quote(id) || ',' || data || ']')
                    FROM lessons WHERE {clause}"""
        lessons = {}
        for name, data in json.loads(f"[{self._rows(query, *values)[0][0] or ''}]"):
            data[0] = name
            data[_LINKS] = tuple(map(Link._make, data[_LINKS]))
            data[_LINKS + 1] = tuple(map(tuple, data[_LINKS + 1]))
            if (lesson := Lesson._make(data)).date <= self._horizon:
                lessons[name] = lesson
        return lessons

    def _history(self, lessons: dict[str, Lesson]) -> dict[str, list[Event]]:
        history: dict[str, list[Event]] = {}
        for event in self.events(lessons):
            if not event.space or event.space == lessons[event.lesson].space:
                history.setdefault(event.lesson, []).append(event)
        return history

    def _edges(self, clause: str, *values: object) -> list[Edge]:
        query = f"""SELECT subject, predicate, object, space FROM links
                    WHERE {clause} AND subject IS NOT NULL AND (expires = '' OR expires > ?)"""
        return sorted(set(map(Edge._make, self._rows(query, *values, self.today.isoformat()))))

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self.index.connection.execute(query, values).fetchall()
