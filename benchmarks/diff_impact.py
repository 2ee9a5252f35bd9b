"""Time `impact --diff` of a ten-file change against a warm `impact` of one of its functions.

python benchmarks/diff_impact.py path/to/django
"""

import argparse
import random
import statistics
import subprocess
from pathlib import Path

from suite.harness import CODEINTEL, Cost, cost_of, scratch_copy

from codeintel import Project
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Symbol

FILES = 10
RUNS = 7


def choose_functions(project: Project, seed: int) -> list[Symbol]:
    """Top-level Python functions outside tests, each in a file of its own."""
    with project.graph() as graph:
        functions = [
            symbol
            for symbol in graph.all_symbols()
            if symbol.kind == Kind.FUNCTION and symbol.qualname == symbol.name and symbol.language == "python"
        ]
    by_file = {s.path: s for s in sorted(functions) if not s.in_test_file and s.end_line > s.line}
    return [by_file[path] for path in random.Random(seed).sample(sorted(by_file), FILES)]


def add_statement(root: Path, function: Symbol) -> None:
    lines = (root / function.path).read_bytes().splitlines(keepends=True)
    lines.insert(function.end_line, b"    assert True\n")
    (root / function.path).write_bytes(b"".join(lines))


def median_cost(root: Path, *words: str, forget: bool = False) -> Cost:
    command = [*CODEINTEL, "-C", str(root), "impact", *words]
    costs = []
    for _ in range(RUNS):
        if forget:
            (root / ".codeintel/change.json").unlink(missing_ok=True)
        costs.append(cost_of(lambda: subprocess.run(command, capture_output=True, check=True)))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with scratch_copy(arguments.repository) as root:
        project = Project(root)
        functions = choose_functions(project, arguments.seed)
        for function in functions:
            add_statement(root, function)
        project.impact_of_diff()
        by_reach = sorted(functions, key=lambda function: len(project.impact(function.id).affected))
        baselines = {
            "the median function": median_cost(root, by_reach[FILES // 2].id),
            "all ten functions": median_cost(root, *(function.id for function in functions)),
        }
        diffs = {
            "a new diff": median_cost(root, "--diff", forget=True),
            "the same again": median_cost(root, "--diff"),
        }
    for label, cost in diffs.items():
        print(f"{label}: {cost.wall:.2f} s ({cost.cpu:.2f} s CPU)")
        for name, base in baselines.items():
            print(f"  {cost.wall / base.wall:.1f}x ({cost.cpu / base.cpu:.1f}x CPU) `impact` of {name}")


if __name__ == "__main__":
    main()
