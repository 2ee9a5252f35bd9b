"""The risk of a change, from facts that a person can check."""

from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

from codeintel.model.wording import count, some

Level = Literal["none", "low", "medium", "high", "unknown"]

# In a large framework nearly everything reaches everything in ten steps, so only the nearest count.
NEAR_DEPTH: Final = 3
# The thresholds are conventions. "Wide" is more than a reviewer checks at a glance, and a hub
# more than they would check at all. Each is (direct dependents, dependents within NEAR_DEPTH).
WIDE: Final = (5, 25)
HUB: Final = (20, 100)
MANY_PACKAGES: Final = 3
MEDIUM_POINTS: Final = 2
HIGH_POINTS: Final = 4


@dataclass
class Risk:
    level: Level
    reasons: list[str]


class Evidence(NamedTuple):
    direct: int  # dependents outside tests, one step away
    packages: int  # that hold those
    near: int  # dependents outside tests, within NEAR_DEPTH
    near_unresolved: int  # uses on unknown receivers that share a name with a direct dependent
    used: bool  # by anything, tests included
    importers: int
    nearest_test: int | None  # its depth
    only_tests: bool  # all the targets are test code
    public: list[str]  # the targets that are declared API
    pitfalls: list[str]  # the ids of those recorded on the targets
    broken: int
    doubts: list[str]  # why there may be more dependents than these


def assess(facts: Evidence) -> Risk:
    findings = [finding for finding in _findings(facts) if finding]
    points = sum(weight for weight, _ in findings)
    doubts = facts.doubts
    if points < MEDIUM_POINTS and facts.near + facts.near_unresolved >= WIDE[1]:
        doubts = [
            *doubts,
            f"its dependents may have {count(facts.near_unresolved, 'use')} on unknown receivers",
        ]
    level: Level
    if points >= HIGH_POINTS:
        level = "high"
    elif points >= MEDIUM_POINTS:
        level = "medium"
    elif doubts or (facts.public and not facts.direct):
        level = "unknown"
    else:
        level = "low" if facts.used or facts.importers else "none"
    return Risk(level, [reason for _, reason in findings] + doubts)


def seems_unused(facts: Evidence) -> bool:
    return not (facts.used or facts.importers or facts.public or facts.broken or facts.doubts)


def _findings(facts: Evidence) -> list[tuple[int, str] | None]:
    return [
        (HIGH_POINTS, f"{count(facts.broken, 'site')} will certainly fail") if facts.broken else None,
        _reach(facts),
        (1, f"direct dependents lie in {facts.packages} packages")
        if facts.packages >= MANY_PACKAGES
        else None,
        (1, f"declared API, so code elsewhere may use it: {some(facts.public)}") if facts.public else None,
        _coverage(facts),
        (MEDIUM_POINTS, f"has a known pitfall: {some(facts.pitfalls)}") if facts.pitfalls else None,
    ]


def _reach(facts: Evidence) -> tuple[int, str]:
    if not facts.used:
        imported = f", but it is imported in {count(facts.importers, 'place')}" if facts.importers else ""
        return 0, f"no use of it was found in the indexed code{imported}"
    if not facts.near:
        return 0, "only test code is known to depend on it"
    reason = f"{count(facts.direct, 'direct dependent')} outside tests"
    if facts.near > facts.direct:
        reason += f", {facts.near:,} within {NEAR_DEPTH} steps"
    for points, (direct, near) in ((HIGH_POINTS, HUB), (MEDIUM_POINTS, WIDE)):
        if facts.direct >= direct or facts.near >= near:
            return points, reason
    return 0, reason


def _coverage(facts: Evidence) -> tuple[int, str] | None:
    if facts.only_tests or not facts.used:
        return None
    if facts.nearest_test is None:
        return 1, "no test is known to reach it"
    if facts.nearest_test > NEAR_DEPTH:
        return 1, f"the nearest test is {facts.nearest_test} steps away"
    return None
