"""Time a warm `impact` over MCP, as an agent calls it: the SDK's client, stdio, and the default text.

python benchmarks/mcp_latency.py path/to/django
"""

import argparse
import random
import statistics
import time
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters
from suite.harness import CODEINTEL, scratch_copy

from codeintel import Project
from codeintel_graphstore.model import Flag, Kind


def choose_functions(project: Project, count: int, seed: int) -> list[str]:
    """Functions and methods outside tests, all different, so that no answer can be a remembered one."""
    with project.graph() as graph:
        ids = sorted(
            symbol.id
            for symbol in graph.all_symbols()
            if symbol.kind in (Kind.FUNCTION, Kind.METHOD)
            and not symbol.in_test_file
            and not symbol.flags & Flag.LOCAL
        )
    return random.Random(seed).sample(ids, min(count, len(ids)))


async def latencies(root: Path, targets: list[str]) -> list[float]:
    """In milliseconds, without the first call, which loads the code."""
    server = StdioServerParameters(command=CODEINTEL[0], args=[*CODEINTEL[1:], "-C", str(root), "mcp"])
    times = []
    async with Client(server) as client:
        for target in targets:
            start = time.perf_counter()
            result = await client.call_tool("impact", {"targets": [target]})
            times.append(1000 * (time.perf_counter() - start))
            if result.is_error:
                raise RuntimeError(f"{target}: {result.content}")
    return times[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--calls", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with scratch_copy(arguments.repository) as root:
        targets = choose_functions(Project(root), arguments.calls + 1, arguments.seed)
        times = anyio.run(latencies, root, targets)
    deciles = statistics.quantiles(times, n=10)
    print(f"{len(times)} calls: median {deciles[4]:.0f} ms, 90th percentile {deciles[8]:.0f} ms")
    print("deciles:", *(f"{each:.0f}" for each in deciles))


if __name__ == "__main__":
    main()
