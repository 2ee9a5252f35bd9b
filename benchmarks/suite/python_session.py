"""Queries through the Python API."""

import contextlib
import functools
import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from codeintel import Project
from codeintel.model.errors import CodeIntelError
from suite.harness import BenchmarkError, cost_of
from suite.queries import Ask, Query
from suite.sampling import Sample
from suite.stopwatch import sampling_memory


@functools.cache
def _project_at(root: Path) -> Project:
    return Project(root)


def _call(root: Path, method: str, *arguments: str) -> tuple[float, float]:
    try:
        return cost_of(lambda: getattr(_project_at(root), method)(*arguments))
    except CodeIntelError as error:
        raise BenchmarkError(f"{method} failed: {error}") from None


@contextlib.contextmanager
def python_session(root: Path) -> Iterator[Ask]:
    """In a process of its own, so that the memory is that of a program which only asks."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        process = psutil.Process(worker.submit(os.getpid).result())

        def ask(query: Query) -> Sample:
            with sampling_memory(process) as memory:
                wall, cpu = worker.submit(_call, root, *query.method).result()
            return Sample(wall, cpu, max(memory))

        yield ask
