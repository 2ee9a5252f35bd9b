"""Symbolic links. None is opened: one that stays in the repository is another name for what it leads to."""

import os
from collections.abc import Iterator
from pathlib import Path

from codeintel.indexing import git
from codeintel.indexing.tracked import Tracked


def target_of(root: Path, path: str, text: str | None = None) -> str | None:
    """Where a link ends, relative to the root, which is "". None if that is outside it, or is the link."""
    start = root / path if text is None else (root / path).parent / text
    end = Path(os.path.realpath(start))
    if end == root / path or not end.is_relative_to(root):
        return None
    return "" if end == root else end.relative_to(root).as_posix()


def outside_checkout(root: Path, tracked: Tracked) -> Iterator[tuple[str, str]]:
    """The links that a sparse checkout leaves out, with their targets."""
    blobs = {path: blob for path, blob in tracked.at_hand(tracked.link_blobs).items() if blob}
    for path, text in zip(blobs, git.read_blobs(root, list(blobs.values())) if blobs else (), strict=True):
        if text and b"\0" not in text and (target := target_of(root, path, os.fsdecode(text))) is not None:
            yield path, target
