"""The files as they are now. Those that a sparse checkout leaves out count too, and are read from git."""

import os
from functools import cached_property
from pathlib import Path

from codeintel.indexing.manifest import blobs_outside_checkout
from codeintel_graphstore.graph import Graph


class Checkout:
    def __init__(self, root: Path, graph: Graph) -> None:
        self.root = root
        self._graph = graph

    def has_file(self, path: str) -> bool:
        return self._is_inside(path) if os.path.isfile(self.root / path) else path in self._left_out

    def has_folder(self, path: str) -> bool:
        if os.path.isdir(self.root / path):
            return self._is_inside(path)
        start = path.rstrip("/") + "/"
        return any(each.startswith(start) for each in self._left_out)

    def read(self, path: str, most: int | None = None) -> bytes | None:
        """At `most` so many bytes. None if it is absent, or can't be read."""
        if os.path.isfile(self.root / path):
            try:
                with open(self.root / path, "rb") as file:
                    return file.read(most)
            except OSError:
                return None
        if not (blob := self._left_out.get(path)):
            return None
        from codeintel.indexing import git

        (content,) = git.read_blobs(self.root, [blob])
        return content and content[:most]

    def paths(self) -> list[str]:
        """Of all that are not ignored."""
        import rignore

        def is_ours(path: Path) -> bool:
            return path.name in (".git", ".codeintel", ".lessons")

        walk = rignore.walk(self.root, require_git=False, ignore_hidden=False, should_exclude_entry=is_ours)
        start = len(os.path.join(self.root, ""))
        on_disk = (str(path)[start:].replace(os.sep, "/") for path in walk if os.path.isfile(path))
        return [*on_disk, *self._left_out]

    @cached_property
    def _left_out(self) -> dict[str, str]:
        return blobs_outside_checkout(self._graph)

    def _is_inside(self, path: str) -> bool:
        return Path(os.path.realpath(self.root / path)).is_relative_to(self.root)
