"""Files that git stores as a pointer to their content, as Git LFS, git-annex and git-fat have it do."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from codeintel.indexing import git

_MAX_POINTER_BYTES: Final = 1024  # the limit of Git LFS
_ALGORITHMS: Final = {32: "md5", 40: "sha1", 64: "sha256", 128: "sha512"}  # by the digits of a hash


def unchanged_behind_pointers(root: Path, stored: Mapping[str, bytes | None]) -> list[str]:
    """The paths whose file still has the hash that its `stored` pointer names.

    git can't tell without running the filter that writes the pointer.
    """
    hashes = {
        path: found
        for path, content in stored.items()
        if content and len(content) <= _MAX_POINTER_BYTES
        if (found := re.findall(r"\b[0-9a-f]{32,128}\b", content.decode(errors="replace")))
    }
    return [
        path
        for path in git.filtered(root, list(hashes))
        if any(_has_hash(root / path, each) for each in hashes[path] if len(each) in _ALGORITHMS)
    ]


def _has_hash(file: Path, expected: str) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, _ALGORITHMS[len(expected)]).hexdigest() == expected
    except OSError:
        return False
