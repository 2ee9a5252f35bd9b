"""How much found lessons slow `impact TARGET`: the first query, which reads the history, and later ones.

    python benchmarks/found_lessons_cost.py CLONE [--targets 30] [--firsts 3]

It makes two copies of the clone, replaces the settings of each, and turns found lessons off in one.
Then it runs the whole command in the two by turns, on random functions outside the tests.
"""

import argparse
import random
from pathlib import Path
from statistics import median, quantiles

from suite.harness import CODEINTEL, cost_of, output_of, scratch_copy

from codeintel import Project
from codeintel_graphstore.model import Kind

Pair = tuple[float, float]  # seconds without found lessons, and with them


def impact(root: Path, target: str) -> float:
    return cost_of(lambda: output_of(*CODEINTEL, "-C", root, "impact", target)).wall


def functions_in(root: Path) -> list[str]:
    with Project(root).graph() as graph:
        symbols = graph.all_symbols()
        return sorted(each.id for each in symbols if each.kind in Kind.CALLABLE and not each.in_test_file)


def forget_found(root: Path) -> None:
    for cache in (root / ".codeintel").glob("found-*"):
        cache.unlink()


def report(name: str, pairs: list[Pair]) -> None:
    without, with_found = map(median, zip(*pairs, strict=True))
    extra = [1000 * (second - first) for first, second in pairs]
    tail = f", 90th percentile {quantiles(extra, n=10)[-1]:+.0f} ms" if len(extra) >= 10 else ""
    print(
        f"{name:13} {without * 1000:5.0f} ms -> {with_found * 1000:5.0f} ms"
        f"  {median(second / first for first, second in pairs):.2f}x  median {median(extra):+.0f} ms{tail}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--targets", type=int, default=30, help="each is one later query")
    parser.add_argument("--firsts", type=int, default=3, help="how often the first query is repeated")
    options = parser.parse_args()
    with scratch_copy(options.clone) as plain, scratch_copy(options.clone) as finding:
        for root, found in ((plain, "false"), (finding, "true")):
            (root / "codeintel.toml").write_text(f"[lessons]\nfound = {found}\n")
        functions = functions_in(plain)
        first, *later = random.Random(0).sample(functions, min(options.targets + 1, len(functions)))

        def pair(target: str) -> Pair:
            return impact(plain, target), impact(finding, target)

        pair(first)  # builds the index, and whatever else a first query keeps
        firsts = []
        for _ in range(options.firsts):
            forget_found(finding)
            firsts.append(pair(first))
        report("first query", firsts)
        report("later queries", [pair(target) for target in later])


if __name__ == "__main__":
    main()
