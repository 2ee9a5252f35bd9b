"""Time a cold index, a no-change refresh and a one-file update, beside the bare parse of the same files.

python benchmarks/cold_index.py path/to/django
"""

import argparse
import shutil
import subprocess
from pathlib import Path

from harness import CODEINTEL, Cost, cost_of, scratch_copy, source_files

from codeintel import Project
from codeintel.languages.extraction import language_for


def measure(root: Path) -> dict[str, Cost]:
    def index() -> None:
        subprocess.run([*CODEINTEL, "index"], cwd=root, check=True, stdout=subprocess.DEVNULL)

    def parse() -> None:
        for path in paths:
            language_for(path).parse(path, (root / path).read_bytes())

    shutil.rmtree(root / ".codeintel", ignore_errors=True)
    costs = {"cold index": cost_of(index)}
    paths = source_files(Project(root))
    costs["bare parse"] = cost_of(parse)
    costs["no change"] = cost_of(index)
    by_size = sorted(paths, key=lambda path: (root / path).stat().st_size)
    with open(root / by_size[len(paths) * 9 // 10], "a") as edited:  # one of the larger files
        edited.write("\n")
    costs["one file"] = cost_of(index)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with scratch_copy(arguments.repository) as root:
        runs = [measure(root) for _ in range(arguments.runs)]
        size = (root / ".codeintel/code_intel.db").stat().st_size
    best = {task: Cost(*map(min, zip(*(run[task] for run in runs), strict=True))) for task in runs[0]}
    print(f"{'best of ' + str(len(runs)):<12}{'wall s':>8}{'CPU s':>8}{'CPU / parse':>13}")
    for task, cost in best.items():
        print(f"{task:<12}{cost.wall:>8.2f}{cost.cpu:>8.2f}{cost.cpu / best['bare parse'].cpu:>13.2f}")
    print(f"index size  {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
