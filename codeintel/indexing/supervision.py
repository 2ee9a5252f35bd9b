"""No parse may hang or end the user's own process.

A grammar's scanner is C code that can loop or crash where nothing can interrupt it. So a worker parses under
a deadline that ends it, and any other process has each parse tried first by one that may end.
"""

import atexit
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Final

from tree_sitter import Language as Grammar
from tree_sitter import Range

from codeintel.indexing.parser_limits import PARSE_TIMER, capped_memory, deadline, error_for
from codeintel.languages import parsing
from codeintel.model.errors import PassingError

if TYPE_CHECKING:
    from codeintel.indexing.pool import Pool

_FORKS: Final = 12  # so many cost about as much as starting one worker for all trials
_MAX_REMEMBERED: Final = 1000
_Span = tuple[tuple[int, int], tuple[int, int], int, int]  # a Range that can be sent
_Trial = tuple[tuple[str, str], bytes, Sequence[_Span], float]  # the grammar's origin first, seconds last

_statuses: dict[int, int | None] = {}  # how each recent trial ended; 0 is well


@contextlib.contextmanager
def supervised(*, is_worker: bool = False) -> Iterator[None]:
    """Guards every parse inside it. The outermost use decides how."""
    token = parsing.supervisor.set(parsing.supervisor.get() or (_timed if is_worker else _tried_first))
    try:
        yield
    finally:
        parsing.supervisor.reset(token)


def _timed(grammar: Grammar, data: bytes, ranges: Sequence[Range]) -> contextlib.AbstractContextManager[None]:
    return deadline(PARSE_TIMER, parsing.seconds_for(data))


@contextlib.contextmanager
def _tried_first(grammar: Grammar, data: bytes, ranges: Sequence[Range]) -> Iterator[None]:
    spans = tuple((r.start_point[:2], r.end_point[:2], r.start_byte, r.end_byte) for r in ranges)
    trial = (_origin_of(grammar), data, spans, parsing.seconds_for(data))
    key = hash(trial)
    status = _statuses.get(key, 0)
    if key not in _statuses:
        if len(_statuses) > _MAX_REMEMBERED:
            _statuses.clear()
        forks = can_fork() and len(_statuses) < _FORKS
        with contextlib.suppress(OSError):  # where no process may be started, this one takes the risk
            status = _statuses[key] = in_fork(lambda: _try(trial)) if forks else _try_in_worker(trial)
    if status != 0:
        if isinstance(error := error_for(status), PassingError):
            _statuses.pop(key, None)
        raise error
    yield


@cache
def _origin_of(grammar: Grammar) -> tuple[str, str]:
    """The module and function that give this grammar, by which another process can load it."""
    return next(
        (module_name, name)
        for module_name, module in list(sys.modules.items())
        if module_name.startswith("tree_sitter_")
        for name, function in vars(module).items()
        if name.startswith("language") and Grammar(function()) == grammar
    )


def _try(trial: _Trial) -> None:
    (module, function), data, spans, seconds = trial
    grammar = Grammar(getattr(import_module(module), function)())
    with capped_memory(), deadline(PARSE_TIMER, seconds):
        parsing.parse_unsupervised(grammar, data, [Range(*span) for span in spans])


def can_fork() -> bool:
    return hasattr(os, "fork") and threading.active_count() == 1


def in_fork(action: Callable[[], object]) -> int:
    """Act in a copy of this process, and return its exit status. An exception is lost there."""
    if not (child := os.fork()):
        try:
            action()
        finally:
            os._exit(0)
    try:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    except KeyboardInterrupt:
        os.kill(child, signal.SIGKILL)
        raise


def _try_in_worker(trial: _Trial) -> int | None:
    from codeintel.indexing.pool import WorkerDiedError

    try:
        _worker().call(_try, trial)
    except WorkerDiedError as death:
        return death.status
    return 0


@cache
def _worker() -> "Pool":
    from codeintel.indexing.pool import Pool

    pool = Pool(1)
    atexit.register(pool.close)
    return pool
