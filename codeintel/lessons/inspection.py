"""A lesson's whole story, the audit log, and everything at once."""

from codeintel.lessons.placements import Placements
from codeintel.lessons.reports import (
    Anchor,
    Archive,
    Audit,
    Happening,
    Relation,
    Shown,
    detailed,
    listed,
    warnings_of,
)
from codeintel.lessons.verdicts import Logged
from codeintel_knowledge.events import NO_LESSON, Event
from codeintel_knowledge.library import Library
from codeintel_knowledge.model import DERIVED_FROM, FORMAT_VERSION, PREDICATES
from codeintel_knowledge.standing import Standing

_RELATIONS = (*PREDICATES, DERIVED_FROM)


def show(placements: Placements, lesson_id: str) -> Shown:
    library = placements.library
    standing = library.get(lesson_id)
    name = standing.lesson.id
    lineage = library.lineage(name)
    between = [predicate for predicate in _RELATIONS if predicate != "applies_to"]
    edges = [edge for predicate in between for edge in library.edges_from([name], predicate)]
    edges += [edge for predicate in between for edge in library.edges_to([name], predicate)]
    return Shown(
        **vars(detailed(library, standing)),
        anchors=[
            Anchor(
                found.anchor,
                placements.status(found, standing),
                None if found.status == "missing" or found.kind == "glob" else found.target,
                bool(found.implicit),
            )
            for found in sorted(placements.with_code(placements.of([name])))
        ],
        relations=[Relation(*edge[:3]) for edge in edges],
        lineage=[listed(library, version) for version in lineage],
        events=_happenings(library, library.events(version.lesson.id for version in lineage)),
        flags=lost_sources(library, standing),
        warnings=warnings_of(library),
    )


def audit(library: Library, lesson_id: str | None, limit: int | None, verdicts: list[Logged]) -> Audit:
    """Oldest first; a limit keeps the latest."""
    versions = library.lineage(library.get(lesson_id).lesson.id) if lesson_id else None
    ids = None if versions is None else [version.lesson.id for version in versions]
    verdicts = [each for each in verdicts if ids is None or not set(ids).isdisjoint(each.lessons)]
    entries: list[Event | Logged] = [*library.events(ids), *verdicts]
    kept = sorted(entries, key=lambda entry: entry.token)[-(limit or 0) :]
    happenings = [
        _happenings(library, [entry])[0]
        if isinstance(entry, Event)
        else Happening(entry.date, "check", " ".join(entry.lessons) or None, None, entry.details)
        for entry in kept
    ]
    return Audit(happenings, len(entries) - len(kept), warnings_of(library))


def export(library: Library) -> Archive:
    standings = sorted(library.everything(), key=lambda standing: standing.lesson.id)
    return Archive(
        format=FORMAT_VERSION,
        lessons=[detailed(library, standing) for standing in standings],
        relations=[Relation(*edge[:3]) for edge in library.edges(*_RELATIONS)],
        events=_happenings(library, library.events()),
        warnings=warnings_of(library),
    )


def lost_sources(library: Library, standing: Standing) -> list[str]:
    """What a derived lesson rested on that no longer stands, in any version."""
    if standing.kind != "derived":
        return []
    names = standing.lesson.objects(DERIVED_FROM)
    sources = library.standings(names)
    return [
        f"its source {name} is {library.lineage(name)[-1].status if name in sources else 'unknown'}"
        for name in names
        if name not in sources or not library.heads(sources[name])
    ]


def _happenings(library: Library, events: list[Event]) -> list[Happening]:
    happenings = []
    for event in events:
        details = library.details(event)
        actor = details.pop("actor", None)
        lesson = None if event.lesson == NO_LESSON else event.lesson
        happenings.append(Happening(event.date, event.action, lesson, str(actor) if actor else None, details))
    return happenings
