"""Writing lessons about real code: typed anchors are checked, written in full and stamped."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from codeintel.analysis.sql.rules import data_rule, why_unenforceable
from codeintel.analysis.targets import UnknownTargetError, path_inside, resolve
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import AnchorIndex
from codeintel.lessons.lifecycle import list_afresh
from codeintel.lessons.locating import Locator, Place
from codeintel.lessons.reports import Listing, Written
from codeintel.lessons.resources import anchored_resources
from codeintel.lessons.store import LessonError, Store, finish_writing
from codeintel.model import ids
from codeintel.model.globs import is_glob
from codeintel_graphstore.graph import Graph
from codeintel_knowledge import search
from codeintel_knowledge.anchors import clean_anchor
from codeintel_knowledge.classify import DEFAULT_TYPE, classify
from codeintel_knowledge.model import (
    COMMAND_RULE,
    DATA_RULES,
    DERIVED_FROM,
    PLACE_RULES,
    SWITCH_RULES,
    Lesson,
    Link,
    actor_kind,
)
from codeintel_knowledge.writer import LessonWriter

_NEAR_DUPLICATE = 0.6  # the share of words in common
_RIVALS = 25


@dataclasses.dataclass(frozen=True)
class Draft:
    """What a writer says of a lesson. In an update, None leaves a field as it was."""

    title: str | None = None
    type: str | None = None
    body: str | None = None
    applies_to: Sequence[str] | None = None
    kind: str | None = None
    confidence: float | None = None
    sources: Sequence[str] | None = None
    rationale: str | None = None
    valid_until: date | None = None
    extends: Sequence[str] | None = None
    only_from: Sequence[str] | None = None
    never_reaches: Sequence[str] | None = None
    changes_with: Sequence[str] | None = None
    needs_approval: bool | None = None
    read_only: bool | None = None
    filtered_by: Sequence[str] | None = None
    never_selected: bool | None = None
    guard_command: Sequence[str] | None = None


class Author:
    def __init__(self, root: Path, graph: Graph, writer: LessonWriter) -> None:
        self.root = root
        self.graph = graph
        self.writer = writer
        self.library = writer.library

    @functools.cached_property
    def locator(self) -> Locator:
        return Locator(self.root, self.graph, self.library.index)

    def add(self, draft: Draft, space: str = "") -> Written:
        usual = "episodic" if actor_kind(self.writer.actor) == "agent" else "static"
        blank = Lesson(
            id="",
            type=classify(f"{draft.title} {draft.body or ''}") or DEFAULT_TYPE,
            title="",
            kind="derived" if draft.sources else usual,
            space=space,
        )
        lesson = self.writer.add(self._revised(blank, draft))
        return self._written(lesson, self._near_duplicates(lesson))

    def update(self, lesson_id: str, draft: Draft, reason: str) -> Written:
        """The new version's anchors are where the code is now, and bear its present fingerprints."""
        if draft == Draft():
            raise LessonError(
                "say what changes, such as --body; if it still holds, use `codeintel lessons cite`"
            )
        anchor_index = AnchorIndex(self.root, self.graph, self.library)

        def revise(current: Lesson) -> Lesson:
            found = anchor_index.of([self.library.get(lesson_id).lesson.id])
            moved = {place.anchor: place.target for place in found if place.status == "moved"}
            links = [
                self._stamped(moved.get(link.object, link.object), link.code)
                if link in current.anchors
                else link
                for link in current.links
            ]
            return self._revised(current._replace(links=tuple(links)), draft)

        return self._written(self.writer.update(lesson_id, revise, reason), [])

    def cite(self, lesson_ids: Sequence[str], note: str = "") -> Listing:
        """Citing also vouches that the lesson holds for its code as it is now."""
        names = list(dict.fromkeys(self.writer.citable(lesson_id).lesson.id for lesson_id in lesson_ids))
        anchor_index = AnchorIndex(self.root, self.graph, self.library)
        for name in names:
            found = anchor_index.with_code(anchor_index.of([name]))
            code = {
                place.anchor: place.code
                for place in found
                if place.stamp and place.code and place.status != "missing"
            }
            self.writer.cite(name, {"code": code or "", "note": note})
        return list_afresh(self.writer, names)

    def link(self, lesson_id: str, predicate: str, target: str) -> Listing:
        predicate = predicate.lower().replace("-", "_")
        for link in self._anchors([target]) if predicate == "applies_to" else [Link(predicate, target)]:
            self.writer.link(lesson_id, link)
        return list_afresh(self.writer, [lesson_id])

    def _revised(self, lesson: Lesson, draft: Draft) -> Lesson:
        given: dict[str, list[Link]] = {}
        if draft.applies_to is not None:
            given["applies_to"] = self._anchors(draft.applies_to)
        for predicate, names in (
            (DERIVED_FROM, draft.sources),
            ("extends", draft.extends),
            ("filtered_by", draft.filtered_by),
            (COMMAND_RULE, draft.guard_command),
        ):
            if names is not None:
                given[predicate] = [Link(predicate, name) for name in _each(names)]
        for rule in PLACE_RULES:
            if (targets := getattr(draft, rule)) is not None:
                given[rule] = [Link(rule, name) for text in _each(targets) for name in self._in_full(text)]
        for rule in SWITCH_RULES:
            if (is_set := getattr(draft, rule)) is not None:
                given[rule] = [Link(rule, "true")] * is_set
        kept = [link for link in lesson.links if link.predicate not in given]
        stated = {
            name: value
            for name in ("title", "type", "body", "kind", "confidence", "rationale")
            if (value := getattr(draft, name)) is not None
        }
        revised = lesson._replace(
            **stated,
            valid_until=draft.valid_until.isoformat() if draft.valid_until else lesson.valid_until,
            links=(*(link for links in given.values() for link in links), *kept),
        )
        self._require_data(revised)
        return revised

    def _require_data(self, lesson: Lesson) -> None:
        """A rule on data that names none would guard nothing."""
        anchors = [self.locator.locate(link.object)[0].target for link in lesson.anchors]
        for kind, value, *_ in (link for link in lesson.rules if link.predicate in DATA_RULES and anchors):
            column = value.rpartition(".")[2].lower() if kind == "filtered_by" else ""
            if flaw := why_unenforceable(self.graph, data_rule(self.graph, kind, column, anchors)):
                raise LessonError(f"`{kind}` can't be enforced, as {flaw}")

    def _anchors(self, texts: Sequence[str]) -> list[Link]:
        return [self._stamped(anchor) for text in _each(texts) for anchor in self._in_full(text)]

    def _stamped(self, anchor: str, otherwise: str = "") -> Link:
        place = self.locator.locate(anchor)[0]
        code = self.locator.fingerprint(place.target) if place.status == "ok" else ""
        return Link("applies_to", anchor, code or otherwise)

    def _in_full(self, text: str) -> list[str]:
        """Any target in full, so that a namesake added later can't make it ambiguous."""
        if ids.is_resource(text) and self.locator.locate(text) == [Place("glob", text)]:
            return [text]
        path, separator, name = text.partition(ids.SEPARATOR)
        inside = path_inside(self.root, path)
        if inside is None and path.strip() and path.isprintable():
            if routes := anchored_resources(self.graph, text):
                return [each.id for each in routes]
            raise LessonError(f"the anchor `{text}` points outside the repository")
        if inside is None or (inside and text.startswith(("/", "."))):
            text = clean_anchor(text if inside is None else inside + separator + name)
        try:
            target = resolve(self.graph, self.root, text)
        except UnknownTargetError:
            places = self.locator.locate(clean_anchor(text))
            if places[0].status == "ok":
                return [places[0].target]
            if places[0].status == "ambiguous":
                raise LessonError(f"`{text}` is ambiguous: {', '.join(p.target for p in places)}") from None
            if inside and not name and (self.root / inside).is_file():
                return [inside]
            if is_glob(text):
                raise LessonError(f"the glob `{text}` matches nothing") from None
            raise
        if target.folder is not None:
            return [f"{target.folder or '.'}/"]
        if target.files:
            return [file.path for file in target.files]
        overloads = {(symbol.path, symbol.qualname) for symbol in target.symbols}
        if len(target.symbols) > len(overloads) == 1:
            return [ids.join(*overloads.pop())]
        return [symbol.id for symbol in target.symbols]

    def _near_duplicates(self, lesson: Lesson) -> list[str]:
        hits = search.match(self.library.index.connection, lesson.title, any_word=True)[:_RIVALS]
        rivals = [
            found.lesson for found in self.library.by_id(name for name, _, _ in hits).values() if found.live
        ]
        return [
            f"{lesson.id} is a near-duplicate of {rival.id} ({rival.title}). To revise that one instead: "
            f"codeintel lessons update {rival.id} --body TEXT; "
            f"codeintel lessons forget {lesson.id} --reason duplicate"
            for rival in rivals
            if rival.is_lesson and rival.id != lesson.id and _likeness(lesson, rival) >= _NEAR_DUPLICATE
        ][:3]

    def _written(self, lesson: Lesson, warnings: list[str]) -> Written:
        if lesson.status:
            warnings.append(
                f"{lesson.id} is proposed until a person runs: codeintel lessons promote {lesson.id}"
            )
        path = self.library.where(lesson.space, lesson.path)
        return Written(lesson.id, lesson.status or "live", path, [*warnings, *finish_writing(self.writer)])


@contextmanager
def open_author(workspace: Workspace, actor: str | None, day: date | None = None) -> Iterator[Author]:
    with workspace.graph() as graph, Store(workspace).writing(actor, day) as writer:
        yield Author(workspace.root, graph, writer)


def _likeness(first: Lesson, second: Lesson) -> float:
    whole = search.similarity(f"{first.title} {first.body}", f"{second.title} {second.body}")
    return max(whole, search.similarity(first.title, second.title))


def _each(values: Sequence[str]) -> Sequence[str]:
    """One string is one value, not a sequence of letters."""
    return [values] if isinstance(values, str) else values
