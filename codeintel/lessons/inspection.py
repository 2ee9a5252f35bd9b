"""A lesson's whole story, the audit log, and everything at once."""

from codeintel.lessons.anchor_index import AnchorIndex
from codeintel.lessons.reports import (
    Anchor,
    Archive,
    Audit,
    AuditEntry,
    Relation,
    Shown,
    detailed,
    listed,
    warnings_of,
)
from codeintel.lessons.verdicts import LoggedVerdict
from codeintel_knowledge.assessment import AssessedLesson
from codeintel_knowledge.events import NO_LESSON, Event
from codeintel_knowledge.library import Library
from codeintel_knowledge.model import DERIVED_FROM, FORMAT_VERSION, PREDICATES

_RELATIONS = (*PREDICATES, DERIVED_FROM)


def show(anchor_index: AnchorIndex, lesson_id: str) -> Shown:
    library = anchor_index.library
    assessed = library.get(lesson_id)
    name = assessed.lesson.id
    lineage = library.lineage(name)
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
        lineage=[listed(library, version) for version in lineage],
        events=_audit_entries(library, library.events(version.lesson.id for version in lineage)),
        flags=lost_sources(library, assessed),
        warnings=warnings_of(library),
    )


def audit(library: Library, lesson_id: str | None, limit: int | None, verdicts: list[LoggedVerdict]) -> Audit:
    """Oldest first; a limit keeps the latest."""
    versions = library.lineage(library.get(lesson_id).lesson.id) if lesson_id else None
    ids = None if versions is None else [version.lesson.id for version in versions]
    verdicts = [each for each in verdicts if ids is None or not set(ids).isdisjoint(each.lessons)]
    entries: list[Event | LoggedVerdict] = [*library.events(ids), *verdicts]
    kept = sorted(entries, key=lambda entry: entry.token)[-(limit or 0) :]
    audit_entries = [
        _audit_entries(library, [entry])[0]
        if isinstance(entry, Event)
        else AuditEntry(entry.date, "check", " ".join(entry.lessons) or None, None, entry.details)
        for entry in kept
    ]
    return Audit(audit_entries, len(entries) - len(kept), warnings_of(library))


def export(library: Library) -> Archive:
    by_id = sorted(library.everything(), key=lambda assessed: assessed.lesson.id)
    return Archive(
        format=FORMAT_VERSION,
        lessons=[detailed(library, assessed) for assessed in by_id],
        relations=[Relation(*edge[:3]) for edge in library.edges(*_RELATIONS)],
        events=_audit_entries(library, library.events()),
        warnings=warnings_of(library),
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


def _audit_entries(library: Library, events: list[Event]) -> list[AuditEntry]:
    audit_entries = []
    for event in events:
        details = library.details(event)
        actor = details.pop("actor", None)
        lesson = None if event.lesson == NO_LESSON else event.lesson
        audit_entries.append(
            AuditEntry(event.date, event.action, lesson, str(actor) if actor else None, details)
        )
    return audit_entries
