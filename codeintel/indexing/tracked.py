"""What git tracks, in submodules and outside a sparse checkout too."""

import os
from pathlib import Path
from typing import Final

from codeintel.indexing import git

ABSENT: Final = ""  # in place of the id of a blob that this clone lacks
_LINK, _SUBMODULE = "120000", "160000"


class Tracked:
    """Raises GitError. Paths are relative to the root."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.files: list[str] = []
        self.blobs: dict[str, str] = {}  # the ids of the files that a sparse checkout leaves out
        self.link_blobs: dict[str, str] = {}  # and of the links
        self.submodules: list[str] = []  # those that are checked out
        self.empty_submodules: list[str] = []
        self._add("")

    def _add(self, prefix: str) -> None:
        folder = self._root / prefix
        tagged = git.fields(folder, "ls-files", "-t")
        self.files += [prefix + each[2:] for each in tagged]
        if not (folder / ".gitmodules").exists() and not any(each[0] == "S" for each in tagged):
            return
        for entry in git.fields(folder, "ls-files", "-t", "--stage"):
            header, _, name = entry.partition("\t")
            (tag, mode, blob, _), path = header.split(), prefix + name
            if mode == _SUBMODULE:
                self._add_submodule(path)
            elif tag == "S" and not os.path.lexists(self._root / path):
                # A submodule's blobs are in a store of its own.
                (self.link_blobs if mode == _LINK else self.blobs)[path] = ABSENT if prefix else blob

    def _add_submodule(self, path: str) -> None:
        folder = self._root / path
        if path in self.submodules:  # in a conflict, it is listed once for each side
            return
        if (folder / ".git").exists() and folder.resolve() == folder and _is_repository(folder):
            self.submodules.append(path)
            self._add(f"{path}/")
        else:
            self.empty_submodules.append(path)

    @property
    def names(self) -> list[str]:
        """If these stay the same, so does the listing."""
        return [*self.files, *map("\n".join, (self.blobs | self.link_blobs).items())]

    def at_hand(self, blobs: dict[str, str]) -> dict[str, str]:
        """The same, but ABSENT for each that a partial clone has not fetched."""
        wanted = "".join(f"{blob}\n" for blob in blobs.values() if blob).encode()
        if not wanted:
            return blobs
        try:
            listed = git.run(self._root, "cat-file", "--batch-check=%(objectname)", stdin=wanted)
        except git.GitError:  # it gives up at the first that it may not fetch
            listed = git.run(self._root, "cat-file", "--batch-check=%(objectname)", "--batch-all-objects")
        present = set(listed.decode().splitlines())
        return {path: blob if blob in present else ABSENT for path, blob in blobs.items()}


def _is_repository(folder: Path) -> bool:
    """A copied checkout may hold a .git file that leads nowhere."""
    return git.text(folder, "rev-parse", "--is-inside-work-tree", ok=(0, 128)) == "true"
