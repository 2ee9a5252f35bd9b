from collections.abc import Iterator
from typing import Final

from codeintel.features.overview.packages import Cycle, PackageMap
from codeintel.model.wording import count, some
from codeintel_cli.renderers.rows import heading, left_out, table
from codeintel_cli.terminal import Line, Styled

PACKAGES_SHOWN: Final = 40
CYCLES_SHOWN: Final = 5
DEPENDENCIES_SHOWN: Final = 4


def render(result: PackageMap) -> Iterator[Line]:
    cycles = count(len(result.cycles), "cycle") if result.cycles else "no cycles"
    yield (
        Styled(count(len(result.packages), "package"), "bold"),
        f" at depth {result.depth}, {count(len(result.dependencies), 'dependency', 'dependencies')}, ",
        Styled(cycles, "yellow" if result.cycles else "green"),
    )
    uses: dict[str, list[str]] = {}
    for each in sorted(result.dependencies, key=lambda each: -each.uses):
        uses.setdefault(each.source, []).append(f"{each.target} ({each.uses:,})")
    largest = sorted(result.packages, key=lambda package: -package.lines)[:PACKAGES_SHOWN]
    yield from [""] if largest else []
    yield from table(
        (
            package.name,
            f"{count(package.files, 'file')}, {count(package.lines, 'line')}",
            f"uses {some(uses[package.name], DEPENDENCIES_SHOWN)}" if package.name in uses else "",
        )
        for package in sorted(largest, key=lambda package: package.name)
    )
    for cycle in result.cycles[:CYCLES_SHOWN]:
        yield from _cycle(cycle)
    omitted = {"package": len(result.packages) - len(largest), "cycle": len(result.cycles[CYCLES_SHOWN:])}
    yield from left_out(omitted, "Name a folder, lower --depth, or use --format json.")


def _cycle(cycle: Cycle) -> Iterator[Line]:
    yield from heading(
        f"Cycle of {len(cycle.packages)}", f"{some(cycle.packages, 6)}. One way round, from its weakest link:"
    )
    yield from table(
        (f"{step.path}:{step.line}", f"{step.source} -> {step.target}", count(step.uses, "use"))
        for step in cycle.example
    )
