"""How much a large store of lessons slows a warm `impact`.

    python benchmarks/lessons.py PATH_TO_DJANGO

It makes two copies of the repository and fills one with lessons, a file each, and with events.
Then it runs the whole command in the two by turns.
"""

import argparse
import shutil
import statistics
import sys
from pathlib import Path

from suite.harness import CODEINTEL, Cost, cost_of, output_of, scratch_copy
from suite.made_up_lessons import fill

from codeintel import Project

ALLOWED_RATIO = 1.5
TARGETS = ("URLResolver._reverse_with_prefix", "django.utils.text.slugify", "QuerySet.filter")


def impact(root: Path, target: str) -> Cost:
    return cost_of(lambda: output_of(*CODEINTEL, "-C", root, "impact", target))


def compare(plain: Path, learned: Path, target: str, runs: int) -> bool:
    impact(plain, target)
    shown = len(Project(learned).impact(target).lessons)
    pairs = [(impact(plain, target), impact(learned, target)) for _ in range(runs)]
    without, with_lessons = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    cpu = sum(pair[1][1] for pair in pairs) / (sum(pair[0][1] for pair in pairs) or float("nan"))
    print(
        f"{target:36} {shown:5} lessons  {without * 1000:5.0f} ms -> {with_lessons * 1000:5.0f} ms"
        f"  {with_lessons / without:.2f}x wall, {cpu:.2f}x CPU"
    )
    return with_lessons <= without * ALLOWED_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("targets", nargs="*", default=TARGETS)
    parser.add_argument("--lessons", type=int, default=10_000)
    parser.add_argument("--events", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    with scratch_copy(options.repository) as plain, scratch_copy(options.repository) as learned:
        for copy in (plain, learned):
            shutil.rmtree(copy / ".lessons", ignore_errors=True)
            Project(copy).index()
        with Project(learned).graph() as graph:
            symbols = sorted((s for s in graph.all_symbols() if s.qualname), key=lambda s: s.id)
        fill(Project(learned), symbols, options.lessons, options.events)
        print(f"first impact, which indexes the lessons: {impact(learned, options.targets[0])[0]:.1f} s")
        met = [compare(plain, learned, target, options.runs) for target in options.targets]
    print(f"at most {ALLOWED_RATIO}x: {'met' if all(met) else 'MISSED'}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
