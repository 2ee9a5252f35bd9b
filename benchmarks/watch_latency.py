"""Time from a save to a current graph under `codeintel watch` and optave's watcher, then idle CPU and memory.

python benchmarks/watch_latency.py path/to/django --edits 1000
"""

import argparse
import contextlib
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import psutil
from accuracy import peer_graphs
from suite.harness import BenchmarkError, scratch_copy, source_files
from suite.sampling import US
from suite.stopwatch import resident_bytes
from suite.tools import OURS, PEERS, Entrant, Tool

from codeintel import Project

IDLE_SECONDS = 10
PAUSE_SECONDS = 0.05
# The command, and what it prints when ready and after an update.
PROTOCOLS = {
    US: ("watch --format json", "{", '"{}"'),
    "optave": ("watch .", "Press Ctrl+C", "Updated: {} "),
}


class Watcher:
    def __init__(self, entrant: Entrant, process: psutil.Process, output: IO[str]) -> None:
        self.name, self.root = entrant.tool.name, entrant.root
        self._process, self._output = process, output
        _, ready, self._updated = PROTOCOLS[self.name]
        self._wait_for(ready)
        self._cpu_when_ready = self.cpu()
        self.latencies: list[float] = []
        self._memory: list[int] = []

    def cpu(self) -> float:
        return sum(self._process.cpu_times()[:4])

    def save(self, path: str) -> None:
        time.sleep(PAUSE_SECONDS)
        source = (self.root / path).read_bytes()
        saved = time.perf_counter()
        (self.root / path).write_bytes(b"\n" + source)
        self._wait_for(self._updated.format(path))
        self.latencies.append(time.perf_counter() - saved)
        self._memory.append(resident_bytes(self._process))

    def report(self, idle_cpu: float) -> Iterator[str]:
        median, slow = statistics.median(self.latencies), statistics.quantiles(self.latencies, n=10)[-1]
        per_save = (self.cpu() - idle_cpu - self._cpu_when_ready) / len(self.latencies)
        fifths = (self._memory[len(self._memory) * n // 5 - 1] for n in range(1, 6))
        yield f"{self.name}, {len(self.latencies)} saves"
        yield f"  save to current: median {median:.3f} s, 90th percentile {slow:.3f} s"
        yield f"  CPU: {per_save:.3f} s a save; idle, {idle_cpu / IDLE_SECONDS:.1%} of a core"
        yield f"  MB after each fifth of the saves: {' '.join(f'{size / 1e6:.0f}' for size in fifths)}"

    def _wait_for(self, words: str) -> None:
        if not any(words in line for line in self._output):
            raise BenchmarkError(f"{self.name}'s watcher ended")


@contextlib.contextmanager
def watching(tool: Tool, repository: Path) -> Iterator[Watcher]:
    with scratch_copy(repository) as root:
        entrant = Entrant(tool, root)
        entrant.build()
        command = tool.command(*PROTOCOLS[tool.name][0].split())
        with subprocess.Popen(
            command,
            cwd=root,
            env=tool.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            assert process.stdout
            try:
                yield Watcher(entrant, psutil.Process(process.pid), process.stdout)
            finally:
                process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument(
        "--peer-edits", type=int, default=30, help="how many of them optave gets too; 0 for none"
    )
    arguments = parser.parse_args()
    shared = min(arguments.peer_edits, arguments.edits)
    if arguments.edits < 5 or 0 < shared < 5:
        parser.error("a watcher needs at least 5 edits")
    with contextlib.ExitStack() as running:
        tools = [OURS, PEERS["optave"]] if shared else [OURS]
        watchers = [running.enter_context(watching(tool, arguments.repository)) for tool in tools]
        ours = watchers[0]
        paths = source_files(Project(ours.root, refresh=False), tests=False)
        if shared:  # it leaves out some folders, and would never answer a save there
            nodes, _ = peer_graphs.optave(watchers[1].root)
            paths = sorted({node["path"] for node in nodes}.intersection(paths))
        for number, path in enumerate(random.Random(0).choices(paths, k=arguments.edits)):
            for watcher in watchers if number < shared else [ours]:
                watcher.save(path)
        busy = [watcher.cpu() for watcher in watchers]
        time.sleep(IDLE_SECONDS)
        for watcher, before in zip(watchers, busy, strict=True):
            print(*watcher.report(watcher.cpu() - before), sep="\n")
    if shared:
        our_median, their_median = (statistics.median(watcher.latencies[:shared]) for watcher in watchers)
        print(f"on the same saves, we take {our_median / their_median:.2f} of optave's time")


if __name__ == "__main__":
    main()
