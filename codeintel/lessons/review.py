"""What needs a person's attention, each with the command that settles it."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Final

from codeintel.lessons.anchor_index import AnchorIndex, ResolvedAnchor
from codeintel.lessons.drift import Drift
from codeintel.lessons.inspection import lost_sources
from codeintel.lessons.repair import plan_repairs
from codeintel.lessons.reports import Review, ReviewItem
from codeintel.model.wording import count
from codeintel_knowledge.assessment import AssessedLesson
from codeintel_knowledge.library import Library

ISSUES: Final = (
    "unreadable",
    "conflict",
    "missing",
    "ambiguous",
    "changed",
    "moved",
    "unsupported",
    "proposed",
    "fading",
)
FADING_DAYS: Final = 14
_WORDS_SHOWN: Final = 3


def review(anchor_index: AnchorIndex, limit: int | None) -> Review:
    """The gravest first."""
    library = anchor_index.library
    by_id = {found.lesson.id: found for found in library.everything() if not found.lesson.space}
    live = {name: found for name, found in by_id.items() if found.live}
    items = [ReviewItem("unreadable", None, None, *problem, []) for problem in library.problems()]
    items += _conflicts(library, by_id)
    anchors: dict[str, dict[str, list[ResolvedAnchor]]] = {}
    for found in anchor_index.with_code([found for found in anchor_index.of(live) if not found.implicit]):
        anchors.setdefault(found.lesson, {}).setdefault(found.anchor, []).append(found)
    weights: dict[str | None, float] = {}
    with library.index.locked():
        for name, by_anchor in anchors.items():
            items += _anchor_items(anchor_index, live[name], by_anchor)
            placed = [first for first, *_ in by_anchor.values() if first.status in ("ok", "moved")]
            if drifts := {each: drift for each in placed if (drift := anchor_index.drift(each, live[name]))}:
                items.append(_changed_item(live[name], drifts))
                weights[name] = max(drift.weight for drift in drifts.values())
    for assessed in by_id.values():
        items += _lifecycle_items(library, assessed)
    items.sort(key=lambda item: (item.path, item.line, item.message))
    items.sort(key=lambda item: (ISSUES.index(item.issue), item.issue == "changed" and -weights[item.id]))
    unstamped = {plan.lesson.id for plan in plan_repairs(anchor_index) if plan.write_id or plan.stamps}
    return Review(items[:limit], len(items) - len(items[:limit]), len(unstamped))


def _anchor_items(
    anchor_index: AnchorIndex, assessed: AssessedLesson, by_anchor: dict[str, list[ResolvedAnchor]]
) -> Iterator[ReviewItem]:
    name = assessed.lesson.id
    for anchor, (first, *others) in by_anchor.items():
        # `update --applies-to` replaces them all, so the command repeats the rest.
        rest = [
            word
            for other, places in by_anchor.items()
            if other != anchor and places[0].status in ("ok", "moved")
            for word in ("--applies-to", places[0].target if places[0].status == "moved" else other)
        ]
        if first.status == "missing":
            commands = [_command("update", name, *rest, "--applies-to", "TARGET"), _forget(name)]
            lacks = anchor_index.locator.past.lacks if first.kind in ("symbol", "file") else ""
            message = f"{anchor} no longer exists" + (f", and can't be followed: {lacks}" if lacks else "")
            yield _item("missing", assessed, message, commands, anchor)
        elif first.status == "ambiguous":
            targets = sorted(place.target for place in (first, *others))
            commands = [_command("update", name, *rest, "--applies-to", target) for target in targets[:5]]
            message = f"{anchor} could be any of {len(targets)} places"
            yield _item("ambiguous", assessed, message, commands, anchor)
        elif first.status == "moved":
            yield _item("moved", assessed, f"{anchor} is now {first.target}", [_command("fix")], anchor)


def _changed_item(assessed: AssessedLesson, drifts: dict[ResolvedAnchor, Drift]) -> ReviewItem:
    """One command settles them all, so there is one item, with the gravest change as its reason."""
    name = assessed.lesson.id
    targets = list(dict.fromkeys(each.target for each in drifts))
    gravest = max(drifts, key=lambda each: drifts[each].weight)
    verb = "have" if len(targets) > 1 else "has"
    message = f"{', '.join(targets)} {verb} changed since this was written or last cited"
    if reason := _reason(drifts[gravest]):
        message += f": {reason}" + (f" (in {gravest.target})" if len(targets) > 1 else "")
    commands = [_command("cite", name), _command("update", name, "--body", "TEXT")]
    return _item("changed", assessed, message, commands, gravest.anchor)


def _reason(drift: Drift) -> str:
    if drift.share is None:
        return drift.lacks and f"how much is not known, as {drift.lacks}"
    reasons = []
    if drift.gone:
        reasons.append(f"it no longer has {_quoted(drift.gone)}")
    elif drift.touched:
        reasons.append(f"code with {_quoted(drift.touched)} was edited")
    if drift.share:
        reasons.append(drift.extent)
    return ", and ".join(reasons)


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(f"`{word}`" for word in words[:_WORDS_SHOWN])


def _conflicts(library: Library, by_id: dict[str, AssessedLesson]) -> Iterator[ReviewItem]:
    seen: set[str] = set()
    for name in sorted(name for name, found in by_id.items() if found.successors):
        if name in seen:
            continue
        versions = library.lineage(name)
        seen |= {version.lesson.id for version in versions}
        heads = [version for version in versions if version.live]
        if len(heads) > 1:
            first, second = heads[0].lesson.id, heads[1].lesson.id
            message = f"{name} has {len(heads)} live versions: {', '.join(head.lesson.id for head in heads)}"
            commands = [
                _command("link", first, "supersedes", second),
                _command("link", second, "supersedes", first),
            ]
            yield _item("conflict", heads[0], message, commands)
        elif all(version.successors for version in versions):
            message = "its versions supersede each other, so none is live; remove one `supersedes` line"
            yield _item("conflict", by_id[name], message, [])
    pairs = {tuple(sorted((edge.subject, edge.object))) for edge in library.edges("conflicts_with")}
    for pair in sorted(pairs):
        ends = [library.heads(found) for found in library.by_id(pair).values()]
        if len(ends) == 2 and all(ends) and ends[0] != ends[1]:
            first, second = ends[0][0].lesson.id, ends[1][0].lesson.id
            yield _item(
                "conflict", ends[0][0], f"it conflicts with {second}", [_forget(first), _forget(second)]
            )


def _lifecycle_items(library: Library, assessed: AssessedLesson) -> Iterator[ReviewItem]:
    name = assessed.lesson.id
    if assessed.status == "proposed":
        message = f"proposed by {assessed.lesson.actor}"
        yield _item("proposed", assessed, message, [_command("promote", name), _forget(name)])
    if not assessed.live:
        return
    for message in lost_sources(library, assessed):
        commands = [_command("update", name, "--source", "ID", "--source", "ID"), _forget(name)]
        yield _item("unsupported", assessed, message, commands)
    if assessed.days_left is not None and assessed.days_left <= FADING_DAYS:
        message = f"goes dormant in {count(assessed.days_left, 'day')}"
        yield _item("fading", assessed, message, [_command("cite", name)])


def _item(
    issue: str, assessed: AssessedLesson, message: str, commands: list[str], anchor: str | None = None
) -> ReviewItem:
    lesson = assessed.lesson
    return ReviewItem(issue, lesson.id, lesson.title, lesson.path, lesson.line, message, commands, anchor)


def _forget(name: str) -> str:
    return _command("forget", name, "--reason", "TEXT")


def _command(*words: str) -> str:
    return shlex.join(["codeintel", "lessons", *words])
