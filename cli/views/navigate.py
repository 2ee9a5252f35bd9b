"""`callers`, `callees`, `path` and `find`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from codeintel.model import ids
from codeintel.model.wording import count, some
from codeintel_cli.views.document import Document, Layout, Row, Section, Verdict
from codeintel_cli.views.rows import (
    MAX_EXTRA_SITES,
    implicit_use_row,
    not_shown,
    place,
    quoting,
    row,
    short,
    site_row,
    user_row,
)

if TYPE_CHECKING:
    from codeintel.analysis.neighbours import Neighbour
    from codeintel.analysis.search import Matches
    from codeintel.features.impact.navigate import Callees, Callers, Chain, Step


def callers(result: Callers, _: Layout) -> Document:
    total = len(result.callers) + result.omitted.get("callers", 0)
    targets = [target.id for target in result.targets]
    only = targets[0] if len(targets) == 1 else None
    sites, shown = [each for user in result.callers for each in _sites(user, only)], len(result.callers)
    rest = f" of {some(targets)}"
    if len(sites) > shown:  # or the rows would seem to be the callers
        places = count(sum(len(user.sites) for user in result.callers), "use")
        rest += f", with {places}" + (f" in the {shown:,} shown" if shown < total else "")
    yield Verdict(count(total, "caller") if total else "No known caller", rest)
    yield Section(entries=sites)
    possible = (quoting(implicit_use_row(use), getattr(use, "source", "")) for use in result.possible)
    if rows := [*possible, *map(implicit_use_row, result.gaps)]:
        yield Section("Not resolved", "there may be more", rows)
    nouns = {"callers": "caller", "possible": "possible use", "gaps": "implicit use"}
    yield from not_shown({nouns[name]: number for name, number in result.omitted.items()})


def _sites(user: Neighbour, target: str | None) -> Iterator[Row]:
    """A row for each of the first few. The last row gives the lines of the rest."""
    for at, site in enumerate(user.sites[: MAX_EXTRA_SITES + 1]):
        own = user.sites[at:] if at == MAX_EXTRA_SITES else [site]
        yield quoting(user_row(replace(user, sites=own), target), getattr(site, "source", ""))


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
    return quoting(Row(place(step.site), short(step.id), remark), step.site.source)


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
