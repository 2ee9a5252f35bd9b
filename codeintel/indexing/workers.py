"""Who does the work: this process for a few files, a pool for many."""

from __future__ import annotations

import contextlib
import itertools
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Self, TypeVar

from codeintel.indexing.parser_limits import error_for, may_crash_parser
from codeintel.indexing.parsing import (
    Job,
    parse_batch_or_die,
    parse_batch_without_workers,
    skipped,
    warm_up,
    with_sources,
)
from codeintel.indexing.progress import Progress
from codeintel.indexing.sources import Source
from codeintel.languages import language_of
from codeintel.model.errors import PassingError, UnindexableError
from codeintel.model.settings import IndexSettings
from codeintel_graphstore.writer import FileContent

if TYPE_CHECKING:
    from codeintel.indexing.pool import Pool

_BYTES_PER_WORKER: Final = 300_000  # parsing this much takes about as long as starting a worker
_FILES_PER_WORKER: Final = 60  # the same, before their sizes are known
_PLENTY_OF_FILES: Final = 1200
_MAX_DEFAULT_WORKERS: Final = 16  # more would only wait for the one process that writes
_BATCH_BYTES: Final = 200_000
_BATCH_FILES: Final = 64

Batch = TypeVar("Batch")
Result = TypeVar("Result")


class Workers:
    """A context manager: its processes, if it needs any, end with it."""

    def __init__(self, root: Path, settings: IndexSettings, progress: Progress | None = None) -> None:
        self._root = str(root)
        self._settings = settings
        self._progress = progress or (lambda stage, done, total: None)
        self._pool: Pool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.close()
        self._pool = None

    @property
    def _most(self) -> int:
        return self._settings.workers or _cores()

    def start(self) -> None:
        self._start(self._most)

    def start_for(self, total_bytes: int) -> None:
        """Start workers if this much source is worth it."""
        if total_bytes >= _BYTES_PER_WORKER:
            self._start(min(total_bytes // _BYTES_PER_WORKER, self._most))

    def start_early(self, paths: Iterable[str]) -> None:
        """With this many files to come, let the workers start up while the files are still being listed."""
        counts = Counter(filter(None, map(language_of, itertools.islice(paths, _PLENTY_OF_FILES))))
        if counts.total() >= self._most * _FILES_PER_WORKER:
            self.start()
            if self._pool:
                self._pool.call_on_each(warm_up, counts.most_common(1)[0][0])

    def parse(self, jobs: Sequence[Job]) -> Iterator[list[FileContent]]:
        """The files' rows, a batch at a time and in order."""
        if len(jobs) > 1 or not _can_fork():  # a fork reads one large file sooner than a worker starts
            self.start_for(sum(job.size for job in jobs))
        if not self._pool and self._need_a_worker(jobs):
            self._start(1)
        tasks = [(self._root, self._settings.max_file_bytes, batch) for batch in batches(jobs, _BATCH_BYTES)]
        if self._pool:
            results = self._pool.map(parse_batch_or_die, tasks, if_fatal=self._parse_one_by_one)
        else:
            results = itertools.starmap(parse_batch_without_workers, tasks)
        done = 0
        for (_, _, batch), files in zip(tasks, results, strict=True):
            yield files
            done += len(batch)
            self._progress("Parsing", done, len(jobs))

    def run(
        self, function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], stage: str = "Linking"
    ) -> Iterator[Result]:
        """The `map` of all the work that follows parsing."""
        tasks = list(tasks)
        results = self._pool.map(function, tasks) if self._pool else itertools.starmap(function, tasks)
        for done, result in enumerate(results, 1):
            self._progress(stage, done, len(tasks))
            yield result

    def in_stretches(self, batches: list[Batch]) -> list[Batch]:
        """In an order that has `run` give each worker one stretch of them.

        Neighbouring files need the same facts and answers, which a worker keeps from one batch to the next.
        """
        stretch = math.ceil(len(batches) / self._pool.size) if self._pool else 1
        return [batch for start in range(stretch) for batch in batches[start::stretch]]

    def _need_a_worker(self, jobs: Sequence[Job]) -> bool:
        sources = with_sources(self._root, self._settings.max_file_bytes, jobs)
        return any(may_crash_parser(source.content) for _, source in sources)

    def _start(self, workers: int) -> None:
        from codeintel.indexing.pool import Pool

        with contextlib.suppress(OSError):  # where no process may be started, this one does the work
            self._pool = self._pool or Pool(workers)

    def _parse_one_by_one(self, root: str, max_bytes: int, jobs: list[Job]) -> list[FileContent]:
        """Find the file that killed a worker, so that it costs only itself."""
        from codeintel.indexing.pool import WorkerDiedError

        assert self._pool
        files = []
        for job in jobs:
            try:
                files += self._pool.call(parse_batch_or_die, root, max_bytes, [job])
            except WorkerDiedError as death:
                self._pool.call(int)  # if even this fails, the file is not to blame
                for _, source in with_sources(root, max_bytes, [job]):
                    files.append(skipped(job, source, error_for(death.status)))
        return files


def batches(jobs: Iterable[Job], enough_bytes: int) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += job.size
        if size >= enough_bytes or len(batch) == _BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def prove_parsable(path: str, content: bytes) -> None:
    """Before this process parses what no worker has: raises UnindexableError if that would end it."""
    if may_crash_parser(content):
        job = Job(1, path, len(content), Source(content, len(content)))
        with Workers(Path(), IndexSettings()) as workers:
            ((file,),) = workers.parse([job])
        if file.row.state == "skipped":
            raise (UnindexableError if file.row.digest else PassingError)(file.row.problem or "")


def _can_fork() -> bool:
    from codeintel.indexing.supervision import can_fork

    return can_fork()


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_DEFAULT_WORKERS)
