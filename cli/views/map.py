from collections import Counter
from typing import Final

from codeintel.features.overview.packages import Package, PackageMap
from codeintel.model.wording import count, some
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views.diagram import Arrow, Box, Diagram
from codeintel_cli.views.document import Document, Drawing, Layout, Row, Section, Verdict
from codeintel_cli.views.rows import not_shown, place

PACKAGES_SHOWN: Final = 40
CYCLES_SHOWN: Final = 5
DEPENDENCIES_SHOWN: Final = 4


def package_map(result: PackageMap, _: Layout) -> Document:
    cycles = count(len(result.cycles), "cycle") if result.cycles else "no cycles"
    links = count(len(result.dependencies), "dependency", "dependencies")
    style = "yellow" if result.cycles else "green"
    yield Verdict(
        count(len(result.packages), "package"), f" at depth {result.depth}, {links}, {cycles}", style
    )
    yield Drawing(lambda: _diagram(result))
    uses: dict[str, list[str]] = {}
    for each in sorted(result.dependencies, key=lambda each: -each.uses):
        uses.setdefault(each.source, []).append(f"{each.target} ({each.uses:,})")
    users = Counter(each.target for each in result.dependencies)
    largest = sorted(result.packages, key=lambda package: -package.lines)[:PACKAGES_SHOWN]
    if rows := [
        Row(
            package.name,
            Styled(_figures(package, users[package.name])),
            f"uses {some(uses[package.name], DEPENDENCIES_SHOWN)}" if package.name in uses else "",
        )
        for package in sorted(largest, key=lambda package: package.name)
    ]:
        yield from ("", Section(entries=rows))
    for cycle in result.cycles[:CYCLES_SHOWN]:
        rows = [Row(place(s), f"{s.source} -> {s.target}", count(s.uses, "use")) for s in cycle.example]
        detail = f"{some(cycle.packages, 6)}. One way round, from its weakest link:"
        yield Section(f"Cycle of {len(cycle.packages)}", detail, rows)
    omitted = {"package": len(result.packages) - len(largest), "cycle": len(result.cycles[CYCLES_SHOWN:])}
    yield from not_shown(omitted, "Name a folder, lower --depth, or use --format json.")


def _figures(package: Package, users: int) -> str:
    size = f"{count(package.files, 'file')}, {count(package.lines, 'line')}"
    return f"{size}, used by {users:,}" if users else size


def _diagram(result: PackageMap) -> Diagram:
    """The arrows of cycles are red."""
    cycle_of = {name: number for number, cycle in enumerate(result.cycles) for name in cycle.packages}
    arrows = [
        Arrow(d.source, d.target, str(d.uses), is_red=cycle_of.get(d.source, -1) == cycle_of.get(d.target))
        for d in result.dependencies
    ]
    return Diagram([Box(package.name, (package.name,)) for package in result.packages], arrows)
