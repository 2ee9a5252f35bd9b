"""The risk of a change: a score from a logistic model, and a level that follows from it and from floors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import exp, log1p
from typing import Final, Literal, NamedTuple

from codeintel.analysis.risk_weights import INTERCEPT, WEIGHTS
from codeintel.model.wording import count, some

Level = Literal["none", "low", "medium", "high", "unknown"]

# The least score of each level: about one and a half, and three times, that of the average commit.
MEDIUM: Final = 0.15
HIGH: Final = 0.33
# In a large framework nearly everything reaches everything in ten steps, so the nearest count most.
NEAR_DEPTH: Final = 3
# These are conventions. "Wide" is more than a reviewer checks at a glance, and a hub more than they
# would check at all. Each is (direct dependents, dependents within NEAR_DEPTH).
WIDE: Final = (5, 25)
HUB: Final = (20, 100)
FAR: Final = 250  # dependents at any depth
# A diff changes several symbols and nearly always reaches far, but its score knows what the edit is.
WIDE_DIFF: Final = (10, 100)
ONLY_TESTS: Final = "no code outside tests changed"
NO_USE: Final = "no use of it was found in this repository"  # how that reason begins
# These two are not fitted. No history holds lessons, and dependents foretell no fix: they only break ties.
_PITFALL_WEIGHT: Final = 0.7  # doubles the odds
_DEPENDENTS_WEIGHT: Final = 0.02


@dataclass
class Risk:
    level: Level
    score: float  # from 0 to 1: roughly the chance that a later fix will rewrite the change
    reasons: list[str]  # the strongest first
    terms: dict[str, int] = field(default_factory=dict)  # what the model was given


class DiffFactors(NamedTuple):
    """What only a diff tells, of the code outside tests."""

    lines: int
    calls: int
    branches: int
    is_fix: bool  # by its own commits' messages
    past_fixes: int
    changed_api: list[str]  # declared API that can no longer be used as before
    blind_spots: list[str]  # those that bear on these very edits


class RiskFactors(NamedTuple):
    direct: int  # dependents outside tests, one step away
    near: int  # the same, within NEAR_DEPTH
    is_far_reaching: bool  # it has FAR of them
    near_unresolved: int  # uses on unknown receivers that share a name with a direct dependent
    used: bool  # by anything, tests included
    importers: int
    is_tested: bool  # a call chain leads to it from a test
    only_tests: bool  # all the targets are test code
    public: list[str]  # the targets that are declared API
    pitfalls: list[str]  # the ids of those recorded on the targets
    broken: int
    unknowns: list[str]  # why there may be more dependents than these
    may_fail: bool = False  # some site may break, and that could not be checked
    still_named: Sequence[str] = ()  # why a name that is taken away may still be in use
    unsearched: tuple[str, ...] = ()
    routes: tuple[str, ...] = ()  # that the targets handle
    diff: DiffFactors | None = None
    searched: tuple[str, ...] = ()  # other repositories, whose uses are among those above
    # The name of the other repository, for each of those counted above that lies in one.
    direct_elsewhere: Sequence[str] = ()
    near_elsewhere: Sequence[str] = ()
    broken_elsewhere: Sequence[str] = ()


class _Reason(NamedTuple):
    text: str
    weight: float = 0.0  # what it adds to the logarithm of the odds
    floor: float = 0.0  # the least score of the level that it demands


def assess(factors: RiskFactors) -> Risk:
    terms = _terms(factors)
    reasons = list(_weighed(factors, {name: WEIGHTS[name] * log1p(terms.get(name, 0)) for name in WEIGHTS}))
    fitted = 1 / (1 + exp(-INTERCEPT - sum(reason.weight for reason in reasons)))
    floor = max((reason.floor for reason in reasons), default=0.0)
    if factors.may_fail and max(fitted, floor) >= MEDIUM:
        floor = HIGH  # a smaller change would be unknown, which may be high
    # Most floors of a diff say how much a fault would harm. Raising its score to them makes it predict worse.
    least = HIGH if factors.broken else MEDIUM if factors.pitfalls else 0.0
    score = round(max(fitted, (least if factors.diff else floor) + fitted / 10), 4)
    blind_spots = list(_blind_spots(factors))
    level: Level
    if max(score, floor) >= MEDIUM:
        level = "high" if max(score, floor) >= HIGH else "medium"
    elif blind_spots:
        level = "unknown"
    elif factors.importers or not seems_unused(factors):
        level = "low"
    else:
        level, score = "none", score if factors.diff and factors.diff.lines else 0.0
    reasons.sort(key=lambda reason: (-reason.floor if reason.floor > fitted else 0, -reason.weight))
    texts = [reason.text for reason in reasons]
    leads = level == "unknown" or (factors.may_fail and not factors.broken)
    texts = [*blind_spots, *texts] if leads else [*texts, *blind_spots]
    return Risk(level, score, [*texts, *_notes(factors)], terms)


def seems_unused(factors: RiskFactors) -> bool:
    return not (factors.used or factors.importers or factors.public or factors.broken or factors.unknowns)


def _terms(factors: RiskFactors) -> dict[str, int]:
    fitted = {name: int(getattr(factors.diff, name)) for name in WEIGHTS} if factors.diff else {}
    return fitted | {"dependents": factors.direct}


def _weighed(factors: RiskFactors, weights: dict[str, float]) -> Iterator[_Reason]:
    if factors.broken:
        where = _by_repository(factors.broken, factors.broken_elsewhere)
        yield _Reason(f"{count(factors.broken, 'site')} will certainly fail{where}", floor=HIGH)
    if factors.pitfalls:
        yield _Reason(f"has a known pitfall: {some(factors.pitfalls)}", _PITFALL_WEIGHT, MEDIUM)
    if factors.direct or factors.near:
        yield _reach(factors)._replace(weight=_DEPENDENTS_WEIGHT * log1p(factors.direct))
    if not (diff := factors.diff):
        return
    if diff.changed_api:
        yield _Reason(f"may break users of declared API: {some(diff.changed_api)}", floor=MEDIUM)
    if diff.lines:
        parts = [count(diff.branches, "branch", "branches")] if diff.branches else []
        parts += [count(diff.calls, "call")] if diff.calls else []
        text = f"writes {count(diff.lines, 'new line')}{' with ' if parts else ''}{' and '.join(parts)}"
        yield _Reason(text, weights["lines"] + weights["calls"] + weights["branches"])
    if diff.past_fixes:
        text = f"{count(diff.past_fixes, 'recent fix', 'recent fixes')} touched the same code"
        yield _Reason(text, weights["past_fixes"])
    if diff.is_fix:
        yield _Reason("its commits call it a fix", weights["is_fix"])


def _reach(factors: RiskFactors) -> _Reason:
    text = f"{count(factors.direct, 'direct dependent')} outside tests"
    text += _by_repository(factors.direct, factors.direct_elsewhere)
    if factors.near > factors.direct:
        text += f", {factors.near:,} within {NEAR_DEPTH} steps"
        text += _by_repository(factors.near, factors.near_elsewhere)
    floors = ((MEDIUM, WIDE_DIFF),) if factors.diff else ((HIGH, HUB), (MEDIUM, WIDE))
    for floor, (direct, near) in floors:
        if factors.direct >= direct or factors.near >= near:
            return _Reason(text, floor=floor)
    if factors.is_far_reaching and not factors.diff:
        return _Reason(f"{text}, {FAR} or more in all", floor=MEDIUM)
    return _Reason(text)


def _by_repository(total: int, elsewhere: Sequence[str]) -> str:
    """Such as " (4 here, 2 in kiosk)". The rest of a report counts this repository's apart."""
    here = total - len(elsewhere)
    shares = [f"{elsewhere.count(name):,} in {name}" for name in dict.fromkeys(elsewhere)]
    return f" ({', '.join([f'{here:,} here'] * bool(here) + shares)})" if elsewhere else ""


def _blind_spots(factors: RiskFactors) -> Iterator[str]:
    """A target may change in any way, so every doubt about its users bears on it."""
    if factors.may_fail:
        yield "a use of what changed may fail, and could not be checked"
    if factors.diff:
        yield from dict.fromkeys([*factors.still_named, *factors.diff.blind_spots])
        return
    yield from factors.unknowns
    if factors.near < WIDE[1] <= factors.near + factors.near_unresolved:
        yield f"its dependents may have {count(factors.near_unresolved, 'use')} on unknown receivers"
    if factors.public and not factors.direct:
        yield _api_reason(factors.public)


def _api_reason(names: list[str]) -> str:
    return f"declared API, so code elsewhere may use it: {some(names)}"


def _notes(factors: RiskFactors) -> Iterator[str]:
    """What a reader should know, though it does not move the score."""
    diff = factors.diff
    if diff and factors.only_tests:
        yield ONLY_TESTS
        return
    if factors.routes:
        yield f"handles {some(factors.routes)}, which clients elsewhere may request"
    if factors.public and factors.direct and not diff:
        yield _api_reason(factors.public)
    if diff and not (factors.direct or diff.blind_spots or factors.still_named):
        yield from factors.unknowns[:1]
    if not factors.used:
        imported = f", but it is imported in {count(factors.importers, 'place')}" if factors.importers else ""
        others = f" or in {some(factors.searched)}" if factors.searched else ""
        yield f"{NO_USE}{others}{imported}; others were not searched"
    elif not (factors.near or factors.direct or diff):
        yield "no call to it was found outside tests"
    if factors.used and not (factors.is_tested or factors.only_tests):
        yield "no call chain leads to it from a test"
    if factors.unsearched:
        yield f"what `status` lists as left out was not searched: {some(factors.unsearched)}"
