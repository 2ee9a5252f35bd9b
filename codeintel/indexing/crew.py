"""Who does the work: this process for a few plain files, a pool for many or for risky ones."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, TypeVar

from codeintel.indexing.parsing import MAX_PARSE_SECONDS, Job, parse_batch, parse_batch_or_die, skipped
from codeintel.indexing.progress import Progress
from codeintel.indexing.sources import Source, read_source
from codeintel.settings import IndexSettings
from graphstore.writer import FileContent

if TYPE_CHECKING:
    from codeintel.indexing.pool import Pool

_BYTES_PER_WORKER: Final = 300_000  # parsing this much takes about as long as starting a worker
_MAX_DEFAULT_WORKERS: Final = 16  # more would only wait for the one process that writes
_BATCH_BYTES: Final = 200_000
_BATCH_FILES: Final = 64
# Hundreds of levels of indentation crash a grammar's scanner, and with it the process.
_EXTREME_INDENTATION: Final = re.compile(rb"[\r\n](?:[ \t\f]{200}|[ \f]*+\t[ \t\f]{48})")

Result = TypeVar("Result")


class Crew(contextlib.ExitStack):
    """A context manager: its workers, if it needs any, end with it."""

    def __init__(self, root: Path, settings: IndexSettings, progress: Progress | None = None) -> None:
        super().__init__()
        self._root = str(root)
        self._settings = settings
        self._progress = progress or (lambda stage, done, total: None)
        self._pool: Pool | None = None

    def hire_for(self, total_bytes: int) -> None:
        """Start workers if this much source is worth it."""
        if total_bytes >= _BYTES_PER_WORKER:
            self._hire(min(total_bytes // _BYTES_PER_WORKER, self._settings.workers or _cores()))

    def parse(self, jobs: Sequence[Job]) -> Iterator[list[FileContent]]:
        """The files' rows, a batch at a time and in order."""
        self.hire_for(sum(job.size for job in jobs))
        if self._pool is None:
            jobs = [job._replace(source=source) for job in jobs if (source := self._read(job))]
            if any(job.source and _EXTREME_INDENTATION.search(job.source.content) for job in jobs):
                self._hire(1)
        tasks = [(self._root, self._settings.max_file_bytes, batch) for batch in _batches(jobs)]
        if self._pool:
            results = self._pool.map(parse_batch_or_die, tasks, if_fatal=self._parse_one_by_one)
        else:
            results = itertools.starmap(parse_batch, tasks)
        done = 0
        for (_, _, batch), files in zip(tasks, results, strict=True):
            yield files
            done += len(batch)
            self._progress("Parsing", done, len(jobs))

    def run(self, function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        """The linker's `map`."""
        tasks = list(tasks)
        results = self._pool.map(function, tasks) if self._pool else itertools.starmap(function, tasks)
        for done, result in enumerate(results, 1):
            self._progress("Linking", done, len(tasks))
            yield result

    def _hire(self, workers: int) -> None:
        from codeintel.indexing.pool import Pool

        self._pool = self._pool or self.enter_context(Pool(workers))

    def _read(self, job: Job) -> Source | None:
        return job.source or read_source(self._root, job.path, self._settings.max_file_bytes)

    def _parse_one_by_one(self, root: str, max_bytes: int, jobs: list[Job]) -> list[FileContent]:
        """Find the file that killed a worker, so that it costs only itself."""
        from codeintel.indexing.pool import WorkerDiedError

        assert self._pool
        files = []
        for job in jobs:
            try:
                files += self._pool.call(parse_batch_or_die, root, max_bytes, [job])
            except WorkerDiedError:
                problem = f"crashed the parser, or took it over {MAX_PARSE_SECONDS} seconds"
                files += [skipped(job, source, problem)] if (source := self._read(job)) else []
        return files


def _batches(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += job.size
        if size >= _BATCH_BYTES or len(batch) == _BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_DEFAULT_WORKERS)
