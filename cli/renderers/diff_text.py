"""`impact --diff` on one screen: the usual report, with what changed and what is left to do."""

from collections.abc import Iterator
from copy import copy
from itertools import chain
from typing import Final

from codeintel.changes.results import SymbolChange
from codeintel.features.impact.change_reports import DiffImpact
from codeintel.model import ids
from codeintel.model.wording import count, some
from codeintel_cli.renderers.impact_text import last_lines, lessons, lines, verdict
from codeintel_cli.renderers.rows import Row, heading, short, table
from codeintel_cli.terminal import Line

SCREENFUL: Final = {"changes": 10, "files": 5, "updated": 4, "co_changes": 4}
_URGENCY: Final = ("deleted", "renamed", "moved", "changed", "added")


def render(report: DiffImpact, *, screenful: bool = True) -> Iterator[Line]:
    report = copy(report)
    report.changes, report.files = headlines(report.changes), [f for f in report.files if f.unanalysed]
    failing = {row.id for row in report.broken}  # these have been named already
    report.direct = sorted(report.direct, key=lambda user: user.id in failing)
    if screenful:
        report = report.shortened(SCREENFUL)
    # The files that were not analysed have a section of their own.
    report.gaps = [gap for gap in report.gaps if gap.kind != "unanalysed"]
    if not report.total("targets"):
        yield from chain(
            verdict(report), _changes(report), lessons(report), _co_changes(report), last_lines(report, 0)
        )
        return
    follow_ups = chain(_updated(report), _co_changes(report))
    yield from lines(report, screenful, changes=_changes(report), follow_ups=follow_ups)


def headlines(changes: list[SymbolChange]) -> list[SymbolChange]:
    """The most disruptive first, less what merely came, went or moved with its class or file."""
    fates = {change.id: change.change for change in changes}

    def follows(change: SymbolChange) -> bool:
        path, _, key = change.id.partition("::")
        holder = f"{path}::{key.rpartition('.')[0]}" if "." in key else path
        is_own = change.edited and change.change in ("changed", "renamed", "moved")
        return bool(key) and not is_own and fates.get(holder) == change.change

    def urgency(change: SymbolChange) -> tuple[bool, int]:
        is_internal = change.signature is None and change.change in ("changed", "added")
        return is_internal, _URGENCY.index(change.change)

    return sorted((change for change in changes if not follows(change)), key=urgency)


def _changes(report: DiffImpact) -> Iterator[Line]:
    if report.total("changes"):
        against = f" since {report.base[:10]}" if report.base else ""
        yield from heading("Changed", f"{report.side}{against}")
        yield from table(map(change_row, report.changes))
    if report.files:
        yield from heading("Not analysed")
        yield from table((file.path, file.status, file.unanalysed or "") for file in report.files)


def _updated(report: DiffImpact) -> Iterator[Line]:
    if total := report.total("updated"):
        yield from heading("Already updated", count(total, "use"))
        yield from table(
            (f"{user.path}:{user.line}", short(user.id), f"for {ids.short(user.target)}")
            for user in report.updated
        )


def _co_changes(report: DiffImpact) -> Iterator[Line]:
    if report.co_changes:
        yield from heading("Usually changed too", "but not in this diff")
        yield from table(
            (row.path, f"in {row.together} of the {row.commits} commits that changed {row.changes_with}", "")
            for row in report.co_changes
        )


def change_row(change: SymbolChange) -> Row:
    old_id = change.old_id or change.id
    old_name = old_id.removeprefix(f"{change.path}::")
    remarks = [
        {"renamed": f"renamed from {old_name}", "moved": f"moved from {old_name}"}.get(change.change, "")
    ]
    remarks += ["edited"] if remarks[0] and change.edited else []
    if change.signature is not None:
        is_visible = change.signature != change.old_signature
        remarks.append(
            f"{change.old_signature} -> {change.signature}" if is_visible else "parameter types changed"
        )
    if change.rebound:
        remarks.append(f"changes the meaning of {some(change.rebound)}")
    line = change.lines[0][0] if change.lines and change.kind == "module" else change.line
    is_whole_file = change.kind == "module" and change.change != "changed"
    what = "(whole file)" if is_whole_file else short(change.id)
    return f"{change.path}:{line}", what, "; ".join(filter(None, remarks)) or change.change
