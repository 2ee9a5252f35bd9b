"""The symbols of the impact page. There may be tens of thousands, so each is a terse row.

radius.js names the columns.
"""

from collections.abc import Collection, Iterator
from enum import IntFlag

from codeintel.features.impact.evidence import Evidence
from codeintel.features.impact.report import Affected, Changed, Impact, ReachingTest, is_product
from codeintel.features.impact.steps import Step
from codeintel.features.impact.users import Key
from codeintel.model import ids
from codeintel.model.trimming import with_lists


class Trait(IntFlag):
    TEST = 1
    IN_TESTS = 2
    LIKELY = 4
    DIRECT = 8


def with_chains(report: Impact, limit: int, listed: Collection[str]) -> Impact:
    """The first few of each kind of symbol, those that are `listed`, and all that their chains pass."""
    via = {row.id: row.via for row in report.affected}
    tests = [row for at, row in enumerate(report.tests) if at < limit or row.id in listed]
    kept = {
        *listed,
        *(row.id for row in report.targets[:limit]),
        *(row.id for row in report.affected[:limit]),
    }
    kept |= {row.id if row.id in via else row.path for row in tests}  # a block has its file's chain
    for id in list(kept):
        while id in via and via[id] not in kept:
            kept.add(id := via[id])
    lists = {name: getattr(report, name) for name in ("targets", "affected", "tests")}
    kept |= {row.id for row in tests}
    return with_lists(report, {name: [row for row in rows if row.id in kept] for name, rows in lists.items()})


def table_of(report: Impact, evidence: Evidence) -> dict[str, object]:
    """The targets, then what they affect, then the tests that are blocks and so are neither."""
    symbols: list[Changed | Affected] = [*report.targets, *report.affected]
    known = {row.id for row in symbols}
    blocks = [test for test in report.tests if test.id not in known]
    rows: list[Changed | Affected | ReachingTest] = [*symbols, *blocks]
    files = {path: number for number, path in enumerate(dict.fromkeys(row.path for row in rows))}
    # The bases come last, and have users but no row.
    bases = sorted(key for key in evidence.users.of if isinstance(key, int))
    keys: list[Key] = [*(row.id for row in rows), *bases]
    numbers = {key: at for at, key in enumerate(keys)}
    with_trait = {
        Trait.TEST: {test.id for test in report.tests},
        Trait.IN_TESTS: evidence.in_tests | {test.id for test in blocks},
        Trait.LIKELY: {row.id for row in report.affected if row.confidence == "likely"},
        Trait.DIRECT: {user.id for user in report.direct if user.in_test_file or is_product(user)}
        | {test.id for test in blocks if test.depth == 1},
    }
    traits = dict.fromkeys(numbers, 0)
    for trait, own in with_trait.items():
        for id in own & traits.keys():
            traits[id] |= trait.value
    used = dict(_nearest_used(symbols, evidence, {test.id for test in blocks}))

    def chain_of(row: Changed | Affected | ReachingTest) -> tuple[object, ...]:
        if isinstance(row, Affected):
            return row.depth, numbers.get(row.via), *evidence.steps.get(row.id, Step(row.line, "depends on"))
        if isinstance(row, ReachingTest):
            step = Step(row.line, "uses" if row.id in used else "runs in")
            return row.depth, numbers.get(used.get(row.id, row.path)), *step
        return ()

    def numbered(users: Collection[Key]) -> list[int]:
        return sorted(numbers[key] for key in users if key in numbers)

    return {
        "paths": list(files),
        "symbols": [
            (files[row.path], _name(row.id, row.path), row.line, traits[row.id], *chain_of(row))
            for row in rows
        ],
        "targets": len(report.targets),
        "affected": len(report.affected),
        "users": [numbered(evidence.users.of.get(key, ())) for key in numbers],
        "linking": [(numbers[route], numbered(own)) for route, own in sorted(evidence.users.linking.items())],
    }


def _name(id: str, path: str) -> str:
    return id if ids.is_resource(id) else id.removeprefix(path).removeprefix(ids.SEPARATOR)


def _nearest_used(
    symbols: list[Changed | Affected], evidence: Evidence, blocks: set[str]
) -> Iterator[tuple[str, str]]:
    """Each of the tests that are blocks, with the first of the symbols that it uses."""
    users, left, searched = evidence.users, set(blocks), set[Key]()
    for row in symbols if blocks else ():
        own = users.of.get(row.id, set()) | users.linking.get(row.id, set())
        bases = {key for key in own if isinstance(key, int)} - searched
        searched |= bases
        found = left.intersection(own.union(*(users.of.get(base, ()) for base in bases)))
        left -= found
        yield from ((test, row.id) for test in found)
