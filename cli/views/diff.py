"""`impact --diff`: the usual report, with what changed and what is left to do."""

from collections.abc import Iterator
from copy import copy
from typing import Final

from codeintel.changes.results import SymbolChange, changed_places
from codeintel.features.impact.change_reports import DiffImpact
from codeintel.features.impact.trimming import shortened
from codeintel.model import ids
from codeintel.model.wording import count, some
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views.document import Annotations, Document, Layout, Row, Section
from codeintel_cli.views.impact import PAGEFUL, annotations, sections
from codeintel_cli.views.rows import mention_row, row, short

SCREENFUL: Final = {"changes": 10, "files": 5, "updated": 4, "mentions": 5, "co_changes": 4}
_URGENCY: Final = ("deleted", "renamed", "moved", "changed", "added")


def diff(report: DiffImpact, layout: Layout) -> Document:
    yield Annotations(annotations(report, changed_places(report.changes, report.files)))
    report = copy(report)
    report.changes, report.files = _headlines(report.changes), [f for f in report.files if f.unanalysed]
    failing = {each.id for each in report.broken}  # these have been named already
    report.direct = sorted(report.direct, key=lambda user: user.id in failing)
    if layout.is_brief:
        report = shortened(report, dict.fromkeys(SCREENFUL, PAGEFUL) if layout.is_page else SCREENFUL)
    # The files that were not analysed have a section of their own.
    report.gaps = [use for use in report.gaps if use.kind != "unanalysed"]
    yield from sections(report, layout, _changes(report), _follow_ups(report))


def _headlines(changes: list[SymbolChange]) -> list[SymbolChange]:
    """The most disruptive first, less what merely came, went or moved with its class or file."""
    fates = {change.id: change.change for change in changes}

    def follows(change: SymbolChange) -> bool:
        is_own = change.edited and change.change in ("changed", "renamed", "moved")
        return (
            bool(ids.key_of(change.id))
            and not is_own
            and fates.get(ids.holder_of(change.id)) == change.change
        )

    def urgency(change: SymbolChange) -> tuple[bool, int]:
        is_internal = change.signature is None and change.change in ("changed", "added")
        return is_internal, _URGENCY.index(change.change)

    return sorted((change for change in changes if not follows(change)), key=urgency)


def _changes(report: DiffImpact) -> Iterator[Section]:
    if report.total("changes"):
        against = f" since {report.base[:10]}" if report.base else ""
        yield Section("Changed", f"{report.side}{against}", [*map(_change_row, report.changes)])
    if rows := [Row(file.path, Styled(file.status), file.unanalysed or "") for file in report.files]:
        yield Section("Not analysed", entries=rows, is_folded=True)


def _follow_ups(report: DiffImpact) -> Iterator[Section]:
    if total := report.total("mentions"):
        rows = [*map(mention_row, report.mentions)]
        yield Section("Old names still mentioned", f"{count(total, 'line')} to check by hand", rows)
    if total := report.total("updated"):
        rows = [row(user, f"for {ids.short(user.target)}") for user in report.updated]
        yield Section("Already updated", count(total, "use"), rows, is_folded=True)
    if rows := [
        Row(c.path, Styled(f"in {c.together} of the {c.commits} commits that changed {c.changes_with}"))
        for c in report.co_changes
    ]:
        yield Section("Usually changed too", "but not in this diff", rows)


def _change_row(change: SymbolChange) -> Row:
    old_id = change.old_id or change.id
    old_name = ids.short(old_id) if ids.path_of(old_id) == change.path else old_id
    remarks = [f"{change.change} from {old_name}" if change.change in ("renamed", "moved") else ""]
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
    return Row(f"{change.path}:{line}", what, "; ".join(filter(None, remarks)) or change.change)
