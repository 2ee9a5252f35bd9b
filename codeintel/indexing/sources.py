"""Reading one file, whatever it turns out to be."""

import codecs
import os
import stat
from typing import Final, NamedTuple

from codeintel.indexing.digest import digest_of

# Should a listed file have been swapped for a link or a pipe, neither follow it nor wait on it.
_OPEN_FLAGS: Final = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_SNIFFED_BYTES: Final = 8000  # as git does
BINARY: Final = "is binary"


class Source(NamedTuple):
    content: bytes = b""
    size: int = 0
    mtime_ns: int = 0
    problem: str | None = None  # why it can't be indexed

    @property
    def digest(self) -> bytes:
        """Equal for two sources that would be indexed alike."""
        return digest_of(f"\0{self.problem}".encode() if self.problem else self.content)


def read_source(root: str, path: str, max_bytes: int) -> Source | None:
    """None if the file has gone."""
    try:
        with open(os.path.join(root, path), "rb", buffering=0, opener=_open_carefully) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return None
            if status.st_size > max_bytes:
                return _oversized(status.st_size, max_bytes)
            return as_source(file.read(), max_bytes, status.st_mtime_ns)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError as error:
        return Source(problem=f"can't be read: {error.strerror}")


def as_source(content: bytes, max_bytes: int, mtime_ns: int = 0) -> Source:
    if len(content) > max_bytes:
        return _oversized(len(content), max_bytes)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Source(content, len(content), problem="is UTF-16; save it as UTF-8")
    if b"\0" in content[:_SNIFFED_BYTES]:
        return Source(content, len(content), problem=BINARY)
    return Source(content, len(content), mtime_ns)


def _oversized(size: int, max_bytes: int) -> Source:
    return Source(size=size, problem=f"is {size:,} bytes, over the limit of {max_bytes:,} (`max_file_bytes`)")


def _open_carefully(path: str, flags: int) -> int:
    return os.open(path, flags | _OPEN_FLAGS)
