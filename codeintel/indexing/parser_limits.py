"""Keeping a file that could crash or stall the parser, or fill the memory, out of the user's own process."""

import contextlib
import faulthandler
import os
import signal
import sys
import zlib
from collections.abc import Iterator
from typing import Final

from codeintel.model.errors import PassingError, UnindexableError

# Some grammars need memory by the square of the depth: 4,000 open `<` take 400 MB.
MAX_WORKER_BYTES: Final = 3 << 30
# Two timers of CPU time, which a busy machine does not use up.
PARSE_TIMER: Final = "ITIMER_VIRTUAL"
READING_TIMER: Final = "ITIMER_PROF"
_SAFE_DEPTH: Final = 500
_USUAL_DEPTH: Final = 16
_SHORT: Final = 20_000  # bytes
_MAX_COMPRESSION: Final = 30  # code compresses to about a fifth
_PAIRS: Final = (b"()", b"[]", b"{}", b"<>")


def may_crash_parser(content: bytes) -> bool:
    """Whether it may be nested very deeply, or is one thing over and over, which sends a search back
    and forth. A false alarm costs only the start of a worker."""
    if len(content) > _SHORT and len(content) > _MAX_COMPRESSION * len(zlib.compress(content, 1)):
        return True
    for pair in _PAIRS:
        if content.count(pair[:1]) > _SAFE_DEPTH:
            brackets = content.translate(None, bytes(range(256)).translate(None, pair))
            for _ in range(_USUAL_DEPTH):
                brackets = brackets.replace(pair, b"")
            if brackets.count(pair[:1]) > _SAFE_DEPTH:
                return True
    return False


@contextlib.contextmanager
def capped_memory() -> Iterator[None]:
    """For a worker, which then dies alone. Only Linux enforces such a cap."""
    with contextlib.ExitStack() as cleanup:
        if sys.platform == "linux":
            import resource

            soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
            if soft == resource.RLIM_INFINITY or soft > MAX_WORKER_BYTES:
                resource.setrlimit(resource.RLIMIT_DATA, (MAX_WORKER_BYTES, hard))
                cleanup.callback(resource.setrlimit, resource.RLIMIT_DATA, (soft, hard))
        yield


@contextlib.contextmanager
def deadline(timer: str, seconds: float) -> Iterator[None]:
    """For a worker: ends the process, which is all that can be done to a parser stuck in C."""
    if sys.platform == "win32":  # which has only the clock on the wall
        with open(os.devnull, "w") as nowhere:
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                yield
            finally:
                faulthandler.cancel_dump_traceback_later()
    else:
        signal.setitimer(getattr(signal, timer), seconds)
        try:
            yield
        finally:
            signal.setitimer(getattr(signal, timer), 0)


def error_for(status: int | None) -> UnindexableError:
    """What to say of the file over which a worker ended with this exit status."""
    if sys.platform != "win32" and status is not None:
        import resource

        if -status in (signal.SIGVTALRM, signal.SIGPROF):
            return UnindexableError("parsing took over its time limit")
        limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_DATA, resource.RLIMIT_AS))
        had_room = all(limit == resource.RLIM_INFINITY or limit >= MAX_WORKER_BYTES for limit in limits)
        if had_room and -status in (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL):
            return UnindexableError("crashed the parser, or took it too much memory")
    return PassingError("crashed the parser, perhaps for lack of memory or time; it will be tried again")
