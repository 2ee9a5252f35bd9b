"""The code graph with the lessons in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from codeintel.analysis.search import Match
from codeintel.features.overview.export import Export, ExportedEdge
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import AnchorIndex, ResolvedAnchor
from codeintel.lessons.store import Store
from codeintel.model import ids
from codeintel.model.globs import covers
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind
from codeintel_knowledge.assessment import AssessedLesson
from codeintel_knowledge.library import Library

LESSON: Final = "lesson"
_ANCHORS: Final = ("applies_to", "mentions")


@dataclass
class LessonNode(Match):
    type: str
    title: str
    state: str
    status: str


def with_lessons(workspace: Workspace, graph: Graph, code: Export, *, whole: bool) -> Export:
    """Unless `whole`, only the lessons that bear on `code`, with those that they relate to."""
    with Store(workspace).reading() as library:
        return _joined(code, AnchorIndex(workspace.root, graph, library), whole)


def _joined(code: Export, anchor_index: AnchorIndex, whole: bool) -> Export:
    library = anchor_index.library
    by_id = {each.lesson.id: each for each in library.everything()}
    nodes = {node.id: node for node in code.nodes}
    anchors = set()
    for resolved in anchor_index.of(by_id):
        if whole and resolved.kind == "other":
            path = resolved.target
            nodes.setdefault(path, Match(path, "file", path.rpartition("/")[2], "", path, 1, 1))
        anchors |= {(resolved.lesson, each, resolved.implicit) for each in _covered(resolved, nodes)}
    edges = [
        ExportedEdge(
            lesson, target, "applies_to", by_id[lesson].lesson.line, "likely" if implicit else "exact"
        )
        for lesson, target, implicit in sorted(anchors)
    ]
    shown = set(by_id) if whole else {lesson for lesson, _, _ in anchors}
    relations = [
        ExportedEdge(source, link.object, link.predicate, link.line, "exact")
        for source in sorted(by_id)
        for link in by_id[source].lesson.links
        if link.predicate not in _ANCHORS and link.object in by_id and {source, link.object} & shown
    ]
    shown.update(end for edge in relations for end in (edge.source, edge.target))
    lessons = [_node(library, by_id[name]) for name in sorted(shown)]
    return Export([*nodes.values(), *lessons], [*code.edges, *edges, *relations])


def _node(library: Library, assessed: AssessedLesson) -> LessonNode:
    lesson = assessed.lesson
    place = library.where(lesson.space, lesson.path), lesson.line, lesson.end_line
    told = lesson.type, lesson.title, assessed.state, assessed.status
    return LessonNode(lesson.id, LESSON, lesson.id, lesson.id, *place, *told)


def _covered(resolved: ResolvedAnchor, nodes: dict[str, Match]) -> Iterator[str]:
    """The anchor's own node; failing that, each file that it covers, or else each symbol."""
    if resolved.status == "missing":
        return
    if resolved.target in nodes:
        yield resolved.target
        return
    pattern = resolved.anchor if resolved.kind == "glob" else resolved.target
    is_wide = resolved.kind in ("folder", "glob")
    inside = [
        node
        for node in nodes.values()
        if (is_wide and covers(pattern, node.id)) or ids.is_within(node.id, pattern)
    ]
    files = {node.path for node in inside if node.kind == Kind.MODULE}
    yield from (node.id for node in inside if node.kind == Kind.MODULE or node.path not in files)
