"""Answers about the whole graph, kept beside the index for as long as what they rest on is unchanged."""

import contextlib
import gc
import os
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Final, NamedTuple

import orjson

from codeintel.indexing.cache import seal
from codeintel.workspace import Workspace
from graphstore.graph import Graph

_HOME: Final = Path(__file__).parent
_CLOCK_TICK_NS: Final = 20_000_000
_COARSE_TICK_NS: Final = 2_000_000_000


class Answer(NamedTuple):
    value: Any  # dataclasses and plain data
    consulted: list[str]  # the files and folders that it rests on besides the index, from the root


def remembered(
    workspace: Workspace, graph: Graph, name: str, given: object, work: Callable[[], Answer]
) -> Any:
    """The answer as plain data. `name` is `package-question`; `given` is all else that decides it."""
    file = workspace.cache_dir / f"{name}.json"
    code = _states(
        _HOME, (entry.path for entry in os.scandir(_HOME / name.partition("-")[0]) if entry.is_file())
    )
    key = repr((seal(workspace.cache_dir), graph.version(), given, _checksum(sorted(code))))
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        kept = orjson.loads(file.read_bytes())
        if kept["key"] == key and kept["state"] == _checksum(_states(workspace.root, kept["consulted"])):
            return kept["value"]
    started = time.time_ns()
    with _collector_paused():
        value, consulted = work()
    states = _states(workspace.root, consulted)
    # What was written during the work, or just before it, could be written again without a trace.
    if all(
        changed < started - (_CLOCK_TICK_NS if changed % 10**9 else _COARSE_TICK_NS) for changed, *_ in states
    ):
        with contextlib.suppress(OSError, orjson.JSONEncodeError):
            _replace(
                file,
                orjson.dumps(
                    {"key": key, "state": _checksum(states), "consulted": consulted, "value": value}
                ),
            )
    return orjson.loads(orjson.dumps(value))


def _states(root: Path, paths: Iterable[str]) -> list[tuple[int, int, int]]:
    states = []
    start = os.path.join(root, "")
    for path in paths:
        try:
            status = os.lstat(path if os.path.isabs(path) else start + path)
            states.append((status.st_ctime_ns, status.st_mtime_ns, status.st_size))
        except OSError:
            states.append((1, 0, 0))
    return states


def _checksum(states: list[tuple[int, int, int]]) -> int:
    return zlib.crc32(orjson.dumps(states))


def _replace(file: Path, content: bytes) -> None:
    """A reader sees the old answer or the new one."""
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile(dir=file.parent, suffix=".tmp", delete=False) as draft:
        draft.write(content)
    os.replace(draft.name, file)


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading a graph makes many objects and no garbage, and the collector would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
