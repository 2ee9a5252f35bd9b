"""Worker processes that start from a clean interpreter.

The usual pools either fork, which is unsafe beside threads, or import the caller's main module and
working folder, which may be the very code being indexed. They also lose every task when one worker dies.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Final, Self, TypeVar

from codeintel.errors import CodeIntelError

_TASKS_AHEAD: Final = 4  # for each worker: keeps it busy, yet bounds the results held in memory

Result = TypeVar("Result")
Task = tuple[Any, ...]


class WorkerDiedError(CodeIntelError):
    def __init__(self) -> None:
        super().__init__("a worker process died, perhaps for lack of memory; try a lower `workers` setting")


class Pool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._closed = False
        self._processes = [_start_worker() for _ in range(size)]
        self._idle: queue.SimpleQueue[int] = queue.SimpleQueue()
        for number in range(size):
            self._idle.put(number)
        self._couriers = ThreadPoolExecutor(size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for process in self._processes:
            process.kill()
        self._couriers.shutdown(cancel_futures=True)
        for process in self._processes:
            _stop_worker(process)

    def map(
        self,
        function: Callable[..., Result],
        tasks: Iterable[Task],
        if_fatal: Callable[..., Result] | None = None,
    ) -> Iterator[Result]:
        """Results in order. A task that kills its worker is given to `if_fatal`, or else tried once more."""
        pending: deque[tuple[Task, Future[bytes]]] = deque()

        def finish_oldest() -> Result:
            task, future = pending.popleft()
            try:
                return _unpack(future.result())  # type: ignore[no-any-return]
            except WorkerDiedError:
                return if_fatal(*task) if if_fatal else self.call(function, *task)

        for task in tasks:
            pending.append((task, self._couriers.submit(self._exchange, function, task)))
            if len(pending) >= self._size * _TASKS_AHEAD:
                yield finish_oldest()
        while pending:
            yield finish_oldest()

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        future = self._couriers.submit(self._exchange, function, arguments)
        return _unpack(future.result())  # type: ignore[no-any-return]

    def _exchange(self, function: Callable[..., Any], task: Task) -> bytes:
        call = pickle.dumps((function, task), pickle.HIGHEST_PROTOCOL)
        number = self._idle.get()
        process = self._processes[number]
        assert process.stdin and process.stdout
        try:
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            # Still packed: the worker gets its next task before this one's result is unpacked.
            return bytes(pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            if not self._closed:
                _stop_worker(process)
                self._processes[number] = _start_worker()
            raise WorkerDiedError from None
        finally:
            self._idle.put(number)


def _unpack(outcome: bytes) -> Any:
    result, error = pickle.loads(outcome)
    if error:
        raise error
    return result


def _start_worker() -> "subprocess.Popen[bytes]":
    script = Path(__file__).with_name("worker.py")
    libraries = [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    return subprocess.Popen(
        [sys.executable, "-P", script, script.parents[2], *libraries],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        start_new_session=True,
    )


def _stop_worker(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with contextlib.suppress(OSError), process:  # closes the pipes and waits
        pass
