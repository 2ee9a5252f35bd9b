"""Checking a very large store for edits on a second core, while the command does its other work.

The check is one `stat` a lesson, some 30 ms for 10,000. A thread would only wait for the interpreter's
lock, and a process pool takes longer to start than that, so this is a bare fork.
"""

import contextlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from codeintel.workspace import Workspace

_LARGE_FOLDER_BYTES: Final = 64_000  # the folder's own size, with about 1,000 lessons in it
_pipes: dict[Path, int] = {}


@contextlib.contextmanager
def scanning_ahead(workspace: Workspace) -> Iterator[None]:
    """For a process of our own that has yet to open a database. Where it can't help, it does nothing."""
    child = _start(workspace) if _is_worthwhile(workspace.root) else None
    try:
        yield
    finally:
        if child:
            take_signature(workspace.root)
            os.waitpid(child, 0)


def take_signature(root: Path) -> str:
    """What the scan found, once. Empty if there was none, or it failed."""
    if root not in _pipes:
        return ""
    with open(_pipes.pop(root), "rb", buffering=0) as pipe:
        return pipe.read(100).decode()


def _is_worthwhile(root: Path) -> bool:
    try:
        is_large = os.lstat(root / ".lessons").st_size >= _LARGE_FOLDER_BYTES
    except OSError:
        return False
    return is_large and hasattr(os, "fork") and threading.active_count() == 1 and os.cpu_count() != 1


def _start(workspace: Workspace) -> int | None:
    reader, writer = os.pipe()
    try:
        child = os.fork()
    except OSError:
        os.close(reader)
        os.close(writer)
        return None
    if child:
        os.close(writer)
        _pipes[workspace.root] = reader
        return child
    try:
        from codeintel.lessons.store import Store

        os.write(writer, Store(workspace).signature.encode())
    finally:
        os._exit(0)  # the parent meets any error again, and reports it
