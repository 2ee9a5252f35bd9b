"""Answers about the whole graph, kept beside the index for as long as what they rest on is unchanged."""

import os
import time
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Final, NamedTuple

import orjson

from codeintel.collector import collector_paused
from codeintel.memo import Memo, code_stamp
from codeintel.workspace import Workspace
from graphstore.graph import Graph

_CLOCK_TICK_NS: Final = 20_000_000
_COARSE_TICK_NS: Final = 2_000_000_000


class Answer(NamedTuple):
    value: Any  # dataclasses and plain data
    consulted: list[str]  # the files and folders that it rests on besides the index, from the root


def remembered(
    workspace: Workspace, graph: Graph, name: str, given: object, work: Callable[[], Answer]
) -> Any:
    """The answer as plain data. `name` is that of the package that works it out; `given` is all else."""
    code = code_stamp(name.partition("-")[0])
    memo = Memo(workspace, name, (graph.version(), given, code))
    consulted, state, value = memo.recall() or ([], None, None)
    if state == _checksum(_states(workspace.root, consulted)):
        return value
    started = time.time_ns()
    with collector_paused():
        value, consulted = work()
    value = orjson.loads(orjson.dumps(value))
    states = _states(workspace.root, consulted)
    # What was written during the work, or just before it, could be written again without a trace.
    if all(
        changed < started - (_CLOCK_TICK_NS if changed % 10**9 else _COARSE_TICK_NS) for changed, *_ in states
    ):
        memo.keep((consulted, _checksum(states), value))
    return value


def _states(root: Path, paths: Iterable[str]) -> list[tuple[int, int, int]]:
    states = []
    start = os.path.join(root, "")
    for path in paths:
        try:
            status = os.lstat(start + path)
            states.append((status.st_ctime_ns, status.st_mtime_ns, status.st_size))
        except OSError:
            states.append((1, 0, 0))
    return states


def _checksum(states: list[tuple[int, int, int]]) -> int:
    return zlib.crc32(orjson.dumps(states))
