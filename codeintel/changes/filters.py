"""Telling that a file which git stores through a filter is unchanged, without running the filter."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Final

from codeintel.indexing import git

_MAX_POINTER_BYTES: Final = 1024  # the limit of Git LFS
_ALGORITHMS: Final = {32: "md5", 40: "sha1", 64: "sha256", 128: "sha512"}  # by the digits of a hash
_STAGED: Final = rb"\d+ (\w+) 0\t.*\0(?s:.*?)mtime: (\d+):(\d+)(?s:.*?)size: (\d+)"


def unchanged(root: Path, stored: Mapping[str, tuple[str, bytes | None]]) -> Iterator[str]:
    """Of the paths, each with the id and content of a blob, those whose filter would give that blob."""
    for path in git.filtered(root, list(stored)):
        name, content = stored[path]
        if (root / path).is_file() and not (root / path).is_symlink():
            try:
                if _fits_pointer(root / path, content or b"") or _is_as_staged(root, path, name):
                    yield path
            except OSError:
                continue


def _fits_pointer(file: Path, pointer: bytes) -> bool:
    """Git LFS, git-annex and git-fat store a few lines that hold the content's hash."""
    hashes = re.findall(rb"\b[0-9a-f]{32,128}\b", pointer) if len(pointer) <= _MAX_POINTER_BYTES else []
    for expected in (each.decode() for each in hashes if len(each) in _ALGORITHMS):
        with file.open("rb") as content:
            if hashlib.file_digest(content, _ALGORITHMS[len(expected)]).hexdigest() == expected:
                return True
    return False


def _is_as_staged(root: Path, path: str, name: str) -> bool:
    """git distrusts the time of a file written in the same second as its index. Nanoseconds settle it."""
    found = re.match(_STAGED, git.run(root, "ls-files", "-z", "--stage", "--debug", "--", path))
    if not found or found[1].decode() != name or not int(found[3]):
        return False
    status = os.stat(root / path)
    return (status.st_mtime_ns, status.st_size) == (int(found[2]) * 10**9 + int(found[3]), int(found[4]))
