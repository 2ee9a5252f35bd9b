"""`callers`, `callees`, `path` and `find`."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from codeintel.model import ids
from codeintel.model.wording import count, some
from codeintel_cli.views.document import Document, Layout, Row, Section, Verdict
from codeintel_cli.views.rows import implicit_use_rows, not_shown, place, row, short, site_row, user_row

if TYPE_CHECKING:
    from codeintel.analysis.search import Matches
    from codeintel.features.impact.navigate import Callees, Callers, Chain, Step


def callers(result: Callers, _: Layout) -> Document:
    total = len(result.callers) + result.omitted.get("callers", 0)
    targets = [target.id for target in result.targets]
    yield Verdict(count(total, "caller") if total else "No known caller", f" of {some(targets)}")
    only = targets[0] if len(targets) == 1 else None
    yield Section(entries=[user_row(user, only) for user in result.callers])
    if rows := implicit_use_rows(result.possible, result.gaps):
        yield Section("Not resolved", "there may be more", rows)
    nouns = {"callers": "caller", "possible": "possible use", "gaps": "implicit use"}
    yield from not_shown({nouns[name]: number for name, number in result.omitted.items()})


def callees(result: Callees, _: Layout) -> Document:
    total = len(result.callees) + result.omitted.get("callees", 0)
    targets = some([target.id for target in result.targets])
    yield Verdict(count(total, "callee") if total else "No known callee", f" of {targets} in this repository")
    kinds = [(callee, callee.sites[0].verb) for callee in result.callees]
    yield Section(entries=[site_row(each, each.id, "" if kind == "calls" else kind) for each, kind in kinds])
    if rows := [
        Row(place(use), use.name if ids.is_resource(use.name) else f".{use.name}", f"in {short(use.id)}")
        for use in result.unresolved
    ]:
        yield Section("Not resolved", "members of receivers whose type is unknown, and computed names", rows)
    nouns = {"callees": "callee", "unresolved": "unresolved use"}
    yield from not_shown({nouns[name]: number for name, number in result.omitted.items()})


def path(chain: Chain, _: Layout) -> Document:
    ends = f" from {chain.source} to {chain.target}"
    if chain.steps:
        yield Verdict(count(len(chain.steps) - 1, "step"), ends)
        yield Section(entries=[*(_step(*pair) for pair in pairwise(chain.steps)), row(chain.steps[-1])])
        return
    yield Verdict("No known chain", f"{ends}. Uses on receivers of unknown type are not followed.")
    if chain.reverse_exists:
        yield "There is one the other way round: swap the two."


def _step(step: Step, following: Step) -> Row:
    assert step.site
    remark = f"{step.site.verb} {short(step.site.target)}"
    if step.site.target != following.id:
        remark += ", which the next overrides"
    elif step.site.confidence != "exact":
        remark += f"; {step.site.confidence}"
    return Row(place(step.site), short(step.id), remark)


def find(result: Matches, _: Layout) -> Document:
    asked = f" for {result.text}" if result.text else ""
    if not result.symbols:
        yield Verdict("No match", f"{asked}.{' Did you mean:' if result.suggestions else ''}")
        yield Section(notes=result.suggestions)
        return
    yield Verdict(count(len(result.symbols) + result.omitted, "match", "matches"), asked)
    yield Section(
        entries=[row(each, "" if ids.is_resource(each.id) else each.kind) for each in result.symbols]
    )
    yield from not_shown({"symbol": result.omitted})
