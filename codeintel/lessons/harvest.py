"""Learning from git: trailers, explained reverts and repeated fixes.

Ids and event names follow from the commits, so a second harvest adds nothing, and two
branches that harvest the same commit write the same files.
"""

import posixpath
import re
from datetime import date
from typing import Final

from codeintel.changes.diffs import commit_diff
from codeintel.changes.log import Commit
from codeintel.changes.results import SymbolChange
from codeintel.changes.symbols import compare
from codeintel.indexing.git import GitError
from codeintel.indexing.workspace import Workspace
from codeintel.languages import is_test_path, language_of
from codeintel.lessons.anchor_index import AnchorIndex
from codeintel.lessons.commits import read_commits, read_revert, token_of, trailers_of
from codeintel.lessons.fingerprints import code_of
from codeintel.lessons.found.messages import Message, names_a_fault, read_message
from codeintel.lessons.locating import Place
from codeintel.lessons.moves import MoveTracker
from codeintel.lessons.reports import Harvest, Harvested
from codeintel.lessons.results import commit_origin
from codeintel.lessons.store import Store, finish_writing, person
from codeintel.model import ids
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind
from codeintel_knowledge.assessment import AssessedLesson
from codeintel_knowledge.classify import DEFAULT_TYPE, classify
from codeintel_knowledge.ids import derived_id
from codeintel_knowledge.model import ID_PATTERN, PREFIXES, KnowledgeError, Lesson, Link
from codeintel_knowledge.sources import STORE
from codeintel_knowledge.writer import LessonWriter

HARVESTER: Final = "system:harvest"
MAX_ANCHORS: Final = 5  # a commit that changes more symbols is anchored to its files, or to their folder
# A commit past these sizes is a sweep: it says nothing about any one symbol.
MAX_FILES: Final = 40
MAX_FIXED_SYMBOLS: Final = 4
_MAX_TITLE: Final = 100
_FIXES_QUOTED: Final = 6
_PLANNED: Final = r"(?i)\btemporar(?:y|ily) (?:disabl|skip|pin|work)"  # to revert this was no mistake
_LOOKS_LIKE_ID: Final = r"(?i)[A-Z]{3}-[0-9a-z]{6}|[A-Z]{3}-?[0-9]{1,5}"


def harvest(workspace: Workspace, limit: int, since: str | None) -> Harvest:
    with workspace.graph() as graph, Store(workspace).writing(HARVESTER) as writer:
        return _Harvester(workspace, graph, writer).harvest(limit, since)


class _Harvester:
    def __init__(self, workspace: Workspace, graph: Graph, writer: LessonWriter) -> None:
        self.workspace = workspace
        self.writer = writer
        self.library = writer.library
        self.anchor_index = AnchorIndex(workspace.root, graph, self.library)
        self.locator = self.anchor_index.locator
        self.report = Harvest()
        self._tracker = MoveTracker(self.locator)
        self._recorded = {(event.token, event.action, event.lesson) for event in self.library.events()}
        self._changes: dict[str, list[SymbolChange]] = {}
        self._places: dict[str, Place] = {}

    def harvest(self, limit: int, since: str | None) -> Harvest:
        commits = read_commits(self.workspace.root, limit, since)
        self.report.commits = len(commits)
        fixes: dict[str, dict[str, tuple[Commit, Link]]] = {}  # by title, as a backport is the same fix
        for done, commit in enumerate(commits, 1):
            self._take_trailers(commit)
            if (reverted := read_revert(commit)) and reverted[1]:
                if not re.search(_PLANNED, reverted[0]):
                    self._learn(commit, "pitfall", f"Reverted: {reverted[0]}", reverted[1], HARVESTER)
            elif (message := read_message(commit)) and not message.is_revert and names_a_fault(message.title):
                for anchor in self._fixed_by(commit):
                    fixes.setdefault(anchor.object, {})[message.title] = (commit, anchor)
            if self.workspace.progress:
                self.workspace.progress("Harvesting", done, len(commits))
        # The same fixes, in several functions, are told once.
        stories = {frozenset(fixes[target]): target for target in sorted(fixes, reverse=True)}
        for target in sorted(stories.values()):
            fixing = list(fixes[target].values())
            self._propose(fixing[-1][1], [commit for commit, _ in fixing])
        self.library.index.refresh()
        self._refresh_touched(commits)
        self.report.warnings += finish_writing(self.writer)
        return self.report

    # New lessons

    def _take_trailers(self, commit: Commit) -> None:
        for key, text in trailers_of(commit):
            words = re.findall(r"[^\s,;]+", text.rstrip("."))
            is_generic = key not in PREFIXES
            if is_generic and all(map(self._is_id, words)):
                for word in words:
                    self._cite(commit, word)
            elif is_generic or len(words) > 1 or not text.isascii():  # `Model: large-v2` teaches nothing
                tag = re.match(r"\[(\w+)\] ", text)
                if tag and tag[1].lower() in PREFIXES:
                    key, text = tag[1].lower(), text[tag.end() :]
                lesson_type = key if key in PREFIXES else classify(text) or DEFAULT_TYPE
                self._learn(commit, lesson_type, *_title_and_body(text), person(commit.author))

    def _is_id(self, word: str) -> bool:
        return bool(
            re.fullmatch(_LOOKS_LIKE_ID, word) or (re.fullmatch(ID_PATTERN, word) and self.library.has(word))
        )

    def _learn(self, commit: Commit, lesson_type: str, title: str, body: str, actor: str) -> None:
        draft = Lesson(derived_id(lesson_type, title, body), lesson_type, title, body, commit.date)
        if self._is_new(draft):
            self._write(draft, commit, self._anchors_of(commit), actor)

    def _propose(self, anchor: Link, fixes: list[Commit]) -> None:
        """In the fixes' own words. One fix is a single observation, and stays a found lesson."""
        said = [(fix, message) for fix in fixes[-_FIXES_QUOTED:] if (message := read_message(fix))]
        telling = [message.title for _, message in said if message.explains]
        if len(fixes) < 2 or not telling:
            return
        target = anchor.object
        title = f"{ids.key_of(target)} has needed repeated fixes: {telling[-1]}"
        body = "\n".join(_quoted(fix, message) for fix, message in said)
        draft = Lesson(
            derived_id("pitfall", target), "pitfall", title, body, fixes[-1].date, status="proposed"
        )
        # The symbol may have been renamed since it was first proposed.
        there = self.library.by_id(found.lesson for found in self.anchor_index.at([target])).values()
        if self._is_new(draft) and not any(_is_proposal(assessed) for assessed in there):
            self._write(draft._replace(confidence=0.6), fixes[-1], [anchor], HARVESTER)

    def _is_new(self, draft: Lesson) -> bool:
        return not self.library.has(draft.id) and all(draft.id != known.id for known in self.report.lessons)

    def _write(self, draft: Lesson, commit: Commit, anchors: list[Link], actor: str) -> None:
        draft = draft._replace(links=(*anchors, Link("produced_by", commit_origin(commit.id))))
        try:
            lesson = self._as(actor, commit).add(draft, token=token_of(commit))
        except KnowledgeError as error:
            self.report.warnings.append(f"commit {commit.id[:12]}: {error}")
            return
        status = lesson.status or "live"
        self.report.lessons.append(
            Harvested(lesson.id, lesson.type, lesson.title, status, commit.id, lesson.objects("applies_to"))
        )

    # Use of existing lessons

    def _cite(self, commit: Commit, lesson_id: str) -> None:
        if any(lesson_id == new.id for new in self.report.lessons):
            self.library.index.refresh()
        try:
            assessed = self.library.get(lesson_id)
        except KnowledgeError:
            self.report.warnings.append(f"commit {commit.id[:12]} cites {lesson_id}, which is no lesson's id")
            return
        versions = self.library.versions(assessed.lesson.id)
        if any((token_of(commit), "cite", version) in self._recorded for version in versions):
            return
        for head in self.library.heads(assessed)[:1]:
            self._record(commit, "cite", head.lesson.id)
            self.report.cited.append(head.lesson.id)

    def _refresh_touched(self, commits: list[Commit]) -> None:
        """Only the latest commit to touch a lesson's own symbol or file matters."""
        anchor_index = AnchorIndex(self.workspace.root, self.anchor_index.graph, self.library)
        live = {found.lesson.id: found for found in self.library.everything() if found.live}
        by_path: dict[str, list[tuple[str, str]]] = {}
        for found in anchor_index.of(live):
            if found.status in ("ok", "moved") and found.kind not in ("folder", "glob"):
                by_path.setdefault(ids.path_of(found.target), []).append((found.lesson, found.target))
        used = {name: max(found.last, found.lesson.date) for name, found in live.items()}
        for commit in sorted(commits, key=lambda commit: commit.date, reverse=True):
            for name, target in (pair for path in commit.paths for pair in by_path.get(path, ())):
                if commit.date > used[name] and self._touches(commit, target):
                    self._record(commit, "touch", name)
                    self.report.refreshed.append(name)
                    used[name] = commit.date

    def _touches(self, commit: Commit, target: str) -> bool:
        changed = (change.id for change in self._changed_by(commit) if change.edited)
        return not ids.key_of(target) or any(ids.is_within(name, target) for name in changed)

    def _record(self, commit: Commit, action: str, lesson_id: str) -> None:
        details = {"commit": commit.id[:12]}
        self._as(person(commit.author), commit).record(action, lesson_id, details, token=token_of(commit))
        self._recorded.add((token_of(commit), action, lesson_id))

    def _as(self, actor: str, commit: Commit) -> LessonWriter:
        writer = LessonWriter(self.library, self.writer.folders, actor, date.fromisoformat(commit.date))
        writer.created = self.writer.created
        return writer

    # From a commit to today's code

    def _changed_by(self, commit: Commit) -> list[SymbolChange]:
        if commit.id not in self._changes:
            self._changes[commit.id] = []
            if 0 < len(commit.paths) <= MAX_FILES:
                try:
                    files = commit_diff(self.workspace.root, commit.id).files
                except GitError:  # the edge of a shallow clone
                    return []
                self._changes[commit.id] = compare(files, self.workspace.settings.index).symbols
        return self._changes[commit.id]

    def _fixed_by(self, commit: Commit) -> list[Link]:
        if all(not language_of(path) or is_test_path(path) for path in commit.paths):
            return []
        changes = [change for change in self._changed_by(commit) if not is_test_path(change.path)]
        fixed = [c.id for c in changes if c.change == "changed" and c.kind in (Kind.FUNCTION, Kind.METHOD)]
        present = self._present(fixed, commit) if len(fixed) <= MAX_FIXED_SYMBOLS else []
        files = ((each, self.anchor_index.graph.file(ids.path_of(each.object))) for each in present)
        return [each for each, file in files if not (file and file.is_test)]

    def _anchors_of(self, commit: Commit) -> list[Link]:
        """What it changed, as narrowly as a few anchors allow. Tests count only if nothing else changed."""
        paths = [path for path in commit.paths if not path.startswith(f"{STORE}/")]
        sources = [path for path in paths if path in self.locator.files]
        changes = [c for c in self._changed_by(commit) if c.kind != Kind.MODULE and c.change != "deleted"]
        changes = [change for change in changes if not is_test_path(change.path)] or changes
        added = tuple(f"{change.id}." for change in changes if change.change == "added")
        symbols = [change.id for change in changes if not change.id.startswith(added)]
        files = [path for path in sources if not is_test_path(path)] or sources or paths
        for candidates in (symbols, files):
            if len(candidates) <= MAX_ANCHORS and (present := self._present(candidates, commit)):
                return present
        folder = posixpath.commonpath([posixpath.dirname(path) for path in files]) if files else ""
        return self._present([f"{folder}/"], commit) if folder and len(files) > MAX_ANCHORS else []

    def _present(self, names: list[str], commit: Commit) -> list[Link]:
        """Anchors for what the commit called `names`: where it is now, and its fingerprint then."""
        anchors: dict[str, Link] = {}
        for name in filter(str.isprintable, names):
            path, key = ids.split(name)
            code = code_of(self._tracker.fingerprints_at(commit.id, path), key)
            place = self._follow(name, code)
            if place.status in ("ok", "moved"):
                anchors.setdefault(place.target, Link("applies_to", place.target, code))
        return list(anchors.values())

    def _follow(self, name: str, code: str) -> Place:
        if name not in self._places:
            self._places[name] = self._tracker.follow(name, {code} - {""})[0]
        return self._places[name]


def _quoted(fix: Commit, message: Message) -> str:
    source = ", ".join(filter(None, (fix.id[:10], message.issue)))
    return f"- {fix.date} {message.title} ({source}). {message.body}".rstrip()


def _is_proposal(assessed: AssessedLesson) -> bool:
    return assessed.lesson.actor == HARVESTER and assessed.lesson.status == "proposed"


def _title_and_body(text: str) -> tuple[str, str]:
    title, *body = re.split(r" (?:—|--) ", text, maxsplit=1)
    if not body and len(text) > _MAX_TITLE:
        title, *body = re.split(r"(?<=[.;!?]) ", text, maxsplit=1)
    return title, "".join(body)
