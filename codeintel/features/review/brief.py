"""Putting a brief together from a change and its impact report."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final, Protocol

from codeintel.analysis.implicit.reporting import ReportedUse
from codeintel.analysis.mentions import TextMention
from codeintel.analysis.namesakes import PossibleUse, describe_unresolved
from codeintel.analysis.neighbours import Neighbour
from codeintel.analysis.risk import Risk
from codeintel.analysis.secrets import may_hold_secrets
from codeintel.analysis.source_lines import SourceLines
from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.broken import Broken, BrokenElsewhere
from codeintel.changes.first_test import FirstTest
from codeintel.changes.log import read_messages
from codeintel.changes.results import CoChange, Untested
from codeintel.changes.reviewed import Reviewed
from codeintel.changes.symbol_table import SymbolTable
from codeintel.features.review.excerpts import Excerpts
from codeintel.features.review.hunks import GUTTER, FileDiff
from codeintel.features.review.questions import questions
from codeintel.features.review.results import Concern, Hunk, Intent, ReviewBrief, SourceLine
from codeintel.indexing.workspace import Workspace
from codeintel.languages import is_document, is_test_path
from codeintel.lessons.found.quoting import MAX_TITLE, plain
from codeintel.lessons.results import RelevantLesson
from codeintel.model import ids
from codeintel.model.wording import CHARACTERS_PER_TOKEN, count
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.repositories.results import Elsewhere, OtherRepository

_MAX_COMMITS: Final = 100
_MAX_USES: Final = 3  # that are quoted of one caller
_WIDE_SHARE: Final = 0.4  # of the budget, that the code's diff may take with its functions whole
_SIGNATURES: Final = r"(?im)^([\w-]+-by: .*|-{3,})$"
_MIGRATIONS: Final = r"(?i)(^|/)(migrations?|migrate|alembic)/"
_ROLES: Final = ("code", "test", "other")
_DATA: Final = (Kind.TABLE, Kind.COLUMN)


class _NotUpdated(Protocol):
    id: str
    path: str
    line: int
    target: str
    reason: str


class _Summary(Protocol):
    subject: str
    lessons_withheld: int
    history_lacks: str | None


class Report(Protocol):
    """What a brief needs of the diff's impact report."""

    risk: Risk
    broken: list[Broken]
    direct: list[Neighbour]
    untested: list[Untested]
    first_tests: list[FirstTest]
    lessons: list[RelevantLesson]
    gaps: list[ReportedUse]
    possible: list[PossibleUse]
    mentions: list[TextMention]
    co_changes: list[CoChange]
    elsewhere: "list[Elsewhere]"
    repositories: "list[OtherRepository]"
    warnings: list[str]

    @property
    def summary(self) -> _Summary: ...
    @property
    def not_updated(self) -> Sequence[_NotUpdated]: ...


def write_brief(
    workspace: Workspace, change: AnalysedDiff, report: Report, reviewed: Reviewed, budget: int | None
) -> ReviewBrief:
    """It is whole: `budget` only decides how much of the code around each edit is given."""
    diff, symbols = change.diff, SymbolTable(change.present)
    unstaged = diff.unstaged_contents(workspace.root)
    excerpts = Excerpts(SourceLines(workspace, change.present), symbols, unstaged | diff.contents())
    files = _files(change, report, symbols, reviewed.records)
    lessons = [*report.lessons, *(lesson for other in report.repositories for lesson in other.lessons)]
    return ReviewBrief(
        change=reviewed.change,
        base=diff.base,
        side=diff.side,
        revision=diff.revision,
        subject=report.summary.subject.replace(count(len(diff.files), "file"), count(len(files), "file")),
        risk=report.risk.level,
        score=report.risk.score,
        reasons=report.risk.reasons,
        reviews=reviewed.reviews[::-1],
        commits=_intents(workspace, change),
        broken=_product_first([_site(each, excerpts) for each in report.broken]),
        api=[Concern(each.id, each.path, each.line, each.reason) for each in change.api if each.breaking],
        schema_breaks=list(_schema_breaks(change)),
        questions=questions(lessons, diff.paths),
        may_fail=_product_first(list(_doubts(change, report, excerpts))),
        not_updated=list(_callers(report, excerpts)),
        untested=[Concern(each.id, each.path, each.line, "") for each in report.untested],
        tests=report.first_tests,
        loose_ends=list(_loose_ends(change, report)),
        untraced=_product_first(list(_untraced(report))),
        files=[each.file for each in files],
        diff=_hunks(change, files, budget),
        notes=[*reviewed.notes, *_notes(report)],
        warnings=report.warnings,
    )


def _files(change: AnalysedDiff, report: Report, symbols: SymbolTable, records: list[str]) -> list[FileDiff]:
    """Code first, and of that the files whose edits others are likeliest to feel, then the largest."""
    cosmetic = {file.path for file in change.changes.files if file.cosmetic}
    reshaped = {c.path for c in change.changes.symbols if c.signature or c.change not in ("added", "changed")}
    breaking = {each.path for each in change.api if each.breaking}
    breaking |= {each.path for each in _schema_breaks(change)}
    breaking |= {path for path in change.diff.paths if re.search(_MIGRATIONS, path)}
    logic = {path for path in change.diff.paths if not is_document(path)} | breaking
    used = {ids.path_of(each.target) for each in report.not_updated}
    shown = (file for file in change.diff.files if file.path not in records)

    def need(each: FileDiff) -> tuple[int, ...]:
        file = each.file
        unfelt = (file.path not in paths for paths in (breaking, logic, reshaped, used))
        return _ROLES.index(each.role), file.status == "deleted", *unfelt, -file.added

    return sorted((FileDiff(file, symbols, file.path in cosmetic) for file in shown), key=need)


def _hunks(change: AnalysedDiff, files: list[FileDiff], budget: int | None) -> list[Hunk]:
    hunks = [hunk for file in files for hunk in file.hunks(is_wide=True)]
    size = sum(len(line.text) + GUTTER for hunk in hunks if hunk.role == "code" for line in hunk.lines)
    if budget and size > budget * CHARACTERS_PER_TOKEN * _WIDE_SHARE:
        hunks = [hunk for file in files for hunk in file.hunks(is_wide=False)]
    # Outside definitions, these files change only imports and comments, or lose what other lists name.
    quiet = {f.path for f in change.changes.files if not (f.unanalysed or is_document(f.path))}
    quiet -= {each.path for each in change.changes.symbols if each.runs_on_import}
    return sorted(hunks, key=lambda hunk: (_ROLES.index(hunk.role), not hunk.symbol and hunk.path in quiet))


def _intents(workspace: Workspace, change: AnalysedDiff) -> list[Intent]:
    """Oldest first, as the first commit tends to say what the branch is for."""
    base = change.diff.base
    commits = [*read_messages(workspace.root, f"{base}..HEAD", _MAX_COMMITS)] if base else []
    return [
        Intent(each.id, plain(each.subject, MAX_TITLE), plain(re.sub(_SIGNATURES, "", each.body)))
        for each in reversed(commits)
    ]


def _site(site: Broken, excerpts: Excerpts) -> Concern:
    if isinstance(site, BrokenElsewhere):
        return Concern(site.id, site.path, site.line, site.reason, repository=site.repository)
    return Concern(site.id, site.path, site.line, site.reason, excerpts.line(site.path, site.line))


def _doubts(change: AnalysedDiff, report: Report, excerpts: Excerpts) -> Iterator[Concern]:
    for each in change.at_risk:
        yield Concern(each.id, each.path, each.line, each.reason, excerpts.line(each.path, each.line))
    yield from (_site(site, excerpts) for other in report.repositories for site in other.may_fail)


def _callers(report: Report, excerpts: Excerpts) -> Iterator[Concern]:
    sites = {user.id: user.sites for user in report.direct}
    for each in report.not_updated:
        uses = dict.fromkeys([each.line, *(s.line for s in sites.get(each.id, ()) if s.path == each.path)])
        source = excerpts.around(each.id, each.path, [*uses][:_MAX_USES])
        yield Concern(each.id, each.path, each.line, each.reason, source)
    broken = {(each.repository, each.id) for each in report.broken if isinstance(each, BrokenElsewhere)}
    for user in report.elsewhere:
        if user.is_direct and not user.in_test_file and (user.repository, user.id) not in broken:
            reason = f"uses {ids.short(user.via)}"
            yield Concern(user.id, user.path, user.line, reason, repository=user.repository)


def _schema_breaks(change: AnalysedDiff) -> Iterator[Concern]:
    """Stored rows, clients and deployments rely on these, even if all the code here was updated."""
    fates = {each.id: each.change for each in change.changes.symbols}
    for each in change.changes.symbols:
        if each.kind not in Kind.RESOURCES or each.kind == Kind.PACKAGE or is_test_path(each.path):
            continue
        if each.change == "deleted" and (
            each.kind != Kind.COLUMN or fates.get(ids.holder_of(each.id)) != "deleted"
        ):
            yield Concern(each.id, each.path, each.line, "was removed")
        elif each.change == "renamed" and not each.is_respelled:
            yield Concern(each.old_id, each.path, each.line, f"is now {each.id}")
        elif each.change == "changed" and each.kind in _DATA:
            yield Concern(
                each.id, each.path, each.line, "is defined differently; do the stored rows still fit?"
            )


def _loose_ends(change: AnalysedDiff, report: Report) -> Iterator[Concern]:
    for each in report.mentions:
        source = [] if may_hold_secrets(each.path) else [SourceLine(each.line, each.text)]
        yield Concern(None, each.path, each.line, f"still names {each.name}", source)
    for partner in (each for each in report.co_changes if not is_test_path(each.changes_with)):
        often = f"{partner.together} of the {partner.commits} commits that changed {partner.changes_with}"
        yield Concern(None, partner.path, 1, f"is not in this change, but was in {often}")
    for package in sorted(change.packages, key=lambda each: not each.direct):
        versions = " -> ".join(filter(None, (package.old_version, package.version)))
        yield Concern(package.id, package.path, package.line, f"{package.change} {versions}".strip())


def _untraced(report: Report) -> Iterator[Concern]:
    yield from (
        Concern(None, use.path, use.line, use.message) for use in report.gaps if use.kind != "unchecked"
    )
    yield from (Concern(use.id, use.path, use.line, describe_unresolved(use.name)) for use in report.possible)


def _notes(report: Report) -> Iterator[str]:
    if lack := report.summary.history_lacks:
        yield lack
    if withheld := report.summary.lessons_withheld:
        yield f"Not asked: {count(withheld, 'archived lesson')}."


def _product_first(concerns: list[Concern]) -> list[Concern]:
    return sorted(concerns, key=lambda each: is_test_path(each.path))
