"""Reading one file, whatever it turns out to be."""

import codecs
import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.indexing import git
from codeintel.indexing.digest import digest_of
from codeintel.languages import is_document, is_notebook, is_project_file, language_of, may_be_script

# Should a listed file have been swapped for a link or a pipe, neither follow it nor wait on it.
_OPEN_FLAGS: Final = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_SNIFFED_BYTES: Final = 8000  # as git does
_ROOM_FOR_OUTPUTS: Final = 32  # a notebook may be so many times larger than other files
_BLOBS_AT_ONCE: Final = 500
_NOT_FETCHED: Final = "is outside the sparse checkout, and this partial clone has not fetched it"
BINARY: Final = "is binary"


class Source(NamedTuple):
    content: bytes = b""  # of a file that is too large, only the start
    size: int = 0
    mtime_ns: int = 0
    problem: str | None = None  # why it can't be indexed
    may_pass: bool = False  # whether it could be gone though the file stays as it is

    @property
    def digest(self) -> bytes:
        """Equal for two sources that would be indexed alike."""
        return digest_of(f"\0{self.problem}".encode() if self.problem else self.content)


def read_source(root: str, path: str, max_bytes: int) -> Source | None:
    """None if the file has gone, or if its content shows that it is not for the index."""
    if may_be_script(path) and not language_of(path, _start_of(root, path)):
        return None
    source = read_file(root, path, _limit_for(path, max_bytes))
    return source if source and (source.problem or _is_for_index(path, source.content)) else None


def read_sources(
    root: str, paths: Sequence[str], max_bytes: int, blobs: Mapping[str, str]
) -> Iterator[tuple[str, Source | None]]:
    """The same for each of these, but those in `blobs` come from git's store."""
    for start in range(0, len(paths), _BLOBS_AT_ONCE):
        some = paths[start : start + _BLOBS_AT_ONCE]
        stored = read_blobs(Path(root), {path: blobs[path] for path in some if path in blobs})
        for path in some:
            if path not in blobs:
                yield path, read_source(root, path, max_bytes)
            elif (content := stored.get(path)) is not None:
                yield path, source_of(path, content, max_bytes)
            else:
                yield path, None if may_be_script(path) else Source(problem=_NOT_FETCHED)


def read_blobs(root: Path, blobs: Mapping[str, str]) -> dict[str, bytes | None]:
    """By path. Those that have no id are passed over."""
    known = {path: blob for path, blob in blobs.items() if blob}
    return dict(zip(known, git.read_blobs(root, list(known.values())), strict=True)) if known else {}


def source_of(path: str, content: bytes, max_bytes: int) -> Source | None:
    """The same, of content that is at hand."""
    return checked(content, _limit_for(path, max_bytes)) if _is_for_index(path, content) else None


def _is_for_index(path: str, content: bytes) -> bool:
    return language_of(path, content) is not None or is_project_file(path) or is_document(path)


def _limit_for(path: str, max_bytes: int) -> int:
    return max_bytes * _ROOM_FOR_OUTPUTS if is_notebook(path) else max_bytes


def _start_of(root: str, path: str) -> bytes:
    try:
        with open(os.path.join(root, path), "rb", buffering=0, opener=_open_carefully) as file:
            return file.read(_SNIFFED_BYTES) or b""
    except OSError:
        return b""


def read_file(root: str, path: str, max_bytes: int) -> Source | None:
    """Of any kind. None if it has gone."""
    try:
        with open(os.path.join(root, path), "rb", buffering=0, opener=_open_carefully) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return None
            if status.st_size > max_bytes:
                return _oversized(file.read(_SNIFFED_BYTES), status.st_size, max_bytes)
            return checked(file.read(), max_bytes, status.st_mtime_ns)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError as error:
        return Source(
            problem=f"can't be read: {error.strerror}", may_pass=not isinstance(error, PermissionError)
        )


def checked(content: bytes, max_bytes: int, mtime_ns: int = 0) -> Source:
    if len(content) > max_bytes:
        return _oversized(content[:_SNIFFED_BYTES], len(content), max_bytes)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Source(content, len(content), problem="is UTF-16; save it as UTF-8")
    if b"\0" in content[:_SNIFFED_BYTES]:
        return Source(content, len(content), problem=BINARY)
    return Source(content, len(content), mtime_ns)


def _oversized(start: bytes, size: int, max_bytes: int) -> Source:
    return Source(
        start, size, problem=f"is {size:,} bytes, over the limit of {max_bytes:,} (`max_file_bytes`)"
    )


def _open_carefully(path: str, flags: int) -> int:
    return os.open(path, flags | _OPEN_FLAGS)
