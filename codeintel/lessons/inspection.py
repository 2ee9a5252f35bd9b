"""A lesson's whole story, the audit log, and everything at once."""

from datetime import date

from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import AnchorIndex
from codeintel.lessons.reports import Anchor, Archive, Audit, AuditEntry, Relation, Shown, detailed, listed
from codeintel.lessons.store import Store
from codeintel.lessons.verdicts import LoggedVerdict, read_verdicts
from codeintel_knowledge.assessment import AssessedLesson
from codeintel_knowledge.events import NO_LESSON, Event
from codeintel_knowledge.library import Library
from codeintel_knowledge.model import DERIVED_FROM, FORMAT_VERSION, PREDICATES

_RELATIONS = (*PREDICATES, DERIVED_FROM)


def show(anchor_index: AnchorIndex, lesson_id: str) -> Shown:
    library = anchor_index.library
    assessed = library.get(lesson_id)
    name = assessed.lesson.id
    between = [predicate for predicate in _RELATIONS if predicate != "applies_to"]
    edges = [edge for predicate in between for edge in library.edges_from([name], predicate)]
    edges += [edge for predicate in between for edge in library.edges_to([name], predicate)]
    return Shown(
        **vars(detailed(library, assessed)),
        anchors=[
            Anchor(
                found.anchor,
                anchor_index.status(found, assessed),
                None if found.status == "missing" or found.kind == "glob" else found.target,
                bool(found.implicit),
            )
            for found in sorted(anchor_index.with_code(anchor_index.of([name])))
        ],
        relations=[Relation(*edge[:3]) for edge in edges],
        lineage=[listed(library, version) for version in library.lineage(name)],
        events=[_entry(library, event) for event in library.events(library.versions(name))],
        flags=lost_sources(library, assessed),
        warnings=library.warnings(),
    )


def audit(workspace: Workspace, lesson_id: str | None, limit: int | None, as_of: date | None) -> Audit:
    """Oldest first; a limit keeps the latest."""
    with Store(workspace).reading(as_of) as library:
        return _audit(library, lesson_id, limit, read_verdicts(workspace.cache_dir, as_of))


def _audit(
    library: Library, lesson_id: str | None, limit: int | None, verdicts: list[LoggedVerdict]
) -> Audit:
    ids = library.versions(library.get(lesson_id).lesson.id) if lesson_id else None
    verdicts = [each for each in verdicts if ids is None or not set(ids).isdisjoint(each.lessons)]
    entries: list[Event | LoggedVerdict] = [*library.events(ids), *verdicts]
    kept = sorted(entries, key=lambda entry: entry.token)[-(limit or 0) :]
    return Audit([_entry(library, each) for each in kept], len(entries) - len(kept), library.warnings())


def export(library: Library) -> Archive:
    by_id = sorted(library.everything(), key=lambda assessed: assessed.lesson.id)
    return Archive(
        format=FORMAT_VERSION,
        lessons=[detailed(library, assessed) for assessed in by_id],
        relations=[Relation(*edge[:3]) for edge in library.edges(*_RELATIONS)],
        events=[_entry(library, event) for event in library.events()],
        warnings=library.warnings(),
    )


def lost_sources(library: Library, assessed: AssessedLesson) -> list[str]:
    """What a derived lesson rested on that no longer stands, in any version."""
    if assessed.kind != "derived":
        return []
    names = assessed.lesson.objects(DERIVED_FROM)
    sources = library.by_id(names)
    return [
        f"its source {name} is {library.lineage(name)[-1].status if name in sources else 'unknown'}"
        for name in names
        if name not in sources or not library.heads(sources[name])
    ]


def _entry(library: Library, event: Event | LoggedVerdict) -> AuditEntry:
    if isinstance(event, LoggedVerdict):
        return AuditEntry(event.date, "check", " ".join(event.lessons) or None, None, event.details)
    details = library.details(event)
    actor = details.pop("actor", None)
    lesson = None if event.lesson == NO_LESSON else event.lesson
    return AuditEntry(event.date, event.action, lesson, str(actor) if actor else None, details)
