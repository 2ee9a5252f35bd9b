"""Run a command, and print its wall time, CPU time and peak memory as JSON.

A child's peak memory starts at its parent's, so commands are started from this small process.
"""

import contextlib
import json
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Iterator

import psutil

_SAMPLE_SECONDS = 0.1


def resident_bytes(process: psutil.Process) -> int:
    """Summed over the process and its descendants."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
    return total


@contextlib.contextmanager
def sampling_memory(process: psutil.Process) -> Iterator[list[int]]:
    samples: list[int] = []
    finished = threading.Event()

    def sample() -> None:
        while not finished.wait(_SAMPLE_SECONDS):
            samples.append(resident_bytes(process))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        finished.set()
        sampler.join()
        samples.append(resident_bytes(process))


def main() -> int:
    started = time.perf_counter()
    with (
        psutil.Popen(sys.argv[1:], stdout=subprocess.DEVNULL) as process,
        sampling_memory(process) as samples,
    ):
        status = process.wait()
        wall = time.perf_counter() - started
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([wall, usage.ru_utime + usage.ru_stime, max(largest, *samples)]))
    return status or 0


if __name__ == "__main__":
    sys.exit(main())
