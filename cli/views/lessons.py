"""The results of the `lessons` commands."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Final

from codeintel.lessons import reports
from codeintel.lessons.results import FoundLesson, RelevantLesson
from codeintel.model.wording import clip, count, some
from codeintel_cli.console.terminal import Line, Styled
from codeintel_cli.views.document import (
    Annotation,
    Annotations,
    Document,
    Item,
    Layout,
    Level,
    Section,
    Verdict,
)
from codeintel_cli.views.found import origin_of, quoted, quotes_explained, title_of
from codeintel_cli.views.rows import not_shown, place

MAX_BODY: Final = 400


def written(result: reports.Written, _: Layout) -> Document:
    yield result.id


def lessons_for(result: reports.LessonsFor, layout: Layout) -> Document:
    files = [file for file in result.files if file.lessons]
    where = f" on {count(len(files), 'file')}" if layout.is_page and files else ""
    yield Verdict(count(len(result.lessons), "lesson") if files else "No lessons apply.", where)
    yield Annotations(_annotations(result))
    if layout.is_page:  # a long page loses its last sections
        files.sort(key=lambda file: not any(lesson.direct for lesson in file.lessons))
    seen: set[str] = set()
    for file in files:
        # Text says a folder's lesson once, not under each of its files.
        if shown := [each for each in file.lessons if each.direct or each.id not in seen or layout.is_page]:
            yield Section(
                file.path, entries=[relevant(each, each.id not in seen) for each in shown], style="cyan"
            )
            seen.update(each.id for each in shown)
    yield from _withheld(result.withheld)
    yield from quotes_explained(result.lessons)
    if result.history_lacks:
        yield Styled(result.history_lacks, "dim")


def listing(result: reports.Listing, _: Layout) -> Document:
    items = [Item(_headline(lesson, _notes(lesson)), _snippet(lesson)) for lesson in result.lessons]
    yield Section(entries=items) if items else "No lessons found."
    yield from not_shown({"lesson": result.omitted}, gap=False)
    yield from quotes_explained(result.lessons)


def brief(result: reports.Brief, _: Layout) -> Document:
    items = [
        Item(_headline(each, [each.state] * (each.state != "active")), _body(each)) for each in result.lessons
    ]
    yield Section(entries=items) if items or result.omitted else "No lessons found."
    yield from not_shown({"lesson": result.omitted}, "Raise --budget.", gap=False)
    yield from _withheld(result.withheld)


def shown(result: reports.Shown, _: Layout) -> Document:
    body = [line.rstrip() for line in result.body.split("\n") if result.body]
    yield Section(entries=[Item(_headline(result, []), body)])
    if isinstance(result, reports.ShownFound):
        yield from ("", _facts(_facts_of_found(result)), *quotes_explained([result]))
        return
    fading = f", dormant in {count(result.days_to_dormancy, 'day')}" if result.days_to_dormancy else ""
    facts = [
        ("Standing", f"{result.status}, {result.state}{fading if result.status == 'live' else ''}"),
        ("Written", f"{result.date or 'undated'} by {result.actor}, at {place(result)}"),
        ("Kind", f"{result.kind}; confidence {result.confidence:g}, trust {result.trust:g}"),
        ("Used", f"{count(result.ref, 'reference')}" + (f", last on {result.last}" if result.last else "")),
        ("Valid until", result.valid_until),
        ("Rationale", result.rationale),
        *(("Flagged", flag) for flag in result.flags),
        *(("Mentions" if anchor.implicit else "Applies to", _anchor(anchor)) for anchor in result.anchors),
        *(("Rule", f"{rule.predicate}: {rule.object}") for rule in result.rules),
        *(("Relation", f"{r.subject} {r.predicate} {r.object}") for r in result.relations),
    ]
    yield from ("", _facts(facts))
    if len(result.lineage) > 1:
        yield Section("Versions", entries=[Item(_headline(each, [each.status])) for each in result.lineage])
    if result.events:
        yield Section("Events", entries=[*map(_event, result.events)])


def _facts_of_found(result: reports.ShownFound) -> Iterator[tuple[str, str | None]]:
    yield "Standing", f"{result.status}, {result.state}"
    yield "Found in", result.found.provenance
    yield from (("Applies to", anchor.anchor) for anchor in result.anchors)
    yield from (("Goes with", partner) for partner in result.found.changes_with)
    yield "To keep it", f"codeintel lessons promote {result.id}"
    yield "To dismiss", f"codeintel lessons forget {result.id} --reason TEXT"


def _facts(facts: Iterable[tuple[str, str | None]]) -> Section:
    return Section(entries=[Item((Styled(f"{label:<12}", "bold"), text)) for label, text in facts if text])


def audit(result: reports.Audit, _: Layout) -> Document:
    yield Section(entries=[*map(_event, result.events)]) if result.events else "No events."
    yield from not_shown({"earlier event": result.omitted}, gap=False)


def archive(result: reports.Archive, _: Layout) -> Document:
    yield Section(entries=[Item(_headline(each, _notes(each)), _body(each)) for each in result.lessons])
    yield Section(entries=[Item(f"{r.subject} {r.predicate} {r.object}") for r in result.relations])
    yield Section(entries=[*map(_event, result.events)])


def review(result: reports.Review, _: Layout) -> Document:
    total = len(result.items) + result.omitted
    yield Verdict(f"{count(total, 'thing')} to review" if result.items else "Nothing to review.")
    for issue, items in itertools.groupby(result.items, key=lambda item: item.issue):
        yield Section(issue.capitalize(), entries=[*map(_review_item, items)], style="yellow")
    yield from not_shown({"other": result.omitted}, gap=False)
    if result.unstamped:
        what = f"{count(result.unstamped, 'lesson')} an id or a fingerprint"
        yield from ("", Styled(f"`codeintel lessons fix` would give {what}.", "dim"))


def repairs(result: reports.Repairs, _: Layout) -> Document:
    made = f"{'Would make' if result.dry_run else 'Made'} {count(len(result.repairs), 'repair')}"
    yield Verdict(made if result.repairs else "Nothing to repair.")
    yield Section(notes=[(Styled(place(r), "cyan"), f"  {r.id}: {r.change}") for r in result.repairs])


def harvest(result: reports.Harvest, _: Layout) -> Document:
    totals = f"{count(len(result.lessons), 'new lesson')}, {count(len(result.cited), 'citation')}"
    yield Verdict(f"{count(result.commits, 'commit')}: {totals}, {len(result.refreshed):,} refreshed")
    for lesson in result.lessons:
        notes = [lesson.status] * (lesson.status != "live") + [f"from {lesson.commit[:10]}"]
        yield "  ", *_headline(lesson, notes)
    if any(lesson.status == "proposed" for lesson in result.lessons):
        yield from ("", Styled("`codeintel lessons review` lists the proposals to promote or forget.", "dim"))


def _headline(
    lesson: reports.Listed | reports.Briefed | reports.Harvested | RelevantLesson, notes: list[str]
) -> tuple[str | Styled, ...]:
    remark = Styled(f"  ({'; '.join(notes)})" if notes else "", "dim")
    return f"{lesson.id} ", Styled(f"[{lesson.type}]", "yellow"), f" {title_of(lesson)}", remark


def _notes(lesson: reports.Listed) -> list[str]:
    notes = [
        lesson.status if lesson.status != "live" else "",
        lesson.state if lesson.state != "active" else "",
        lesson.kind if lesson.kind != "static" else "",
        lesson.origin if lesson.origin in ("reference", "note") else "",
        f"in {lesson.space}" if lesson.space else "",
        count(lesson.ref, "reference") if lesson.ref else "",
    ]
    return list(filter(None, notes))


def _body(lesson: reports.Briefed | reports.Detailed) -> list[str]:
    return [line for line in lesson.body.split("\n") if line]


def _snippet(lesson: reports.Listed) -> list[Line]:
    if not isinstance(lesson, reports.Matched):
        return []
    return [(Styled(place(lesson), "cyan"), f"  {lesson.snippet}".rstrip())]


def relevant(lesson: RelevantLesson, with_body: bool) -> Item:
    body = clip(" ".join(lesson.body.split()), MAX_BODY)
    below = [quoted(body), origin_of(lesson)] if isinstance(lesson, FoundLesson) else [body]
    return Item(_headline(lesson, [lesson.why, *lesson.caveats]), [*filter(None, below)] * with_body)


def _review_item(item: reports.ReviewItem) -> Item:
    commands = [Styled(f"{' or' if at else 'run'} {each}", "dim") for at, each in enumerate(item.commands)]
    lesson = f"  {item.id} {item.title}" if item.id else ""
    return Item((Styled(place(item), "cyan"), lesson), [item.message, *commands])


def _anchor(anchor: reports.Anchor) -> str:
    elsewhere = f" -> {anchor.target}" if anchor.target not in (None, anchor.anchor) else ""
    return f"{anchor.anchor}{elsewhere} ({anchor.status})"


def _event(event: reports.AuditEntry) -> Item:
    details = "; ".join(
        f"{key}: {some(list(map(str, value))) if isinstance(value, list) else value}"
        for key, value in event.details.items()
        if key not in ("code", "edits", "change", "checksum")  # digests
    )
    who = f"  by {event.actor}" if event.actor else ""
    what = f"{event.date}  {event.action:<8} {event.lesson or ''}{who}"
    return Item((what, Styled(f"  {details}".rstrip(), "dim")))


def _withheld(number: int) -> Document:
    if number:
        what = f"{count(number, 'lesson')} archived or of another stage"
        yield Styled(f"Withheld: {what}; see `codeintel lessons list`.", "dim")


def _annotations(result: reports.LessonsFor) -> Iterator[Annotation]:
    found = [(file, lesson) for file in result.files for lesson in file.lessons]
    for file, lesson in sorted(found, key=lambda pair: not pair[1].direct):
        yield annotation_of(lesson, file.path, file.lines.get(lesson.id, 1))


def annotation_of(lesson: RelevantLesson, path: str, line: int) -> Annotation:
    level: Level = "warning" if lesson.direct and (lesson.type == "pitfall" or lesson.pinned) else "notice"
    words = lesson.body.split("\n")
    if isinstance(lesson, FoundLesson):
        level = "warning" if lesson.effect == "undoes" else "notice"
        line = lesson.line if lesson.path == path else line
        words = [*filter(None, [quoted(lesson.body)]), origin_of(lesson)]
    message = *words, f"({lesson.id}, {lesson.why})"
    return Annotation(level, "lesson", path, line, f"[{lesson.type}] {title_of(lesson)}", message, lesson.id)
