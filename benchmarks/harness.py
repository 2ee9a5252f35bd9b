"""What the indexing benchmarks share."""

import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from codeintel import Project

CODEINTEL = [sys.executable, "-Pc", "from codeintel_cli.launch import main; raise SystemExit(main())"]


class Cost(NamedTuple):
    wall: float
    cpu: float  # of this process and of the children that it has waited for


def cost_of(work: Callable[[], object]) -> Cost:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return Cost(time.perf_counter() - wall, sum(os.times()[:4]) - cpu)


@contextlib.contextmanager
def scratch_copy(repository: Path) -> Iterator[Path]:
    """A copy without an index, so that a benchmark never edits the original."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "repository").resolve()
        shutil.copytree(repository, copy, symlinks=True, ignore=shutil.ignore_patterns(".codeintel"))
        yield copy


def source_files(project: Project, *, tests: bool = True) -> list[str]:
    with project.graph() as graph:
        files = [file for file in graph.files() if file.language and file.state != "skipped"]
    return sorted(file.path for file in files if tests or not file.is_test)


def graph_of(project: Project) -> set[str]:
    export = project.export()
    return set(map(repr, [*export.nodes, *export.edges]))


def fresh_graph_of(root: Path) -> set[str]:
    with scratch_copy(root) as copy:
        return graph_of(Project(copy))
