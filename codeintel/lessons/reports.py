"""What the `lessons` commands return."""

from dataclasses import dataclass, field, replace
from typing import Any

from codeintel.lessons.results import FoundLesson, RelevantLesson
from codeintel_knowledge.assessment import AssessedLesson
from codeintel_knowledge.library import Library
from codeintel_knowledge.model import DERIVED_FROM, LAYERS, RULES


@dataclass
class Listed:
    id: str
    type: str
    title: str
    state: str  # active, dormant or archived
    status: str  # live, proposed, forgotten, superseded, rejected or expired
    body: str
    kind: str
    date: str | None
    ref: int
    last: str | None
    score: float  # confidence x trust x the space's weight, halved with age if episodic
    pinned: bool
    applies_to: list[str]
    origin: str  # store, document, archive, record, reference or note
    space: str | None
    path: str
    line: int


@dataclass
class Matched(Listed):
    snippet: str  # the words that a search matched, with those around them


@dataclass
class ListedFound(Matched):
    source: str  # of a found lesson: a commit's hash, or `path:line`


@dataclass
class Briefed:
    id: str
    type: str
    title: str
    state: str
    body: str


@dataclass
class Brief:
    lessons: list[Briefed]
    withheld: int  # archived
    omitted: int  # for the budget
    warnings: list[str]


@dataclass
class Listing:
    lessons: list[Listed]
    omitted: int  # for the limit
    warnings: list[str]


@dataclass
class FileLessons:
    path: str
    lessons: list[RelevantLesson]
    lines: dict[str, int]  # by lesson: the line of this file that it bears on


@dataclass
class LessonsFor:
    lessons: list[RelevantLesson]  # each once
    files: list[FileLessons]
    withheld: int  # archived, or of another stage
    warnings: list[str]
    history_lacks: str | None = None  # why some past fixes are not known, as in a shallow clone


@dataclass
class Anchor:
    anchor: str
    status: str
    target: str | None  # where it is now
    implicit: bool


@dataclass
class Relation:
    subject: str
    predicate: str
    object: str


@dataclass
class AuditEntry:
    date: str
    action: str
    lesson: str | None
    actor: str | None
    details: dict[str, Any]


@dataclass
class Detailed(Listed):
    layer: str
    actor: str
    confidence: float
    trust: float
    valid_until: str | None
    rationale: str | None
    sources: list[str]
    rules: list[Relation]
    superseded_by: list[str]
    days_to_dormancy: int | None
    metadata: dict[str, str]


@dataclass
class Shown(Detailed):
    anchors: list[Anchor]
    relations: list[Relation]
    lineage: list[Listed]
    events: list[AuditEntry]
    flags: list[str]
    warnings: list[str]


@dataclass
class ShownFound(Shown):
    source: str
    found: FoundLesson


@dataclass
class Audit:
    events: list[AuditEntry]
    omitted: int
    warnings: list[str]


@dataclass
class Archive:
    format: int
    lessons: list[Detailed]
    relations: list[Relation]
    events: list[AuditEntry]
    warnings: list[str]


@dataclass
class Written:
    id: str
    status: str  # live or proposed
    path: str
    warnings: list[str]


@dataclass
class ReviewItem:
    """Something for a person to settle."""

    issue: str  # unreadable, conflict, missing, ambiguous, changed, moved, unsupported, proposed or fading
    id: str | None
    title: str | None
    path: str
    line: int
    message: str
    commands: list[str]  # any one of them settles it
    anchor: str | None = None


@dataclass
class Review:
    items: list[ReviewItem]
    omitted: int
    unstamped: int  # hand-typed lessons that `fix` would give an id or a fingerprint


@dataclass
class Repair:
    id: str
    path: str
    line: int
    change: str


@dataclass
class Repairs:
    repairs: list[Repair]
    dry_run: bool
    warnings: list[str]


@dataclass
class Harvested:
    id: str
    type: str
    title: str
    status: str
    commit: str
    applies_to: list[str]


@dataclass
class Harvest:
    commits: int = 0
    lessons: list[Harvested] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def listed(library: Library, assessed: AssessedLesson) -> Listed:
    lesson = assessed.lesson
    return Listed(
        id=lesson.id,
        type=lesson.type,
        title=lesson.title,
        state=assessed.state,
        status=assessed.status,
        body=lesson.summary,
        kind=assessed.kind,
        date=lesson.date or None,
        ref=assessed.refs,
        last=assessed.last or None,
        score=round(assessed.score, 4),
        pinned=lesson.pinned,
        applies_to=lesson.objects("applies_to"),
        origin=lesson.origin,
        space=lesson.space or None,
        path=library.where(lesson.space, lesson.path),
        line=lesson.line,
    )


def detailed(library: Library, assessed: AssessedLesson) -> Detailed:
    lesson = assessed.lesson
    return Detailed(
        **vars(replace(listed(library, assessed), body=lesson.body)),
        layer=LAYERS[lesson.type],
        actor=lesson.actor,
        confidence=lesson.confidence,
        trust=assessed.trust,
        valid_until=lesson.valid_until or None,
        rationale=lesson.rationale or None,
        sources=lesson.objects(DERIVED_FROM),
        rules=[
            Relation(lesson.id, link.predicate, link.object)
            for link in lesson.links
            if link.predicate in RULES
        ],
        superseded_by=[*assessed.successors, *filter(None, [lesson.superseded_by])],
        days_to_dormancy=assessed.days_left,
        metadata=dict(lesson.extra),
    )
