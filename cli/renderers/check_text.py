"""The gate's verdict for a person."""

from collections.abc import Iterator
from itertools import groupby
from typing import Final

from codeintel.features.gate.results import Finding, Verdict
from codeintel.model.wording import count
from codeintel_cli.renderers.rows import heading, left_out
from codeintel_cli.terminal import Line, Styled

_ROWS_A_RULE: Final = 15
_QUOTED_LINES: Final = 6


def render(verdict: Verdict) -> Iterator[Line]:
    word, style = ("Passed", "green") if verdict.passed else ("Failed", "red")
    yield Styled(word, style), f": {summary(verdict)}"
    yield from findings(verdict.findings)
    if verdict.approved:
        yield from heading("Approved")
        for each in verdict.approved[:_ROWS_A_RULE]:
            yield *_row(each), Styled(f"  by {each.approved_by}: {each.reason}", "dim")
    if verdict.notes:
        yield from heading("Notes")
        yield from (f"  {note}" for note in verdict.notes)
    if advice := how_to_approve(verdict):
        yield from ("", advice)
    yield from left_out({"approval": len(verdict.approved[_ROWS_A_RULE:])}, "Use --format json.")


def summary(verdict: Verdict) -> str:
    subject = {"repository": "the repository", "staged": "what is staged"}.get(verdict.scope, "this change")
    found = count(len(verdict.findings), "finding") if verdict.findings else "no findings"
    approved = f", {len(verdict.approved):,} approved" if verdict.approved else ""
    return f"{found} in {subject}{approved} ({count(verdict.rules, 'rule')} in force)"


def how_to_approve(verdict: Verdict) -> str | None:
    if not any(finding.cleared_by == "approve" for finding in verdict.findings):
        return None
    is_staged = verdict.scope == "staged"
    side = "--staged" if is_staged else f"--diff {(verdict.base or 'HEAD')[:12]}"
    command = f"codeintel approve {side} --reason TEXT"
    return f"A person approves with `{command}`, and {'stages' if is_staged else 'commits'} the record."


def remedy(finding: Finding) -> str:
    otherwise = {"fix": "", "approve": ", or have it approved", "waive": ", or have it approved with --waive"}
    return f"To pass: {finding.remedy}{otherwise[finding.cleared_by]}."


def findings(found: list[Finding]) -> Iterator[Line]:
    for _, group in groupby(found, lambda each: (each.rule, each.lesson, remedy(each))):
        first, *_ = alike = list(group)
        yield from heading(first.rule, f"{first.lesson} {first.title}" if first.lesson else "")
        quoted = filter(None, (first.body or "").split("\n")[:_QUOTED_LINES])
        yield from (Styled(f"  > {line}", "dim") for line in quoted)
        for finding in alike[:_ROWS_A_RULE]:
            yield _row(finding)
            yield from (("      ", Styled(step, "dim")) for step in finding.chain)
        if more := len(alike[_ROWS_A_RULE:]):
            yield Styled(f"  Not shown: {more:,} more. Use --format json.", "dim")
        yield f"  {remedy(first)}"


def _row(finding: Finding) -> tuple[str | Styled, ...]:
    return "  ", Styled(f"{finding.path}:{finding.line}", "cyan"), f"  {finding.message}"
