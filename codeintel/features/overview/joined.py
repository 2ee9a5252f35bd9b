"""The code graph with the lessons in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from codeintel.analysis.search import Match
from codeintel.features.overview.export import Export, ExportedEdge
from codeintel.lessons.placements import Placement, Placements
from codeintel.model.globs import covers
from codeintel_graphstore.model import Kind
from codeintel_knowledge.library import Library
from codeintel_knowledge.standing import Standing

LESSON: Final = "lesson"
_ANCHORS: Final = ("applies_to", "mentions")


@dataclass
class LessonNode(Match):
    type: str
    title: str
    state: str
    status: str


def with_lessons(code: Export, placements: Placements, *, whole: bool) -> Export:
    """Unless `whole`, only the lessons that bear on `code`, with those that they relate to."""
    library = placements.library
    standings = {each.lesson.id: each for each in library.everything()}
    nodes = {node.id: node for node in code.nodes}
    anchors = set()
    for placement in placements.of(standings):
        if whole and placement.kind == "other":
            path = placement.target
            nodes.setdefault(path, Match(path, "file", path.rpartition("/")[2], "", path, 1, 1))
        anchors |= {(placement.lesson, each, placement.implicit) for each in _covered(placement, nodes)}
    edges = [
        ExportedEdge(
            lesson, target, "applies_to", standings[lesson].lesson.line, "likely" if implicit else "exact"
        )
        for lesson, target, implicit in sorted(anchors)
    ]
    shown = set(standings) if whole else {lesson for lesson, _, _ in anchors}
    relations = [
        ExportedEdge(source, link.object, link.predicate, link.line, "exact")
        for source in sorted(standings)
        for link in standings[source].lesson.links
        if link.predicate not in _ANCHORS and link.object in standings and {source, link.object} & shown
    ]
    shown.update(end for edge in relations for end in (edge.source, edge.target))
    lessons = [_node(library, standings[name]) for name in sorted(shown)]
    return Export([*nodes.values(), *lessons], [*code.edges, *edges, *relations])


def _node(library: Library, standing: Standing) -> LessonNode:
    lesson = standing.lesson
    place = library.where(lesson.space, lesson.path), lesson.line, lesson.end_line
    told = lesson.type, lesson.title, standing.state, standing.status
    return LessonNode(lesson.id, LESSON, lesson.id, lesson.id, *place, *told)


def _covered(placement: Placement, nodes: dict[str, Match]) -> Iterator[str]:
    """The anchor's own node; failing that, each file that it covers, or else each symbol."""
    if placement.status == "missing":
        return
    if placement.target in nodes:
        yield placement.target
        return
    pattern = placement.anchor if placement.kind == "glob" else placement.target
    inside = [
        node
        for node in nodes.values()
        if covers(pattern, node.id) or node.id.startswith((f"{pattern}::", f"{pattern}."))
    ]
    files = {node.path for node in inside if node.kind == Kind.MODULE}
    yield from (node.id for node in inside if node.kind == Kind.MODULE or node.path not in files)
