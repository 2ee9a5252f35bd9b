"""`check` and `approve`."""

from collections import defaultdict
from typing import Final

from codeintel.features.gate import results
from codeintel.features.gate.results import Approval, Finding
from codeintel.model.wording import count
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views.document import (
    Annotation,
    Annotations,
    Document,
    Item,
    Layout,
    Row,
    Section,
    Verdict,
)
from codeintel_cli.views.rows import not_shown, place

_ROWS_A_RULE: Final = 15
_UNFOLDED: Final = 3  # of those, on a page, since a comment holds other reports too


def check(result: results.Verdict, layout: Layout) -> Document:
    word, style = ("Passed", "green") if result.passed else ("Failed", "red")
    subject = {"repository": "the repository", "staged": "what is staged"}.get(result.scope, "this change")
    found = count(len(result.findings), "finding") if result.findings else "no findings"
    approved = f", {len(result.approved):,} approved" if result.approved else ""
    summary = f": {found} in {subject}{approved} ({count(result.rules, 'rule')} in force)"
    # A page is put beside other reports, so it says which it is.
    yield Verdict(f"Check {word.lower()}" if layout.is_page else word, summary, style)
    yield Annotations(map(_annotation, result.findings))
    yield from _findings(result.findings, layout)
    shown = result.approved[:_ROWS_A_RULE]
    if items := [Item((*_line(a), Styled(f"  by {a.approved_by}: {a.reason}", "dim"))) for a in shown]:
        yield Section("Approved", entries=items, is_folded=len(items) > _UNFOLDED)
    if result.notes:
        yield Section("Notes", entries=[*map(Item, result.notes)])
    if any(finding.cleared_by == "approve" for finding in result.findings):
        is_staged = result.scope == "staged"
        command = f"codeintel approve {result._options} --reason TEXT"
        yield ""
        yield f"A person approves with `{command}`, and {'stages' if is_staged else 'commits'} the record."
    yield from not_shown({"approval": len(result.approved) - len(shown)}, "Use --format json.")


def approve(approval: Approval, layout: Layout) -> Document:
    if approved := approval.approved:
        yield Verdict(
            "Approved", f": {count(len(approved), 'finding')}, by {approved[0].approved_by}", "green"
        )
        yield Section(
            entries=[Row(place(each), Styled(each.message), each.lesson or "") for each in approved]
        )
        yield Section("Commit with the change", entries=[*map(Item, approval.records)])
    else:
        yield "Nothing in this change needs approval. For a branch's commits, pass --diff with its base."
    if approval.remaining:
        yield Section("Still failing", count(len(approval.remaining), "finding"))
        yield from _findings(approval.remaining, layout)


def _findings(found: list[Finding], layout: Layout) -> Document:
    """One heading for each rule of a lesson. Under it, each remedy follows the findings that it clears."""
    groups: dict[tuple[str, str | None], dict[str, list[Finding]]] = defaultdict(dict)
    for each in found:
        groups[each.rule, each.lesson].setdefault(_remedy(each), []).append(each)
    for at, alike in (pair for by_remedy in groups.values() for pair in enumerate(by_remedy.values())):
        first = alike[0]
        shown = alike[:_ROWS_A_RULE]
        items = [Item(_line(each), [Styled(f"  {step}", "dim") for step in each.chain]) for each in shown]
        more = len(alike) - len(shown)
        notes = [Styled(f"Not shown: {more:,} more. Use --format json.", "dim")] if more else []
        lesson = f"{first.lesson} {first.title}" if first.lesson else ""
        section = Section(continues=True) if at else Section(first.rule, lesson, quote=first.body or "")
        section = section._replace(entries=items, notes=[*notes, _remedy(first)])
        if layout.is_page and (folded := items[_UNFOLDED:]):
            yield section._replace(entries=items[:_UNFOLDED], notes=[_remedy(first)])
            yield Section(f"{len(alike) - _UNFOLDED:,} more", entries=folded, notes=notes, is_folded=True)
        else:
            yield section


def _line(finding: Finding) -> tuple[str | Styled, ...]:
    return Styled(place(finding), "cyan"), f"  {finding.message}"


def _remedy(finding: Finding) -> str:
    otherwise = {"fix": "", "approve": ", or have it approved", "waive": ", or have it approved with --waive"}
    return f"To pass: {finding.remedy}{otherwise[finding.cleared_by]}."


def _annotation(each: Finding) -> Annotation:
    title = f"{each.rule}: {each.title} ({each.lesson})" if each.lesson else each.rule
    message = each.message, _remedy(each), *each.chain, *(each.body or "").split("\n")
    return Annotation("error", each.rule, each.path, each.line, title, message, each.message)
