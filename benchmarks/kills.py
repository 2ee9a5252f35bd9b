"""Kill the indexer at random moments with a reader running, and check every answer. Exits 1 on a wrong one.

python benchmarks/kills.py path/to/flask --kills 50
"""

import argparse
import contextlib
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from suite.harness import CODEINTEL, cost_of, graph_of, scratch_copy, source_files

from codeintel import Project


def kill_indexer(root: Path, options: list[str], after: float) -> bool:
    """Whether it was still running."""
    with subprocess.Popen(
        [*CODEINTEL, "index", *options], cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as indexer:
        with contextlib.suppress(subprocess.TimeoutExpired):
            indexer.wait(after)
        indexer.kill()
        # Workers share the pipe, so it stays open, and this fails, if one is left behind.
        _, complaints = indexer.communicate(timeout=10)
    if complaints:
        raise SystemExit(complaints.decode())
    return indexer.returncode != 0


def read_until(finished: threading.Event, root: Path, right: list[set[str]]) -> list[bool]:
    """Without refreshing, an answer must be the whole of one state or of the other."""
    answers = []
    while not finished.wait(0.2):
        answers.append(graph_of(Project(root, refresh=False)) in right)
    return answers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with scratch_copy(arguments.repository) as root, ThreadPoolExecutor() as threads:
        project = Project(root)
        paths = source_files(project, tests=False)
        originals = {
            root / path: (root / path).read_bytes() for path in rng.sample(paths, min(10, len(paths)))
        }

        def enter(state: int) -> None:
            for path, source in originals.items():
                path.write_bytes(b"\n" * state + source[: len(source) // (state + 1)])

        right = []
        for state in (0, 1):
            enter(state)
            duration = cost_of(lambda: kill_indexer(root, ["--full"], after=3600)).wall
            right.append(graph_of(project))
        finished = threading.Event()
        reader = threads.submit(read_until, finished, root, right)
        kills = 0
        answers: list[bool] = []
        try:
            while kills < arguments.kills:
                state = len(answers) % 2
                enter(state)
                kills += kill_indexer(root, rng.choice([[], ["--full"]]), after=rng.uniform(0, duration))
                answers.append(graph_of(project) == right[state])
        finally:
            finished.set()
        readings = reader.result()
    print(f"{kills} kills: {sum(answers)} of {len(answers)} next answers right,", end=" ")
    print(f"and {sum(readings)} of {len(readings)} readings meanwhile")
    return not all(answers + readings)


if __name__ == "__main__":
    sys.exit(main())
