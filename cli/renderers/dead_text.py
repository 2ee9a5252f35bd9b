from collections.abc import Iterator
from typing import Final

from codeintel.analysis.liveness.results import DeadCode, Finding, Why
from codeintel.model.wording import count, some
from codeintel_cli.renderers.rows import Row, heading, left_out, short, table
from codeintel_cli.terminal import Line, Styled

DEAD_ROWS: Final = 25
UNCERTAIN_ROWS: Final = 3
_GROUPS: Final = {
    Why.TESTS: "Only tests use",
    Why.PUBLIC: "Unused public API",
    Why.UNSEEN: "Perhaps used in a way that can't be traced",
}


def render(result: DeadCode, *, screenful: bool = True, uncertain: bool = False) -> Iterator[Line]:
    yield from _verdict(result)
    shown = _largest(result.dead, DEAD_ROWS) if screenful else result.dead
    if shown:
        yield ""
        yield from table(map(_row, shown))
    hidden = 0
    for why, title in _GROUPS.items():
        if group := [finding for finding in result.uncertain if finding.why == why]:
            rows = _largest(group, UNCERTAIN_ROWS) if screenful and not uncertain else group
            hidden += len(group) - len(rows)
            yield from heading(title, _size(group))
            yield from table(map(_row, rows))
    if result.stale_baseline:
        yield from heading("No longer dead", f"{some(result.stale_baseline)}. Run with --update-baseline.")
    omitted = {
        "dead symbol": len(result.dead) - len(shown) + result.omitted.get("dead", 0),
        "uncertain symbol": hidden + result.omitted.get("uncertain", 0),
    }
    yield from left_out(omitted, "Use --uncertain, --limit N or --format json.")


def _verdict(result: DeadCode) -> Iterator[Line]:
    new = "new " if result.baselined else ""
    accepted = f" The baseline accepts {result.baselined:,}." if result.baselined else ""
    doubtful = len(result.uncertain) + result.omitted.get("uncertain", 0)
    rest = accepted + (f" Uncertain, and not safe to delete: {doubtful:,}." if doubtful else "")
    if not result.dead:
        yield Styled(f"No {new}dead code.", "green"), rest
    elif omitted := result.omitted.get("dead"):
        yield (
            Styled(count(len(result.dead) + omitted, f"{new}dead symbol"), "red"),
            f", safe to delete together.{rest}",
        )
    else:
        lines = count(sum(finding.lines for finding in result.dead), "line")
        yield (
            Styled(count(len(result.dead), f"{new}dead symbol"), "red"),
            f" ({lines}), safe to delete together.{rest}",
        )


def _size(findings: list[Finding]) -> str:
    return f"{count(len(findings), 'symbol')}, {count(sum(each.lines for each in findings), 'line')}"


def _largest(findings: list[Finding], limit: int) -> list[Finding]:
    """Those that nothing listed uses come first. The choice stays in source order."""
    chosen = sorted(range(len(findings)), key=lambda at: (findings[at].secondary, -findings[at].lines))[
        :limit
    ]
    return [findings[at] for at in sorted(chosen)]


def _row(finding: Finding) -> Row:
    also = f"; also remove it at {some(finding.also_remove)}" if finding.also_remove else ""
    remark = f"{finding.kind}, {count(finding.lines, 'line')}: {finding.reason}{also}"
    return f"{finding.path}:{finding.line}", short(finding.id), remark
