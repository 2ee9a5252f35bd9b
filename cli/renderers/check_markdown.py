from collections.abc import Iterator

from codeintel.features.gate.results import Finding, Verdict
from codeintel_cli.renderers.check_text import how_to_approve, remedy, summary
from codeintel_cli.renderers.ci.markdown import Block, Table, bullets, code, document, place, text


def render(verdict: Verdict) -> str:
    return document(_blocks(verdict))


def _blocks(verdict: Verdict) -> Iterator[Block]:
    yield f"## Check {'passed' if verdict.passed else 'failed'}: {summary(verdict)}"
    yield Table("Findings", ("Where", "Rule", "What"), list(map(_row, verdict.findings)))
    yield how_to_approve(verdict) or ""
    quoted = {each.lesson: each for each in verdict.findings if each.lesson and each.body}
    rows = [
        (f"**{text(each.title or '')}** {code(name)}", text(each.body or "")) for name, each in quoted.items()
    ]
    yield Table("The lessons behind them", ("Lesson", "Why"), rows)
    approved = [
        (
            place(each.path, each.line),
            text(each.message),
            text(each.approved_by or ""),
            text(each.reason or ""),
        )
        for each in verdict.approved
    ]
    yield Table("Approved", ("Where", "What", "By", "Reason"), approved)
    yield bullets(map(text, verdict.notes))


def _row(finding: Finding) -> tuple[str, ...]:
    rule = [code(finding.rule), *([text(f"{finding.title} ({finding.lesson})")] if finding.lesson else [])]
    what = [text(finding.message), *map(code, finding.chain), text(remedy(finding))]
    return place(finding.path, finding.line), "<br>".join(rule), "<br>".join(what)
