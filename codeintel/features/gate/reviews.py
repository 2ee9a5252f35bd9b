"""Reviews: a verdict on a whole change, which holds for that change and no other."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, Final, get_args

from codeintel.analysis.risk import Risk
from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.diffs import Diff, FileChange
from codeintel.changes.empty import nothing_compared
from codeintel.changes.inert import is_inert
from codeintel.changes.reviewed import SHORT_ID, Outcome, Review, Reviewed
from codeintel.features.gate.context import Context, options_for
from codeintel.features.gate.edits import Edits, digest, pseudo_edit
from codeintel.features.gate.records import APPROVE, REVIEW, action_of, as_reason, read_records, write_record
from codeintel.features.gate.results import Finding, RecordedReview
from codeintel.features.gate.scopes import EVERYTHING
from codeintel.indexing.answers import CachedAnswer
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.store import Store
from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel.model.wording import clip
from codeintel_knowledge.events import NO_LESSON
from codeintel_knowledge.model import actor_kind
from codeintel_knowledge.sources import STORE

MAX_REASON: Final = 4_000  # characters
_QUOTED_REASON: Final = 400
_PROSE: Final = (".md", ".mdx", ".rst", ".adoc", ".txt")


def reviews_of(workspace: Workspace, change: AnalysedDiff) -> Reviewed:
    reviews, notes = read_records(workspace.root, change.diff, REVIEW, _read)
    added = (file.path for file in change.diff.files if file.status == "added")
    paths = [path for path in added if action_of(path) in (REVIEW, APPROVE)]
    return Reviewed(_id_of(workspace, change), reviews, paths, notes)


def write_review(
    workspace: Workspace,
    change: AnalysedDiff,
    verdict: Outcome,
    reason: str,
    actor: str | None,
    expected: str | None,
) -> RecordedReview:
    """`expected` is the start of the id of the change that the reviewer read."""
    if verdict not in get_args(Outcome):
        raise CodeIntelError(f"a verdict is pass or fail, not `{verdict}`")
    if not (reason := as_reason(reason)):
        raise CodeIntelError("a verdict needs a reason: what you tried, or what broke")
    if len(reason) > MAX_REASON:
        raise CodeIntelError(f"a reason may have {MAX_REASON:,} characters, and this has {len(reason):,}")
    if expected is not None and not re.fullmatch(f"[0-9a-f]{{{SHORT_ID},}}", expected):
        raise CodeIntelError(f"`{expected}` is not the id of a change; a brief gives it in its first line")
    if not _judged(change.diff):
        advice = nothing_compared(workspace.root, change.diff)
        raise CodeIntelError(advice[0] if advice else "there is no change to review")
    reviewed = reviews_of(workspace, change)
    if not reviewed.change.startswith(expected or ""):
        raise CodeIntelError(
            f"this is no longer the change {expected}: it was edited since that brief, or has another base. "
            "Nothing was recorded; review it again"
        )
    with Store(workspace).writing(actor) as writer:
        if not writer.actor.partition(":")[2]:
            raise CodeIntelError("say who reviews: set git's user.name, or pass --actor KIND:NAME")
        review = Review(verdict, writer.actor, reason, reviewed.change)
        path = write_record(workspace.root, writer, REVIEW, NO_LESSON, asdict(review))
    reviewed.reviews.append(review)
    standing = [each for each in _failures(reviewed) if each is not review]
    return RecordedReview(**vars(review), record=path, still_failing=standing)


def against_reviews(context: Context, risk: Risk | None) -> Iterator[Finding]:
    """With a `risk`, the policy requires a pass. A failed review counts whatever the policy."""
    diff = context.change.diff
    if not (judged := _judged(diff)):
        return
    reviewed = reviews_of(context.workspace, context.change)
    context.notes += reviewed.notes
    first = min(judged, key=lambda file: is_inert(file.path))
    line = next((f.first_changed_line for f in context.change.changes.files if f.path == first.path), 1)
    for review in _failures(reviewed):
        message, edits = f"{review.actor} failed this change: {_said(review)}", [pseudo_edit(REVIEW, review)]
        remedy = "mend what the review found"
        yield Finding("review_failed", None, first.path, line, message, remedy, "waive", _edits=edits)
    current = [each for each in reviewed.reviews if each.change == reviewed.change]
    passes = [each for each in current if each.verdict == "pass"]
    context.notes += (f"{each.actor} passed this change: {_said(each)}" for each in passes)
    # Any edit voids a failure, so whoever merges must still hear of it beside a later pass.
    for last in {each.actor: each for each in reviewed.reviews}.values():
        if last not in current and (last.verdict == "fail" or not current):
            context.notes.append(
                f"{last.actor} {last.verdict}ed another version of this change: {_said(last)}"
            )
    needs_person = context.policy.human_review
    if risk and not any(_is_human(each) or not needs_person for each in passes):
        whose = "a person's" if needs_person else "a"
        message = f"the risk of this change is {risk.level}, which needs {whose} passing review"
        remedy = f"have a reviewer read `codeintel review {options_for(diff)}` and record a verdict"
        yield Finding("review", None, first.path, line, f"{message}: {'; '.join(risk.reasons)}", remedy)


def _failures(reviewed: Reviewed) -> list[Review]:
    """Those that stand. No agent lifts one, or an author could ask again until some reviewer agreed."""
    standing: list[Review] = []
    for review in (each for each in reviewed.reviews if each.change == reviewed.change):
        if review.verdict == "fail":
            standing.append(review)
        elif _is_human(review):
            standing = [each for each in standing if _is_human(each) and each.actor != review.actor]
    return standing


def _id_of(workspace: Workspace, change: AnalysedDiff) -> str:
    """Of the lines that come and go, and of where in each definition they do. A rebase changes neither."""

    def work() -> str:
        files = _judged(change.diff)
        # Everyone adds to a changelog at the same place, so the lines around an edit of prose don't count.
        placed = {f.path for f in files if not (is_inert(f.path) and f.path.endswith(_PROSE))}
        edits = Edits(change)
        edited = (each for each in edits.within(EVERYTHING, EVERYTHING) if not ids.is_resource(each.name))
        patches = {edits.of(each, REVIEW).patch for each in edited if ids.path_of(each.name) in placed}
        return digest([*map(_net_lines, files)], sorted(patches))

    key = change.diff.base, change.diff.digest(), workspace.settings.index
    return str(CachedAnswer(workspace, "change-id", key).get(work))


def _net_lines(file: FileChange) -> str:
    is_binary = any(b"\0" in side for side in (file.before, file.after) if side)
    old, new = (
        Counter([side] if is_binary else side.splitlines())
        for side in (file.before or b"", file.after or b"")
    )
    return digest(
        file.old_path, file.path, file.status, sorted((old - new).items()), sorted((new - old).items())
    )


def _judged(diff: Diff) -> list[FileChange]:
    """All but what a reviewer leaves behind: new events, and new lessons."""

    def is_left_behind(path: str) -> bool:
        is_lesson = path.startswith(f"{STORE}/") and path.endswith(".md")
        return is_lesson or path == f"{STORE}/.gitignore" or bool(action_of(path))

    return [file for file in diff.files if not (file.status == "added" and is_left_behind(file.path))]


def _read(details: dict[str, Any]) -> Review | None:
    review = Review(details["verdict"], *(str(details[key]) for key in ("actor", "reason", "change")))
    return review if review.verdict in get_args(Outcome) else None


def _is_human(review: Review) -> bool:
    return actor_kind(review.actor) == "human"


def _said(review: Review) -> str:
    return clip(review.reason, _QUOTED_REASON)
