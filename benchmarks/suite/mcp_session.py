"""Queries through an MCP client and one server."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from suite.harness import BenchmarkError
from suite.queries import Ask, Query
from suite.sampling import Sample
from suite.stopwatch import sampling_memory
from suite.tools import OURS


@contextlib.contextmanager
def mcp_session(root: Path) -> Iterator[Ask]:
    program, *words = OURS.command("-C", str(root), "mcp")
    client = Client(StdioServerParameters(command=program, args=words, env=dict(os.environ)))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        (server,) = (child for child in psutil.Process().children() if child.cmdline()[-1:] == ["mcp"])

        def ask(query: Query) -> Sample:
            assert query.tool
            with sampling_memory(server) as memory:
                cpu, started = sum(server.cpu_times()[:4]), time.perf_counter()
                answer = portal.call(client.call_tool, *query.tool)
                wall, cpu = time.perf_counter() - started, sum(server.cpu_times()[:4]) - cpu
            if answer.is_error:
                raise BenchmarkError(f"{query.tool} failed: {answer.content}")
            return Sample(wall, cpu, max(memory))

        yield ask
