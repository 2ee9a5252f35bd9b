"""`impact --diff`: the usual report, with what changed and what is left to do."""

from collections.abc import Iterator
from itertools import chain
from typing import Final

from codeintel.changes.inert import is_inert
from codeintel.changes.results import MovedPackage, SymbolChange, changed_places
from codeintel.features.impact.blind_spots import is_beside_product
from codeintel.features.impact.change_reports import DiffImpact
from codeintel.features.impact.report import is_product
from codeintel.languages import is_test_path
from codeintel.model import ids
from codeintel.model.wording import some
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views import api_report
from codeintel_cli.views.document import Annotations, Document, Layout, Row
from codeintel_cli.views.found import undone
from codeintel_cli.views.impact import (
    MAY_FAIL,
    Asked,
    annotations,
    dependents,
    elsewhere,
    laid_out,
    tests_and_lessons,
    wider,
)
from codeintel_cli.views.parts import Part
from codeintel_cli.views.rows import mention_row, place, product_first, row, short

_MAX_NAMES: Final = 60  # characters
_MAX_PACKAGES: Final = 4
_URGENCY: Final = ("deleted", "renamed", "moved", "changed", "added")


def diff(report: DiffImpact, layout: Layout, asked: Asked) -> Document:
    places = changed_places(report.changes, report.files)
    yield Annotations(chain(api_report.annotations(report.api), annotations(report, places)))
    parts = [
        *_to_do(report),
        *elsewhere(report, asked),
        *tests_and_lessons(report, layout, asked),
        *_follow_ups(report),
        *wider(report, layout, asked),
    ]
    yield from laid_out(report, f": changing {_subject(report)}", parts, layout, asked)


def _subject(report: DiffImpact) -> str:
    """A small change is also named, by its definitions outside tests."""
    changes = (each for each in headlines(report.changes) if not is_test_path(each.path))
    keys = [key for each in changes if (key := ids.key_of(each.id))]
    names, others = ", ".join(dict.fromkeys(keys)), report.total("changes") - len(keys)
    more = f" and {others:,} more" if others else ""
    return report.summary.subject + (f" ({names}{more})" if 0 < len(names) <= _MAX_NAMES else "")


def _to_do(report: DiffImpact) -> Iterator[Part]:
    rows = [row(each, each.reason) for each in product_first(report.broken_here())]
    yield Part("Broken", "broken site", len(rows), rows, 1, 6, style="red")
    rows = [api_report.row(each) for each in report.api if each.breaking]
    yield Part("API breaks", "API break", len(rows), rows, 1, 3, "for code elsewhere", style="red")
    yield undone(report.lessons)
    unchecked = (use for use in report.gaps if use.kind == MAY_FAIL)
    rows = [
        Row(place(use), Styled(use.message.removeprefix("may fail: "))) for use in product_first(unchecked)
    ]
    yield Part("May fail", "doubtful site", len(rows), rows, 1, 3, style="yellow")
    yield Part("Packages", notes=[_packages(report)] * bool(report.dependencies), is_counted=False)
    rows = [*map(mention_row, report.mentions)]
    yield Part("Old names", "old name", len(rows), rows, 1, 2, "still mentioned, to check by hand")
    rows = [row(each, each.reason) for each in report.not_updated]
    yield Part("Not updated", "caller", len(rows), rows, 1, 4, "of the direct dependents outside tests")
    rows = [*map(row, report.untested)]
    yield Part("Untested", "untested change", len(rows), rows, 1, 2, "that no test is known to reach")


def _packages(report: DiffImpact) -> str:
    """As many as fit in a line."""
    moves, total = [*map(_move, report.dependencies[:_MAX_PACKAGES])], report.total("dependencies")
    while len(moves) > 1 and len(", ".join(moves)) > _MAX_NAMES:
        moves.pop()
    return ", ".join(moves) + (f" and {total - len(moves):,} more" if total > len(moves) else "")


def _move(package: MovedPackage) -> str:
    versions = " -> ".join(filter(None, (package.old_version, package.version)))
    how = "" if package.change == "changed" else package.change
    way = f"(through {some(package.through, 1)})" if package.through else "(indirect)"
    return " ".join(filter(None, (ids.name_of(package.id), versions, how, way * (not package.direct))))


def _follow_ups(report: DiffImpact) -> Iterator[Part]:
    files = [file for file in report.files if file.unanalysed]
    files.sort(key=lambda file: (is_inert(file.path), is_beside_product(file.path)))
    rows = [Row(f"{f.path}:{f.first_changed_line}", Styled(f.status), f.unanalysed or "") for f in files]
    matter = sum(not is_inert(file.path) for file in files)
    yield Part("Not analysed", "unanalysed file", matter, rows[:matter], 1, 1)
    label = "Prose and housekeeping"
    yield Part(label, "prose or housekeeping file", len(rows) - matter, rows[matter:], detail="not analysed")
    rows = [
        Row(c.path, Styled(f"in {c.together} of the {c.commits} commits that changed {c.changes_with}"))
        for c in report.co_changes
    ]
    yield Part(
        "Usually changed too", "usual partner", len(rows), rows, detail="not in this diff", is_told=True
    )
    moves = {each.id: _move(each) for each in report.dependencies}
    rows = [
        Row(place(each), moves[each.id]) if each.id in moves else _change_row(each)
        for each in headlines(report.changes)
    ]
    side = f"{report.side} since {report.base[:10]}" if report.base else report.side
    yield Part("Changed", "change", len(rows), rows, detail=side, is_counted=False)
    rows = [api_report.row(each) for each in report.api if not each.breaking]
    yield Part("Other API changes", "other API change", len(rows), rows, detail="not known to break users")
    rows = [row(user, f"for {ids.short(user.target)}") for user in report.updated]
    yield Part("Already updated", "updated use", len(rows), rows)
    named = {each.id for each in report.not_updated}
    others = [user for user in report.direct if is_product(user) and user.id not in named]
    yield dependents(report, "Also used by", others, len(others))


def headlines(changes: list[SymbolChange]) -> list[SymbolChange]:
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
