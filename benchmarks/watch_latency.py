"""Time from a save to a current graph under `codeintel watch`, then its idle CPU and its memory.

python benchmarks/watch_latency.py path/to/django --edits 1000
"""

import argparse
import json
import random
import statistics
import subprocess
import time
from pathlib import Path

import psutil
from harness import CODEINTEL, scratch_copy, source_files

from codeintel import Project

IDLE_SECONDS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--edits", type=int, default=1000)
    arguments = parser.parse_args()
    rng = random.Random(0)
    with scratch_copy(arguments.repository) as root:
        paths = source_files(Project(root), tests=False)
        with subprocess.Popen(
            [*CODEINTEL, "watch", "--format", "json"], cwd=root, stdout=subprocess.PIPE
        ) as watcher:
            assert watcher.stdout
            process = psutil.Process(watcher.pid)
            try:
                watcher.stdout.readline()
                latencies, memory, cpu = [], [], sum(process.cpu_times()[:2])
                for _ in range(arguments.edits):
                    time.sleep(0.05)
                    path = rng.choice(paths)
                    source = (root / path).read_bytes()
                    saved = time.perf_counter()
                    (root / path).write_bytes(b"\n" + source)
                    assert json.loads(watcher.stdout.readline())["update"]["edited"] == [path]
                    latencies.append(time.perf_counter() - saved)
                    memory.append(process.memory_info().rss / 1e6)
                busy = sum(process.cpu_times()[:2])
                time.sleep(IDLE_SECONDS)
                idle = sum(process.cpu_times()[:2]) - busy
            finally:
                watcher.terminate()
    slow = statistics.quantiles(latencies, n=10)[-1]
    print(f"save to current: median {statistics.median(latencies):.3f} s, 90th percentile {slow:.3f} s")
    print(f"CPU: {(busy - cpu) / len(latencies):.3f} s a save; idle, {idle / IDLE_SECONDS:.1%} of a core")
    print(
        "MB after each fifth of the edits:", *(f"{memory[len(memory) * n // 5 - 1]:.0f}" for n in range(1, 6))
    )


if __name__ == "__main__":
    main()
