"""The results of the `lessons` commands, for a person."""

import functools
import itertools
from collections.abc import Iterator
from typing import Final

from codeintel.lessons import reports
from codeintel.lessons.results import RelevantLesson
from codeintel.model.wording import clip, count, some
from codeintel_cli.terminal import Line, Styled

MAX_BODY: Final = 400


@functools.singledispatch
def render(result: object) -> Iterator[Line]:
    raise TypeError(f"no text for a {type(result).__name__}")


@render.register
def _written(result: reports.Written) -> Iterator[Line]:
    yield result.id


@render.register
def _for(result: reports.LessonsFor) -> Iterator[Line]:
    files = [file for file in result.files if file.lessons]
    yield Styled(f"{count(len(result.lessons), 'lesson')}" if files else "No lessons apply.", "bold")
    seen: set[str] = set()
    for file in files:
        # A folder's lesson is said once, not under each of its files.
        if fresh := [lesson for lesson in file.lessons if lesson.direct or lesson.id not in seen]:
            yield from ("", Styled(file.path, "cyan"))
        for lesson in fresh:
            yield from _relevant(lesson, with_body=lesson.id not in seen)
            seen.add(lesson.id)
    yield from _withheld(result.withheld)


@render.register
def _listing(result: reports.Listing) -> Iterator[Line]:
    if not result.lessons:
        yield "No lessons found."
    for lesson in result.lessons:
        yield _headline(lesson, _notes(lesson))
        if isinstance(lesson, reports.Found):
            yield "    ", Styled(f"{lesson.path}:{lesson.line}", "cyan"), f"  {lesson.snippet}".rstrip()
    yield from _omitted(result.omitted, "lesson")


@render.register
def _brief(result: reports.Brief) -> Iterator[Line]:
    if not result.lessons and not result.omitted:
        yield "No lessons found."
    for lesson in result.lessons:
        yield _headline(lesson, [lesson.state] if lesson.state != "active" else [])
        yield from (f"    {line}" for line in lesson.body.split("\n") if line)
    yield from _omitted(result.omitted, "lesson", "Raise --budget.")
    yield from _withheld(result.withheld)


@render.register
def _shown(result: reports.Shown) -> Iterator[Line]:
    yield _headline(result, [])
    yield from (f"    {line}".rstrip() for line in result.body.split("\n") if result.body)
    fading = f", dormant in {count(result.days_to_dormancy, 'day')}" if result.days_to_dormancy else ""
    facts = [
        ("Standing", f"{result.status}, {result.state}{fading if result.status == 'live' else ''}"),
        ("Written", f"{result.date or 'undated'} by {result.actor}, at {result.path}:{result.line}"),
        ("Kind", f"{result.kind}; confidence {result.confidence:g}, trust {result.trust:g}"),
        ("Used", f"{count(result.ref, 'reference')}" + (f", last on {result.last}" if result.last else "")),
        ("Valid until", result.valid_until),
        ("Rationale", result.rationale),
        *(("Flagged", flag) for flag in result.flags),
        *(("Mentions" if anchor.implicit else "Applies to", _anchor(anchor)) for anchor in result.anchors),
        *(("Rule", f"{rule.predicate}: {rule.object}") for rule in result.rules),
        *(("Relation", f"{r.subject} {r.predicate} {r.object}") for r in result.relations),
    ]
    yield ""
    yield from ((Styled(f"{label:<12}", "bold"), text) for label, text in facts if text)
    if len(result.lineage) > 1:
        yield from ("", Styled("Versions", "bold"))
        yield from (("  ", *_headline(version, [version.status])) for version in result.lineage)
    if result.events:
        yield from ("", Styled("Events", "bold"))
        yield from (("  ", *_event(event)) for event in result.events)


@render.register
def _audit(result: reports.Audit) -> Iterator[Line]:
    yield from map(_event, result.events) if result.events else ["No events."]
    yield from _omitted(result.omitted, "earlier event")


@render.register
def _archive(result: reports.Archive) -> Iterator[Line]:
    for lesson in result.lessons:
        yield _headline(lesson, _notes(lesson))
        yield from (f"    {line}" for line in lesson.body.split("\n") if line)
    yield from (f"{relation.subject} {relation.predicate} {relation.object}" for relation in result.relations)
    yield from map(_event, result.events)


@render.register
def _review(result: reports.Review) -> Iterator[Line]:
    yield Styled(
        f"{count(len(result.items) + result.omitted, 'thing')} to review"
        if result.items
        else "Nothing to review.",
        "bold",
    )
    for issue, items in itertools.groupby(result.items, key=lambda item: item.issue):
        yield from ("", Styled(issue.capitalize(), "yellow"))
        for item in items:
            yield (
                "  ",
                Styled(f"{item.path}:{item.line}", "cyan"),
                f"  {item.id} {item.title}" if item.id else "",
            )
            yield f"    {item.message}"
            for index, command in enumerate(item.commands):
                yield Styled(f"    {' or' if index else 'run'} {command}", "dim")
    yield from _omitted(result.omitted, "other")
    if result.unstamped:
        advice = (
            f"`codeintel lessons fix` would give {count(result.unstamped, 'lesson')} an id or a fingerprint."
        )
        yield from ("", Styled(advice, "dim"))


@render.register
def _repairs(result: reports.Repairs) -> Iterator[Line]:
    made = f"{'Would make' if result.dry_run else 'Made'} {count(len(result.repairs), 'repair')}"
    yield Styled(made if result.repairs else "Nothing to repair.", "bold")
    for repair in result.repairs:
        yield "  ", Styled(f"{repair.path}:{repair.line}", "cyan"), f"  {repair.id}: {repair.change}"


@render.register
def _harvest(result: reports.Harvest) -> Iterator[Line]:
    totals = f"{count(len(result.lessons), 'new lesson')}, {count(len(result.cited), 'citation')}"
    yield Styled(f"{count(result.commits, 'commit')}: {totals}, {len(result.refreshed):,} refreshed", "bold")
    for lesson in result.lessons:
        notes = [lesson.status] * (lesson.status != "live") + [f"from {lesson.commit[:10]}"]
        yield "  ", *_headline(lesson, notes)
    if any(lesson.status == "proposed" for lesson in result.lessons):
        yield from ("", Styled("`codeintel lessons review` lists the proposals to promote or forget.", "dim"))


def _headline(
    lesson: reports.Listed | reports.Briefed | reports.Harvested | RelevantLesson, notes: list[str]
) -> tuple[str | Styled, ...]:
    remark = Styled(f"  ({'; '.join(notes)})" if notes else "", "dim")
    return f"{lesson.id} ", Styled(f"[{lesson.type}]", "yellow"), f" {lesson.title}", remark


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


def _relevant(lesson: RelevantLesson, *, with_body: bool) -> Iterator[Line]:
    yield "  ", *_headline(lesson, [lesson.why, *lesson.caveats])
    if with_body and (body := " ".join(lesson.body.split())):
        yield "    " + clip(body, MAX_BODY)


def _anchor(anchor: reports.Anchor) -> str:
    elsewhere = f" -> {anchor.target}" if anchor.target not in (None, anchor.anchor) else ""
    return f"{anchor.anchor}{elsewhere} ({anchor.status})"


def _event(event: reports.AuditEntry) -> tuple[str | Styled, ...]:
    details = "; ".join(
        f"{key}: {some(list(map(str, value))) if isinstance(value, list) else value}"
        for key, value in event.details.items()
        if key not in ("code", "edits", "checksum")  # digests
    )
    who = f"  by {event.actor}" if event.actor else ""
    return f"{event.date}  {event.action:<8} {event.lesson or ''}{who}", Styled(
        f"  {details}".rstrip(), "dim"
    )


def _omitted(number: int, noun: str, remedy: str = "Raise --limit, or use --format json.") -> Iterator[Line]:
    if number:
        yield Styled(f"Not shown: {count(number, noun)}. {remedy}", "dim")


def _withheld(number: int) -> Iterator[Line]:
    if number:
        what = f"{count(number, 'lesson')} archived or of another stage"
        yield Styled(f"Withheld: {what}; see `codeintel lessons list`.", "dim")
