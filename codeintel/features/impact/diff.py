"""The impact report of a diff."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from codeintel.analysis.risk import NO_USE, ONLY_TESTS, Risk
from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.coupling import missing_partners
from codeintel.changes.empty import ONLY_COSMETIC, nothing_compared, why_empty
from codeintel.changes.inert import is_inert
from codeintel.changes.reshaping import reshaped_symbols
from codeintel.features.impact.analysis import analyse
from codeintel.features.impact.change_reports import DiffImpact
from codeintel.features.impact.dependents import by_edit
from codeintel.features.impact.diff_risk import diff_reviser
from codeintel.features.impact.old_names import old_name_mentions, old_name_uses
from codeintel.features.impact.report import is_product
from codeintel.indexing.workspace import Workspace
from codeintel.languages import is_test_path
from codeintel.model.wording import count, some

if TYPE_CHECKING:
    from codeintel.repositories.others import Others


def report_on(
    workspace: Workspace,
    change: AnalysedDiff,
    *,
    depth: int | None = None,
    stage: str | None = None,
    as_of: date | None = None,
    others: "Others | None" = None,
) -> DiffImpact:
    impact = analyse(
        workspace,
        change.graph,
        change.target,
        depth=depth,
        stage=stage,
        as_of=as_of,
        broken=change.broken,
        known_uses=change.gaps,
        gone=change.gone,
        added={
            symbol.id for symbol in change.changes.symbols if symbol.change == "added" or symbol.is_respelled
        },
        old_names=lambda: old_name_uses(workspace, change),
        present=change.present,
        edited_blocks=change.edited_blocks,
        carry=partial(others.carry, reshaped=reshaped_symbols(change)) if others else None,
        revise=diff_reviser(workspace, change),
    )
    files, symbols = change.changes.files, change.changes.symbols
    impact.summary.subject = _subject(change)
    impact.direct, not_updated = by_edit(change, impact.direct)
    impact._user_files = [user.path for user in impact.direct if is_product(user)]
    failing = {(row.path, row.line) for row in change.broken}
    impact.possible = [use for use in impact.possible if (use.path, use.line) not in failing]
    if not symbols:
        impact.risk = _risk_without_symbols(change, impact.risk)
        impact.risk.reasons += nothing_compared(workspace.root, change.diff)
    elif all(seed.in_test_file for seed in change.target.symbols):
        impact.risk = _risk_of_tests(change, impact.risk)
    substantial = {file.old_path: file.path for file in files if not file.cosmetic and file.status != "added"}
    # A rename that is already committed has its history under the new name.
    substantial |= {path: path for path in substantial.values()}
    return DiffImpact(
        **vars(impact),
        base=change.diff.base,
        side=change.diff.side,
        api=change.api,
        changes=symbols,
        files=files,
        updated=change.updated,
        untested=[],
        not_updated=not_updated,
        mentions=old_name_mentions(workspace, change),
        co_changes=missing_partners(workspace, substantial, change.diff.paths),
        dependencies=sorted(change.packages, key=lambda each: not each.direct),
    )


def _subject(change: AnalysedDiff) -> str:
    files, symbols = change.changes.files, change.changes.symbols
    if not files:
        return "nothing"
    numbers = {"symbol": len(symbols) - len(change.packages), "package": len(change.packages)}
    what = " and ".join(count(number, noun) for noun, number in numbers.items() if number)
    return f"{what and what + ' in '}{count(len(files), 'file')}"


def _risk_without_symbols(change: AnalysedDiff, assessed: Risk) -> Risk:
    if not change.changes.files:
        return Risk("none", 0.0, [why_empty(change.diff)])
    unanalysed = [file.path for file in change.unanalysed]
    first = f"no definition changed, only {some(unanalysed)}" if unanalysed else ONLY_COSMETIC
    return replace(assessed, reasons=[first, *(e for e in _without_uses(assessed) if e != ONLY_TESTS)])


def _risk_of_tests(change: AnalysedDiff, assessed: Risk) -> Risk:
    """A runner uses a test, so it is not harmless for want of a caller."""
    level = "low" if assessed.level == "none" else assessed.level
    others = [file.path for file in change.unanalysed if not (is_test_path(file.path) or is_inert(file.path))]
    said = f"outside tests, only {some(others)} changed" if others else ONLY_TESTS
    reasons = [said if each == ONLY_TESTS else each for each in _without_uses(assessed)]
    return replace(assessed, level=level, reasons=reasons)


def _without_uses(risk: Risk) -> list[str]:
    """Its reasons, less that nothing uses the change, which says nothing of tests or of other files."""
    return [reason for reason in risk.reasons if not reason.startswith(NO_USE)]
